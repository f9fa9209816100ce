#!/bin/sh
# Eight ranks on two nodes, one GPU each:  sbatch job.sbatch python train.py
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
# --gpus-per-task would hide each rank's GPU from its neighbours, and so break GPU-to-GPU copies.
#SBATCH --gpus-per-node=4
#SBATCH --time=01:00:00
set -eu

PATH=${PREFIX:-/opt/openmpi5-cuda}/bin:$PATH

# Slurm hands the login node's limit on locked memory to the ranks, and RDMA needs all that this node allows.
# shellcheck disable=SC3045  # dash and bash both have these options.
ulimit -S -l "$(ulimit -H -l)"

# Leave out --bind-gpu if the program chooses its GPU by local rank.
exec stackgen launch --transport ucx --bind-gpu -- "$@"
