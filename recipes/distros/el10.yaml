title: Enterprise Linux 10
also_called: [rocky10, rockylinux10, rhel10, redhat10]
family: rpm
base: docker.io/rockylinux/rockylinux:10
gcc: 14
os_release: {id: [rhel, ol], version: 10}
build_repositories: [crb]
packages:
  zlib: {build: [zlib-ng-compat-devel], run: [zlib-ng-compat]}
