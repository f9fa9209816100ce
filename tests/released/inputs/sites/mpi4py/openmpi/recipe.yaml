features:
  mpi4py:
    default: true
    flags: [--with-pic]
    unavailable: [{arch: aarch64, why: Our Python is for x86_64.}]
