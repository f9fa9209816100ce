"""`stackgen launch` across two hosts, each with sshd on port 5000."""

import re

import pytest
import yaml

from stackgen.load.catalog import Catalog
from tests.cluster.two_hosts import CLEAN_ENV, INTERFACE, SSH_PORT, bound_devices, docker_bridges, output
from tests.support import ROOT

pytest_plugins = ["tests.real.cluster_fixtures"]
pytestmark = pytest.mark.real

BOTH = ("--hosts", "a:1,b:1")
ONE_WORLD = ["rank 0 of 2 on a: sum 3", "rank 1 of 2 on b: sum 3"]


@pytest.mark.parametrize(("transport", "pml"), [("tcp", "ob1"), ("ucx", "ucx")])
def test_allreduce(cluster, mpi, transport, pml):
    options = ("--transport", transport, "--interface", INTERFACE, "--env", "OMPI_MCA_pml_base_verbose=10")
    result = cluster.launch(mpi.prefix, *BOTH, *cluster.ssh, *options, "--check", "--", mpi.allreduce)
    assert output(result) == ONE_WORLD
    assert re.findall(r"select: component (\w+) selected", result.stderr) == [pml, pml]


@pytest.mark.parametrize("mpi", ["mpi5"], indirect=True)
def test_allreduce_over_libfabric(cluster, mpi):
    options = ("--transport", "ofi", "--interface", INTERFACE)
    assert output(cluster.launch(mpi.prefix, *BOTH, *cluster.ssh, *options, mpi.allreduce)) == ONE_WORLD


@pytest.mark.parametrize("transport", ["tcp", "ucx"])
def test_mpi4py(cluster, mpi4, transport):
    script = (
        "from mpi4py import MPI; world = MPI.COMM_WORLD; total = world.allreduce(world.rank + 1)\n"
        "print(f'rank {world.rank} of {world.size} on {MPI.Get_processor_name()}: sum {total}')"
    )
    options = ("--transport", transport, "--env", f"PYTHONPATH={mpi4.prefix}/lib/python")
    result = cluster.launch(
        mpi4.prefix, *BOTH, *cluster.ssh, *options, "--", "/usr/bin/python3", "-c", script
    )
    assert output(result) == ONE_WORLD


@pytest.mark.parametrize("hosts", ["192.0.2.1,192.0.2.2", "w.a.test,w.b.test", "a,root@b"])
def test_other_names_for_the_hosts(cluster, mpi, hosts):
    assert output(cluster.launch(mpi.prefix, "--hosts", hosts, *cluster.ssh, mpi.allreduce)) == ONE_WORLD


@pytest.mark.parametrize(
    "text", ["\ufeffa slots=1\r\nb slots=1 # far\r\n", "a slots=1 port=1\nb slots=1 port=5000\n"]
)
def test_hostfile(cluster, mpi, text):
    (cluster.folder / "hostfile").write_bytes(text.encode())
    ssh = cluster.ssh[2:] if "port" in text else cluster.ssh
    assert output(cluster.launch(mpi.prefix, "--hostfile", "hostfile", *ssh, mpi.allreduce)) == ONE_WORLD


@pytest.mark.parametrize("interface", ["lo", "127.0.0.0/8"])
def test_a_job_on_loopback_alone(cluster, mpi, interface):
    options = ("-n", "2", "--oversubscribe", "--transport", "tcp", "--interface", interface)
    assert output(cluster.launch(mpi.prefix, *options, mpi.allreduce)) == [
        ONE_WORLD[0],
        "rank 1 of 2 on a: sum 3",
    ]


def test_an_interface_that_the_launching_host_lacks_is_named(cluster, mpi):
    result = cluster.launch(mpi.prefix, "-n", "1", "--interface", "ib0", "true")
    assert result.returncode != 0
    assert "this host has no interface ib0" in result.stderr
    result = cluster.launch(mpi.prefix, "-n", "1", "--interface", f"ib0,{INTERFACE}", "true")
    assert (result.returncode, "no interface" in result.stderr) == (0, False)


