# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of libfabric look for, and what they suspect when one fails.
owner=libfabric
packages=libfabric
libraries=libfabric
ours=libfabric
stubs=''
gpu='libamdhip64|libhsa-runtime64|libhsakmt|librocm_smi64|libamd_smi'
indirect_too=yes
all_clues='verbs shm rocm rocr amdhip64 hsa hsakmt amd'

find_in_link_settings() { grep -rE --include='*.pc' -e "$@"; }

suspect() {
    case $1 in
        libfabric.verbs) cause='the rdma-core headers are not installed' clues=verbs ;;
        libfabric.shm) cause='the C library has no shm_open or process_vm_readv' clues=shm ;;
        libfabric.rocm) cause='no hsa/hsa_ext_amd.h under /opt/rocm-7.2.4' clues='rocm rocr amdhip64 hsa hsakmt amd' ;;
        libfabric) cause='a library that it needs is missing' clues='' ;;
    esac
}
