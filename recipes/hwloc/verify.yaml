# How `stackgen verify` finds it. docs/cluster.md has the keys.
order: 30
library: 'libhwloc\.so[.\d]*'
plugins: [hwloc/hwloc_*.so]
programs: [hwloc-info]
version: {run: hwloc-info --version, shows: 'hwloc-info (\S+)', pkgconfig: hwloc}
family: {rule: two-hwlocs, name: hwloc, library: 'libhwloc\.so[.\d]*'}
# It only lists GPUs; no message passes through it.
without_gpu: note
