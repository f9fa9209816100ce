# How `stackgen verify` finds such a GPU. docs/cluster.md has the keys.
devices: [/dev/nvidiactl]
runtime: [libcuda.so.1]
