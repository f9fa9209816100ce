"""Memory does not grow with a matrix's entries, nor without bound with a file's stages."""

import gc
import os
import random
import time
import tracemalloc

import pytest

from benchmarks.timing import cost_of
from tests.core.helpers import write
from tests.support import STACKGEN

DISTROS = ["el8", "el9", "el10", "ubuntu22.04", "ubuntu24.04", "debian12"]


def stack_of(entries, **more):
    pins = [f"hwloc@2.{minor}" for minor in range(9, 13)][: entries // len(DISTROS)]
    return write("stack.yaml", {"target": "hwloc", "matrix": {"distro": DISTROS, "pin": pins}, **more})


def peak_of(cli, *arguments):
    # Otherwise the peak depends on when the collector happens to run.
    gc.collect()
    tracemalloc.start()
    try:
        assert cli(*arguments).status == 0
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("command", [["render"], ["render", "--check"], ["matrix", "--ci=gitlab"]])
def test_an_entry_costs_a_few_kilobytes(cli, command):
    peaks = []
    for entries in (6, 24):
        stack = stack_of(entries, target="openmpi")
        cli("render", stack, "-o", "n", *(["--release=2"] if command == ["render"] else []))
        cli("matrix", stack, "--ci=gitlab")
        peaks.append(peak_of(cli, *command, stack, "-o", "n"))
    # 10,000 entries may take 300 MB, of which Python takes 30. With so few, caches are still filling.
    assert (peaks[1] - peaks[0]) / 18 < 27_000


def test_a_local_archive_is_never_held_whole(cli):
    write("words.tar.gz", random.Random(1).randbytes(8_000_000))
    write("site/words/recipe.yaml", {"summary": "Words"})
    packages = {"words": {"version": "1", "source": {"path": "words.tar.gz"}}}
    stack = {"target": "words", "recipes": "site", "packages": packages, "matrix": {"distro": DISTROS}}
    for options in ([], [], ["--check"]):
        assert peak_of(cli, "render", write("stack.yaml", stack), "-o", "n", *options) < 8_000_000
    assert os.path.getsize("n/el9/sources/words.tar.gz") == 8_000_000


@pytest.mark.parametrize("step", ["", "ENV A{}=1\n", "RUN apt-get install -y p{}\n", "RUN echo {} >> /x\n"])
def test_five_megabytes_of_chained_stages_are_refused_quickly(cli, step):
    stages = "".join(f"FROM s{n} AS s{n + 1}\n{step.format(n)}" for n in range(85_000))
    write("Dockerfile", stages)
    start = time.process_time()
    result = cli("lint", "Dockerfile")
    assert (result.status, "Split it" in result.err) == (2, True)
    assert time.process_time() - start < 5


def test_a_thousand_chained_stages_are_read(cli):
    write("Dockerfile", "".join(f"FROM s{n} AS s{n + 1}\nENV A{n}=1\n" for n in range(1000)))
    assert cost_of(*STACKGEN, "lint", "Dockerfile").megabytes < 200
