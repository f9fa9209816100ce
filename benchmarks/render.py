"""One stack's Dockerfile from each tool, as a whole process."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks import HPCCM, STACKGEN, Row
from benchmarks.hpccm_recipe import hpccm_recipe
from benchmarks.timing import cost_of
from stackgen.load.stackfile import load_stack
from stackgen.resolve.entries import plan_stack

RUNS = 31
MOST_TIMES = 1.5
MOST_MEGABYTES = 60


def measure(runs: int = RUNS) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        stack, recipe = Path(folder, "stack.yaml"), Path(folder, "recipe.py")
        stack.write_text("target: openmpi\ndistro: ubuntu24.04\n")
        recipe.write_text(hpccm_recipe(plan_stack(load_stack(str(stack))).entries[0].plan))
        # In turns, so that both meet the same load. The first pair fills the caches, and is dropped.
        pairs = [
            (cost_of(STACKGEN, "render", stack, "--stdout"), cost_of(HPCCM, "--recipe", recipe))
            for _ in range(runs + 1)
        ][1:]
    ours, theirs = (median(cost.seconds for cost in costs) for costs in zip(*pairs, strict=True))
    our_peak, their_peak = (max(cost.megabytes for cost in costs) for costs in zip(*pairs, strict=True))
    return [
        (
            f"one render, whole process (median of {runs})",
            f"{ours * 1000:.0f} ms; hpccm {theirs * 1000:.0f} ms; {ours / theirs:.2f} times",
            f"at most {MOST_TIMES} times",
            ours <= MOST_TIMES * theirs,
        ),
        (
            "one render, peak memory",
            f"{our_peak:.0f} MB; hpccm {their_peak:.0f} MB",
            f"under {MOST_MEGABYTES} MB",
            our_peak < MOST_MEGABYTES,
        ),
    ]
