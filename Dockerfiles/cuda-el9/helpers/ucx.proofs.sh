# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of ucx look for, and what they suspect when one fails.
owner=ucx
packages=ucx
ours='libuc[mpstx][a-z0-9_]*'
stubs=/stubs
gpu='libcudart|libcuda|libnvidia-ml'
indirect_too=yes
all_clues='verbs cuda cudart nvidia cma'

find_in_link_settings() { grep -rE --include='*.pc' -e "$@"; }

suspect() {
    case $1 in
        ucx.verbs) cause='the rdma-core headers are not installed' clues=verbs ;;
        ucx.cuda) cause='no usable libcudart, libcuda or libnvidia-ml under /usr/local/cuda-12.9' clues='cuda cudart nvidia' ;;
        ucx) cause='a library that it needs is missing' clues='' ;;
        ucx.cma) cause='the C library has no process_vm_readv' clues=cma ;;
    esac
}
