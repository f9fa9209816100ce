"""This host's network devices."""

import contextlib
import fcntl
import os
import socket
import struct

from stackgen.cluster.launch.job import MpiJob

_GET_FLAGS = 0x8913
_RUNNING = 0x40


def is_loopback(interface: str) -> bool:
    return interface == "lo" or interface.startswith("127.")


def is_missing_here(interface: str) -> bool:
    """A subnet is left to mpirun, which says so when nothing matches it."""
    devices = {name for _, name in socket.if_nameindex()}
    return not any("/" in part or part.partition(":")[0] in devices for part in interface.split(","))


def has_only_loopback(job: MpiJob) -> bool:
    """The job has no RDMA device, and no interface but loopback."""
    if os.path.isdir("/dev/infiniband"):
        return False
    if job.interface:
        return all(map(is_loopback, job.interface.split(",")))
    if any(map(_is_running, _devices_with_address() - {"lo"})):
        return False
    return all(host.is_here() for host in job.hosts)


def _devices_with_address() -> set[str]:
    words: set[str] = set()
    for table in ("/proc/net/route", "/proc/net/if_inet6"):
        with contextlib.suppress(OSError), open(table, errors="replace") as file:
            words.update(file.read().split())
    return words & {name for _, name in socket.if_nameindex()}


def _is_running(device: str) -> bool:
    with socket.socket(socket.AF_UNIX) as any_socket:
        request = fcntl.ioctl(any_socket, _GET_FLAGS, struct.pack("40s", os.fsencode(device)))
    return bool(struct.unpack_from("H", request, 16)[0] & _RUNNING)
