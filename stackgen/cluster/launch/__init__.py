"""Turns hosts and options into the mpirun or srun line that the installed MPI wants."""
