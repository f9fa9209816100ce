# shellcheck shell=sh disable=SC2034,SC2154
# Written by stackgen. To change it, edit the stack file and render again.
# For prove.sh: what the proofs of hwloc look for, and what they suspect when one fails.
owner=hwloc
packages=hwloc
libraries=libhwloc
ours=libhwloc
stubs=''
gpu='libamdhip64|libhsa-runtime64|libhsakmt|librocm_smi64|libamd_smi'
indirect_too=yes
all_clues='rocm drm rsmi amdhip64 hsa hsakmt amd'

find_in_link_settings() { grep -rE --include='*.pc' -e "$@"; }

suspect() {
    case $1 in
        hwloc.rocm) cause='no usable librocm_smi64 under /opt/rocm-7.2.4, or no libdrm headers' clues='rocm drm rsmi amdhip64 hsa hsakmt amd' ;;
        hwloc) cause='a library that it needs is missing' clues='' ;;
    esac
}
