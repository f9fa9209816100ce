# Eight ranks on two pods, one GPU each, for the Kubeflow MPI Operator.
# The image holds the program on top of a stack with `image: {ssh: {check_host_keys: false}}`.
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: train
spec:
  slotsPerWorker: 4
  sshAuthMountPath: /home/mpiuser/.ssh
  runPolicy:
    cleanPodPolicy: Running
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers:
            - name: launcher
              image: registry.example.org/train:1
              # Nothing here needs a privilege. An Open MPI 5 that was built without the feature cma-probe
              # keeps single-copy transfers under this profile only with `add: [SYS_PTRACE]` on the workers.
              securityContext: &unprivileged
                runAsUser: 1000
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              # Leave out gpu-bind if the program chooses its GPU by local rank.
              command: [mpirun, -n, "8", gpu-bind, /app/train]
              env:
                # The operator sets these under Open MPI 4's names only.
                - {name: PRTE_MCA_prte_default_hostfile, value: /etc/mpi/hostfile}
                - {name: PRTE_MCA_plm_ssh_args, value: -o ConnectionAttempts=10}
                # Workers that start each other would get those ssh arguments cut at the "=".
                - {name: PRTE_MCA_plm_ssh_no_tree_spawn, value: "1"}
    Worker:
      replicas: 2
      template:
        spec:
          containers:
            - name: worker
              image: registry.example.org/train:1
              securityContext: *unprivileged
              command: [start-sshd]
              resources:
                # For RDMA, add the resource that the cluster's device plugin names. Without it, messages go
                # over TCP. The node's container runtime must also leave locked memory unlimited.
                limits: {nvidia.com/gpu: 4}  # or amd.com/gpu
              volumeMounts:
                - {name: shm, mountPath: /dev/shm}
          volumes:
            # A pod's own /dev/shm is too small for the ranks' shared memory.
            - {name: shm, emptyDir: {medium: Memory}}
