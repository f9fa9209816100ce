"""Which files a render gives its output folder, and which earlier ones stay."""

import os
from collections.abc import Sequence

from stackgen.base.errors import Unsupported
from stackgen.render.folder import Changes, content_of, plan_changes, written_before
from stackgen.render.formats import File, files_of, possible_formats, render
from stackgen.resolve.entries import Entry


def skipped_entries(entries: Sequence[Entry], formats: Sequence[str]) -> list[Entry]:
    """The entries of a matrix that can have none of the formats."""
    return [entry for entry in entries if entry.folder and formats and not _formats_for(entry, formats)]


def changes_for(
    folder: str, entries: Sequence[Entry], formats: Sequence[str], keep_other_entries: bool = False
) -> Changes:
    """What rendering `entries` into `folder` would do."""
    earlier: dict[str, set[str]] = {}
    for name in written_before(folder):
        top = name.partition("/")[0] if entries[0].folder else ""
        earlier.setdefault(top, set()).add(name)
    skipped = {entry.folder for entry in skipped_entries(entries, formats)}
    files: dict[str, File] = {}
    for entry in entries:
        if entry.folder not in skipped:
            rendered = _in_folder(entry, render(entry.plan, _formats_for(entry, formats)))
            leftovers = earlier.pop(entry.folder, set()) - rendered.keys()
            files |= _still_current(folder, entry, leftovers) | rendered
    if not files:
        raise Unsupported("no distro of the matrix uses RPM", None, "Use --format dockerfile.")
    kept = {name for top, names in earlier.items() if keep_other_entries or top in skipped for name in names}
    return plan_changes(folder, files, kept)


def _formats_for(entry: Entry, formats: Sequence[str]) -> Sequence[str]:
    """A matrix passes over what one entry cannot have; a single stack is refused."""
    if not entry.folder:
        return formats
    return [name for name in formats if name in possible_formats(entry.plan)]


def _in_folder(entry: Entry, files: dict[str, File]) -> dict[str, File]:
    return {os.path.join(entry.folder, name): file for name, file in files.items()}


def _still_current(folder: str, entry: Entry, leftovers: set[str]) -> dict[str, File]:
    """A document of another format stays, with its helpers, as long as it is what this plan would give."""
    current: dict[str, File] = {}
    for format_name in possible_formats(entry.plan) if leftovers else ():
        for group in files_of(entry.plan, format_name):
            files = _in_folder(entry, group)
            name, document = next(iter(files.items()))
            if name in leftovers and content_of(os.path.join(folder, name)) == document.read():
                current |= files
    return current
