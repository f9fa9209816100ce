summary: The site's solver
license: MIT
url: https://example.org/solver-{version}.tar.gz
releases:
  2.1.0: 0000000000000000000000000000000000000000000000000000000000000000
build: cmake
needs: [openmpi]
flags: ["-DCMAKE_C_COMPILER={prefix}/bin/mpicc"]
features:
  cuda:
    summary: Solves on NVIDIA GPUs.
    needs: [cuda]
    flags: [-DWITH_CUDA=ON, "-DCUDAToolkit_ROOT={cuda.root}"]
    otherwise: [-DWITH_CUDA=OFF]
    cause: no CUDA toolkit under {cuda.root}
    proof:
      - {run: solver --version, shows: cuda}
