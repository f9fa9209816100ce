"""Opens an argument of diff: a file, a rendered directory, a stack file, or any of these in git."""

import glob
import os
import posixpath
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from stackgen.base.digests import sha256_of
from stackgen.base.errors import Place, StackgenError
from stackgen.review.diff.comparison import Comparison
from stackgen.review.diff.helpers import SOURCES, helper_names, helpers_in
from stackgen.review.diff.sides import Document, Folder, HelperFile, Side
from stackgen.review.read.buildfile import Choices
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import files_in, is_build_file, is_stack, load_text, read_neighbour
from stackgen.review.read.names import ARCHIVE

if TYPE_CHECKING:
    from stackgen.model.plan import Plan


def compare_paths(facts: ReadingFacts, old: str, new: str, choices: Choices) -> Comparison:
    with ExitStack() as cleanup:
        return Comparison(_open(old, facts, choices, cleanup), _open(new, facts, choices, cleanup))


def _open(argument: str, facts: ReadingFacts, choices: Choices, cleanup: ExitStack) -> Side:
    if ":" not in argument[1:] or os.path.exists(argument):
        return _Opener(facts, choices).open(argument)
    from tempfile import TemporaryDirectory

    from stackgen.review.diff.git import Revision

    revision = Revision(argument, cleanup.enter_context(TemporaryDirectory(prefix="stackgen-")))
    try:
        return _Opener(facts, choices, revision.label).open(revision.copy_out())
    except StackgenError as error:
        for each in (error, *error.others):
            each.message = revision.label(each.message)
            each.place = each.place and each.place._replace(file=revision.label(each.place.file))
        raise


class _Opener:
    """`facts` has the recipes of the command line. `label` gives the name under which a path is shown."""

    def __init__(self, facts: ReadingFacts, choices: Choices, label: Callable[[str], str] = str) -> None:
        self.facts = facts
        self.choices = choices
        self.label = label

    def open(self, path: str) -> Side:
        if path == os.devnull:
            return Side("nothing", {"": Folder()})
        if os.path.isdir(path):
            return self._directory(path)
        text = load_text(path)
        if is_stack(path, text):
            return self._stack(path, text)
        folder = Folder()
        folder.documents[os.path.basename(path)] = self._document(path, text, self.facts)
        folder.helpers = helpers_in(os.path.dirname(path), self.label)
        return Side("file", {"": folder})

    def _document(self, path: str, text: str, facts: ReadingFacts) -> Document:
        neighbour = partial(read_neighbour, os.path.dirname(path))
        return Document(self.label(path), text, facts, replace(self.choices, neighbour=neighbour))

    def _facts_with(self, own_recipes: list[str]) -> ReadingFacts:
        """The command line's recipes lie over those that a side brings."""
        return ReadingFacts([*own_recipes, *self.facts.catalog.site_dirs]) if own_recipes else self.facts

    def _directory(self, top: str) -> Side:
        by_folder: dict[str, list[str]] = {}
        for path in files_in(top):
            by_folder.setdefault(os.path.dirname(path), []).append(path)
        if not by_folder:
            hint = "Give a directory that `stackgen render` wrote, or name the file."
            raise StackgenError("this folder holds no spec, Dockerfile or definition", Place(top), hint)
        folders = {}
        for here, paths in by_folder.items():
            name = os.path.relpath(here, top)
            folders["" if name == "." else name] = self._written_folder(here, paths)
        return Side("directory", folders)

    def _written_folder(self, here: str, paths: list[str]) -> Folder:
        folder, facts = Folder(), self._facts_with(_site_copies(here))
        for path in paths:
            folder.documents[os.path.basename(path)] = self._document(path, load_text(path), facts)
        folder.helpers = helpers_in(here, self.label)
        for path in glob.glob(os.path.join(glob.escape(here), SOURCES, "*")):
            if os.path.isfile(path) and not ARCHIVE.search(path):
                folder.patches[os.path.basename(path)] = _digest(path)
        return folder

    def _stack(self, path: str, text: str) -> Side:
        """A stack is read from what it renders, so that it compares with any other side line for line."""
        from stackgen.load.stackfile import parse_stack
        from stackgen.resolve.entries import plan_stack

        stack = parse_stack(text, path)
        facts = self._facts_with(list(stack.recipes))
        planned = plan_stack(replace(stack, recipes=facts.catalog.site_dirs))
        folders = {
            name: _rendered_folder(plan, facts, self.label(path), name) for name, plan in planned.entries
        }
        return Side("stack", folders)


def _site_copies(folder: str) -> list[str]:
    """site/recipes, site/recipes-2 and so on, as render leaves them."""
    copies: list[str] = []
    path = os.path.join(folder, "site", "recipes")
    while os.path.isdir(path):
        copies.append(path)
        path = os.path.join(folder, "site", f"recipes-{len(copies) + 1}")
    return copies


def _rendered_folder(plan: "Plan", facts: ReadingFacts, stack_path: str, entry: str) -> Folder:
    from stackgen.render.formats import possible_formats, render

    def label(name: str) -> str:
        return f"{stack_path} ({posixpath.join(entry, name)})"

    folder = Folder()
    folder.templates = {file.name: _digest(file.path) for file in plan.site_files if _is_template(file.name)}
    warned_of = [warning.at for warning in plan.warnings]
    for package in plan.built:
        folder.patches |= {patch.name: _digest(patch.path) for patch in package.patches}
        folder.pruned |= {
            (package.name, flag.flag): flag.why for flag in package.pruned if flag.flag in warned_of
        }
    # A template is a program, and the change under review may have brought it.
    plan = replace(plan, template_dirs=())
    files = render(plan, [kind for kind in possible_formats(plan) if kind != "sbom"])
    for name, file in files.items():
        if "/" not in name and is_build_file(name):
            folder.documents[name] = Document(
                label(name), file.read().decode(), facts, Choices(arch=plan.arch)
            )
    folder.helpers = {name: HelperFile(label(name), files[name].read()) for name in helper_names(files)}
    return folder


def _is_template(site_file: str) -> bool:
    return site_file.startswith("site/templates")


def _digest(path: str) -> str:
    return sha256_of(path)[:12]
