"""What `render --check` shows: the stale files, and what rendering again would change in meaning."""

import os
from collections.abc import Sequence

from stackgen.base.errors import StackgenError
from stackgen.cli.terminal import show, tell
from stackgen.render.folder import Changes
from stackgen.review.diff.comparison import Comparison
from stackgen.review.diff.report import as_lines
from stackgen.review.diff.sides import Document, Folder, Side
from stackgen.review.read.buildfile import Choices
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import decode, read_bytes


def show_stale(changes: Changes, recipe_dirs: Sequence[str]) -> None:
    for name in changes.stale:
        path = os.path.join(changes.folder, name)
        state = "left over" if name in changes.remove else "differs" if os.path.lexists(path) else "missing"
        show(f"{state}: {path}", "red")
    try:
        differences = _compare(changes, ReadingFacts(recipe_dirs)).changes
    except StackgenError as error:
        tell(f"note: the meaning could not be compared: {error.message}")
        return
    if differences:
        show()
        for text, style in as_lines(differences):
            show(text, style)


def _compare(changes: Changes, facts: ReadingFacts) -> Comparison:
    old, new = Side("directory", {}), Side("directory", {})
    for entry in sorted({os.path.dirname(name) for name in changes.stale}):
        folder = os.path.join(changes.folder, entry)
        present = os.listdir(folder) if os.path.isdir(folder) else []
        planned = [os.path.basename(name) for name in changes.write if os.path.dirname(name) == entry]
        for file in sorted({*present, *planned}):
            if file != "Dockerfile" and not file.endswith((".spec", ".def")):
                continue
            name, path = os.path.join(entry, file), os.path.join(folder, file)
            before = read_bytes(path) if file in present else None
            after = None if name in changes.remove else changes.write.get(name, before)
            for side, content in ((old, before), (new, after)):
                if content is not None:
                    document = Document(path, decode(content, path), facts, Choices())
                    side.folders.setdefault(entry, Folder()).documents[file] = document
    return Comparison(old, new)
