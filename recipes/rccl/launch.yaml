# What `stackgen launch` does for RCCL under any MPI. docs/cluster.md has the keys.
forward: [RCCL_, NCCL_]
