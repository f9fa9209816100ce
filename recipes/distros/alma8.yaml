like: el8
also_called: [almalinux8]
base: docker.io/library/almalinux:8
os_release: {id: [rhel, ol], version: 8}
