# What `stackgen doctor` looks for in logs. docs/doctor.md has the keys.

marks:
  - {name: rocm, value: asked, match: ['ROCm path given as', 'ROCm flags given \.\.\.']}
  - {name: rocm, value: guessed, match: 'ROCm path was not specified'}

signatures:
  # A build that succeeds without what was asked for

  - rule: rocm-not-built
    package: ucx
    match: &no-rocm 'WARNING: ROCm not found'
    given: {rocm: asked}
    silent: true
    message: ROCm was asked for, but configure did not find it and went on without ROCm
    fix: &hsa >-
      Point --with-rocm at the folder with hsa.h and libhsa-runtime64 below it. Before UCX 1.19, install
      libhsakmt's development package too.
  - rule: rocm-not-built
    severity: warning
    package: ucx
    match: *no-rocm
    given: {rocm: unknown}
    message: UCX is configured without ROCm; the log does not show whether it was asked for
    fix: *hsa
  - rule: rocm-not-built
    severity: note
    package: ucx
    match: *no-rocm
    given: {rocm: guessed}
    message: UCX looked for ROCm in the usual place and is configured without it
    fix: Say which is meant, with --with-rocm=DIR or --without-rocm.

  # The checks in what stackgen renders

  - rule: missing-hsakmt
    package: ucx
    match: 'cannot find -lhsakmt'
    message: UCX before 1.19 links libhsakmt, which ROCm 6.3 folded into libhsa-runtime64
    fix: Use UCX 1.19 or later, or install libhsakmt's development package.

  # The compiler or linker stops

  - rule: ucx-too-old-for-cuda
    package: ucx
    match: "error: too few arguments to function 'cuGetProcAddress_v2'"
    message: UCX 1.14.0 does not compile with CUDA 12
    fix: Use UCX 1.14.1 or later.
  - rule: ucx-with-gcc15
    package: ucx
    match: 'omp\.h:\d+:\d+: error: template with C linkage'
    message: UCX before 1.19 does not compile with GCC 15
    fix: Use UCX 1.19 or later.

  # Loading libraries

  - rule: rocm-not-linked
    package: ucx
    match: 'undefined symbol: hsa_\w'
    message: UCX's ROCm plugin was not linked with libhsa-runtime64
    fix: Rebuild UCX with --with-rocm set to ROCm's root.
  - rule: wrong-cpu
    package: ucx
    match: 'UCX library was compiled with (?P<feature>\S+) but CPU does not support it'
    message: UCX was built for a CPU with {feature}, which this one lacks
    fix: Rebuild UCX without --enable-optimizations, and with --without-{feature}.

  # A running job

  - rule: ucx-unreachable
    kind: rank-error
    package: ucx
    match: 'ERROR no active messages transport to \S'
    message: UCX has no transport that reaches a peer
    fix: Check that UCX_TLS and UCX_NET_DEVICES leave one that both hosts have; `ucx_info -d` lists them.
  - rule: ucx-no-device
    severity: warning
    package: ucx
    match: "WARN (?:network )?device (?P<device>'[^'\\n]+') is not available, please use"
    message: UCX_NET_DEVICES names {device}, which a host lacks
    fix: Choose from the devices on that line. In a container, RDMA devices need --device /dev/infiniband.
  - rule: separate-containers
    kind: rank-error
    package: ucx
    match: 'open\(file_name=/proc/\d+/fd/\d+ flags=\w+\) failed: \S'
    message: UCX cannot open its neighbour's shared memory through /proc, as between containers on one node
    fix: Set UCX_POSIX_USE_PROC_LINK=n.
  - rule: memlock-limit
    kind: rank-error
    match: 'Please set max locked memory \(ulimit -l\) to'
    message: the limit on locked memory is too low for RDMA
    fix: Set memlock to unlimited for the ranks; for a container, --ulimit memlock=-1.
