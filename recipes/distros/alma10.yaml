like: el10
also_called: [almalinux10]
base: docker.io/library/almalinux:10
os_release: {id: [rhel, ol], version: 10}
