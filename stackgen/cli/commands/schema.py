"""stackgen schema"""

import argparse
import json

from stackgen.base.errors import EXIT_OK
from stackgen.load.schema import MODELS, json_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", type=str.lower, choices=list(MODELS), help="a stack file, or a recipe.yaml")


def run(args: argparse.Namespace) -> int:
    print(json.dumps(json_schema(args.kind), indent=2))
    return EXIT_OK
