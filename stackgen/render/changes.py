"""What must change for one entry's folder to hold its files, and whose the files are that lie there."""

import os
import re
import sys
from collections.abc import Iterable, Mapping
from enum import Enum, auto

from msgspec import Struct

from stackgen.base.digests import sha256_of, sha256_of_bytes
from stackgen.render.formats import File
from stackgen.render.helpers import FOLDER as HELPERS

STACK_FILE = "stack.yaml"
_SIGNATURE = b"Written by stackgen."
_SIGNED_WITHIN = 20_000
# Listed for a file that was edited before its checksum was known. No file has it.
_EDITED = "edited"
# A checkout writes its files one after the other.
_SAME_MOMENT_SECONDS = 2


class Author(Enum):
    STACKGEN = auto()
    # stackgen wrote it, and someone changed it.
    EDITOR = auto()
    # stackgen wrote it, and the manifest has no checksum that would tell more.
    UNSURE = auto()
    USER = auto()


class Changes(Struct):
    """Names are relative to the entry's folder. The later lists say more of those in the first two."""

    entry: str
    write: list[str] = []
    remove: list[str] = []
    edited: list[str] = []
    unsure: list[str] = []
    # In the way, and not written by stackgen. An input among them is never written.
    foreign: list[str] = []
    inputs: list[str] = []
    # The listed copies of helpers that are missing from sources/.
    absent_copies: list[str] = []

    @property
    def stale(self) -> list[str]:
        return sorted((*self.write, *self.remove))


class Inputs:
    """The files and folders that a render reads, under whatever name or link they are reached."""

    def __init__(self, files: Iterable[str] = (), folders: Iterable[str] = ()) -> None:
        self._files = {_identity(path) for path in files} - {None}
        self._folders = [os.path.join(os.path.realpath(path), "") for path in folders]

    def has(self, path: str) -> bool:
        return bool(self._files) and _identity(path) in self._files

    def folder_holds(self, path: str, output: str) -> bool:
        """Whether `path` lies in a folder of recipes or templates that is itself within `output`."""
        top = os.path.join(os.path.realpath(output), "")
        within = tuple(folder for folder in self._folders if folder.startswith(top) and folder != top)
        return bool(within) and os.path.realpath(path).startswith(within)


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


class Survey:
    """Looks at an output folder, and changes nothing. `listed_at` is the time of its manifest."""

    def __init__(self, folder: str, inputs: Inputs, listed_at: float | None) -> None:
        self._folder, self._inputs, self._listed_at = folder, inputs, listed_at
        self._digests_of_originals: dict[str, str] = {}

    def changes(
        self, entry: str, files: Mapping[str, File], before: Mapping[str, str]
    ) -> tuple[Changes, dict[str, str]]:
        """Also returns what the manifest is to list."""
        changes, listed = Changes(entry), {}
        here = os.path.join(self._folder, entry, "")
        for name, file in sorted(files.items()):
            # The entries of a matrix share their names.
            digest = self._settle(changes, sys.intern(name), here + name, file, before.get(name))
            if digest is not None:
                listed[name] = digest
        for name in sorted(before.keys() - files.keys()):
            self._settle_leftover(changes, sys.intern(name), here + name, before[name])
        changes.absent_copies = [
            name
            for name in changes.write
            if name in before and helper_copied_to(name) in before and not os.path.lexists(here + name)
        ]
        return changes, listed

    def _settle(self, changes: Changes, name: str, path: str, file: File, listed: str | None) -> str | None:
        wanted = self._digest(file)
        if not os.path.lexists(path):
            changes.write.append(name)
            return wanted
        if file.path is not None and _identity(file.path) == _identity(path):
            # It is its own original. If it was edited, the old checksum goes on saying so.
            return listed
        actual = _digest_on_disk(path)
        is_input = self._inputs.has(path)
        if actual == wanted:
            return None if is_input and listed is None and name != STACK_FILE else wanted
        author = self._author(path, actual, listed, signed=file.path is None and is_signed(file.read()))
        if is_input and name == STACK_FILE and author is Author.EDITOR:
            return None if listed is None else listed or _EDITED
        changes.write.append(name)
        # A stack file that is all stackgen's own is a record of the folder, and follows the folder.
        if is_input and (name != STACK_FILE or author is Author.USER):
            changes.inputs.append(name)
            changes.foreign.append(name)
            return None
        _note(changes, name, author)
        return wanted

    def _settle_leftover(self, changes: Changes, name: str, path: str, listed: str) -> None:
        if not os.path.isfile(path) or not is_inside(self._folder, path):
            return
        if self._inputs.has(path) or self._inputs.folder_holds(path, self._folder):
            return
        author = self._author(path, _digest_on_disk(path), listed, signed=True)
        if author is not Author.USER:
            changes.remove.append(name)
            _note(changes, name, author)

    def _author(self, path: str, actual: str | None, listed: str | None, signed: bool) -> Author:
        """`signed`: whether stackgen's version of the file has the marker."""
        if actual is None or os.path.islink(path):
            return Author.USER
        if actual == listed:
            return Author.STACKGEN
        with open(path, "rb") as file:
            start = file.read(_SIGNED_WITHIN)
        if listed:
            # Without its marker, nothing of ours may be left in it.
            return Author.EDITOR if is_signed(start) or not signed else Author.USER
        if not is_signed(start[:400] if listed is None else start):
            return Author.USER
        return Author.EDITOR if listed is None or self._shows_an_edit(path, start) else Author.UNSURE

    def _shows_an_edit(self, path: str, start: bytes) -> bool:
        """For a file without a checksum. stackgen writes one comment into a stack file."""
        if os.path.basename(path) == STACK_FILE and len(re.findall(rb"(?:^|\s)#", start)) > 1:
            return True
        return self._listed_at is not None and os.path.getmtime(path) > self._listed_at + _SAME_MOMENT_SECONDS

    def _digest(self, file: File) -> str:
        if file.path is None or file.text:
            return sha256_of_bytes(file.read())
        if file.path not in self._digests_of_originals:
            self._digests_of_originals[file.path] = sha256_of(file.path)
        return self._digests_of_originals[file.path]


def _note(changes: Changes, name: str, author: Author) -> None:
    lists = {Author.EDITOR: changes.edited, Author.UNSURE: changes.unsure, Author.USER: changes.foreign}
    if author in lists:
        lists[author].append(name)


def _digest_on_disk(path: str) -> str | None:
    """None for a folder, a pipe, or a file that cannot be read."""
    try:
        return sha256_of(path) if os.path.isfile(path) else None
    except OSError:
        return None


def is_signed(content: bytes) -> bool:
    return _SIGNATURE in content[:_SIGNED_WITHIN]


def is_inside(folder: str, path: str) -> bool:
    return os.path.realpath(path).startswith(os.path.join(os.path.realpath(folder), ""))


def helper_copied_to(name: str) -> str:
    """The helper that a file in sources/ would be a copy of."""
    parent, file = os.path.split(name)
    entry, last = os.path.split(parent)
    return os.path.join(entry, HELPERS, file) if last == "sources" else ""
