"""Runs stackgen as a container would: under a seccomp filter, and with devices of the test's choosing."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.support import STACKGEN

KCMP = "kcmp"
EVERY_CALL = "kcmp,process_vm_readv,process_vm_writev"

# In a mount namespace of its own. Opening a device is all that the probe does, so a plain file will do.
_BARE_HOST = """
    mkdir -p dev; mount -t tmpfs none dev; mkdir dev/shm; touch dev/null dev/urandom
    mount --bind /dev/null dev/null; mount --bind /dev/urandom dev/urandom; mount --rbind dev /dev
    mount -t tmpfs -o size=1g none /dev/shm
    mount -t tmpfs none /sys/class; mount -t tmpfs none /sys/module
    put() { mkdir -p "${1%/*}"; echo "$2" >"$1"; }
    adapter() { put /sys/class/infiniband/mlx5_0/ports/1/state "$1"; }
    yama() { mount -t tmpfs none /proc/sys/kernel; put /proc/sys/kernel/yama/ptrace_scope "$1"; }
"""


class Said(NamedTuple):
    status: int
    text: str

    @property
    def findings(self):
        found = re.findall(r"^.*: (error|warning|note): .* \[(\S+)\]$", self.text, re.MULTILINE)
        return {rule: severity for severity, rule in found}


def build_refuser(folder):
    subprocess.run(["gcc", "-o", folder / "refuse", Path(__file__).with_name("refuse.c")], check=True)
    return folder / "refuse"


def on_bare_host(setup):
    """The start of a command. `setup` is shell that gives the host what it is to have."""
    return ["unshare", "--mount", "sh", "-ec", f'{_BARE_HOST}\n{setup}\nexec "$@"', "sh"]


def run_stackgen(confinement, *arguments):
    command = [*map(str, [*confinement, *STACKGEN, *arguments])]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=200)
    assert "Traceback" not in done.stdout, done.stdout
    return Said(done.returncode, done.stdout)
