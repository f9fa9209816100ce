"""Two ranks of our image beside conda-forge's Open MPI, both in a default container of that image.

It needs what the real tests need: root on Debian 12, with Buildah and micromamba.
"""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import Row
from tests.real import host, stacks

WORK = host.CACHE / "benchmark/messages"
THEIR_VERSION = "5.0.11"
PAIRS = 21
MOST_LOSS = 0.1
_THEIRS = WORK / "conda-forge"


class Measure(NamedTuple):
    title: str
    unit: str
    more_is_better: bool


# In the order that messages.c prints them.
MEASURES = (
    Measure("latency of 8 bytes", "µs", False),
    Measure("bandwidth of 4 MB messages", "GB/s", True),
    Measure("all-reduce of 4 MB", "ms", False),
)


def measure(image: str) -> list[Row]:
    """`image` is in Buildah's store, with the tags devel and runtime."""
    if not (_THEIRS / "bin/mpirun").exists():
        host.install_from_conda_forge(_THEIRS, f"openmpi={THEIR_VERSION}")
    source = shutil.copy(Path(__file__).with_name("messages.c"), WORK)
    shared = [f"--volume={WORK}:{WORK}"]
    with stacks.container(f"{image}:devel") as devel:
        devel("mpicc", "-O2", "-o", WORK / "ours", source, options=shared)
        their_compiler = ("env", "OMPI_CC=gcc", _THEIRS / "bin/mpicc")
        devel(*their_compiler, "-O2", "-o", WORK / "theirs", source, options=shared)
    with stacks.container(f"{image}:runtime") as runtime:

        def figures(mpirun: str | Path, program: str) -> list[float]:
            output = runtime(mpirun, "--allow-run-as-root", "-n", "2", WORK / program, options=shared)
            return [float(word) for word in re.findall(r"^measured (.*)", output, re.MULTILINE)[0].split()]

        pairs = _in_turns(
            lambda: figures("mpirun", "ours"), lambda: figures(_THEIRS / "bin/mpirun", "theirs")
        )
    return [
        _row(kind, [(ours[index], theirs[index]) for ours, theirs in pairs])
        for index, kind in enumerate(MEASURES)
    ]


def _in_turns(
    ours: Callable[[], list[float]], theirs: Callable[[], list[float]]
) -> list[tuple[list[float], list[float]]]:
    """Each side goes first in every other pair."""
    pairs = []
    for number in range(PAIRS):
        results = {side: side() for side in ((ours, theirs) if number % 2 else (theirs, ours))}
        pairs.append((results[ours], results[theirs]))
    return pairs


def _row(kind: Measure, pairs: list[tuple[float, float]]) -> Row:
    ratio = median(ours / theirs for ours, theirs in pairs)
    ours, theirs = (median(side) for side in zip(*pairs, strict=True))
    if kind.more_is_better:
        target, met = f"at least {1 - MOST_LOSS} times", ratio >= 1 - MOST_LOSS
    else:
        target, met = f"at most {1 + MOST_LOSS} times", ratio <= 1 + MOST_LOSS
    result = f"{ours:.3g} {kind.unit}; conda-forge {theirs:.3g} {kind.unit}; {ratio:.2f} times"
    return f"{kind.title} (median of {PAIRS} pairs)", result, target, met
