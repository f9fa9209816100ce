# How `stackgen verify` finds it. docs/cluster.md has the keys.
order: 40
library: 'libpmix\.so[.\d]*'
plugins: [pmix/*mca_*.so]
version: {pkgconfig: pmix, function: PMIx_Get_version}
family: {rule: two-pmixes, name: PMIx, library: 'libpmix\.so[.\d]*'}
