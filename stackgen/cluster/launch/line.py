"""Builds the command line of a job."""

import os
import re
import shlex
from collections.abc import Mapping

from msgspec import Struct

from stackgen.base.errors import Place, StackgenError
from stackgen.base.versions import in_range
from stackgen.cluster.launch.hosts import Host, total_slots
from stackgen.cluster.launch.shell import wrapper_command
from stackgen.cluster.launch.slurm import SRUN, Allocation
from stackgen.cluster.launch.spellings import Mpi, Setting, spellings


class Job(Struct, frozen=True, kw_only=True):
    """`hostfile` is set where mpirun must read the file itself. None in `env` forwards a variable."""

    program: tuple[str, ...]
    hosts: tuple[Host, ...] = ()
    hostfile: str | None = None
    ranks: int | None = None
    ssh_words: tuple[str, ...] = ()
    launcher_words: tuple[str, ...] = ()
    interface: str | None = None
    transport: str | None = None
    env: dict[str, str | None] = {}
    bind_gpu: bool = False
    allow_root: bool = False
    oversubscribe: bool = False
    allocation: Allocation | None = None


class Line(Struct, frozen=True):
    """`env` is what to add to the caller's environment."""

    argv: list[str]
    env: dict[str, str]


def mpirun_line(job: Job, mpi: Mpi, environ: Mapping[str, str]) -> Line:
    options = spellings().options
    slots = total_slots(job.hosts) if job.hosts else job.allocation.tasks if job.allocation else None
    _require_room(job, slots, "slots")
    line = Line([mpi.mpirun], {})
    if job.allow_root:
        line.argv.append(options.allow_root)
    if job.oversubscribe:
        line.argv.append(options.oversubscribe)
    if ranks := job.ranks or total_slots(job.hosts):
        line.argv.extend([options.ranks, str(ranks)])
    if job.hostfile:
        line.argv.extend([options.hostfile, job.hostfile])
    elif job.hosts:
        line.argv.extend([options.hosts, ",".join(_host_word(host, mpi) for host in job.hosts)])

    scopes = {scope.name: scope for scope in mpi.select(spellings().scopes)}
    exported: dict[str, str | None] = {}
    for setting, value in _settings(job, mpi):
        if setting.scope == "ranks":
            exported[setting.name] = value
        elif scopes[setting.scope].option:
            line.argv.extend([scopes[setting.scope].option, setting.name, value])
        else:
            line.env[scopes[setting.scope].prefix + setting.name] = value
    exported |= {name: None for name in sorted(environ) if name.startswith(spellings().forward)}
    for name, given in (exported | job.env).items():
        line.argv.extend([options.export, name if given is None else f"{name}={given}"])
    line.argv.extend([*job.launcher_words, *_program(job, mpi)])
    return line


def srun_line(job: Job, mpi: Mpi, environ: Mapping[str, str]) -> Line:
    """srun hands its whole environment to the ranks, and there is no launcher to set up."""
    _require_room(job, job.allocation.cpus if job.allocation else None, "CPUs")
    line = Line(list(SRUN), {})
    if job.oversubscribe:
        line.argv.append("--overcommit")
    if job.ranks:
        line.argv.extend(["-n", str(job.ranks)])
    prefixes = {scope.name: scope.prefix for scope in mpi.select(spellings().scopes)}
    for setting, value in _settings(job, mpi):
        if setting.scope == "mpi":
            line.env[prefixes["mpi"] + setting.name] = value
        elif setting.scope == "ranks" and setting.name not in environ:
            line.env[setting.name] = value
    line.env.update({name: value for name, value in job.env.items() if value is not None})
    line.argv.extend([*job.launcher_words, *_program(job, mpi)])
    return line


def _host_word(host: Host, mpi: Mpi) -> str:
    is_misread = host.is_numeric and in_range(mpi.version, spellings().own_address_fails) and host.is_here()
    name = os.uname().nodename if is_misread and not host.name.startswith("127.") else host.name
    return f"{name}:{host.slots or 'auto'}"


def _require_room(job: Job, room: int | None, unit: str) -> None:
    if job.ranks and room and job.ranks > room and not job.oversubscribe:
        owner = (
            f"Slurm job {job.allocation.job} has" if job.allocation and not job.hosts else "the hosts have"
        )
        more = "give more slots as HOST:SLOTS" if job.hosts else "ask Slurm for more"
        hint = f"Lower -n, {more}, or add --oversubscribe."
        raise StackgenError(
            f"{job.ranks} ranks need {job.ranks} {unit}, but {owner} {room}", Place("-n"), hint
        )


def _settings(job: Job, mpi: Mpi) -> list[tuple[Setting, str]]:
    networks = [part for part in (job.interface or "").split(",") if not re.match(r"lo$|127\.", part)]
    needs = {
        "ssh": "1" if job.hosts and not job.allocation else "",
        "ssh_args": " ".join(job.ssh_words),
        "dotted_names": "1" if any("." in host.address and not host.is_numeric for host in job.hosts) else "",
        "odd_names": "1" if any(re.search("[_@]", host.name) for host in job.hosts) else "",
        "interface": job.interface or "",
        "network": ",".join(networks),
        "device": job.interface if job.interface and not re.search("[,/]", job.interface) else "",
        job.transport: "1",
    }
    settings = mpi.select(spellings().settings)
    return [
        (setting, setting.value or needs[setting.when]) for setting in settings if needs.get(setting.when)
    ]


def _program(job: Job, mpi: Mpi) -> list[str]:
    words = list(job.program)
    patterns = [name for pattern in mpi.select(spellings().intercepted) for name in pattern.name]
    if any(re.fullmatch(pattern, word) for pattern in patterns for word in words):
        # Inside one word, the launcher cannot take an argument for its own.
        words = ["sh", "-c", f"exec {shlex.join(words)}"]
    return [*wrapper_command(mpi), *words] if job.bind_gpu else words
