# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of the final image look for, and what they suspect when one fails.
owner=openmpi5-cuda
packages='hwloc ucx libfabric openmpi'
ours='libhwloc|libevent[a-z0-9_.-]*|libpmix[a-z_]*|libprrte|libuc[mpstx][a-z0-9_]*|libfabric|libmpi[a-z0-9_]*|libopen-(pal|rte)|liboshmem|libmca_common_[a-z_]+|libompitrace'
stubs=/stubs
drivers='libcuda|libnvidia-ml'

prove_cores() {
    prove_core hwloc libhwloc 'libcudart|libcuda|libnvidia-ml'
    prove_core ucx 'libuc[mpstx][a-z0-9_]*' 'libcudart|libcuda|libnvidia-ml'
    prove_core libfabric libfabric 'libcudart|libcuda|libnvidia-ml'
    prove_core openmpi 'libmpi[a-z0-9_]*|libopen-(pal|rte)|liboshmem|libmca_common_[a-z_]+|libompitrace' 'libcudart|libcuda|libnvidia-ml'
}

suspect() {
    case $1 in
        hwloc) cause='a library that it needs is missing' ;;
        hwloc.cuda) cause='no usable libcudart or libnvidia-ml under /usr/local/cuda-12.9' ;;
        ucx) cause='a library that it needs is missing' ;;
        ucx.verbs) cause='the rdma-core headers are not installed' ;;
        ucx.mlx5) cause='rdma-core has no libmlx5 or mlx5dv.h, or is too old' ;;
        ucx.cma) cause='the C library has no process_vm_readv' ;;
        ucx.cuda) cause='no usable libcudart, libcuda or libnvidia-ml under /usr/local/cuda-12.9' ;;
        libfabric) cause='a library that it needs is missing' ;;
        libfabric.verbs) cause='the rdma-core headers are not installed' ;;
        libfabric.cuda) cause='no cuda_runtime.h under /usr/local/cuda-12.9' ;;
        openmpi) cause='a library that it needs is missing' ;;
        openmpi.ucx) cause="no usable UCX under $prefix" ;;
        openmpi.libfabric) cause="no usable libfabric under $prefix" ;;
        openmpi.cuda) cause='no cuda.h under /usr/local/cuda-12.9, or no libcuda.so that links in /usr/local/cuda-12.9/lib64/stubs' ;;
        openmpi.fortran) cause='the Fortran compiler does not work' ;;
        openmpi.romio) cause='the configure script of ROMIO failed' ;;
        openmpi.avx) cause='the compiler does not take AVX intrinsics' ;;
        openmpi.zlib) cause='the zlib headers are not installed' ;;
        openmpi.oshmem) cause='UCX was not found, and OpenSHMEM has no other transport' ;;
        openmpi.cma) cause='the C library has no process_vm_readv' ;;
        openmpi.slurm) cause='configure left the Slurm launcher out' ;;
    esac
}
