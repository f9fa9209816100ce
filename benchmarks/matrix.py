"""A matrix of Dockerfiles in one run, against one hpccm run for each entry; and the largest matrix."""

import itertools
import tempfile
from pathlib import Path
from statistics import median

import yaml

from benchmarks import HPCCM, STACKGEN, Row
from benchmarks.hpccm_recipe import hpccm_recipe
from benchmarks.timing import cost_of
from stackgen.load.catalog import Catalog
from stackgen.load.matrix import MAX_ENTRIES
from stackgen.load.stackfile import load_stack
from stackgen.resolve.entries import plan_stack

ENTRIES = 200
RUNS = 3
LEAST_SPEEDUP = 15
MOST_GROWTH = 11
MOST_MEGABYTES = 300
_DISTROS = ["el8", "el9", "ubuntu22.04", "ubuntu24.04"]


def measure(entries: int = ENTRIES) -> list[Row]:
    """A trial with fewer entries leaves out the largest matrix, which takes minutes."""
    return measure_speed(entries) + (measure_memory() if entries == ENTRIES else [])


def measure_speed(entries: int) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pins = _pins(10 * entries // len(_DISTROS))
        small, large = _stack(folder / "small.yaml", pins[::10]), _stack(folder / "large.yaml", pins)
        _render(small, entries)  # Fills the caches.
        pairs = [(_render(small, entries), _render(large, 10 * entries)) for _ in range(RUNS)]
        ours, ours_large = map(median, zip(*pairs, strict=True))
        theirs = 0.0
        for entry in plan_stack(load_stack(str(small))).entries:
            (folder / "recipe.py").write_text(hpccm_recipe(entry.plan))
            theirs += cost_of(HPCCM, "--recipe", folder / "recipe.py").seconds
    return [
        (
            f"a {entries}-entry matrix",
            f"{ours:.2f} s; {entries} hpccm runs {theirs:.1f} s; {theirs / ours:.1f} times as fast",
            f"at least {LEAST_SPEEDUP} times",
            theirs >= LEAST_SPEEDUP * ours,
        ),
        (
            f"a {10 * entries:,}-entry matrix",
            f"{ours_large:.1f} s; {ours_large / ours:.1f} times as long as {entries}",
            f"at most {MOST_GROWTH} times",
            ours_large <= MOST_GROWTH * ours,
        ),
    ]


def measure_memory(entries: int = MAX_ENTRIES) -> list[Row]:
    """With the default formats, so half of the entries have specs too."""
    with tempfile.TemporaryDirectory() as name:
        stack = _stack(Path(name, "stack.yaml"), _pins(entries // len(_DISTROS)))
        output = Path(name, "rendered")
        commands = {
            "render": ["render"],
            "again": ["render", "--release=2"],
            "--check": ["render", "--release=2", "--check"],
            "matrix --ci gitlab": ["matrix", "--ci=gitlab"],
        }
        costs = {what: cost_of(STACKGEN, *words, stack, "-o", output) for what, words in commands.items()}
        _require_dockerfiles(output, entries)
    return [
        (
            f"peak memory of a {entries:,}-entry matrix",
            "; ".join(f"{what} {cost.megabytes:.0f} MB" for what, cost in costs.items()),
            f"under {MOST_MEGABYTES} MB",
            max(cost.megabytes for cost in costs.values()) < MOST_MEGABYTES,
        )
    ]


def _pins(count: int) -> list[list[str]]:
    catalog = Catalog()
    axes = [
        [f"{name}@{version}" for version in list(catalog.recipe(name).releases)[:9]]
        for name in ("openmpi", "hwloc", "ucx", "libfabric")
    ]
    return [list(pins) for pins in itertools.islice(itertools.product(*axes), count)]


def _stack(path: Path, pins: list[list[str]]) -> Path:
    path.write_text(yaml.safe_dump({"target": "openmpi", "matrix": {"distro": _DISTROS, "pin": pins}}))
    return path


def _render(stack: Path, entries: int) -> float:
    with tempfile.TemporaryDirectory() as output:
        seconds = cost_of(STACKGEN, "render", stack, "--format=dockerfile", "-o", output).seconds
        _require_dockerfiles(Path(output), entries)
    return seconds


def _require_dockerfiles(output: Path, entries: int) -> None:
    written = len(list(output.glob("*/Dockerfile")))
    if written != entries:
        raise RuntimeError(f"the matrix gave {written} Dockerfiles, not {entries}")
