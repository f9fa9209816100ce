FROM ubuntu:24.04
RUN wget https://example.org/openmpi-4.1.8.tar.bz2 && tar xf openmpi-4.1.8.tar.bz2 && cd openmpi-4.1.8 \
    && ./configure --with-verbs --disable-oshmem --with-cuda=/usr/local/cuda && make install
