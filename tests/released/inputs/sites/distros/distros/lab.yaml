format: 1
title: The lab's Linux
family: rpm
base: registry.example.org/lab:1
gcc: 13
build_repositories: [lab-devel]
packages:
  zlib: {build: [lab-zlib-devel], run: [lab-zlib]}