def test_a_list_of_interfaces_with_the_current_open_mpi(cluster, conda):
    options = ("--interface", f"ib0,{INTERFACE}")
    assert output(cluster.launch(conda, *BOTH, *cluster.ssh, *options, "uname", "-n")) == ["a", "b"]


def test_the_interface_keeps_a_job_off_docker0(cluster, mpi):
    options = ("--transport", "tcp", "--interface", INTERFACE)
    with docker_bridges(cluster):
        checked = cluster.launch(mpi.prefix, *BOTH, *cluster.ssh, "--check", "--dry-run", "true")
        assert output(cluster.launch(mpi.prefix, *BOTH, *cluster.ssh, *options, mpi.allreduce)) == ONE_WORLD
    assert "b: warning: docker0 has the address 198.51.100.1, as on a" in checked.stderr


@pytest.mark.parametrize(
    "words", [["a b", "", "$(id)", "'", '"', "-n", "3", "--"], [":", "--mca", "plm_x", "-am"]]
)
def test_arguments_variables_and_status_arrive_whole(cluster, mpi, words):
    value = "x y; $(id) \"z\" 'w'=1"
    program = ("sh", "-c", 'printf "<%s>" "$(uname -n)" "$V" "$UCX_TLS" "$@" >seen; exit 7', "sh", *words)
    options = ("--hosts", "b", *cluster.ssh, "--env", f"V={value}")
    result = cluster.launch(mpi.prefix, *options, "--", *program, env={"UCX_TLS": "tcp"})
    assert result.returncode == 7
    assert (cluster.folder / "seen").read_text() == "".join(
        f"<{word}>" for word in ["b", value, "tcp", *words]
    )


def test_a_printed_line_runs(cluster, mpi):
    (line,) = output(cluster.launch(mpi.prefix, *BOTH, *cluster.ssh, "--dry-run", mpi.allreduce))
    assert output(cluster.a.run("sh", "-c", line)) == ONE_WORLD


def test_the_example_mpijob(cluster, mpi):
    """With the variables of the operator and of the image. Host a is the launcher and b the worker."""
    job = yaml.safe_load((ROOT / "examples/mpijob.yaml").read_text())["spec"]
    (launcher,) = job["mpiReplicaSpecs"]["Launcher"]["template"]["spec"]["containers"]
    hostfile = cluster.folder / "operator-hostfile"
    hostfile.write_text("w.b.test slots=2\n")
    env = {
        "PATH": f"{mpi.prefix}/bin:{CLEAN_ENV['PATH']}",
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_orte_default_hostfile": str(hostfile),
        "OMPI_MCA_orte_keep_fqdn_hostnames": "true",
        "OMPI_MCA_plm_rsh_args": "-o ConnectionAttempts=10",
        **{setting.name: setting.value for setting in Catalog().recipe("openmpi").ssh_env},
        **{
            item["name"]: item["value"].replace("/etc/mpi/hostfile", str(hostfile))
            for item in launcher["env"]
        },
    }
    # The image has these in its ssh configuration.
    env |= {
        name: f"{value} -F ssh_config -p {SSH_PORT}"
        for name, value in env.items()
        if name.endswith("sh_args")
    }
    command = [{"8": "2", "/app/train": mpi.allreduce}.get(word, word) for word in launcher["command"]]
    # The image's sshd puts the prefix on PATH, as test_image shows.
    cluster.b.shell(f"mount --bind {mpi.prefix}/bin /usr/local/sbin")
    try:
        result = cluster.a.run(*command, env=env)
    finally:
        cluster.b.shell("umount /usr/local/sbin")
    assert output(result) == ["rank 0 of 2 on b: sum 3", ONE_WORLD[1]]


def test_each_rank_gets_a_gpu(cluster, mpi):
    assert (mpi.prefix / "bin/gpu-bind").exists()
    assert bound_devices(cluster, mpi.prefix) == ["a 5", "a 7", "b 5", "b 7"]
