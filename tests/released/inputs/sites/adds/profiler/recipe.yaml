url: https://example.org/profiler-{version}.tar.gz
releases: {1.0: 0000000000000000000000000000000000000000000000000000000000000000}
build: make
needs: [openmpi]
flags: ["MPICC={openmpi.root}/bin/mpicc", "MPI_VERSION={openmpi.major}"]
proof: [{file: lib/libprofiler.so}]
