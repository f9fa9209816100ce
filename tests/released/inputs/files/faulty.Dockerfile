FROM ubuntu:24.04
RUN wget https://example.org/openmpi-5.0.7.tar.bz2 && tar xf openmpi-5.0.7.tar.bz2 && cd openmpi-5.0.7 \
    && ./configure --with-verbs --with-pmi --with-cuda=/usr/local/cuda && make install
