format: 1
name: site-mpi-{gpu}
release: 3
target: openmpi
gpu: cuda,rocm
distro: el8
arch: x86_64
prefix: /opt/site/{distro}-{arch}/mpi-{gpu}
recipes: [sites/ucx]
templates: [sites/templates]
with: [openmpi.lustre]
without: [oshmem]
packages:
  openmpi:
    version: 5.0.8
    with: [pbs]
    without: [fortran]
    flags: [--with-pic]
    params: {pml: ucx}
    patches: [files/site.patch]
  ucx: {version: 1.21.0, with: [knem]}
  hwloc: {version: 2.9.0, source: {path: files/hwloc-2.9.0.tar.gz}}
  libfabric: {version: 2.5.1, source: {url: "https://example.org/libfabric.tar.gz", sha256: "0000000000000000000000000000000000000000000000000000000000000000"}}
  pmix: {version: 5.0.99, sha256: "0000000000000000000000000000000000000000000000000000000000000000"}
  libevent: 2.1.12
  cuda: {from: /opt/cuda, version: 12.8, libdir: /opt/cuda/lib, stubs: /opt/cuda/lib/stubs}
  rocm:
    version: 6.4.3
    repository: {url: "https://example.org/rocm", key: "https://example.org/rocm.key", fingerprint: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA}
toolchain:
  packages: [gcc-toolset-13]
  path: [/opt/rh/gcc-toolset-13/root/usr/bin]
  gcc: 13
  cc: gcc
  cxx: g++
  fc: gfortran
  cflags: -O2 -g
  cxxflags: -O2
  fcflags: -O1
  ldflags: -Wl,-z,now
image:
  base: registry.example.org/base:{distro}
  packages: [numactl]
  steps: [mkdir /scratch]
  labels: {org.opencontainers.image.vendor: Example}
  ssh: {port: 5000, user: worker, check_host_keys: false}
