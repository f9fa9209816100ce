"""Real jobs on a host that takes something away, as a container does."""

import contextlib
import os
from pathlib import Path

import pytest

from tests.cluster.confined import EVERY_CALL, KCMP, build_refuser, run_stackgen
from tests.cluster.two_hosts import Machine, output
from tests.real.host import run
from tests.support import STACKGEN

pytest_plugins = ["tests.real.cluster_fixtures"]
pytestmark = pytest.mark.real

LOST = "single-copy-lost"


@pytest.fixture(scope="module")
def refuse(tmp_path_factory):
    return build_refuser(tmp_path_factory.mktemp("refuse"))


def check_foresight(prefix, refuse, calls, is_lost):
    """What is said with no job agrees with what two ranks do."""
    launch = ("launch", "--prefix", prefix, "--allow-root", "--check", "--dry-run", "app")
    for command in (launch, ("verify", prefix), ("verify", prefix, "--run")):
        said = run_stackgen([refuse, calls], *command)
        assert (said.status, LOST in said.findings) == (0, is_lost), said.text


@pytest.mark.parametrize(("calls", "is_lost"), [(KCMP, False), (EVERY_CALL, True)])
def test_our_open_mpi_5_keeps_single_copy_where_only_kcmp_is_refused(mpi5, refuse, calls, is_lost):
    check_foresight(mpi5.prefix, refuse, calls, is_lost)


@pytest.mark.parametrize(("calls", "is_lost"), [(KCMP, False), (EVERY_CALL, True)])
def test_conda_forges_does_not_ask_kcmp(conda, refuse, calls, is_lost):
    check_foresight(conda, refuse, calls, is_lost)


def test_two_ranks_show_a_setting_that_turns_single_copy_off(conda):
    said = run_stackgen(["env", "OMPI_MCA_smsc=^cma"], "verify", conda, "--run")
    assert (said.status, said.findings[LOST]) == (0, "warning")
    assert "Open MPI does not use cross-memory attach" in said.text


def test_ofi_with_only_loopback(conda, tmp_path):
    source, program = Path(__file__).with_name("job.c"), tmp_path / "job"
    run(conda / "bin/mpicc", "-o", program, source, env={**os.environ, "OMPI_CC": "gcc"})
    launch = (*STACKGEN, "launch", "--prefix", conda, "--allow-root", "--oversubscribe", "-n", "2")
    with contextlib.closing(Machine("alone", tmp_path, "127.0.0.1 alone\n")) as alone:
        result = alone.run(*launch, "--transport", "ofi", program)
    assert output(result) == ["rank 0 of 2 on alone: sum 3", "rank 1 of 2 on alone: sum 3"]
