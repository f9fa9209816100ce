"""doctor on logs that real programs write now."""

import pytest

from stackgen.cluster.doctor.diagnosis import diagnose_file, diagnose_text
from tests.real.faults import BUILD_FAULTS, LAUNCH_FAULTS, build_log, launch_logs
from tests.real.two_hosts import docker_bridges

pytest_plugins = ["tests.real.cluster_fixtures"]
pytestmark = pytest.mark.real


def rules(log):
    return [finding.rule for finding in diagnose_text(log, "log") if finding.rule != "plugin-not-loaded"]


def first_rule(log):
    return next(iter(rules(log)), None)


@pytest.mark.parametrize("fault", BUILD_FAULTS, ids=lambda fault: fault.name)
def test_build_faults(fault, tmp_path):
    log = build_log(fault, tmp_path)
    assert first_rule(log) == fault.rule, log


@pytest.mark.parametrize("fault", LAUNCH_FAULTS, ids=lambda fault: fault.name)
def test_launch_faults(fault, cluster, mpi):
    with docker_bridges(cluster):
        # mpirun can lose a message: Open MPI 4 garbles most banners of ranks, and 5 may exit before its own.
        # Only such a run is repeated. A wrong diagnosis fails at once.
        for _ in range(60):
            logs = launch_logs(fault, cluster, mpi.prefix, mpi.allreduce)
            if rules(logs[0]) not in ([], ["banner-lost"]):
                break
    assert [first_rule(log) for log in logs] == [fault.rule] * 2, logs[1]


@pytest.mark.parametrize("stack", ["mpi5", "mpi4"])
def test_our_good_builds_give_no_finding(request, stack):
    logs = request.getfixturevalue(stack).logs
    assert len(logs) >= 4
    assert [finding for log in logs for finding in diagnose_file(str(log))] == []


def test_a_good_job_gives_no_error(cluster, mpi):
    result = cluster.launch(mpi.prefix, "--hosts", "a,b", *cluster.ssh, mpi.allreduce)
    assert result.returncode == 0
    assert first_rule(result.stdout + result.stderr) is None
