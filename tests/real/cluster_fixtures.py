"""Fixtures that the tests of launch, Slurm, verify and doctor share."""

from pathlib import Path
from typing import NamedTuple

import pytest

from tests.cluster.two_hosts import two_hosts
from tests.real.host import run


class Mpi(NamedTuple):
    name: str
    prefix: Path
    allreduce: Path


@pytest.fixture(scope="module", params=["mpi5", "mpi4"])
def mpi(request, tmp_path_factory):
    """Each stack that stackgen built, with the all-reduce compiled against it."""
    prefix = request.getfixturevalue(request.param).prefix
    program = tmp_path_factory.mktemp(request.param) / "allreduce"
    run(prefix / "bin/mpicc", "-o", program, Path(__file__).with_name("job.c"))
    return Mpi(request.param, prefix, program)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with two_hosts(tmp_path_factory.mktemp("hosts")) as hosts:
        yield hosts
