# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of the final image look for, and what they suspect when one fails.
owner=openmpi5-rocm
packages='hwloc ucx libfabric openmpi'
ours='libhwloc|libevent[a-z0-9_.-]*|libpmix[a-z_]*|libprrte|libuc[mpstx][a-z0-9_]*|libfabric|libmpi[a-z0-9_]*|libopen-(pal|rte)|liboshmem|libmca_common_[a-z_]+|libompitrace'
stubs=''
drivers=''

prove_cores() {
    prove_core hwloc libhwloc 'libamdhip64|libhsa-runtime64|libhsakmt|librocm_smi64|libamd_smi'
    prove_core ucx 'libuc[mpstx][a-z0-9_]*' 'libamdhip64|libhsa-runtime64|libhsakmt|librocm_smi64|libamd_smi'
    prove_core libfabric libfabric 'libamdhip64|libhsa-runtime64|libhsakmt|librocm_smi64|libamd_smi'
    prove_core openmpi 'libmpi[a-z0-9_]*|libopen-(pal|rte)|liboshmem|libmca_common_[a-z_]+|libompitrace' 'libamdhip64|libhsa-runtime64|libhsakmt|librocm_smi64|libamd_smi'
}

suspect() {
    case $1 in
        hwloc) cause='a library that it needs is missing' ;;
        hwloc.rocm) cause='no usable librocm_smi64 under /opt/rocm-7.2.4, or no libdrm headers' ;;
        ucx) cause='a library that it needs is missing' ;;
        ucx.verbs) cause='the rdma-core headers are not installed' ;;
        ucx.mlx5) cause='rdma-core has no libmlx5 or mlx5dv.h, or is too old' ;;
        ucx.cma) cause='the C library has no process_vm_readv' ;;
        ucx.rocm) cause='no usable HSA or HIP (before UCX 1.19, libhsakmt too) under /opt/rocm-7.2.4' ;;
        libfabric) cause='a library that it needs is missing' ;;
        libfabric.verbs) cause='the rdma-core headers are not installed' ;;
        libfabric.rocm) cause='no hsa/hsa_ext_amd.h under /opt/rocm-7.2.4' ;;
        openmpi) cause='a library that it needs is missing' ;;
        openmpi.ucx) cause="no usable UCX under $prefix" ;;
        openmpi.libfabric) cause="no usable libfabric under $prefix" ;;
        openmpi.rocm) cause='no usable HIP headers or libamdhip64 under /opt/rocm-7.2.4' ;;
        openmpi.fortran) cause='the Fortran compiler does not work' ;;
        openmpi.romio) cause='the configure script of ROMIO failed' ;;
        openmpi.avx) cause='the compiler does not take AVX intrinsics' ;;
        openmpi.zlib) cause='the zlib headers are not installed' ;;
        openmpi.oshmem) cause='UCX was not found, and OpenSHMEM has no other transport' ;;
        openmpi.cma) cause='the C library has no process_vm_readv' ;;
        openmpi.slurm) cause='configure left the Slurm launcher out' ;;
    esac
}
