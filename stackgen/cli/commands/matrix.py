"""stackgen matrix"""

import argparse
import sys

from stackgen.base.errors import EXIT_OK
from stackgen.cli.stack_options import add_stack_options, output_folder, plan_and_warn, stack_from_args
from stackgen.load.typed import convert_text
from stackgen.render.ci import ENGINES, jobs_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack_options(parser, "STACKFILE")
    parser.add_argument(
        "--ci",
        type=str.lower,
        choices=list(ENGINES),
        required=True,
        help="print a GitHub Actions matrix, a GitLab child pipeline or a docker-bake.hcl",
    )
    parser.add_argument("-o", "--output", metavar="DIR", help="where render writes (default: ./NAME)")


def run(args: argparse.Namespace) -> int:
    stack = stack_from_args(args)
    planned = plan_and_warn(stack, args.strict)
    folder = convert_text(output_folder(args, stack, planned), str, "--output")
    sys.stdout.write(ENGINES[args.ci](jobs_of(planned.entries, folder), stack.templates))
    return EXIT_OK
