# What `stackgen launch` does for UCX under any MPI. docs/cluster.md has the keys.
# --interface sets nothing here, as UCX_NET_DEVICES=ib0 would also turn RDMA off.
forward: [UCX_]
gpu_variables:
  - name: UCX_TLS
    match: '^\^|\b(all|cuda|cuda_copy|rocm|rocm_copy)\b'
    why: it names neither cuda nor rocm, so UCX will take GPU memory for host memory. Add one of them.
cautions:
  - when: [ucx, interface]
    unless_set: UCX_NET_DEVICES
    why: --interface does not steer UCX. To do so, add --env UCX_NET_DEVICES=DEVICE, as mlx5_0:1 or eth1.
fabrics:
  - run: ucx_info -d
    shows: 'Transport: (?:rc|dc|ud|srd)'
    fix: Install the verbs providers (ibverbs-providers, or libibverbs on EL). UCX must be built with verbs, or efa.
