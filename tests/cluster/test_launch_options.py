"""Whatever launch, verify and doctor are told either counts or gets a message."""

import argparse
import os
import shlex

import pytest

from stackgen.cli.main import make_parser

LAUNCH = ("launch", "--dry-run", "--mpi-version", "5")


@pytest.fixture
def launch(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    for name, text in {"a": "a slots=2", "b": "b slots=2", "a4": "a slots=4", "far": "c port=2222"}.items():
        (tmp_path / name).write_text(text)
    return lambda options: cli(*LAUNCH, *shlex.split(options), "app")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--hosts a:2 --hosts b:2", "-n 4 --host a:2,b:2 "),
        ("--hosts a:2,b --hosts a", "-n 4 --host a:3,b:1 "),
        ("--hostfile a --hostfile b --hostfile a", "-n 4 --host a:2,b:2 "),
        ("--interface lo --interface ib1", "btl_tcp_if_include lo,ib1 "),
        ("-n 2 -n 2", "-n 2 "),
        ("--transport ucx --interface ib0 --env UCX_NET_DEVICES=ib0", "pml ucx"),
        ("--transport ofi --interface ib0", "FI_TCP_IFACE=ib0"),
        ("--transport ofi --interface lo --env FI_PROVIDER=udp", " -x FI_PROVIDER=udp app"),
    ],
)
def test_lists_add_up_with_no_message(launch, options, words):
    result = launch(options)
    assert (result.status, result.err) == (0, "")
    assert words in result.out


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("-n 2 -np 3", 0, "-np is given twice: 3 counts, and 2 does not"),
        ("--env A=1 --env A=2", 0, "--env gives A twice"),
        ("--timeout 10", 0, "--timeout has no effect without --check"),
        ("--ssh-port 5000", 0, "no host is listed"),
        ("--launcher srun --ssh-arg -v", 0, "srun uses no ssh"),
        ("--launcher srun --allow-root", 0, "--allow-root has no effect under srun"),
        ("--transport ucx --env OMPI_MCA_pml=ob1", 0, "another option sets to ucx"),
        ("--transport ucx --interface ib0", 0, "--interface does not steer UCX"),
        ("--transport ofi --interface 192.0.2.0/24", 0, "steers libfabric only where it names one device"),
        ("--hostfile a --hostfile a4", 2, "a4: a has other slots"),
        ("--hostfile a --hostfile far", 2, "from a single file"),
        ("--prefix ''", 2, "--prefix: it names no folder"),
        ("--mpi-version ''", 2, "a version such as"),
    ],
)
def test_what_does_not_count_gets_a_message(launch, options, status, message):
    result = launch(options)
    assert result.status == status
    assert message in result.err


@pytest.mark.parametrize(("command", "rest"), [("launch", ["app"]), ("verify", ["."]), ("doctor", ["log"])])
def test_every_option_with_a_value_may_be_given_twice(command, rest, capsys):
    parser = make_parser([command])
    (commands,) = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    options = [each for each in commands.choices[command]._actions if each.option_strings and each.nargs != 0]
    assert options
    for option in options:
        name, (first, second) = option.option_strings[0], (option.choices or ["1", "2"])[:2]
        parsed = parser.parse_args([command, name, first, name, second, *rest])
        warned = f"{name} is given twice" in capsys.readouterr().err
        assert warned or getattr(parsed, option.dest) == [first, second], name


@pytest.mark.parametrize(("version", "crashes"), [("5.0.7", False), ("5.0.8", True), ("5", True)])
def test_no_mpirun_gets_a_list_of_interfaces_that_crashes_it(cli, version, crashes):
    options = ("--allow-root", "--interface", "ib0", "--interface", "ib1")
    result = cli("launch", "--dry-run", "--mpi-version", version, *options, "app")
    assert "btl_tcp_if_include ib0,ib1 " in result.out
    assert ("prte_if_include" not in result.out, "mpirun crashes" in result.err) == (crashes, crashes)
    under_srun = cli("launch", "--dry-run", "--mpi-version", version, "--launcher", "srun", *options, "app")
    assert "crashes" not in under_srun.err


def test_no_gpu_beside_a_gpu(cli):
    assert "--gpu none has no effect beside cuda" in cli("verify", ".", "--gpu", "none", "--gpu", "cuda").err
