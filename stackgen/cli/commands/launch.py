"""stackgen launch"""

import argparse
import os
import re
import shutil
import signal
import sys
from typing import Annotated, NoReturn

from msgspec import Meta

from stackgen.base.errors import EXIT_FAILED, EXIT_OK, Place, StackgenError
from stackgen.cli.terminal import show, show_json, tell, warn
from stackgen.cluster.launch import request
from stackgen.cluster.launch.hosts import Host, parse_hosts, read_hostfile
from stackgen.cluster.launch.line import Job, Line, mpirun_line, srun_line
from stackgen.cluster.launch.shell import paste_line, split_words
from stackgen.cluster.launch.slurm import find_allocation, srun_has_pmix
from stackgen.cluster.launch.spellings import Mpi, find_mpi, spellings
from stackgen.cluster.launch.ssh import ssh_words
from stackgen.load.typed import convert_text
from stackgen.model.scalars import Port, VersionText

Count = Annotated[int, Meta(ge=1, le=10**6, description="a number from 1 to 1000000")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--hosts", metavar="HOST[:SLOTS],…", help="default: this host, or the Slurm job's")
    where.add_argument("--hostfile", metavar="FILE", help="one host a line, as `node0 slots=4`")
    add("-n", "-np", dest="ranks", metavar="RANKS", help="default: one for each slot")
    add("--oversubscribe", action="store_true", help="allow more ranks than slots")
    add("--ssh-port", metavar="PORT", help="where sshd listens on every host")
    add("--ssh-arg", action="append", default=[], metavar="ARGS", help="more for ssh, as '-i KEY'")
    add("--interface", metavar="NAME", help="the device or subnet for TCP traffic")
    add("--transport", choices=["ucx", "ofi", "tcp"], help="default: Open MPI chooses")
    add("--env", action="append", default=[], metavar="NAME[=VALUE]", help="a variable for every rank")
    add("--bind-gpu", action="store_true", help="show each rank one GPU, chosen by its rank on the node")
    add("--allow-root", action="store_true", help="let mpirun run as root")
    add("--launcher", choices=["mpirun", "srun"], help="default: srun in a Slurm job, if it has PMIx")
    add(
        "--launcher-arg", action="append", default=[], metavar="ARGS", help="more for it, as '--bind-to none'"
    )
    add("--prefix", metavar="DIR", help="the stack to use (default: that of the mpirun on PATH)")
    add("--mpi-version", metavar="VERSION", help="the Open MPI to spell for, without asking mpirun")
    add("--check", action="store_true", help="test each host first")
    add("--timeout", default="10", metavar="SECONDS", help="how long --check waits for a host (default: 10)")
    add("--dry-run", action="store_true", help="print the line instead of running it")
    add("--json", action="store_true", help="with --dry-run, print argv and env")
    add("program", nargs=argparse.REMAINDER, metavar="-- PROGRAM…")
    # argparse lets a value start with a dash only if it looks like this, and `--ssh-arg -v` must work.
    parser._negative_number_matcher = re.compile("-[^-]")


def run(args: argparse.Namespace) -> int:
    if args.json and not args.dry_run:
        raise StackgenError("a running job has no JSON", Place("--json"), "Add --dry-run.")
    job = _read_job(args)
    timeout = int(convert_text(args.timeout, Count, "--timeout"))
    version = args.mpi_version and convert_text(args.mpi_version, VersionText, "--mpi-version")
    mpi = find_mpi(args.prefix, version or None)
    uses_srun = _uses_srun(job, args.launcher)
    line = (srun_line if uses_srun else mpirun_line)(job, mpi, os.environ)
    for caution in request.cautions(job, os.environ, uses_mpirun=not uses_srun):
        warn(caution)
    if args.check and not _hosts_are_ready(job, mpi, timeout):
        return EXIT_FAILED
    if not args.dry_run:
        if job.interface and not uses_srun and request.is_missing_here(job.interface):
            # Open MPI 5 often exits before its own message about this is printed.
            warn(f"this host has no interface {job.interface}, and mpirun needs it here too")
        _become(line)
    if args.json:
        show_json({"argv": line.argv, "env": line.env})
    else:
        show(paste_line(line.argv, line.env))
    return EXIT_OK


def _read_job(args: argparse.Namespace) -> Job:
    hosts: list[Host] = []
    if args.hosts is not None:
        hosts = parse_hosts(args.hosts)
    elif args.hostfile is not None:
        hosts = read_hostfile(args.hostfile)
    given_port = None if args.ssh_port is None else int(convert_text(args.ssh_port, Port, "--ssh-port"))
    port = request.shared_port(hosts, given_port)
    words = ssh_words(args.ssh_arg, port)
    allocation = find_allocation(os.environ)
    if allocation and words:
        warn(f"Slurm starts the ranks of job {allocation.job}, so the ssh options are left out")
    # Arguments on the command line would replace those that an operator or a site has set.
    inherited = next(filter(None, map(os.environ.get, spellings().ssh_variables)), "").split()
    return Job(
        program=request.parse_program(args.program),
        hosts=tuple(hosts),
        hostfile=args.hostfile if not port and any(host.port for host in hosts) else None,
        ranks=None if args.ranks is None else int(convert_text(args.ranks, Count, "-n")),
        ssh_words=() if allocation else (*words, *inherited),
        launcher_words=tuple(split_words(args.launcher_arg, Place("--launcher-arg"))),
        interface=None if args.interface is None else request.parse_interface(args.interface),
        transport=args.transport,
        env=request.parse_env(args.env, os.environ),
        bind_gpu=args.bind_gpu,
        allow_root=args.allow_root,
        oversubscribe=args.oversubscribe,
        allocation=allocation,
    )


def _uses_srun(job: Job, launcher: str | None) -> bool:
    if launcher == "srun" and job.hosts:
        raise StackgenError("srun takes its hosts from Slurm", Place("--launcher"), "Leave the hosts out.")
    if launcher:
        return launcher == "srun"
    # Without PMIx, srun would start each rank as a world of its own.
    return job.allocation is not None and not job.hosts and srun_has_pmix()


def _hosts_are_ready(job: Job, mpi: Mpi, timeout: int) -> bool:
    from contextlib import redirect_stdout

    from stackgen.cli.report import exit_status, show_findings
    from stackgen.cluster.launch.check import check_hosts

    reports = check_hosts(job, mpi, timeout)
    findings = [finding for report in reports for finding in report.findings]
    for report in reports:
        if report.summary:
            tell(f"{report.host.name}: {report.summary}")
    # Standard output belongs to the job.
    with redirect_stdout(sys.stderr):
        show_findings(findings)
    return exit_status(findings, "error") == EXIT_OK


def _become(line: Line) -> NoReturn:
    """The launcher replaces this process, so that signals and the exit status are the job's own."""
    launcher = shutil.which(line.argv[0])
    if launcher is None:
        raise StackgenError(
            f"cannot run {line.argv[0]}: not found", hint="--dry-run prints the line instead."
        )
    sys.stderr.flush()
    # Python ignores these, and the job would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execve(launcher, line.argv, {**os.environ, **line.env})
