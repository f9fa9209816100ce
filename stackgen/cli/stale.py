"""What `render --check` shows: the stale files, and what rendering again would change in meaning."""

import os
from collections.abc import Sequence

from stackgen.base.errors import StackgenError
from stackgen.cli.terminal import show, tell
from stackgen.render.folder import Changes
from stackgen.review.diff.report import as_lines
from stackgen.review.diff.stale import compare_stale
from stackgen.review.read.facts import ReadingFacts


def show_stale(changes: Changes, recipe_dirs: Sequence[str]) -> None:
    for name in changes.stale:
        path = os.path.join(changes.folder, name)
        if name in changes.remove:
            show(f"left over: {path}", "red")
        elif os.path.lexists(path):
            show(f"differs: {path}", "red")
        else:
            show(f"missing: {path}", "red")
    try:
        differences = compare_stale(ReadingFacts(recipe_dirs), changes).changes
    except StackgenError as error:
        tell(f"note: the meaning could not be compared: {error.message}")
        return
    if differences:
        show()
        for text, style in as_lines(differences):
            show(text, style)
