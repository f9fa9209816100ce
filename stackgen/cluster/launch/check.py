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
from stackgen.cluster.launch.dialect import fill
from stackgen.cluster.launch.hosts import Host
from stackgen.cluster.launch.job import MpiJob
from stackgen.cluster.launch.launcher import Launcher, version_in
from stackgen.load.catalog import Catalog

MAX_CONNECTIONS = 64
# What a container gets by default, and less than a few ranks need.
SMALL_SHM_KIB = 64 * 1024

# Sent on standard input, so that the login shell, whichever it is, only ever parses "sh -s".
# "$@" asks the launcher for its version.
_PROBE = """\
say() { key=$1; shift; "$@" </dev/null 2>&1 | sed "s/^/@$key /"; }
PATH=$PATH:/usr/sbin:/sbin
echo
say version "$@"
say device ls /sys/class/net
say address ip -o -4 address show up
say shm df -Pk /dev/shm
say memlock ulimit -l
[ -d /dev/infiniband ] && say rdma ls /dev/infiniband
say done echo
"""


class Address(NamedTuple):
    device: str
    interface: ipaddress.IPv4Interface


class HostFacts(NamedTuple):
    """What the probe found. An image with no `ip` gives `devices` but no `addresses`."""

    banner: str
    devices: list[str]
    addresses: list[Address]
    shm_kib: int | None
    memlock: str
    has_rdma: bool

    @property
    def shm(self) -> str:
        return "nothing" if self.shm_kib is None else f"{self.shm_kib // 1024} MiB"


class HostReport(NamedTuple):
    host: Host
    summary: str
    findings: list[Finding]
    addresses: list[Address]


def check_hosts(job: MpiJob, launcher: Launcher, timeout: float, catalog: Catalog) -> list[HostReport]:
    hosts = job.hosts or (Host("localhost"),)
    with ThreadPoolExecutor(MAX_CONNECTIONS) as pool:
        answers = list(pool.map(lambda host: _probe(host, job, launcher, timeout), hosts))
    reports = []
    for host, answer in zip(hosts, answers, strict=True):
        if facts := _read_facts(answer.output):
            reports.append(_judge(host, facts, launcher, job.interface))
        else:
            reports.append(HostReport(host, "", [_unreachable(host, answer, timeout, catalog)], []))
    if not job.interface:
        _flag_shared_addresses(reports)
    return reports


def _probe(host: Host, job: MpiJob, launcher: Launcher, timeout: float) -> Answer:
    command = ["sh", "-s"]
    if not host.is_here():
        port = ["-p", str(host.port)] if host.port else []
        # ssh keeps the first value of an option, so that these two cannot be overridden.
        options = ["-o", "BatchMode=yes", "-o", f"ConnectTimeout={max(1, int(timeout) - 1)}"]
        command = ["ssh", "-x", *options, *port, *job.ssh_words, "--", host.name, *command]
    question = shlex.join([launcher.path, *fill(launcher.dialect.own.options.version)])
    return capture(command, stdin=f"set -- {question}\n{_PROBE}", timeout=timeout)


def _read_facts(output: str) -> HostFacts | None:
    """None if the probe did not run to its end."""

    def said(key: str) -> str:
        return "\n".join(re.findall(rf"^@{key} (.*)$", output, re.MULTILINE))

    if not re.search("^@done ", output, re.MULTILINE):
        return None
    addresses = re.findall(r"^\d+: (\S+)\s+inet ([\d./]+)", said("address"), re.MULTILINE)
    free = re.search(r"\s(\d+)\s+\d+%", said("shm"))
    memlock = said("memlock").strip() or "unknown"
    return HostFacts(
        banner=said("version"),
        devices=said("device").split(),
        addresses=[Address(device, ipaddress.IPv4Interface(address)) for device, address in addresses],
        shm_kib=int(free[1]) if free else None,
        memlock=f"{memlock} KiB" if memlock.isdigit() else memlock,
        has_rdma=bool(said("rdma")),
    )


