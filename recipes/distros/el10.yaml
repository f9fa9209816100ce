title: Enterprise Linux 10
also_called: [rocky10, rockylinux10, rhel10, redhat10]
family: rpm
base: docker.io/rockylinux/rockylinux:10
gcc: 14
glibc: 2.39
os_release: {id: [rhel, ol], version: 10}
build_repositories: [crb]
packages:
  zlib: {build: [zlib-ng-compat-devel], run: [zlib-ng-compat]}
# UCX and libfabric change with each minor release, so no version is given.
versions: {hwloc: 2.11.1, libevent: 2.1.12, pmix: 4.2.8}
lacks: [psm2]
moving: [verbs]
