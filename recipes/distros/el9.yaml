title: Enterprise Linux 9
also_called: [rocky9, rockylinux9, rhel9, redhat9]
family: rpm
base: docker.io/rockylinux/rockylinux:9
gcc: 11
os_release: {id: [rhel, ol], version: 9}
build_repositories: [crb]
