# What `stackgen launch --check` and `verify` look for on a host. docs/cluster.md has the keys.
devices:
  - files: [ucx/libuct_cuda_gdrcopy.so*]
    device: /dev/gdrdrv
    where: /dev/nvidiactl
    gives: GDRCopy, which speeds up small GPU messages
    fix: Load the gdrdrv module on the node, and start a container with --device /dev/gdrdrv.
