target: openmpi
packages: {hwloc: 2.13.0, libfabric: 2.5.1}
matrix:
  gpu: [none, rocm]
  distro: [el9, ubuntu24.04]
  arch: [x86_64, aarch64]
  pin: [openmpi@4.1.8, [openmpi@5.0.10, ucx@1.19]]
  exclude:
    - {gpu: rocm, pin: openmpi@4.1.8}
    - {distro: ubuntu24.04, arch: aarch64}
