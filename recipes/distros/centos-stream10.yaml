like: el10
also_called: [centos10, c10s]
base: quay.io/centos/centos:stream10
os_release: {id: [rhel, ol], version: 10}