def _judge(host: Host, facts: HostFacts, launcher: Launcher, interface: str | None) -> HostReport:
    version = version_in(facts.banner, launcher.dialect)
    findings = [
        *_check_version(host, version, facts.banner, launcher),
        *_check_interface(host, facts, interface),
        *_check_memory(host, facts),
    ]
    mpi = f"{launcher.dialect.title} {version or 'missing'}"
    summary = f"{mpi}, {facts.shm} free in /dev/shm, memlock {facts.memlock}"
    return HostReport(host, summary, findings, facts.addresses)


def _finding(host: Host, rule: str, severity: Severity, message: str, fix: str) -> Finding:
    return Finding(rule=rule, severity=severity, file=host.name, message=message, fix=fix)


def _unreachable(host: Host, answer: Answer, timeout: float, catalog: Catalog) -> Finding:
    if answer.status is None:
        fix = "Check the name, the port and any firewall, or raise --timeout."
        return _finding(host, "ssh-unreachable", "error", f"no answer within {timeout:g} s", fix)
    for known in diagnose_text(answer.output, host.name, catalog):
        if known.rule.startswith("ssh-"):
            return _finding(host, known.rule, "error", known.message, known.fix)
    last = answer.output.strip().rpartition("\n")[2][:200] or f"exit status {answer.status}"
    return _finding(host, "ssh-failed", "error", f"ssh failed: {last}", f"Try `ssh -v {host.name} true`.")


def _check_version(host: Host, version: str | None, banner: str, launcher: Launcher) -> Iterator[Finding]:
    fix = "Install the same stack under the same prefix on every host."
    if version is None:
        said = banner.strip().partition("\n")[0][:200]
        yield _finding(host, "mpi-missing", "error", f"{launcher.path} does not run there: {said}", fix)
    elif not in_series(version, launcher.version):
        message = f"it has {launcher.dialect.title} {version}, but the job uses {launcher.version}"
        yield _finding(host, "mpi-version-differs", "error", message, fix)


def _check_interface(host: Host, facts: HostFacts, interface: str | None) -> Iterator[Finding]:
    if interface and not any(_is_usable(wanted, facts) for wanted in interface.split(",")):
        has = [f"{address.device} ({address.interface})" for address in facts.addresses] or facts.devices
        message = f"it has no interface {interface} that is up with an address, only {', '.join(has)}"
        fix = "Name one that every host has, or a subnet, in --interface."
        yield _finding(host, "no-such-interface", "error", message, fix)


def _is_usable(wanted: str, facts: HostFacts) -> bool:
    is_subnet = "/" in wanted
    if not facts.addresses:
        return is_subnet or wanted in facts.devices
    if is_subnet:
        network = ipaddress.IPv4Network(wanted, strict=False)
        return any(address.interface.ip in network for address in facts.addresses)
    return any(address.device == wanted for address in facts.addresses)


def _check_memory(host: Host, facts: HostFacts) -> Iterator[Finding]:
    if facts.shm_kib is None or facts.shm_kib <= SMALL_SHM_KIB:
        fix = "Start the container with --shm-size or --ipc=host; in a pod, mount a Memory emptyDir there."
        yield _finding(host, "small-shm", "warning", f"/dev/shm has {facts.shm} free", fix)
    if facts.has_rdma and facts.memlock != "unlimited":
        message = f"locked memory is limited to {facts.memlock}, and RDMA needs more"
        fix = "Set memlock to unlimited for ssh logins; for a container, --ulimit memlock=-1."
        yield _finding(host, "memlock-limit", "warning", message, fix)


def _flag_shared_addresses(reports: list[HostReport]) -> None:
    """An address that two hosts both have, as docker0's, makes each connect to itself."""
    owners: dict[ipaddress.IPv4Address, HostReport] = {}
    for report in reports:
        for device, interface in report.addresses:
            ip = interface.ip
            owner = owners.setdefault(ip, report)
            # The same addresses throughout are one machine under two names.
            if not ip.is_loopback and owner.addresses != report.addresses:
                message = f"{device} has the address {ip}, as on {owner.host.name}; jobs can hang on it"
                fix = "Name the cluster's network with --interface."
                report.findings.append(_finding(report.host, "shared-address", "warning", message, fix))
