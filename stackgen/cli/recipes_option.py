"""--recipes, for the commands that take no stack."""

import argparse


def add_recipes_argument(parser: argparse.ArgumentParser) -> None:
    help_text = "a site's recipes, laid over the built-in ones"
    parser.add_argument("--recipes", metavar="DIR", action="append", default=[], help=help_text)
