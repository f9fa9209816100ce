"""The Slurm allocation that this process runs in."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from stackgen.base.programs import capture

SRUN = ("srun", "--mpi=pmix", "--export=ALL")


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
    runs = [re.fullmatch(r"([0-9]{1,9})(?:\(x([0-9]{1,9})\))?", part) for part in text.split(",")]
    return sum(int(run[1]) * int(run[2] or 1) for run in runs if run) if all(runs) else None


def srun_has_pmix() -> bool:
    answer = capture(["srun", "--mpi=list"], timeout=10)
    return answer.status == 0 and bool(re.search(r"^(srun:)?\s*pmix\s*$", answer.output, re.MULTILINE))
