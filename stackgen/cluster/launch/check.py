"""Tests each host before a job starts."""

import ipaddress
import re
import shlex
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from stackgen.base.findings import Finding, Severity
from stackgen.base.programs import Answer, capture
from stackgen.base.versions import in_series
from stackgen.cluster.doctor.diagnosis import diagnose_text
from stackgen.cluster.launch.hosts import Host
from stackgen.cluster.launch.line import Job
from stackgen.cluster.launch.spellings import Mpi, version_in

MAX_CONNECTIONS = 64
# What a container gets by default, and less than a few ranks need.
SMALL_SHM_KIB = 64 * 1024

# Sent on standard input, so that the login shell, whichever it is, only ever parses "sh -s".
_PROBE = """\
say() { key=$1; shift; "$@" </dev/null 2>&1 | sed "s/^/@$key /"; }
PATH=$PATH:/usr/sbin:/sbin
echo
say version "$mpirun" --version
say device ls /sys/class/net
say address ip -o -4 address show up
say shm df -Pk /dev/shm
say memlock ulimit -l
[ -d /dev/infiniband ] && say rdma ls /dev/infiniband
say done echo
"""


class HostReport(NamedTuple):
    host: Host
    summary: str
    findings: list[Finding]
    addresses: list[tuple[str, ipaddress.IPv4Interface]]


def check_hosts(job: Job, mpi: Mpi, timeout: float) -> list[HostReport]:
    hosts = job.hosts or (Host("localhost"),)
    with ThreadPoolExecutor(MAX_CONNECTIONS) as pool:
        reports = list(pool.map(lambda host: _check_host(host, job, mpi, timeout), hosts))
    if not job.interface:
        _flag_shared_addresses(reports)
    return reports


def _check_host(host: Host, job: Job, mpi: Mpi, timeout: float) -> HostReport:
    command = ["sh", "-s"]
    if not host.is_here():
        port = ["-p", str(host.port)] if host.port else []
        # ssh keeps the first value of an option, so that these two cannot be overridden.
        options = ["-o", "BatchMode=yes", "-o", f"ConnectTimeout={max(1, int(timeout) - 1)}"]
        command = ["ssh", "-x", *options, *port, *job.ssh_words, "--", host.name, *command]
    answer = capture(command, stdin=f"mpirun={shlex.quote(mpi.mpirun)}\n{_PROBE}", timeout=timeout)
    return judge_host(host, answer, mpi, job.interface, timeout)


def judge_host(host: Host, answer: Answer, mpi: Mpi, interface: str | None, timeout: float) -> HostReport:
    said: dict[str, str] = {}
    for key, text in re.findall(r"^@(\w+) (.*)$", answer.output, re.MULTILINE):
        said[key] = f"{said.get(key, '')}{text}\n"
    if "done" not in said:
        return HostReport(host, "", [_unreachable(host, answer, timeout)], [])

    addresses = [
        (device, ipaddress.IPv4Interface(address))
        for device, address in re.findall(r"^\d+: (\S+)\s+inet ([\d./]+)", said.get("address", ""), re.M)
    ]
    version = version_in(said.get("version", ""))
    free = re.search(r"\s(\d+)\s+\d+%", said.get("shm", ""))
    shm = f"{int(free[1]) // 1024} MiB" if free else "nothing"
    memlock = said.get("memlock", "unknown").strip()
    memlock += " KiB" * memlock.isdigit()

    problems = [*_version_problems(version, said.get("version", ""), mpi)]
    problems += _interface_problems(interface, said.get("device", "").split(), addresses)
    if not free or int(free[1]) <= SMALL_SHM_KIB:
        fix = "Start the container with --shm-size or --ipc=host; in a pod, mount a Memory emptyDir there."
        problems.append(("small-shm", "warning", f"/dev/shm has {shm} free", fix))
    if said.get("rdma") and memlock != "unlimited":
        message = f"locked memory is limited to {memlock}, and RDMA needs more"
        fix = "Set memlock to unlimited for ssh logins; for a container, --ulimit memlock=-1."
        problems.append(("memlock-limit", "warning", message, fix))
    summary = f"Open MPI {version or 'missing'}, {shm} free in /dev/shm, memlock {memlock}"
    return HostReport(host, summary, [_finding(host, *problem) for problem in problems], addresses)


def _finding(host: Host, rule: str, severity: Severity, message: str, fix: str) -> Finding:
    return Finding(rule=rule, severity=severity, file=host.name, message=message, fix=fix)


def _unreachable(host: Host, answer: Answer, timeout: float) -> Finding:
    if answer.status is None:
        fix = "Check the name, the port and any firewall, or raise --timeout."
        return _finding(host, "ssh-unreachable", "error", f"no answer within {timeout:g} s", fix)
    for known in diagnose_text(answer.output, host.name):
        if known.rule.startswith("ssh-"):
            return _finding(host, known.rule, "error", known.message, known.fix)
    last = answer.output.strip().rpartition("\n")[2][:200] or f"exit status {answer.status}"
    return _finding(host, "ssh-failed", "error", f"ssh failed: {last}", f"Try `ssh -v {host.name} true`.")


def _version_problems(version: str | None, banner: str, mpi: Mpi) -> Iterator[tuple[str, Severity, str, str]]:
    fix = "Install the same stack under the same prefix on every host."
    if version is None:
        said = banner.strip().partition("\n")[0][:200]
        yield "mpi-missing", "error", f"{mpi.mpirun} does not run there: {said}", fix
    elif not in_series(version, mpi.version):
        yield (
            "mpi-version-differs",
            "error",
            f"it has Open MPI {version}, but the job uses {mpi.version}",
            fix,
        )


def _interface_problems(
    interface: str | None, devices: list[str], addresses: list[tuple[str, ipaddress.IPv4Interface]]
) -> Iterator[tuple[str, Severity, str, str]]:
    def is_usable(wanted: str) -> bool:
        # An image with no `ip` shows names only.
        if "/" in wanted:
            network = ipaddress.IPv4Network(wanted, strict=False)
            return not addresses or any(address.ip in network for _, address in addresses)
        return wanted in (dict(addresses) or devices)

    if interface and not any(map(is_usable, interface.split(","))):
        has = ", ".join(f"{device} ({address})" for device, address in addresses) or ", ".join(devices)
        message = f"it has no interface {interface} that is up with an address, only {has}"
        yield (
            "no-such-interface",
            "error",
            message,
            "Name one that every host has, or a subnet, in --interface.",
        )


def _flag_shared_addresses(reports: list[HostReport]) -> None:
    """An address that two hosts both have, as docker0's, makes each connect to itself."""
    owners: dict[ipaddress.IPv4Address, HostReport] = {}
    for report in reports:
        for device, address in report.addresses:
            owner = owners.setdefault(address.ip, report)
            # The same addresses throughout are one machine under two names.
            if not address.ip.is_loopback and owner.addresses != report.addresses:
                message = (
                    f"{device} has the address {address.ip}, as on {owner.host.name}; jobs can hang on it"
                )
                fix = "Name the cluster's network with --interface."
                report.findings.append(_finding(report.host, "shared-address", "warning", message, fix))
