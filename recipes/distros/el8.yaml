title: Enterprise Linux 8
also_called: [rocky8, rockylinux8, rhel8, redhat8]
family: rpm
base: docker.io/rockylinux/rockylinux:8
gcc: 8
glibc: 2.28
os_release: {id: [rhel, ol], version: 8}
build_repositories: [powertools]
packages:
  fetch: {build: [ca-certificates, curl]}
  cython: {build: [python3-Cython]}
# UCX and libfabric change with each minor release, so no version is given.
versions: {hwloc: 2.2.0, libevent: 2.1.8, pmix: 2.2.5}
moving: [verbs]
