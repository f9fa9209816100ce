"""Two hosts made of namespaces, joined by one link, each with its own sshd."""

import contextlib
import shlex
import subprocess
import uuid
from pathlib import Path

from tests.support import ROOT, STACKGEN, wait_for

SSH_PORT = 5000
INTERFACE = "link0"
ADDRESSES = {"a": "192.0.2.1", "b": "192.0.2.2"}
CLEAN_ENV = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "LANG": "C.UTF-8", "TMPDIR": "/run"}


class Machine:
    """A host name, a network, /run and /dev/shm of its own. Closing it ends all that runs inside."""

    def __init__(self, name, folder, hosts):
        self.folder = folder
        (folder / "hosts").write_text("127.0.0.1 localhost\n" + hosts)
        # UCX tells machines apart by this.
        (folder / f"{name}.boot_id").write_text(f"{uuid.uuid4()}\n")
        setup = f"""
            hostname {name}
            ip link set lo up
            mount -t sysfs sysfs /sys
            mount -t tmpfs tmpfs /run
            mount -t tmpfs -o size=1g tmpfs /dev/shm
            mount --bind hosts /etc/hosts
            mount --bind {name}.boot_id /proc/sys/kernel/random/boot_id
            echo ready
            read -r _
        """
        spaces = ["--net", "--uts", "--ipc", "--mount", "--pid", "--mount-proc", "--kill-child"]
        self.keeper = subprocess.Popen(
            ["unshare", *spaces, "sh", "-ec", setup],
            cwd=folder,
            env=CLEAN_ENV,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.keeper.stdout.readline() == b"ready\n"
        self.pid = Path(f"/proc/{self.keeper.pid}/task/{self.keeper.pid}/children").read_text().strip()

    def run(self, *command, env=None, timeout=120):
        """Standard output and error come back apart. The time-out runs inside, where it reaches all."""
        enter = ["nsenter", "-t", self.pid, "-n", "-u", "-i", "-m", "-p", f"--wdns={self.folder}"]
        return subprocess.run(
            [*enter, "timeout", "-k", "3", str(timeout), *map(str, command)],
            env={**CLEAN_ENV, "HOME": str(self.folder), "PYTHONPATH": str(ROOT), **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )

    def shell(self, script):
        result = self.run("sh", "-ec", script)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def close(self):
        self.keeper.communicate()


class TwoHosts:
    def __init__(self, folder, a, b):
        self.folder, self.a, self.b = folder, a, b
        self.ssh = ("--ssh-port", SSH_PORT, "--ssh-arg", f"-F {folder}/ssh_config")

    def launch(self, prefix, *arguments, env=None):
        """`stackgen launch` on host a, with the stack first on PATH there and nowhere on b."""
        env = {"PATH": f"{prefix}/bin:{CLEAN_ENV['PATH']}", **(env or {})}
        return self.a.run(*STACKGEN, "launch", "--allow-root", *arguments, env=env)


@contextlib.contextmanager
def two_hosts(folder):
    hosts = "".join(f"{address} {name} w.{name}.test\n" for name, address in ADDRESSES.items())
    _write_ssh_files(folder)
    with (
        contextlib.closing(Machine("a", folder, hosts)) as a,
        contextlib.closing(Machine("b", folder, hosts)) as b,
    ):
        ends = [["name", INTERFACE, "netns", machine.pid] for machine in (a, b)]
        subprocess.run(["ip", "link", "add", *ends[0], "type", "veth", "peer", *ends[1]], check=True)
        for machine, address in zip((a, b), ADDRESSES.values(), strict=True):
            machine.shell(f"""
                ip address add {address}/24 dev {INTERFACE}
                ip link set {INTERFACE} up
                mkdir /run/sshd
                /usr/sbin/sshd -f {shlex.quote(str(folder))}/sshd_config
            """)
        wait_for(lambda: all(f":{SSH_PORT} " in machine.shell("ss -ltn") for machine in (a, b)), "sshd", 30)
        # The kernel takes up to a second to mark a link as running, and UCX skips it until then.
        wait_for(lambda: all("state UP" in machine.shell("ip link") for machine in (a, b)), "the link", 30)
        yield TwoHosts(folder, a, b)


@contextlib.contextmanager
def docker_bridges(cluster):
    """The same address on both hosts, on a device that leads nowhere."""
    for machine in (cluster.a, cluster.b):
        machine.shell("""
            ip link add docker0 type veth peer name nowhere
            ip address add 198.51.100.1/24 dev docker0
            ip link set docker0 up
            ip link set nowhere up
        """)
    try:
        yield
    finally:
        for machine in (cluster.a, cluster.b):
            machine.shell("ip link delete docker0")


def output(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return sorted(result.stdout.splitlines())


def bound_devices(cluster, prefix):
    options = ("--hosts", "a:2,b:2", "--launcher-arg", "--bind-to none", "--env", "CUDA_VISIBLE_DEVICES=5,7")
    program = ("sh", "-c", "echo $(uname -n) $CUDA_VISIBLE_DEVICES")
    return output(cluster.launch(prefix, *options, *cluster.ssh, "--bind-gpu", "--", *program))


def _write_ssh_files(folder):
    for key in ("host_key", "user_key", "stranger_key"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    (folder / "known_hosts").write_text("* " + (folder / "host_key.pub").read_text())
    (folder / "sshd_config").write_text(f"""
        Port {SSH_PORT}
        HostKey {folder}/host_key
        AuthorizedKeysFile {folder}/user_key.pub
        PidFile none
        StrictModes no
        UsePAM no
        SetEnv HOME={folder} TMPDIR=/run
    """)
    (folder / "ssh_config").write_text(f"""
        IdentityFile {folder}/user_key
        IdentitiesOnly yes
        UserKnownHostsFile {folder}/known_hosts
        UpdateHostKeys no
    """)
