"""stackgen import FILE"""

import argparse
import os

from stackgen.base.errors import EXIT_OK
from stackgen.cli.reading_options import add_reading_arguments, choices_from
from stackgen.cli.terminal import show
from stackgen.review.importing.importer import import_stack
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import files_in, read_build_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a spec, Dockerfile or definition, or a folder of specs")
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> int:
    facts, choices = ReadingFacts(), choices_from(args)
    here = [path for path in files_in(args.file) if os.path.samefile(os.path.dirname(path), args.file)]
    files = [read_build_file(path, facts, choices) for path in here or [args.file]]
    specs = [file for file in files if file.rpm]
    show(import_stack(facts, specs or files[:1]).rstrip("\n"))
    return EXIT_OK
