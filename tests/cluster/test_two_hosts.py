"""`stackgen launch` with Debian's Open MPI across two hosts, each with sshd on port 5000."""

import os
import re
import time

import pytest

from stackgen.cluster.launch.shell import WRAPPER_FILE
from tests.cluster.two_hosts import INTERFACE, bound_devices, output, two_hosts

pytestmark = [pytest.mark.tools, pytest.mark.skipif(os.geteuid() != 0, reason="makes hosts of namespaces")]

DEBIAN = "/usr"
BOTH = ("--hosts", "a:1,b:1")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with two_hosts(tmp_path_factory.mktemp("hosts")) as hosts:
        yield hosts


def test_each_rank_gets_a_gpu_with_debians_open_mpi(cluster):
    assert bound_devices(cluster, DEBIAN) == ["a 5", "a 7", "b 5", "b 7"]


@pytest.mark.parametrize(
    ("devices", "variables", "expected"),
    [
        ("nvidiactl nvidia0 nvidia3", "", "CUDA_VISIBLE_DEVICES=1"),
        ("nvidiactl", "CUDA_VISIBLE_DEVICES=2,3 ROCR_VISIBLE_DEVICES=2,3", "CUDA_VISIBLE_DEVICES=3"),
        ("kfd dri/renderD129 dri/renderD130", "", "ROCR_VISIBLE_DEVICES=1"),
    ],
)
def test_gpu_bind_reads_the_hosts_devices(cluster, devices, variables, expected):
    """In a private /dev. The kernel lists a CPU and three AMD GPUs, of which the job may open two."""
    script = f"""
        mount -t tmpfs none /dev; mount -t tmpfs none /sys/class
        cd /dev; mkdir dri; touch null {devices}
        for minor in 0 128 129 130; do
            mkdir -p /sys/class/kfd/kfd/topology/nodes/$minor
            echo drm_render_minor $minor >/sys/class/kfd/kfd/topology/nodes/$minor/properties
        done
        {variables} SLURM_LOCALID=3 sh {WRAPPER_FILE} env
    """
    result = cluster.a.run("unshare", "--mount", "sh", "-ec", script)
    assert expected in output(result)
    assert "more ranks than GPUs (2)" in result.stderr


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            ("--ssh-port", "5001", "--ssh-arg", "-F ssh_config"),
            "ssh cannot reach port 5001 of b: Connection refused",
        ),
        (
            ("--ssh-port", "5000", "--ssh-arg", "-F ssh_config -l nobody"),
            "ssh cannot log in without a prompt",
        ),
        (
            ("--ssh-port", "5000", "--ssh-arg", "-F none -o UserKnownHostsFile=none"),
            "ssh does not know the host's key",
        ),
        (
            ("--ssh-port", "5000", "--ssh-arg", "-F ssh_config", "--interface", "ib0"),
            "it has no interface ib0",
        ),
    ],
)
def test_check_names_the_host_and_the_cause(cluster, options, expected):
    start = time.monotonic()
    result = cluster.launch(DEBIAN, *BOTH, *options, "--check", "echo", "started")
    assert time.monotonic() - start < 8
    assert (result.returncode, result.stdout) == (1, "")
    assert f"b: error: {expected}" in result.stderr


def test_check_gives_up_on_a_host_that_never_answers(cluster):
    cluster.a.shell(f"ip neighbour replace 192.0.2.3 lladdr 02:00:00:00:00:03 dev {INTERFACE}")
    result = cluster.launch(
        DEBIAN, "--hosts", "b,192.0.2.3", *cluster.ssh, "--check", "--timeout", "3", "true"
    )
    assert result.returncode == 1
    assert re.findall(r"^(\S+): error: .*\[(.*)\]", result.stderr, re.M) == [("192.0.2.3", "ssh-unreachable")]


@pytest.mark.parametrize(
    ("mount", "target", "rule"),
    [
        ("--bind other-release", "/usr/bin/orterun", "mpi-version-differs"),
        ("--bind /dev/null", "/usr/bin/orterun", "mpi-missing"),
        ("-t tmpfs -o size=64m none", "/dev/shm", "small-shm"),
    ],
)
def test_check_sees_what_differs_on_the_far_host(cluster, mount, target, rule):
    (cluster.folder / "other-release").write_text("#!/bin/sh\necho 'mpirun (Open MPI) 5.0.7'\n")
    (cluster.folder / "other-release").chmod(0o755)
    cluster.b.shell(f"mount {mount} {target}")
    try:
        result = cluster.launch(DEBIAN, *BOTH, *cluster.ssh, "--check", "--dry-run", "true")
    finally:
        cluster.b.shell(f"umount {target}")
    assert re.findall(r"^(\w+): .*\[(.*)\]$", result.stderr, re.M) == [("b", rule)]
