# How `stackgen verify` finds it. docs/cluster.md has the keys.
order: 70
library: 'libucc\.so[.\d]*'
version: {pkgconfig: ucc, function: ucc_get_version_string}
