"""The options that lint, diff and import share: a site's recipes, and what a file leaves open."""

import argparse
import re

from stackgen.base.errors import Place, StackgenError
from stackgen.cli.recipes_option import add_recipes_argument
from stackgen.cli.terminal import warn
from stackgen.load.typed import convert_text
from stackgen.review.read.buildfile import Choices
from stackgen.review.read.facts import ReadingFacts


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    add_recipes_argument(parser)
    group = parser.add_argument_group("what the file leaves open")
    for option, metavar, meaning in (
        ("--build-arg", "NAME=VALUE", "a Dockerfile's ARG or a definition's argument"),
        ("--define", "'NAME VALUE'", "an RPM macro"),
        ("--rpm-with", "NAME", "turn a spec's %%bcond on"),
        ("--rpm-without", "NAME", "turn a spec's %%bcond off"),
    ):
        group.add_argument(option, action="append", default=[], metavar=metavar, help=meaning)
    group.add_argument(
        "--arch", choices=["x86_64", "aarch64"], help="for %%ifarch and TARGETARCH (default: x86_64)"
    )


def facts_from(args: argparse.Namespace) -> ReadingFacts:
    facts = ReadingFacts([convert_text(folder, str, "--recipes") for folder in args.recipes])
    for path in facts.misplaced_files:
        warn(f"{path} is not read. Move its keys to PACKAGE/reading.yaml or common/reading.yaml.")
    return facts


def choices_from(args: argparse.Namespace) -> Choices:
    macros = dict(_pair(text, r"%?(\w+)(?:=|\s+)(.*)", "--define", "'NAME VALUE'") for text in args.define)
    macros |= {f"_with_{name}": f"--with-{name}" for name in args.rpm_with}
    macros |= {f"_without_{name}": f"--without-{name}" for name in args.rpm_without}
    build_args = dict(_pair(text, r"([^=\s]+)=(.*)", "--build-arg", "NAME=VALUE") for text in args.build_arg)
    return Choices(build_args=build_args, macros=macros, arch=args.arch)


def _pair(text: str, pattern: str, option: str, form: str) -> tuple[str, str]:
    found = re.fullmatch(pattern, text, re.DOTALL)
    if not found:
        raise StackgenError(f'"{text}" has no value', Place(option), f"Write {option} {form}.")
    return found[1], found[2]
