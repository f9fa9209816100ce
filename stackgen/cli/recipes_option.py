"""--recipes, for the commands that take no stack."""

import argparse
import os

from stackgen.cli.terminal import warn


def add_recipes_argument(parser: argparse.ArgumentParser) -> None:
    help_text = "a site's recipes, laid over the built-in ones"
    parser.add_argument("--recipes", metavar="DIR", action="append", default=[], help=help_text)
    parser.set_defaults(takes_no_stack=True)


def warn_of_unread_recipes(args: argparse.Namespace) -> None:
    """A command that takes a stack gets these warnings with its plan."""
    if not (getattr(args, "takes_no_stack", False) and args.recipes):
        return
    if not all(map(os.path.isdir, args.recipes)):
        return  # The command tells of it.
    from stackgen.load.catalog import Catalog
    from stackgen.load.unread import recipe_warnings

    for message in recipe_warnings(Catalog(args.recipes)):
        warn(message)
