name: local
target: hwloc
packages:
  hwloc: {version: 2.9.0, source: {path: files/hwloc-2.9.0.tar.gz}}
