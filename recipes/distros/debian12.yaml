title: Debian 12
family: deb
base: docker.io/library/debian:12
gcc: 12
os_release: {id: debian, version: 12}
