from: vendor
gpu: false
any_patch: true
releases: {3.1.0}
libdir: lib64
stubs: lib64/stubs
libraries: [libtoolkit]
driver_libraries: [libtoolkit-driver]
vendor:
  root: /opt/toolkit-{version}
  arch_names: {x86_64: amd64}
  repositories:
    - url: https://example.org/toolkit
      key: https://example.org/toolkit.key
      fingerprint: AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
      suite: stable main
      apt_origin: example.org
      priority: 50
      prerequisites: [ca-certificates]
  packages:
    - {part: core, build: [toolkit-devel], run: [toolkit]}
    - {part: extras, build: [toolkit-extras]}
  setup: ["test -d {root}"]
distro:
  packages: [{part: core, build: [libtoolkit-devel]}]
