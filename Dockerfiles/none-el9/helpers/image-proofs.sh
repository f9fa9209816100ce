# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of the final image look for, and what they suspect when one fails.
owner=openmpi5-cpu
packages='hwloc ucx libfabric openmpi'
ours='libhwloc|libevent[a-z0-9_.-]*|libpmix[a-z_]*|libprrte|libuc[mpstx][a-z0-9_]*|libfabric|libmpi[a-z0-9_]*|libopen-(pal|rte)|liboshmem|libmca_common_[a-z_]+|libompitrace'
stubs=''
drivers=''

prove_cores() {
    true
}

suspect() {
    case $1 in
        hwloc) cause='a library that it needs is missing' ;;
        ucx) cause='a library that it needs is missing' ;;
        ucx.verbs) cause='the rdma-core headers are not installed' ;;
        ucx.mlx5) cause='rdma-core has no libmlx5 or mlx5dv.h, or is too old' ;;
        ucx.cma) cause='the C library has no process_vm_readv' ;;
        libfabric) cause='a library that it needs is missing' ;;
        libfabric.verbs) cause='the rdma-core headers are not installed' ;;
        openmpi) cause='a library that it needs is missing' ;;
        openmpi.ucx) cause="no usable UCX under $prefix" ;;
        openmpi.libfabric) cause="no usable libfabric under $prefix" ;;
        openmpi.fortran) cause='the Fortran compiler does not work' ;;
        openmpi.romio) cause='the configure script of ROMIO failed' ;;
        openmpi.avx) cause='the compiler does not take AVX intrinsics' ;;
        openmpi.zlib) cause='the zlib headers are not installed' ;;
        openmpi.oshmem) cause='UCX was not found, and OpenSHMEM has no other transport' ;;
        openmpi.cma) cause='the C library has no process_vm_readv' ;;
        openmpi.slurm) cause='configure left the Slurm launcher out' ;;
    esac
}
