# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of hwloc look for, and what they suspect when one fails.
owner=hwloc
packages=hwloc
libraries=libhwloc
ours=libhwloc
stubs=''
gpu=''
indirect_too=yes
all_clues=''

find_in_link_settings() { grep -rE --include='*.pc' -e "$@"; }

suspect() {
    case $1 in
        hwloc) cause='a library that it needs is missing' clues='' ;;
    esac
}
