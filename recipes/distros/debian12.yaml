title: Debian 12
also_called: [bookworm, debian-bookworm]
family: deb
base: docker.io/library/debian:12
gcc: 12
os_release: {id: debian, version: 12}
