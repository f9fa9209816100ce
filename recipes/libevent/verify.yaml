# How `stackgen verify` finds it. docs/cluster.md has the keys.
order: 60
library: 'libevent_core-[.\d]+\.so[.\d]*'
version: {pkgconfig: libevent, function: event_get_version}
