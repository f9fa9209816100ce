"""Seeded properties of the parsers, two of them against the real programs."""

import random
import shlex
import subprocess

import pytest

from tests.review import fuzz
from tests.review.support import definition, dockerfile, flags, read, spec

AWKWARD = " '\"$`\\#%&|;<>(){}[]*?~=!aé"


def test_mutated_files_are_read_or_refused():
    texts = fuzz.seeds()
    for seed in range(400):
        fuzz.try_seed(seed, texts)


@pytest.mark.parametrize("seed", range(20))
def test_quoted_flags_come_back_whole_and_on_their_lines(seed):
    chance = random.Random(seed)
    written = [f"--with-x{n}=" + "".join(chance.choices(AWKWARD, k=chance.randrange(8))) for n in range(8)]
    script = "cd openmpi-5.0.8 && ./configure \\\n" + " \\\n".join(map(shlex.quote, written))
    for text, first in (
        (dockerfile(f"RUN {script}"), 3),
        (definition(script), 5),
        (spec(script.replace("%", "%%")), 9),
    ):
        assert list(read(text).packages[0].flags) == [(flag, first + n) for n, flag in enumerate(written)]


@pytest.mark.tools
@pytest.mark.parametrize("seed", range(5))
def test_words_expand_as_in_bash(seed):
    pieces = [
        "-x",
        "$A",
        "${B}",
        '"$A"',
        "' $A '",
        "\\ ",
        "\\\n",
        '"a\\"\\b"',
        "$E",
        "${E:-d e}",
        '"${A:+y z}"',
    ]
    pieces += [
        "${E-d}",
        "${B%.*}",
        "${B%%.*}",
        "${B#*.}",
        "${B##*.}",
        "${B/./-}",
        "${B//./}",
        "${B:1:3}",
        '""',
    ]
    chance = random.Random(seed)
    words = " ".join("--w=" + "".join(chance.choices(pieces, k=4)) + "." for _ in range(100))
    setting = "A='one  two'; B=v1.22.3; E=\n"
    real = subprocess.check_output(["bash", "-c", f"{setting}printf '%s\\0' {words}"], text=True).split("\0")
    assert flags(definition(f"{setting}cd ucx; ./configure {words}")) == [
        word for word in real if word.strip()
    ]


@pytest.mark.tools
@pytest.mark.parametrize("seed", range(20))
def test_macros_and_conditions_expand_as_in_rpmspec(seed, tmp_path):
    chance = random.Random(seed)
    uses = [
        "%{a}",
        "%{?a}",
        "%{?none}",
        "%{?a:y%b}",
        "%{!?none:n}",
        "%{with on}",
        "%{without off}",
        "%%",
        "%{f 1 2}",
    ]
    tests = ["0", "1", "%{with on}", "%{with off}", "0%{?none} > 1", '"%a" == "x"', "!%{defined b} || 1 && 0"]

    def block(depth):
        lines = [f" --w={''.join(chance.choices(uses, k=3))} \\"]
        # rpm 4.18 itself misreads an %elif inside a branch that is not taken.
        arms = ["%if", "%elif"] if depth == 3 else ["%if"]
        if depth:
            for arm in arms:
                lines += [f"{arm} {chance.choice(tests)}", *block(depth - 1)]
            lines += ["%else", *block(depth - 1), "%endif"]
        return lines

    head = "%bcond_without on\n%bcond_with off\n%define b _%a\n%global a x\n%define f() %2-%1\n"
    text = spec("\n".join(["./configure \\", *block(3), " --end\n"]), head + "Summary: s\nLicense: MIT\n")
    (tmp_path / "x.spec").write_text(text + "%description\n")
    real = subprocess.check_output(["rpmspec", "-P", tmp_path / "x.spec"], text=True)
    assert flags(text) == [word for word in real.partition("./configure")[2].split() if word[:2] == "--"]
