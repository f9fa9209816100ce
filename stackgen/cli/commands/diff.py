"""stackgen diff OLD NEW"""

import argparse
import os
from contextlib import ExitStack

from msgspec.structs import asdict

from stackgen.base.errors import EXIT_FAILED, EXIT_OK, StackgenError
from stackgen.cli.reading_options import add_reading_arguments, choices_from
from stackgen.cli.terminal import show, show_json, tell
from stackgen.review.diff.comparison import Comparison
from stackgen.review.diff.report import NO_CHANGES, as_lines, as_markdown
from stackgen.review.diff.sides import Side, open_side
from stackgen.review.read.buildfile import Choices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = "a stack file, a rendered directory, a spec, Dockerfile or definition, or REV:PATH in git"
    parser.add_argument("old", metavar="OLD", help=kinds)
    parser.add_argument("new", metavar="NEW", help="likewise, in the same format or another")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument("--markdown", action="store_true", help="print a pull-request comment")
    parser.add_argument("--exit-code", action="store_true", help="exit 1 if anything differs")
    add_reading_arguments(parser)


def run(args: argparse.Namespace) -> int:
    choices = choices_from(args)
    with ExitStack() as cleanup:
        comparison = Comparison(_open(args.old, choices, cleanup), _open(args.new, choices, cleanup))
    changes, remarks = comparison.changes, list(dict.fromkeys(comparison.remarks))
    if args.json:
        show_json({"changes": [asdict(change) for change in changes], "remarks": remarks})
    elif args.markdown:
        show(as_markdown(changes, remarks))
    else:
        for text, style in as_lines(changes) if changes else [(NO_CHANGES, "")]:
            show(text, style)
        for remark in remarks:
            tell(f"note: {remark}")
    return EXIT_FAILED if args.exit_code and changes else EXIT_OK


def _open(argument: str, choices: Choices, cleanup: ExitStack) -> Side:
    if ":" not in argument[1:] or os.path.exists(argument):
        return open_side(argument, choices)
    from tempfile import TemporaryDirectory

    from stackgen.review.diff.git import Revision

    revision = Revision(argument, cleanup.enter_context(TemporaryDirectory(prefix="stackgen-")))
    try:
        return open_side(revision.copy_out(), choices, revision.label)
    except StackgenError as error:
        for each in (error, *error.others):
            each.message = revision.label(each.message)
            each.place = each.place and each.place._replace(file=revision.label(each.place.file))
        raise
