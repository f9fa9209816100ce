# How `stackgen verify` finds it. docs/cluster.md has the keys.
order: 20
library: 'libfabric\.so[.\d]*'
plugins: [libfabric/lib*-fi.so]
programs: [fi_info]
version: {run: fi_info --version, shows: 'libfabric: (\S+)', pkgconfig: libfabric}
without_gpu: warning
gpu:
  cuda:
    opens: [libcudart.so, {name: libcuda.so, version: <2.1}, {name: libcuda.so.1, version: ">=2.1"}]
  rocm:
    opens: [libhsa-runtime64.so]
