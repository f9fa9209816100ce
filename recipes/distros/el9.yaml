title: Enterprise Linux 9
also_called: [rocky9, rockylinux9, rhel9, redhat9]
family: rpm
base: docker.io/rockylinux/rockylinux:9
gcc: 11
glibc: 2.34
os_release: {id: [rhel, ol], version: 9}
build_repositories: [crb]
# UCX and libfabric change with each minor release, so no version is given.
versions: {hwloc: 2.4.1, libevent: 2.1.12, pmix: 3.2.3}
moving: [verbs]
