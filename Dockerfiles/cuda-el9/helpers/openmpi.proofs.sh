# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of openmpi look for, and what they suspect when one fails.
owner=openmpi
packages=openmpi
libraries='libmpi[a-z0-9_]*|libopen-(pal|rte)|liboshmem|libmca_common_[a-z_]+|libompitrace'
ours='libhwloc|libevent[a-z0-9_.-]*|libpmix[a-z_]*|libprrte|libuc[mpstx][a-z0-9_]*|libfabric|libmpi[a-z0-9_]*|libopen-(pal|rte)|liboshmem|libmca_common_[a-z_]+|libompitrace'
stubs=/stubs
gpu='libcudart|libcuda|libnvidia-ml'
indirect_too=yes
all_clues='cuda cudart nvidia cma hwloc event pmix prrte ucx fabric fortran romio avx zlib oshmem slurm'

find_in_link_settings() { grep -rE --include='*.pc' --include='*-wrapper-data.txt' -e "$@"; }

suspect() {
    case $1 in
        openmpi.cuda) cause='no cuda.h under /usr/local/cuda-12.9, or no libcuda.so that links in /usr/local/cuda-12.9/lib64/stubs' clues='cuda cudart nvidia' ;;
        openmpi.cma-probe) cause='this source does not call kcmp as we know it; use --without cma-probe' clues=cma ;;
        openmpi) cause='a library that it needs is missing' clues='hwloc event pmix prrte' ;;
        openmpi.ucx) cause="no usable UCX under $prefix" clues=ucx ;;
        openmpi.libfabric) cause="no usable libfabric under $prefix" clues=fabric ;;
        openmpi.fortran) cause='the Fortran compiler does not work' clues=fortran ;;
        openmpi.romio) cause='the configure script of ROMIO failed' clues=romio ;;
        openmpi.avx) cause='the compiler does not take AVX intrinsics' clues=avx ;;
        openmpi.zlib) cause='the zlib headers are not installed' clues=zlib ;;
        openmpi.oshmem) cause='UCX was not found, and OpenSHMEM has no other transport' clues=oshmem ;;
        openmpi.cma) cause='the C library has no process_vm_readv' clues=cma ;;
        openmpi.slurm) cause='configure left the Slurm launcher out' clues=slurm ;;
    esac
}
