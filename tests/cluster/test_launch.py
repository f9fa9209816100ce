import json
import os
import shlex
import subprocess

import pytest

from stackgen.cluster.launch.shell import paste_line
from tests.cluster.helpers import open_mpi
from tests.support import STACKGEN

TWO_HOSTS = ("--hosts", "a:4,b:4", "--ssh-port", "5000")


@pytest.fixture
def line(cli):
    """The dry run's JSON, with `text` as its argv in one string."""

    def dry_run(version, *options, program=("app",)):
        known = ("--mpi-version", version) if version else ()
        result = cli("launch", "--dry-run", "--json", *known, *options, "--", *program)
        assert result.status == 0, result.err
        document = json.loads(result.out)
        return {**document, "text": shlex.join(document["argv"]), "err": result.err}

    return dry_run


@pytest.fixture
def allocation(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    monkeypatch.setenv("SLURM_TASKS_PER_NODE", "2(x2)")
    monkeypatch.setenv("SLURM_JOB_CPUS_PER_NODE", "4(x2)")


def test_open_mpi_4(line):
    assert line("4.1.8", *TWO_HOSTS, "--interface", "192.0.2.0/24", "--transport", "tcp")["text"] == (
        "mpirun -n 8 --host a:4,b:4 --mca plm_rsh_args '-p 5000' --mca plm_rsh_no_tree_spawn 1"
        " --mca oob_tcp_if_include 192.0.2.0/24 --mca btl_tcp_if_include 192.0.2.0/24"
        " --mca pml ob1 --mca btl self,vader,tcp app"
    )


@pytest.mark.parametrize("version", ["5", "5.0", "5.0.1", "v5.0.8"])
def test_open_mpi_5(line, version):
    assert line(version, *TWO_HOSTS, "--interface", "ib0", "--transport", "tcp", "--allow-root")["text"] == (
        "mpirun --allow-run-as-root -n 8 --host a:4,b:4 --prtemca plm_ssh_args '-p 5000'"
        " --prtemca plm_ssh_no_tree_spawn 1 --prtemca prte_if_include ib0 --mca btl_tcp_if_include ib0"
        " --mca pml ob1 --mca btl self,sm,tcp -x NCCL_SOCKET_IFNAME=ib0 -x FI_TCP_IFACE=ib0 app"
    )


def test_5_0_0_gets_its_ssh_arguments_through_the_environment(line):
    document = line("5.0.0", *TWO_HOSTS)
    assert document["env"]["PRTE_MCA_plm_ssh_args"] == "-p 5000"
    assert "5000" not in document["text"]


def test_ssh_arguments_become_one_value_after_those_inherited(line, monkeypatch):
    monkeypatch.setenv("OMPI_MCA_plm_rsh_args", "-o ConnectionAttempts=10")
    argv = line("5", *TWO_HOSTS, "--ssh-arg", "-v", "--ssh-arg", "-i key", "--ssh-arg=-l", "--ssh-arg", "me")[
        "argv"
    ]
    assert "-p 5000 -v -i key -l me -o ConnectionAttempts=10" in argv


def test_variables_reach_the_ranks(line, monkeypatch):
    for name in ("UCX_TLS", "TOKEN", "UNASKED"):
        monkeypatch.setenv(name, "rc")
    document = line("5", "--env", "TOKEN", "--env", "A=b c", "--bind-gpu")
    assert "-x UCX_TLS -x TOKEN -x 'A=b c' sh -c " in document["text"]
    assert "UCX_TLS is rc: it names neither cuda nor rocm" in document["err"]


def test_hostfile_is_spelled_out_unless_its_ports_differ(line, tmp_path):
    (tmp_path / "hosts").write_text("w.1.x slots=2 port=2222\r\nw.2.x port=2222\r\n")
    text = line("5", "--hostfile", "hosts")["text"]
    assert text.startswith("mpirun --host w.1.x:2,w.2.x:auto --prtemca plm_ssh_args '-p 2222' ")
    assert "prte_keep_fqdn_hostnames 1" in text
    (tmp_path / "hosts").write_text("a slots=2 port=2222\nb slots=1\n")
    assert line("5", "--hostfile", "hosts")["text"].startswith("mpirun -n 3 --hostfile hosts ")


def test_asks_the_mpirun_behind_a_link_and_uses_its_wrapper(line, program, tmp_path, monkeypatch):
    mpirun = program("mpirun", "echo 'mpirun (Open MPI) 4.1.4'")
    wrapper = program("gpu-bind", "")
    (tmp_path / "mpirun").symlink_to(mpirun)
    monkeypatch.setenv("PATH", str(tmp_path))
    document = line(None, *TWO_HOSTS, "--bind-gpu")
    assert "plm_rsh_args" in document["argv"]
    assert [document["argv"][0], *document["argv"][-2:]] == [str(mpirun), str(wrapper), "app"]


@pytest.mark.parametrize("word", [":", "--mca", "-am", "--personality"])
def test_arguments_that_mpirun_would_take_are_hidden_from_it(line, word):
    assert line("5", program=("app", word, "x y"))["argv"] == ["mpirun", "sh", "-c", f"exec app {word} 'x y'"]


def test_srun_inside_an_allocation(line, program, allocation):
    program("srun", r"printf 'MPI plugin types are...\n\tnone\n\tpmix\n'")
    document = line("5", "-n", "8", "--transport", "ucx", "--env", "A=b", "--ssh-port", "5000")
    assert document["argv"] == ["srun", "--mpi=pmix", "--export=ALL", "-n", "8", "app"]
    assert document["env"].items() >= {"OMPI_MCA_pml": "ucx", "A": "b"}.items()
    assert "the ssh options are left out" in document["err"]


def test_plain_mpirun_where_slurm_lacks_pmix(cli, line, program, allocation):
    program("srun", r"printf 'MPI plugin types are...\n\tnone\n\tpmi2\n'")
    assert line("5")["argv"] == ["mpirun", "app"]
    assert "Slurm job 7 has 4" in cli("launch", "--mpi-version", "5", "-n", "5", "app").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--hosts a:2222 app", "not for port 2222\n  For a port, write a:SLOTS and --ssh-port 2222."),
        ("--hosts a:2222:4 app", "A port goes in --ssh-port"),
        ("--hosts a:4,b:4 -n 9 app", "9 ranks need 9 slots, but the hosts have 8"),
        ("--hosts , app", "it names no host"),
        ("--hostfile nothing app", "nothing: cannot read it"),
        ("-n 0 app", "Expected a number from 1"),
        ("--ssh-port 70000 app", "a port from 1 to 65535"),
        ("--ssh-port 1 --ssh-arg '-p 2' app", "the port is given twice"),
        ("""--ssh-arg '-i "my key"' app""", 'cannot pass "my key" to ssh whole'),
        ("--ssh-arg '-i my key' app", 'would take "key" for the host'),
        ("--ssh-arg '-i $(id)' app", "cannot pass"),
        ("--ssh-arg -i app", "-i lacks its value"),
        ("--interface 192.0.2.1 app", "is not an interface"),
        ("--interface 'ib0;id' app", "is not an interface"),
        ("--env 1A=b app", "is not a variable"),
        ("--env NEVER_SET app", "NEVER_SET is not set here"),
        ("--launcher srun --hosts a app", "srun takes its hosts from Slurm"),
        ("--mpi-version 3.1 app", "cannot launch with Open MPI 3.1"),
        ("--mpi-version five app", "a version such as"),
        ("-x A -- app", "neither an option of launch nor a program"),
        ("--", "there is no program to run"),
    ],
)
def test_bad_input_is_explained(cli, arguments, message):
    result = cli("launch", "--dry-run", "--mpi-version", "5", *shlex.split(arguments))
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_oversubscribing_is_allowed_on_request(line):
    assert "--oversubscribe -n 9 " in line("5", *TWO_HOSTS, "-n", "9", "--oversubscribe")["text"]


