title: Ubuntu 22.04
family: deb
base: docker.io/library/ubuntu:22.04
gcc: 11
os_release: {id: ubuntu, version: 22.04}
