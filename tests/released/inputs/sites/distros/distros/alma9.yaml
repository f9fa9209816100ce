like: el9
base: docker.io/library/almalinux:9
