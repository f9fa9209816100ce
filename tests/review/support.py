"""Small files of each format, and reading them without the command line."""

from functools import cache
from pathlib import Path
from textwrap import dedent

from stackgen.review.lint.checks import lint
from stackgen.review.read.buildfile import Choices
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import read_build_text
from stackgen.review.read.unknown import shown

CASES = Path(__file__).parent / "cases"
OPENMPI = "https://download.open-mpi.org/release/open-mpi/v5.0/openmpi-5.0.8.tar.bz2"
UCX = "https://github.com/openucx/ucx/releases/download/v1.19.0/ucx-1.19.0.tar.gz"


@cache
def facts():
    return ReadingFacts()


def case_files():
    return sorted(path for path in CASES.iterdir() if path.suffix != ".tsv")


def dockerfile(body, base="ubuntu:24.04"):
    """The body starts on line 2."""
    return f"FROM {base}\n{dedent(body).lstrip()}"


def definition(post, base="ubuntu:24.04"):
    """The script starts on line 4."""
    return f"Bootstrap: docker\nFrom: {base}\n%post\n{dedent(post).lstrip()}"


def spec(build, head="", version="5.0.8"):
    """With no head, the script starts on line 8."""
    return (
        f"{dedent(head).lstrip()}Name: openmpi\nVersion: {version}\nRelease: 1\n"
        f"Source0: openmpi-%{{version}}.tar.bz2\n%prep\n%setup -q\n%build\n{dedent(build).lstrip()}"
    )


def read(text, **choices):
    return read_build_text(text, "file", facts(), Choices(**choices))


def flags(text, **choices):
    """Those of the last build, with the prefix left out."""
    build = read(text, **choices).packages[-1]
    return [shown(flag.text) for flag in build.flags if not flag.text.startswith("--prefix")]


def faults(text, notes=False, **choices):
    found = lint(facts(), read(text, **choices))
    return [(f.rule, f.line, f.severity) for f in found if notes or f.severity != "note"]
