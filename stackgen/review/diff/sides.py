"""One side of a comparison: a file, a rendered directory, a stack file, or any of these in git."""

import hashlib
import os
import posixpath
import re
from collections.abc import Callable
from functools import cached_property, partial

from msgspec.structs import replace

from stackgen.base.errors import Place, StackgenError
from stackgen.review.read.buildfile import BuildFile, Choices
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.files import (
    decode,
    files_in,
    format_of,
    read_build_text,
    read_bytes,
    read_neighbour,
)
from stackgen.review.read.names import ARCHIVE

_STACK_KEY = re.compile(r"^[\"']?target[\"']?\s*:", re.MULTILINE)


class Document:
    """Read only when needed, as most files of a large matrix are the same on both sides."""

    def __init__(self, path: str, text: str, facts: ReadingFacts, choices: Choices) -> None:
        self.path = path
        self.text = text
        self.facts = facts
        self.choices = choices
        self.format = format_of(text)

    @cached_property
    def file(self) -> BuildFile:
        return read_build_text(self.text, self.path, self.facts, self.choices)


class Folder:
    """The files of one stack, a digest of each patch and template, and why a stack's flag was pruned."""

    def __init__(self) -> None:
        self.documents: dict[str, Document] = {}
        self.patches: dict[str, str] = {}
        self.templates: dict[str, str] = {}
        self.pruned: dict[tuple[str | None, str | None], str] = {}


class Side:
    """`kind` is file, directory, stack, or nothing for the /dev/null that git gives for an absent file."""

    def __init__(self, kind: str, folders: dict[str, Folder]) -> None:
        self.kind = kind
        self.folders = folders


def is_stack(path: str, text: str) -> bool:
    return not format_of(text) and (path.lower().endswith((".yaml", ".yml")) or bool(_STACK_KEY.search(text)))


def open_side(path: str, choices: Choices, label: Callable[[str], str] = str) -> Side:
    """`label` gives the name under which a path is shown."""
    if path == os.devnull:
        return Side("nothing", {"": Folder()})
    if os.path.isdir(path):
        return _open_directory(path, choices, label)
    text = decode(read_bytes(path), path)
    if is_stack(path, text):
        return _open_stack(path, text, label(path))
    folder = Folder()
    folder.documents[os.path.basename(path)] = _document(path, text, ReadingFacts(), choices, label)
    return Side("file", {"": folder})


def _document(
    path: str, text: str, facts: ReadingFacts, choices: Choices, label: Callable[[str], str]
) -> Document:
    neighbour = partial(read_neighbour, os.path.dirname(path))
    return Document(label(path), text, facts, replace(choices, neighbour=neighbour))


def _open_directory(top: str, choices: Choices, label: Callable[[str], str]) -> Side:
    folders: dict[str, Folder] = {}
    usual = ReadingFacts()
    for path in files_in(top):
        here, text = os.path.dirname(path), decode(read_bytes(path), path)
        name = os.path.relpath(here, top)
        folder = folders.setdefault("" if name == "." else name, Folder())
        site = os.path.join(here, "site", "recipes")
        facts = ReadingFacts([site]) if os.path.isdir(site) else usual
        folder.documents[os.path.basename(path)] = _document(path, text, facts, choices, label)
        sources = os.path.join(here, "sources")
        for patch in os.listdir(sources) if os.path.isdir(sources) and not folder.patches else ():
            if not ARCHIVE.search(patch) and os.path.isfile(os.path.join(sources, patch)):
                folder.patches[patch] = _digest(os.path.join(sources, patch))
    if not folders:
        hint = "Give a directory that `stackgen render` wrote, or name the file."
        raise StackgenError("this folder holds no spec, Dockerfile or definition", Place(top), hint)
    return Side("directory", folders)


def _open_stack(path: str, text: str, label: str) -> Side:
    """A stack is read from what it renders, so that it compares with any other side line for line."""
    from stackgen.load.stackfile import parse_stack
    from stackgen.render.formats import possible_formats, render_format
    from stackgen.resolve.entries import plan_stack

    stack = parse_stack(text, path)
    facts = ReadingFacts(stack.recipes)
    folders = {}
    for name, plan in plan_stack(stack).entries:
        folder = folders[name] = Folder()
        folder.templates = {f.name: _digest(f.path) for f in plan.site_files if f.name.endswith(".j2")}
        folder.pruned = {
            (built.name, flag.flag): flag.why
            for built in plan.built
            for flag in built.pruned
            if any(warning.at == flag.flag for warning in plan.warnings)
        }
        # A template is a program, and the change under review may have brought it.
        plan = replace(plan, template_dirs=())
        for kind in possible_formats(plan):
            for file, rendered in render_format(plan, kind).items() if kind != "sbom" else ():
                shown_as = f"{label} ({posixpath.join(name, file)})"
                folder.documents[file] = Document(shown_as, rendered, facts, Choices(arch=plan.arch))
        folder.patches = {patch.name: _digest(patch.path) for built in plan.built for patch in built.patches}
    return Side("stack", folders)


def _digest(path: str) -> str:
    return hashlib.sha256(read_bytes(path)).hexdigest()[:12]
