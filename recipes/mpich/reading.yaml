# How lint, diff and import read a file that builds MPICH. docs/review.md describes each key.
# It has no recipe, whose `provides` would say so.
mpi: true
