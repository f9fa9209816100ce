# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of ucx look for, and what they suspect when one fails.
owner=ucx
packages=ucx
libraries='libuc[mpstx][a-z0-9_]*'
ours='libuc[mpstx][a-z0-9_]*'
stubs=''
gpu=''
indirect_too=yes
all_clues='verbs devx mlx5 cma'

find_in_link_settings() { grep -rE --include='*.pc' -e "$@"; }

suspect() {
    case $1 in
        ucx.verbs) cause='the rdma-core headers are not installed' clues=verbs ;;
        ucx.devx) cause='the mlx5dv.h of rdma-core is too old' clues=devx ;;
        ucx) cause='a library that it needs is missing' clues='' ;;
        ucx.mlx5) cause='rdma-core has no libmlx5 or mlx5dv.h, or is too old' clues=mlx5 ;;
        ucx.cma) cause='the C library has no process_vm_readv' clues=cma ;;
    esac
}
