"""What rendering again would change in meaning, for `render --check`."""

import os
import posixpath

from stackgen.render.folder import Changes
from stackgen.review.diff.comparison import Comparison
from stackgen.review.diff.helpers import HELPERS, SOURCES, helper_names, helpers_in
from stackgen.review.diff.sides import Document, Folder, HelperFile, Side
from stackgen.review.read.buildfile import Choices
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import load_text, text_from


def compare_stale(facts: ReadingFacts, changes: Changes) -> Comparison:
    old, new = Side("directory", {}), Side("directory", {})
    for entry in sorted({_entry_of(name) for name in changes.stale}):
        before = _as_it_is(facts, os.path.join(changes.folder, entry))
        after = _as_it_would_be(facts, before, changes, entry)
        for side, folder in ((old, before), (new, after)):
            if folder.documents:
                side.folders[entry] = folder
    return Comparison(old, new)


def _entry_of(name: str) -> str:
    """The folder of the build files that a stale file belongs to."""
    folder = posixpath.dirname(name)
    return posixpath.dirname(folder) if posixpath.basename(folder) in (HELPERS, SOURCES) else folder


def _is_rendered_name(name: str) -> bool:
    return "/" not in name and (name == "Dockerfile" or name.endswith((".spec", ".def")))


def _as_it_is(facts: ReadingFacts, here: str) -> Folder:
    folder = Folder()
    names = sorted(os.listdir(here)) if os.path.isdir(here) else []
    for name in filter(_is_rendered_name, names):
        path = os.path.join(here, name)
        folder.documents[name] = Document(path, load_text(path), facts, Choices())
    folder.helpers = helpers_in(here)
    return folder


def _as_it_would_be(facts: ReadingFacts, before: Folder, changes: Changes, entry: str) -> Folder:
    start = posixpath.join(entry, "")
    removed = {name.removeprefix(start) for name in changes.remove if name.startswith(start)}
    written = {
        name.removeprefix(start): data for name, data in changes.write.items() if name.startswith(start)
    }
    folder = Folder()
    folder.documents = {name: document for name, document in before.documents.items() if name not in removed}
    folder.helpers = {name: helper for name, helper in before.helpers.items() if name not in removed}
    helpers = helper_names([*before.helpers, *written])
    for name, content in written.items():
        path = os.path.join(changes.folder, entry, name)
        if _is_rendered_name(name):
            folder.documents[name] = Document(path, text_from(content, path), facts, Choices())
        elif name in helpers:
            folder.helpers[name] = HelperFile(path, content)
    return folder
