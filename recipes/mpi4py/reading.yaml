# How lint, diff and import read a file that has mpi4py. docs/review.md describes each key.
# The distro's mpi4py depends on the distro's MPI.
distro_mpi: ['^python3-mpi4py(?:-\w+)?$']
