# What `stackgen launch` does for libfabric under any MPI. docs/cluster.md has the keys.
forward: [FI_]
settings:
  - {when: device, scope: ranks, name: FI_TCP_IFACE}
  # On loopback, the bare tcp provider is given no address and cannot listen.
  - {when: [ofi, loopback], scope: ranks, name: FI_PROVIDER, value: "tcp;ofi_rxm"}
cautions:
  - when: [ofi, network]
    unless: device
    unless_set: FI_TCP_IFACE
    why: --interface steers libfabric only where it names one device, not a subnet or a list.
fabrics:
  - run: fi_info
    shows: 'provider: (?:verbs|efa|psm|opx|cxi)'
    fix: >-
      Install the verbs providers (ibverbs-providers, or libibverbs on EL), and see whether FI_PROVIDER is set.
      libfabric must be built with this fabric's provider.
