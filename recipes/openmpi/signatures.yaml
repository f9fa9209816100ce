# What `stackgen doctor` looks for in logs. docs/doctor.md has the keys.

banner_edges: ['-{74}']

launcher_noise:
  - 'mca_base_component_repository_open|more process(?:es have| has) sent help|to see all help'
  - '^(?:ORTE|OPAL)[_ ]ERROR|ORTE_ERROR_LOG'

marks:
  - {name: cuda, value: asked, match: ['checking if --with-cuda is set\.\.\. found', 'checking for cuda header at \S']}
  - {name: cuda, value: "off", match: 'checking if --with-cuda is set\.\.\. not set'}

signatures:
  # A build that succeeds without what was asked for

  - rule: cuda-not-built
    package: openmpi
    match: &no-cuda ['checking if have cuda support\.\.\. no', 'CUDA(?<!io_demo\sCUDA) support: no\b']
    given: {cuda: asked}
    silent: true
    message: CUDA was asked for, but configure could not link libcuda and went on without CUDA
    fix: &cuda-libdir >-
      Configure with --with-cuda=DIR and --with-cuda-libdir=DIR/lib64/stubs, the folder that holds libcuda.so.
  - rule: cuda-not-built
    severity: warning
    package: openmpi
    match: *no-cuda
    given: {cuda: unknown}
    message: Open MPI is configured without CUDA; the log does not show whether it was asked for
    fix: *cuda-libdir
  - rule: cuda-not-built
    package: openmpi
    match: 'The user requested CUDA support with the --mca mpi_cuda_support'
    message: the job asks for CUDA, but this Open MPI was built without it
    fix: *cuda-libdir
  - rule: cuda-not-built
    severity: warning
    package: openmpi
    match: 'mpi_built_with_cuda_support:value:fals'
    message: this Open MPI was built without CUDA, whatever its list of MPI extensions says
    fix: *cuda-libdir

  # The checks in what stackgen renders

  - rule: no-fortran
    severity: warning
    package: openmpi
    match: 'All Fortran MPI bindings disabled \(could not find compiler\)'
    message: there is no Fortran compiler, so the Fortran bindings are left out
    fix: Install gfortran, or say --disable-mpi-fortran.

  # The compiler or linker stops

  - rule: oshmem-with-gcc14
    package: openmpi
    match: 'sshmem_base_open\.c:\d+:\d+: error: initialization of .{1,80} makes pointer from integer'
    message: the OpenSHMEM of Open MPI 4.1.8 and 5.0.7 does not compile with GCC 14 and later
    fix: Use Open MPI 5.0.8, or configure with --disable-oshmem.
  - rule: openmpi-with-gcc16
    package: openmpi
    match:
      - "error: inlining failed in call to 'always_inline' 'mca_part_persist_start'"
      - 'memheap_base_frame\.c:\d+:\d+: error: \S'
    message: this Open MPI does not compile with GCC 16
    fix: Use Open MPI 5.0.11 or later, or an older GCC in a pinned base image.

  # Loading libraries

  - rule: plugin-not-loaded
    severity: note
    package: openmpi
    match: 'unable to open mca_\w+: (?P<library>[^\s:]+): cannot open shared object file'
    message: Open MPI skips the plugins that need {library}; that is harmless unless this node should use them
    fix: Install {library}, or silence this with mca_base_component_show_load_errors.
  - rule: plugin-not-loaded
    severity: note
    package: openmpi
    match: 'The library attempted to open the following supporting CUDA libraries'
    message: Open MPI finds no NVIDIA driver; that is harmless on a node with no GPU
    fix: Give the container the GPUs, or silence this with opal_warn_on_missing_libcuda=0.

  # Starting a job

  - rule: run-as-root
    package: openmpi
    match: 'has detected an attempt to run as root'
    message: mpirun refuses to run as root
    fix: Use another user, or add --allow-run-as-root (for `stackgen launch`, --allow-root).
  - rule: not-enough-slots
    package: openmpi
    match: 'There are not enough slots available in the system to satisfy the (?P<count>\d+)'
    message: the hosts have fewer slots than the {count} ranks asked for
    fix: Lower -n, give slots as HOST:SLOTS (a bare name has one), or add --oversubscribe.
  - rule: binding-overload
    package: openmpi
    match:
      - 'A request was made to bind to that would result in binding more'
      - 'A request was made to bind that would require binding processes to more cpus'
    message: a host has more ranks than cores to bind them to
    fix: Give that host fewer slots, or add --bind-to none.
  - rule: bad-hostfile
    package: openmpi
    match: 'detected a parse error in the hostfile: (?P<path>\S+)'
    message: mpirun cannot read the hostfile {path}
    fix: Write `HOST slots=N` on each line, with Unix line ends; `stackgen launch --hostfile` names the fault.
  - rule: unknown-mpirun-option
    package: openmpi
    match:
      - '(?:mpirun|mpiexec|orterun)\S{0,20}: Error: unknown option "(?P<option>[^"\n]+)'
      - 'An unrecognized option was included on the \S+ command line: Option: (?P<option>\S+)'
    message: this mpirun does not know {option}
    fix: Open MPI 4 and 5 spell options differently; `stackgen launch --dry-run` prints the right line.
  - rule: program-not-found
    match:
      - 'was unable to find the specified executable file'
      - 'was unable to launch the specified application as it (?:could not access|lacked permissions)'
    message: the program is missing on a host, or may not be executed
    fix: Put it at the same path on every host, and check its name and mode.
  - rule: no-ssh-client
    package: openmpi
    match: 'The value of the MCA parameter "plm_(?:rsh|ssh)_agent" was set to a path'
    message: mpirun finds no ssh, which it wants even for one host
    fix: Install the OpenSSH client.
  - rule: daemon-not-found
    package: openmpi
    match: ['rted:(?<=\b[op]rted:) (?:[cC]ommand )?not found', 'rted:(?<=\b[op]rted:) No such file']
    message: 'a remote shell cannot find the daemon of Open MPI: "{line}"'
    fix: Install the stack under the same prefix on every host, and call mpirun by its full path.
  - rule: no-such-interface
    package: openmpi
    match:
      - 'None of the TCP networks specified to be included for out-of-band'
      - 'No network interfaces were found for out-of-band communications'
    message: a host lacks the network interface that the job names
    fix: Name one that every host has, or a subnet; `stackgen launch --check` lists each host's.
  - rule: daemon-start-failed
    package: openmpi
    # 5.0.11 prints this on standard output, and ssh's reason on standard error.
    caused_by: [ssh-error, daemon-not-found]
    match:
      - 'was unable to reliably start one or more daemons'
      - 'has lost communication with a remote daemon'
      - 'A daemon failed to report back after being spawned'
      - 'does not know how to route a message to the specified daemon'
    message: mpirun could not start its daemon on another host, or lost it
    fix: >-
      Test ssh, the port, the prefix and the interface with `stackgen launch --check`. If the job had been
      running, look at that node's health and memory.
  - rule: srun-without-pmix
    kind: rank-error
    package: openmpi
    match:
      - 'No PMIx server was reachable, but a PMI1/2 was detected'
      - "but OMPI was not built with SLURM's PMI support"
    message: the ranks were started without PMIx, so they cannot find each other
    fix: Use srun --mpi=pmix, or this stack's own mpirun; another MPI's mpirun fails in the same way.
  - rule: pml-differs
    kind: rank-error
    package: openmpi
    match: 'selected pml (?P<pml>\w+), but peer \S+ on \S+ selected pml'
    message: one rank chose the pml {pml} and sees another choice at its peer
    fix: Name one with --transport. If the peer's choice is blank or garbled, set PMIX_MCA_gds=hash.
  - rule: pml-unavailable
    kind: rank-error
    package: openmpi
    match: ['No components were able to be opened in the pml framework', 'PML ucx cannot be selected']
    # UCX logs to standard output, and Open MPI to standard error.
    caused_by: [small-shm, ucx-unreachable, separate-containers, memlock-limit]
    message: the transport that was asked for cannot be used on a host
    fix: >-
      With no InfiniBand, UCX needs --mca pml_ucx_tls any --mca pml_ucx_devices any, which
      `stackgen launch --transport ucx` adds. `ompi_info` shows whether it was built.

  # A running job

  - rule: wrong-network
    kind: rank-error
    package: openmpi
    match:
      - 'Open MPI accepted a TCP connection from what appears to be a'
      - 'received unexpected process identifier \S'
      - 'Open MPI failed to TCP connect to a peer MPI process'
    message: a rank called its peer on an address that leads elsewhere, such as that of docker0
    fix: Name the cluster's network with --interface (for mpirun, --mca btl_tcp_if_include).
  - rule: gpu-ipc-failed
    kind: rank-error
    match: 'The call to cuIpcOpenMemHandle failed'
    message: a rank cannot open its neighbour's GPU memory, most often as Slurm hides each task's GPU from the rest
    fix: Ask for --gpus-per-node, not --gpus-per-task.
  - rule: gpu-staging-unpinned
    package: openmpi
    severity: warning
    match: 'The call to cuMemHostRegister'
    message: CUDA cannot pin Open MPI's shared buffer, most often as its file lies on a disk
    fix: Set TMPDIR=/dev/shm for mpirun, or use --transport ucx.
  - rule: two-accelerators
    kind: rank-error
    package: openmpi
    match: 'Open MPI only supports one accelerator framework per node'
    message: the CUDA and ROCm components both started on one node
    fix: Choose with --mca accelerator cuda or --mca accelerator rocm.

  # A job ends

  - rule: mpi-abort
    match: >-
      MPI_ABORT was invoked on rank (?P<rank>\d+)
      in(?!(?:(?!rrorcode)[\s\S]){0,300}rrorcode:? 0\b)(?:(?:(?!rrorcode)[\s\S]){0,300}rrorcode:? (?P<code>-?\d+))?
    blame_program: true
    message: rank {rank} called MPI_Abort with error code {code}
    fix: The program stopped the job, not MPI. Mend what the program reports.
  - rule: mpi-abort
    severity: note
    match: 'MPI_ABORT was invoked on rank (?P<rank>\d+) in(?:(?!rrorcode)[\s\S]){0,300}rrorcode:? 0\b'
    blame_program: true
    message: rank {rank} called MPI_Abort with error code 0, which is a deliberate stop
    fix: Nothing, if the program was meant to end here. Ending with MPI_Finalize prints no banner.
  - rule: banner-lost
    package: openmpi
    match: 'ORTE_ERROR_LOG: [^\n]{1,80} in file \S*show_help\.c'
    # mpirun prints its own messages at once, ahead of what it has yet to forward from the ranks.
    caused_by: rank-error
    blame_program: true
    message: mpirun lost a rank's message, often MPI_Abort's, as Open MPI 4 sometimes does with PMIx 4
    fix: Mend what the program reports, or run it again to see the message.
  - rule: rank-killed
    match: 'noticed that process rank (?P<rank>\d+) with PID \d+ on node (?P<host>\S+) exited on signal 9\b'
    message: rank {rank} on {host} was killed, most often for lack of memory
    fix: Look in that node's kernel log and at the job's memory limit.
  - rule: rank-crashed
    match: >-
      noticed that process rank (?P<rank>\d+) with PID \d+ on node (?P<host>\S+) exited on signal
      (?!9\b)(?P<signal>\d+(?: \([^)]{1,40}\))?)
    caused_by: rank-error
    message: rank {rank} on {host} died of signal {signal}
    fix: Read that rank's backtrace above. If the top frames are MPI's, check the buffers that it was given.
  - rule: no-finalize
    match: 'has exited due to process rank (?P<rank>\d+) with PID \d+ on node (?P<host>\S+) exiting'
    blame_program: true
    message: rank {rank} on {host} ended without MPI_Finalize
    fix: Find why that rank left early. Every rank must call MPI_Init and MPI_Finalize.

  # Errors with no known cause

  - rule: rank-failed
    fallback: true
    match: 'detected that one or more processes exited with non-zero status'
    caused_by: rank-error
    blame_program: true
    message: a rank exited with an error
    fix: The cause lies in the program or its input. Mend what it reports.
