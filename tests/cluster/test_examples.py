"""The example MPIJob's worker, with no more rights than its pod gives. tests/real runs its launcher."""

import contextlib
import os

import pytest
import yaml

from tests.cluster.two_hosts import Machine
from tests.support import ROOT

HOME = {"HOME": "/run/home", "TMPDIR": "/run/home"}
SESSION = """
    ssh-keygen -q -t ed25519 -N '' -f ~/key
    sh ~/start-sshd -f /dev/null -p 2222 -o PidFile=none -o StrictModes=no -o AuthorizedKeysFile=key.pub &
    for _ in $(seq 100); do
        ssh -q -F none -i ~/key -p 2222 -o StrictHostKeyChecking=no 127.0.0.1 cat /proc/self/status && exit
        sleep 0.1
    done
"""


def pod(role):
    job = yaml.safe_load((ROOT / "examples/mpijob.yaml").read_text())
    return job["spec"]["mpiReplicaSpecs"][role]["template"]["spec"]


@pytest.mark.parametrize("role", ["Launcher", "Worker"])
def test_the_pods_ask_for_no_privilege(role):
    (container,) = pod(role)["containers"]
    rights = container["securityContext"]
    assert (rights["capabilities"], rights["allowPrivilegeEscalation"]) == ({"drop": ["ALL"]}, False)
    assert (rights["runAsNonRoot"], rights["seccompProfile"]["type"]) == (True, "RuntimeDefault")
    assert not [key for key in pod(role) if key.startswith("host")]


@pytest.mark.tools
@pytest.mark.skipif(os.geteuid() != 0, reason="makes a host of namespaces")
def test_the_workers_sshd_needs_none(tmp_path):
    user = pod("Worker")["containers"][0]["securityContext"]["runAsUser"]
    (tmp_path / "passwd").write_text(f"mpiuser:*:{user}:{user}::/run/home:/bin/sh\n")
    (tmp_path / "passwd").chmod(0o644)
    rights = [f"--reuid={user}", f"--regid={user}", "--clear-groups", "--bounding-set=-all", "--no-new-privs"]
    with contextlib.closing(Machine("worker", tmp_path, "")) as worker:
        worker.shell(f"""
            install -d -o {user} /run/home
            cp {ROOT}/templates/files/start-sshd /run/home/
            mount --bind passwd /etc/passwd
        """)
        result = worker.run("setpriv", *rights, "sh", "-c", f"exec >~/log 2>&1; {SESSION}", env=HOME)
        log = worker.shell("cat /run/home/log")
    assert result.returncode == 0, log
    assert "CapBnd:\t0000000000000000" in log
    assert "NoNewPrivs:\t1" in log
