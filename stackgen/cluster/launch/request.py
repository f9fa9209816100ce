"""Checks the values of launch's options, alone and together."""

import ipaddress
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from stackgen.base.errors import Place, StackgenError
from stackgen.cluster.launch.dialect import Dialect
from stackgen.cluster.launch.hosts import Host
from stackgen.cluster.launch.job import MpiJob
from stackgen.cluster.launch.slurm import srun_has_plugin


def parse_program(words: Sequence[str]) -> tuple[str, ...]:
    program = tuple(words[1:] if words and words[0] == "--" else words)
    if not program or not program[0]:
        raise StackgenError("there is no program to run", hint="End the line with `-- PROGRAM ARGS…`.")
    if program[0].startswith("-"):
        hint = "`stackgen launch --help` lists the options. mpirun's own go in --launcher-arg."
        raise StackgenError(f'"{program[0]}" is neither an option of launch nor a program', hint=hint)
    return program


def parse_env(settings: Sequence[str], environ: Mapping[str, str]) -> dict[str, str | None]:
    env: dict[str, str | None] = {}
    for setting in settings:
        name, equals, value = setting.partition("=")
        if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name):
            raise StackgenError(f'"{name}" is not a variable', Place("--env"), "Write NAME or NAME=VALUE.")
        if not equals and name not in environ:
            raise StackgenError(
                f"{name} is not set here", Place("--env"), f"Export it, or write {name}=VALUE."
            )
        env[name] = value if equals else None
    return env


def parse_interface(text: str) -> str:
    for part in text.split(","):
        if not (re.fullmatch("[A-Za-z][A-Za-z0-9_.:-]{0,14}", part) or _is_subnet(part)):
            hint = "Name a device such as ib0, or a subnet such as 192.0.2.0/24."
            raise StackgenError(f'"{part}" is not an interface', Place("--interface"), hint)
    return text


def _is_subnet(text: str) -> bool:
    try:
        ipaddress.IPv4Network(text, strict=False)
    except ValueError:
        return False
    return "/" in text


def shared_port(hosts: Sequence[Host], port: int | None) -> int | None:
    """The one port of all hosts, from --ssh-port or the hostfile. None where they differ."""
    ports = {host.port or port for host in hosts} or {port}
    if port and ports != {port}:
        raise StackgenError("the hostfile gives other ports", Place("--ssh-port"), "Give ports in one place.")
    return ports.pop() if len(ports) == 1 else None


def with_inherited_ssh(job: MpiJob, dialect: Dialect, environ: Mapping[str, str]) -> MpiJob:
    """ssh arguments on the launcher's line would replace those that an operator or a site has set."""
    inherited = [environ[name] for name in dialect.own.ssh_variables if environ.get(name)]
    if job.allocation or not inherited:
        return job
    return replace(job, ssh_words=(*job.ssh_words, *inherited[0].split()))


def uses_srun(job: MpiJob, dialect: Dialect, chosen: str | None) -> bool:
    if chosen == "srun" and job.hosts:
        raise StackgenError("srun takes its hosts from Slurm", Place("--launcher"), "Leave the hosts out.")
    if chosen:
        return chosen == "srun"
    # Without the MPI's plugin, srun would start each rank as a world of its own.
    return job.allocation is not None and not job.hosts and srun_has_plugin(dialect.own.slurm_plugin)
