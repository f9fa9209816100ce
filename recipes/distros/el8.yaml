title: Enterprise Linux 8
also_called: [rocky8, rockylinux8, rhel8, redhat8]
family: rpm
base: docker.io/rockylinux/rockylinux:8
gcc: 8
os_release: {id: [rhel, ol], version: 8}
build_repositories: [powertools]
packages:
  fetch: {build: [ca-certificates, curl]}
