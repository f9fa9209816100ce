# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of ucx look for, and what they suspect when one fails.
owner=ucx
packages=ucx
ours='libuc[mpstx][a-z0-9_]*'
stubs=''
gpu='libamdhip64|libhsa-runtime64|libhsakmt|librocm_smi64|libamd_smi'
indirect_too=yes
all_clues='verbs rocm amdhip64 hsa hsakmt amd cma'

find_in_link_settings() { grep -rE --include='*.pc' -e "$@"; }

suspect() {
    case $1 in
        ucx.verbs) cause='the rdma-core headers are not installed' clues=verbs ;;
        ucx.rocm) cause='no usable hsa.h or libhsa-runtime64 (before UCX 1.19, libhsakmt too) under /opt/rocm-7.2.4' clues='rocm amdhip64 hsa hsakmt amd' ;;
        ucx) cause='a library that it needs is missing' clues='' ;;
        ucx.cma) cause='the C library has no process_vm_readv' clues=cma ;;
    esac
}
