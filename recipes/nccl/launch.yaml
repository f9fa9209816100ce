# What `stackgen launch` does for NCCL under any MPI. docs/cluster.md has the keys.
forward: [NCCL_]
