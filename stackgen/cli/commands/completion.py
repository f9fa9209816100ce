"""stackgen completion"""

import argparse

import shtab

from stackgen.base.errors import EXIT_OK
from stackgen.cli.main import make_parser
from stackgen.load.catalog import Catalog


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "shell", type=str.lower, choices=shtab.SUPPORTED_SHELLS, help="the shell to complete in"
    )


def run(args: argparse.Namespace) -> int:
    parser = make_parser()
    catalog = Catalog()
    _add_hints(
        parser, {"--distro": catalog.distro_names, "--gpu": ["none", *catalog.gpus, ",".join(catalog.gpus)]}
    )
    print(shtab.complete(parser, args.shell))
    return EXIT_OK


def _add_hints(parser: argparse.ArgumentParser, words: dict[str, list[str]]) -> None:
    """This parser never parses, so its choices only suggest."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _add_hints(command, words)
        elif action.choices is None:
            action.choices = next(
                (words[option] for option in action.option_strings if option in words), None
            )
            if action.metavar == "DIR":
                vars(action)["complete"] = shtab.DIRECTORY
            elif action.metavar == "FILE" or not action.option_strings:
                vars(action)["complete"] = shtab.FILE
