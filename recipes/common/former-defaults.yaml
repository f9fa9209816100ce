# The default releases of folders whose stack.yaml has no `asked`. There, any other release was pinned or steered.
hwloc: 2.13.0
libevent: 2.1.12
libfabric: 2.5.1
openmpi: 5.0.10
pmix: 5.0.10
ucx: 1.20.1
