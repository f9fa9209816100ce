"""stackgen render"""

import argparse
import os
import sys
from collections.abc import Sequence

from stackgen.base.errors import EXIT_FAILED, EXIT_OK, StackgenError
from stackgen.cli.stack_options import (
    add_stack_options,
    only_entry,
    output_folder,
    plan_and_warn,
    stack_from_args,
)
from stackgen.cli.terminal import show, tell
from stackgen.model.stack import Stack
from stackgen.render.folder import Changes, apply_changes
from stackgen.render.formats import FORMATS, render_format
from stackgen.render.output import changes_for, skipped_entries
from stackgen.resolve.entries import Planned


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack_options(parser)
    parser.add_argument("-o", "--output", metavar="DIR", help="default: ./NAME")
    parser.add_argument(
        "--format",
        action="append",
        type=str.lower,
        choices=list(FORMATS),
        default=[],
        help="may be repeated (default: dockerfile, and rpm on an RPM distro)",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--stdout", action="store_true", help="print one format's file instead")
    mode.add_argument("--check", action="store_true", help="write nothing; exit 1 if the files are stale")
    parser.add_argument("--force", action="store_true", help="overwrite files that stackgen did not write")


def run(args: argparse.Namespace) -> int:
    stack = stack_from_args(args)
    planned = plan_and_warn(stack, args.strict)
    if args.stdout:
        if len(set(args.format)) > 1:
            raise StackgenError("--stdout prints one file", None, "Give --format once.")
        files = render_format(only_entry(planned, "--stdout").plan, (args.format or ["dockerfile"])[0])
        sys.stdout.flush()
        sys.stdout.buffer.write(list(files.values())[-1].encode())
        return EXIT_OK
    changes = changes_to_render(args, stack, planned, args.format)
    if args.check:
        return _check(changes, stack.recipes)
    apply_changes(changes, args.force)
    for note in dict.fromkeys(note for entry in planned.entries for note in entry.plan.notes):
        tell(f"note: {note}")
    for name in changes.stale:
        show(f"{'removed' if name in changes.remove else 'wrote'} {os.path.join(changes.folder, name)}")
    if not changes.stale:
        tell(f"{changes.folder} is up to date")
    return EXIT_OK


def changes_to_render(
    args: argparse.Namespace, stack: Stack, planned: Planned, formats: Sequence[str]
) -> Changes:
    for entry in skipped_entries(planned.entries, formats):
        tell(f"note: skipped {entry.folder}: {entry.plan.distro_name} does not use RPM")
    picks_some_entries = bool(stack.matrix and (args.gpu or args.distro or args.arch or args.pin))
    return changes_for(output_folder(args, stack, planned), planned.entries, formats, picks_some_entries)


def _check(changes: Changes, recipe_dirs: Sequence[str]) -> int:
    changes = changes.without_absent_copies()
    if not changes.stale:
        tell(f"{changes.folder} is up to date")
        return EXIT_OK
    from stackgen.cli.stale import show_stale

    show_stale(changes, recipe_dirs)
    tell("The rendered files are stale. Run the same command without --check, and commit the result.")
    return EXIT_FAILED
