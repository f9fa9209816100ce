# What `stackgen launch` does for libfabric under any MPI. docs/cluster.md has the keys.
forward: [FI_]
settings:
  - {when: device, scope: ranks, name: FI_TCP_IFACE}
