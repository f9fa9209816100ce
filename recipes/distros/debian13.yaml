title: Debian 13
also_called: [trixie, debian-trixie]
family: deb
base: docker.io/library/debian:13
gcc: 14
os_release: {id: debian, version: 13}
packages:  # renamed for the 64-bit time_t
  libcurl: {build: [libcurl4-openssl-dev], run: [libcurl4t64]}
  libevent: {build: [libevent-dev], run: [libevent-core-2.1-7t64, libevent-pthreads-2.1-7t64]}
  pmix: {build: [libpmix-dev], run: [libpmix2t64]}
  verbs: {build: [libibverbs-dev, librdmacm-dev], run: [ibverbs-providers, libibverbs1, librdmacm1t64]}
