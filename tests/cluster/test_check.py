"""`launch --check` with an ssh that runs the probe on this host. test_two_hosts has the real one."""

import os
import random
import time

import pytest

# Loopback addresses that no interface has, so that they count as other hosts.
HOSTS = ("--hosts", "127.0.0.2:1,127.0.0.3:1")
# Only the last host reads the file `second`.
SSH = 'case "$*" in *127.0.0.3*) . ./second ;; esac; exec sh -s'


@pytest.fixture
def check(cli, program, tmp_path):
    program("mpirun", 'echo "mpirun (Open MPI) ${VERSION:-5.0.7}"')
    program("df", 'echo "tmpfs 9000000 0 ${SHM:-9000000} 0% /dev/shm"')
    program(
        "ip", 'echo "2: eth0    inet ${ADDRESS:-192.0.2.1}/24"; echo "3: ${EXTRA:-lo    inet 127.0.0.1/8}"'
    )
    program("ssh", SSH)

    def run(second, *options):
        (tmp_path / "second").write_text(f"export ADDRESS=192.0.2.2\n{second}\n")
        return cli("launch", "--allow-root", "--check", "--dry-run", *HOSTS, *options, "app")

    return run


def test_good_hosts_pass_and_the_line_is_alone_on_standard_output(check):
    result = check("", "--interface", "eth0")
    assert result.status == 0
    assert result.out.count("\n") == 1
    assert result.err.count("Open MPI 5.0.7, 8789 MiB free in /dev/shm, memlock ") == 2


@pytest.mark.parametrize(
    ("second", "options", "status", "message"),
    [
        ("export VERSION=4.1.4", (), 1, "error: it has Open MPI 4.1.4, but the job uses 5.0.7"),
        ("export VERSION=' '", (), 1, "[mpi-missing]"),
        ("export ADDRESS=198.51.100.1", ("--interface", "192.0.2.0/24"), 1, "only eth0 (198.51.100.1/24)"),
        ("export SHM=65536", (), 0, "warning: /dev/shm has 64 MiB free"),
        (
            "export EXTRA='docker0 inet 192.0.2.1/16'",
            (),
            0,
            "docker0 has the address 192.0.2.1, as on 127.0.0.2",
        ),
        ("echo 'me@b: Permission denied (publickey).' >&2; exit 255", (), 1, "[ssh-denied]"),
        ("printf 'strange \\033[2J\\a'; exit 255", (), 1, "ssh failed: strange \\x1b[2J\\x07"),
    ],
)
def test_only_the_faulty_host_is_named(check, second, options, status, message):
    result = check(second, *options)
    (finding,) = [line for line in result.err.splitlines() if line.endswith("]")]
    assert finding.startswith("127.0.0.3: ")
    assert message in finding
    assert (result.status, bool(result.out)) == (status, status == 0)


def test_a_silent_host_times_out(check):
    start = time.monotonic()
    result = check("sleep 60", "--timeout", "1")
    assert "127.0.0.3: error: no answer within 1 s" in result.err
    assert time.monotonic() - start < 10


def test_no_answer_of_a_host_gives_a_traceback(check, tmp_path, awkward_words):
    chance = random.Random(9)
    keys = "name kernel processes status users device address shm memlock yama call adapter verbs version"
    starts = ["", "read ", "kcmp ", "CapEff: ", "Seccomp: ", "2: eth0 inet ", "opens"]
    ends = [*awkward_words[:20], "1", "9999", "9" * 5000, "1.2.3/99", "192.0.2.7/24", "5 0%"]
    for _ in range(12):
        lines = [f"@{key} {start}{chance.choice(ends)}\n" for key in keys.split() for start in starts]
        (tmp_path / "answer").write_bytes(os.fsencode("".join(lines) + "@done \n"))
        result = check("cat answer; exit")
        assert (result.status, "\x1b" in result.err) == (1, False)
        assert "[mpi-missing]" in result.err
