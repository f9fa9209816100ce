"""stackgen render"""

import argparse
import os
import sys
from collections.abc import Sequence

from stackgen.base.errors import EXIT_FAILED, EXIT_OK, StackgenError, Unsupported
from stackgen.cli.stack_options import (
    add_stack_options,
    is_narrowed,
    only_entry,
    output_folder,
    plan_and_warn,
    stack_from_args,
)
from stackgen.cli.terminal import show, tell
from stackgen.render.folder import Changes, apply_changes, plan_changes, written_before
from stackgen.render.formats import FORMATS, File, possible_formats, render, render_format
from stackgen.resolve.entries import Entry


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
    folder = output_folder(args, stack, planned)
    changes = changes_for(folder, planned.entries, args.format, keep_other_entries=is_narrowed(args, stack))
    if args.check:
        return _check(changes, stack.recipes)
    apply_changes(changes, args.force)
    for note in dict.fromkeys(note for entry in planned.entries for note in entry.plan.notes):
        tell(f"note: {note}")
    for name in changes.stale:
        show(f"{'removed' if name in changes.remove else 'wrote'} {os.path.join(folder, name)}")
    if not changes.stale:
        tell(f"{folder} is up to date")
    return EXIT_OK


def changes_for(
    folder: str, entries: Sequence[Entry], formats: Sequence[str], keep_other_entries: bool = False
) -> Changes:
    """What rendering `entries` into `folder` would do."""
    before = written_before(folder)
    earlier: dict[str, set[str]] = {}
    for name in before:
        earlier.setdefault(name.partition("/")[0] if entries[0].folder else "", set()).add(name)
    files: dict[str, File] = {}
    for entry in entries:
        wanted = (
            [name for name in formats if name in possible_formats(entry.plan)] if entry.folder else formats
        )
        if formats and not wanted:
            tell(f"note: skipped {entry.folder}: {entry.plan.distro_name} does not use RPM")
            continue
        files |= {os.path.join(entry.folder, name): file for name, file in render(entry.plan, wanted).items()}
        leftovers = earlier.pop(entry.folder, set()) - files.keys()
        if leftovers:
            files |= _still_current(folder, entry, leftovers)
    if not files:
        raise Unsupported("no distro of the matrix uses RPM", None, "Use --format dockerfile.")
    skipped = {entry.folder for entry in entries}
    kept = {name for top, names in earlier.items() if keep_other_entries or top in skipped for name in names}
    return plan_changes(folder, files, kept)


def _still_current(folder: str, entry: Entry, names: set[str]) -> dict[str, File]:
    """Files of other formats stay as long as they are what this plan would give."""
    current = {}
    for format_name in possible_formats(entry.plan):
        for name, text in render_format(entry.plan, format_name).items():
            relative = os.path.join(entry.folder, name)
            path = os.path.join(folder, relative)
            if relative in names and os.path.isfile(path) and File(path=path).read() == text.encode():
                current[relative] = File(text)
    return current


def _check(changes: Changes, recipe_dirs: Sequence[str]) -> int:
    if not changes.stale:
        tell(f"{changes.folder} is up to date")
        return EXIT_OK
    from stackgen.cli.stale import show_stale

    show_stale(changes, recipe_dirs)
    tell("The rendered files are stale. Run the same command without --check, and commit the result.")
    return EXIT_FAILED
