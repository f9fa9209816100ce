"""stackgen import FILE"""

import argparse

from stackgen.base.errors import EXIT_OK
from stackgen.cli.reading_options import add_reading_arguments, choices_from, facts_from
from stackgen.cli.terminal import show
from stackgen.review.importing.importer import import_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a spec, Dockerfile or definition, or a folder of specs")
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> int:
    show(import_path(facts_from(args), args.file, choices_from(args)).rstrip("\n"))
    return EXIT_OK
