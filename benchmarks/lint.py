"""Lint time for a file of the usual size, a rendered one, and for ten times as much."""

import time

from benchmarks import Row
from stackgen.load.stackfile import parse_stack
from stackgen.render.formats import render_format
from stackgen.resolve.entries import plan_stack
from stackgen.review.lint.checks import lint
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import read_build_text

FACTOR = 10
# Linear growth gives ten times the time; the rest is room for noise.
LARGEST_RATIO = 15


def _usual_and_large(kind: str) -> tuple[str, str]:
    plan = plan_stack(parse_stack("target: openmpi\ngpu: cuda,rocm\n", "stack.yaml")).entries[0].plan
    text = list(render_format(plan, kind).values())[-1]
    # Nothing after the changelog of a spec would be read.
    body = text.removesuffix("%changelog\n")
    return text, body * FACTOR


def _seconds(facts: ReadingFacts, text: str) -> float:
    timings = []
    for _ in range(5):
        start = time.process_time()
        lint(facts, read_build_text(text, "file", facts))
        timings.append(time.process_time() - start)
    return min(timings)


def measure() -> list[Row]:
    facts = ReadingFacts()
    rows: list[Row] = []
    for kind, title in (("dockerfile", "Dockerfile"), ("rpm", "spec"), ("apptainer", "definition")):
        texts = _usual_and_large(kind)
        usual, large = (_seconds(facts, text) for text in texts)
        lines = [text.count("\n") for text in texts]
        rows.append(
            (
                f"lint, {title} of {lines[0]} and {lines[1]} lines",
                f"{usual * 1000:.0f} ms and {large * 1000:.0f} ms ({large / usual:.1f} times)",
                f"at most {LARGEST_RATIO} times",
                large / usual <= LARGEST_RATIO,
            )
        )
    return rows
