# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of libfabric look for, and what they suspect when one fails.
owner=libfabric
packages=libfabric
libraries=libfabric
ours=libfabric
stubs=''
gpu=''
indirect_too=yes
all_clues='verbs shm'

find_in_link_settings() { grep -rE --include='*.pc' -e "$@"; }

suspect() {
    case $1 in
        libfabric.verbs) cause='the rdma-core headers are not installed' clues=verbs ;;
        libfabric.shm) cause='the C library has no shm_open or process_vm_readv' clues=shm ;;
        libfabric) cause='a library that it needs is missing' clues='' ;;
    esac
}