def test_another_mpi_or_none_is_explained(cli, program, tmp_path):
    assert "--mpi-version" in cli("launch", "--prefix", tmp_path, "app").err
    program("mpirun", "echo 'HYDRA build details:'")
    assert 'is not a working Open MPI: it said "HYDRA build details:"' in cli("launch", "app").err


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_printed_line_gives_back_every_word(awkward_words, shell):
    value = "".join(awkward_words[:20])
    text = paste_line(["sh", "-c", 'printf "%s\\0" "$V" "$@"', "sh", *awkward_words], {"V": value})
    assert text.replace("\n", "").isprintable()
    shown = subprocess.run([shell, "-c", text], capture_output=True, check=True).stdout
    assert os.fsdecode(shown).split("\0")[:-1] == [value, *awkward_words]


def test_the_job_gets_its_arguments_and_gives_its_status(program):
    program(
        "mpirun",
        '[ "$1" = --version ] && exec echo "mpirun (Open MPI) 5.0.0"; printenv; printf "<%s>" "$@"; exit 9',
    )
    command = [*STACKGEN, "launch", *TWO_HOSTS, "--", "app", "a b", "", "--", "--help"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 9
    assert "PRTE_MCA_plm_ssh_args=-p 5000\n" in done.stdout
    assert done.stdout.endswith("<app><a b><><--><--help>")


def test_every_version_has_one_spelling_of_each_scope():
    for version in ("4.0.0", "4.1.8", "5.0.0", "5.0.0rc2", "5.0.1", "6.0.0"):
        launcher = open_mpi(version)
        scopes = launcher.select(launcher.dialect.own.scopes)
        assert sorted(scope.name for scope in scopes) == ["launcher", "mpi"]
