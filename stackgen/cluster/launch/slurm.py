"""The Slurm allocation that this process runs in."""

import os
import re
from collections.abc import Mapping, Sequence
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


def run_on_each_node(command: Sequence[str], stdin: str, timeout: float) -> list[str]:
    """What it printed on each node of the allocation. Empty if srun failed."""
    nodes = os.environ.get("SLURM_JOB_NUM_NODES") or os.environ.get("SLURM_NNODES") or "1"
    size = [f"--nodes={nodes}", f"--ntasks={nodes}", "--ntasks-per-node=1"]
    answer = capture(
        ["srun", "--mpi=none", "--overlap", "--label", *size, *command], stdin=stdin, timeout=timeout
    )
    outputs: dict[int, list[str]] = {}
    for task, line in re.findall(r"^ *(\d{1,9}): (.*\n)", answer.output, re.MULTILINE):
        outputs.setdefault(int(task), []).append(line)
    return ["".join(outputs[task]) for task in sorted(outputs)] if answer.status == 0 else []


def srun_has_plugin(plugin: str) -> bool:
    answer = capture(["srun", "--mpi=list"], timeout=10)
    listed = [line.removeprefix("srun:").strip() for line in answer.output.splitlines()]
    return answer.status == 0 and plugin in listed
