like: el9
also_called: [centos9, c9s]
base: quay.io/centos/centos:stream9
os_release: {id: [rhel, ol], version: 9}
