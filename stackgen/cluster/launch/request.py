"""Checks the values of launch's options."""

import ipaddress
import os
import re
import socket
from collections.abc import Iterator, Mapping, Sequence

from stackgen.base.errors import Place, StackgenError
from stackgen.cluster.launch.hosts import Host
from stackgen.cluster.launch.line import Job
from stackgen.cluster.launch.spellings import spellings

SSH_PORT = 22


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
        try:
            if not re.fullmatch("[A-Za-z][A-Za-z0-9_.:-]{0,14}", part):
                ipaddress.IPv4Network(re.sub("^[^/]*$", "", part), strict=False)
        except ValueError:
            hint = "Name a device such as ib0, or a subnet such as 192.0.2.0/24."
            raise StackgenError(f'"{part}" is not an interface', Place("--interface"), hint) from None
    return text


def is_missing_here(interface: str) -> bool:
    """A subnet is left to mpirun, which says so when nothing matches it."""
    devices = {name for _, name in socket.if_nameindex()}
    return not any("/" in part or part.partition(":")[0] in devices for part in interface.split(","))


def shared_port(hosts: Sequence[Host], port: int | None) -> int | None:
    """The one port of all hosts, from --ssh-port or the hostfile. None where they differ."""
    ports = {host.port or port for host in hosts} or {port}
    if port and ports != {port}:
        raise StackgenError("the hostfile gives other ports", Place("--ssh-port"), "Give ports in one place.")
    return ports.pop() if len(ports) == 1 else None


def cautions(job: Job, environ: Mapping[str, str], *, uses_mpirun: bool) -> Iterator[str]:
    """What is allowed but probably not meant."""
    known = spellings()
    for host in job.hosts:
        if host.slots == SSH_PORT:
            yield f"{host.name}:{SSH_PORT} means {SSH_PORT} slots. A port goes in --ssh-port."
    root_is_allowed = job.allow_root or all(environ.get(name) == "1" for name in known.root_variables)
    if uses_mpirun and os.geteuid() == 0 and not root_is_allowed:
        yield "mpirun refuses to run as root. Use another user, or add --allow-root."
    for variable in known.gpu_variables if job.bind_gpu else ():
        value = job.env.get(variable.name) or environ.get(variable.name)
        if value and not re.search(variable.value, value):
            yield f"{variable.name} is {value}: {variable.why}"
