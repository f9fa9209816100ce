"""Writing a rendered directory: whole or not at all, and never over someone else's file."""

import contextlib
import hashlib
import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from stackgen.base.errors import Place, StackgenError, raise_all
from stackgen.render.formats import MARKER, File

# Lists what stackgen wrote. A file that cannot carry the marker has its checksum here.
MANIFEST = ".stackgen"
_HEADER = f"# {MARKER}\n# The files that stackgen may replace or remove here.\n"
_SIGNATURE = b"Written by stackgen."


class Changes(NamedTuple):
    """Paths are relative to `folder`. `foreign` files are in the way, and were not written by stackgen."""

    folder: str
    write: dict[str, bytes]
    remove: list[str]
    foreign: list[str]

    @property
    def stale(self) -> list[str]:
        return sorted(name for name in (*self.write, *self.remove) if os.path.basename(name) != MANIFEST)


def written_before(folder: str) -> dict[str, str]:
    """The manifest: each name with its checksum, or with an empty one."""
    entries = {}
    for line in (_read(os.path.join(folder, MANIFEST)) or b"").decode(errors="replace").splitlines():
        name, _, digest = line.partition("\t")
        if name and name[0] not in "#/" and ".." not in name.split("/") and "\0" not in name:
            entries[name] = digest
    return entries


def plan_changes(folder: str, files: Mapping[str, File], kept: Collection[str] = ()) -> Changes:
    """`kept` names earlier files that this render has no say in."""
    before = written_before(folder)
    contents = {name: file.read() for name, file in sorted(files.items())}
    current = {name: _read(os.path.join(folder, name)) for name in (*contents, MANIFEST)}

    def is_ours(name: str, content: bytes) -> bool:
        if os.path.islink(os.path.join(folder, name)):
            return False
        # A copy of a user's file may hold the marker by chance, so only its checksum counts.
        return before[name] == _digest(content) if before.get(name) else _SIGNATURE in content[:400]

    lines = [f"{name}\t{before[name]}".rstrip() + "\n" for name in kept]
    for name, content in contents.items():
        source, target = files[name].path, os.path.join(folder, name)
        # The user's own patch may already lie where its copy would go; then it stays theirs.
        if source and name not in before and os.path.exists(target) and os.path.samefile(source, target):
            continue
        marked = source is None and _SIGNATURE in content[:400]
        lines.append(f"{name}\n" if marked else f"{name}\t{_digest(content)}\n")
    contents[MANIFEST] = (_HEADER + "".join(sorted(lines))).encode()
    write = {name: content for name, content in contents.items() if current[name] != content}
    foreign = [
        name
        for name in write
        if os.path.lexists(os.path.join(folder, name)) and not is_ours(name, current[name] or b"")
    ]
    top = os.path.realpath(folder) + os.sep
    remove = [
        name
        for name in before
        if name not in contents
        and name not in kept
        and os.path.realpath(os.path.join(folder, name)).startswith(top)
        and (old := _read(os.path.join(folder, name))) is not None
        and is_ours(name, old)
    ]
    return Changes(folder, write, remove, foreign)


def apply_changes(changes: Changes, force: bool) -> None:
    folder = changes.folder
    errors = []
    for name in changes.foreign:
        path = os.path.join(folder, name)
        if os.path.isdir(path) and not os.path.islink(path):
            errors.append(
                StackgenError("a folder is in the way", Place(path), "Move it, or choose another -o.")
            )
        elif not force:
            hint = "Move it, choose another folder with -o, or overwrite it with --force."
            errors.append(StackgenError("stackgen did not write this file", Place(path), hint))
    raise_all(errors)
    for temporary, path in _stage(changes):
        os.replace(temporary, path)
    for name in changes.remove:
        os.remove(os.path.join(folder, name))
        parent = os.path.dirname(name)
        with contextlib.suppress(OSError):
            while parent:
                os.rmdir(os.path.join(folder, parent))
                parent = os.path.dirname(parent)


def _stage(changes: Changes) -> list[tuple[str, str]]:
    """Write every file beside its place. On any failure, leave nothing behind."""
    staged: list[tuple[str, str]] = []
    created: list[str] = []
    path = changes.folder
    try:
        for name, content in changes.write.items():
            path = os.path.join(changes.folder, name)
            _make_folders(os.path.dirname(path), created)
            temporary = f"{path}.{os.getpid()}.tmp"
            with open(temporary, "xb") as file:
                staged.append((temporary, path))
                file.write(content)
    except BaseException as error:
        for temporary, _ in staged:
            os.remove(temporary)
        for folder in reversed(created):
            os.rmdir(folder)
        if isinstance(error, OSError):
            hint = "Choose a folder that you can write to with -o."
            raise StackgenError(f"cannot write it: {error.strerror}", Place(path), hint) from None
        raise
    return staged


def _make_folders(folder: str, created: list[str]) -> None:
    if folder and not os.path.exists(folder):
        _make_folders(os.path.dirname(folder.rstrip("/")), created)
        if not os.path.isdir(folder):
            os.mkdir(folder)
            created.append(folder)


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
