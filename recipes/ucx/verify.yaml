# How `stackgen verify` finds it. docs/cluster.md has the keys.
order: 10
library: 'libucp\.so[.\d]*'
plugins: [ucx/lib*.so*]
programs: [ucx_info]
version: {run: ucx_info -v, shows: '[Vv]ersion[:=]? ?(\d\S*)', pkgconfig: ucx, function: ucp_get_version_string}
