# What `stackgen launch` does for several packages under any MPI. docs/cluster.md has the keys.
settings:
  # NCCL and RCCL both read this. It steers sockets only.
  - {when: device, scope: ranks, name: NCCL_SOCKET_IFNAME}

devices:
  # Our stacks are built without KNEM, but others are not.
  - files: [libopen-pal.so*, openmpi/mca_smsc_knem.so, openmpi/mca_btl_vader.so, ucx/libuct_knem.so*]
    contains: /dev/knem
    device: /dev/knem
    where: /sys/module/knem
    gives: transfers through KNEM
    copies_once: true
    fix: Start the container with --device /dev/knem; on a node, let every user read and write it.

# Programs that put each rank in a container of its own.
containers:
  - {programs: [apptainer], unless: --sharens, fix: "Add --sharens, which Apptainer has from 1.3."}
  - programs: [docker, podman]
    fix: Start one container on each host, and the ranks inside it.
