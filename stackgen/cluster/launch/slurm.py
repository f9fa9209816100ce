"""The Slurm allocation that this process runs in."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from stackgen.base.programs import capture


class Allocation(NamedTuple):
    """mpirun has a slot for each of `tasks`; srun can start a task on each of `cpus`."""

    job: str
    tasks: int | None
    cpus: int | None


def find_allocation(environ: Mapping[str, str]) -> Allocation | None:
    job = environ.get("SLURM_JOB_ID") or environ.get("SLURM_JOBID")
    if not job:
        return None
    tasks, cpus = (environ.get(name, "") for name in ("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE"))
    return Allocation(job, add_counts(tasks), add_counts(cpus))


def add_counts(text: str) -> int | None:
    """Slurm writes 4, 4 and 2 as "4(x2),2"."""
    total = 0
    for part in text.split(","):
        run = re.fullmatch(r"(?P<count>[0-9]{1,9})(?:\(x(?P<nodes>[0-9]{1,9})\))?", part)
        if run is None:
            return None
        total += int(run["count"]) * int(run["nodes"] or 1)
    return total


def srun_has_plugin(plugin: str) -> bool:
    answer = capture(["srun", "--mpi=list"], timeout=10)
    listed = [line.removeprefix("srun:").strip() for line in answer.output.splitlines()]
    return answer.status == 0 and plugin in listed
