"""What rendering again would change in meaning, for `render --check`."""

import os
import posixpath
from collections.abc import Mapping

from stackgen.render.formats import File
from stackgen.review.diff.comparison import Comparison
from stackgen.review.diff.helpers import HELPERS, SOURCES, helper_names, helpers_in
from stackgen.review.diff.sides import Document, Folder, HelperFile, Side
from stackgen.review.read.buildfile import Choices
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import load_text, text_from


def compare_stale(facts: ReadingFacts, top: str, stale: Mapping[str, File | None]) -> Comparison:
    """`stale` has each file that would be written below `top`, and None for each that would be removed."""
    old, new = Side("directory", {}), Side("directory", {})
    by_entry: dict[str, dict[str, File | None]] = {}
    for name, file in stale.items():
        entry = _entry_of(name)
        by_entry.setdefault(entry, {})[name.removeprefix(posixpath.join(entry, ""))] = file
    for entry, files in sorted(by_entry.items()):
        before = _as_it_is(facts, os.path.join(top, entry))
        after = _as_it_would_be(facts, before, os.path.join(top, entry), files)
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


def _as_it_would_be(
    facts: ReadingFacts, before: Folder, here: str, stale: Mapping[str, File | None]
) -> Folder:
    removed = {name for name, file in stale.items() if file is None}
    written = {name: file for name, file in stale.items() if file is not None}
    folder = Folder()
    folder.documents = {name: document for name, document in before.documents.items() if name not in removed}
    folder.helpers = {name: helper for name, helper in before.helpers.items() if name not in removed}
    helpers = helper_names([*before.helpers, *written])
    for name, file in written.items():
        path = os.path.join(here, name)
        if _is_rendered_name(name):
            folder.documents[name] = Document(path, text_from(file.read(), path), facts, Choices())
        elif name in helpers:
            folder.helpers[name] = HelperFile(path, file.read())
    return folder
