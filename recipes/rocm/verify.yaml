# How `stackgen verify` finds such a GPU. docs/cluster.md has the keys.
devices: [/dev/kfd]
runtime: [libamdhip64.so, libamdhip64.so.7, libamdhip64.so.6, libamdhip64.so.5, /opt/rocm/lib/libamdhip64.so]
