"""Fixtures that the tests of launch, Slurm, verify and doctor share."""

from pathlib import Path
from typing import NamedTuple

import pytest

from tests.cluster.two_hosts import two_hosts
from tests.real.host import CACHE, install_from_conda_forge, run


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


@pytest.fixture(scope="module")
def conda():
    """conda-forge's Open MPI 5, which comes with UCX and libfabric 2."""
    prefix = CACHE / "conda-openmpi"
    if not (prefix / "bin/mpirun").exists():
        install_from_conda_forge(prefix, "openmpi=5.0")
    return prefix
