# What `stackgen launch` does for several packages under any MPI. docs/cluster.md has the keys.
settings:
  # NCCL and RCCL both read this. It steers sockets only.
  - {when: device, scope: ranks, name: NCCL_SOCKET_IFNAME}
