like: el9
also_called: [almalinux9]
base: docker.io/library/almalinux:9
os_release: {id: [rhel, ol], version: 9}
