import random

import pytest

from stackgen.base.errors import StackgenError
from stackgen.cluster.launch.hosts import Host, parse_hosts, read_hostfile
from stackgen.cluster.launch.slurm import add_counts
from stackgen.cluster.launch.ssh import ssh_words

HOSTFILE = (
    "# rack 1\nnode0 slots=4 max_slots=8\n\nnode1\tslots = 2  # small\nme@node2:3\nnode3\nnode4\nnode4\n"
)
HOSTS = [Host("node0", 4), Host("node1", 2), Host("me@node2", 3), Host("node3"), Host("node4", 2)]


def hostfile(tmp_path, text, encoding="utf-8"):
    (tmp_path / "hosts").write_bytes(text.encode(encoding, "surrogateescape"))
    return read_hostfile(str(tmp_path / "hosts"))


def test_hosts_add_up_as_in_mpirun():
    assert parse_hosts("a:4, b,a,") == [Host("a", 5), Host("b", 1)]


@pytest.mark.parametrize(
    ("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16"), ("\r", "utf-8")]
)
def test_hostfile(tmp_path, line_end, encoding):
    assert hostfile(tmp_path, HOSTFILE.replace("\n", line_end), encoding) == HOSTS


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b slot=2", 'Did you mean "slots"?'),
        ("b slots=two", 'slots cannot be "two"'),
        ("b slots=0", 'slots cannot be "0"'),
        ("b slots=1 slots=2", "slots is given twice"),
        ("a slots=2", "a is listed twice"),
        ("b 4", '"4" is not KEY=VALUE'),
        ("b:2222", "--ssh-port 2222"),
        ("b port=70000", "from 1 to 65535"),
        ("node[1-4]", "Spell the range out"),
        ("-oProxyCommand=x", "is not a host name"),
        ("b;reboot", "is not a host name"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    with pytest.raises(StackgenError) as caught:
        hostfile(tmp_path, f"a slots=1\n{line}\n")
    assert "hosts:2: " in str(caught.value)
    assert message in str(caught.value)


def test_a_huge_hostfile_is_refused(tmp_path):
    with pytest.raises(StackgenError, match="limit of 1 MB"):
        hostfile(tmp_path, "a\n" * 600_000)


def test_what_is_written_is_read_back(tmp_path):
    chance = random.Random(1)
    for _ in range(100):
        hosts = [
            Host(f"n{index}.x", chance.choice([None, chance.randint(1, 999)]), chance.choice([None, 2222]))
            for index in range(chance.randint(1, 5))
        ]
        gap = chance.choice([" ", "\t", "   "])
        lines = [
            gap.join(
                [host.name, f"slots={host.slots}" * bool(host.slots), f"port={host.port}" * bool(host.port)]
            )
            for host in hosts
        ]
        assert hostfile(tmp_path, chance.choice(["\n", "\r\n", " # c\n\n"]).join(lines)) == hosts


@pytest.mark.parametrize("reader", ["hosts", "hostfile", "ssh"])
def test_noise_is_refused_or_harmless(tmp_path, awkward_words, reader):
    read = {
        "hosts": lambda word: [host.name for host in parse_hosts(word)],
        "hostfile": lambda word: [host.name for host in hostfile(tmp_path, word)],
        "ssh": lambda word: ssh_words([f"-i {word}"], None),
    }[reader]
    accepted = []
    for word in awkward_words:
        try:
            accepted += read(word)
        except StackgenError as error:
            assert error.hint
    assert accepted
    assert not set("".join(accepted)) & set(' \n"$`\\')


def test_slurm_counts():
    chance = random.Random(2)
    for _ in range(100):
        runs = [(chance.randint(1, 256), chance.randint(1, 3)) for _ in range(chance.randint(1, 4))]
        text = ",".join(f"{count}(x{nodes})" if nodes > 1 else f"{count}" for count, nodes in runs)
        assert add_counts(text) == sum(count * nodes for count, nodes in runs)
    assert [add_counts(text) for text in ("", "4(x", "four")] == [None] * 3
