"""Writing a rendered directory: whole or not at all, and never over someone else's file."""

import contextlib
import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from stackgen.base.digests import sha256_of_bytes
from stackgen.base.errors import Place, StackgenError, raise_all
from stackgen.render.engine import MARKER
from stackgen.render.formats import File
from stackgen.render.helpers import FOLDER as HELPERS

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

    def without_absent_copies(self) -> "Changes":
        """Many keep sources/ out of version control, and `fetch` puts the helpers' copies back."""
        absent = [name for name in self.write if not os.path.lexists(os.path.join(self.folder, name))]
        listed = written_before(self.folder)
        harmless = {name for name in absent if name in listed and _original_of(name) in listed}
        return self._replace(write={name: self.write[name] for name in self.write if name not in harmless})


def restore_copies(folder: str, force: bool) -> None:
    """Brings the copies in sources/ of the specs' helpers up to date."""
    listed = written_before(folder)
    contents = {}
    for name in listed:
        original = _original_of(name)
        content = content_of(os.path.join(folder, original)) if original in listed else None
        if content is not None and _is_inside(folder, name):
            contents[name] = content
    apply_changes(_changes_to_hold(folder, contents, listed), force)


def _original_of(name: str) -> str:
    """The helper that a file in sources/ would be a copy of."""
    parent, file = os.path.split(name)
    entry, last = os.path.split(parent)
    return os.path.join(entry, HELPERS, file) if last == "sources" else ""


def written_before(folder: str) -> dict[str, str]:
    """The manifest: each name with its checksum, or with an empty one."""
    entries = {}
    for line in (content_of(os.path.join(folder, MANIFEST)) or b"").decode(errors="replace").splitlines():
        name, _, digest = line.partition("\t")
        if name and name[0] not in "#/" and ".." not in name.split("/") and "\0" not in name:
            entries[name] = digest
    return entries


def plan_changes(folder: str, files: Mapping[str, File], kept: Collection[str] = ()) -> Changes:
    """`kept` names earlier files that this render has no say in."""
    before = written_before(folder)
    contents = {name: file.read() for name, file in sorted(files.items())}
    listed = {name: before[name] for name in kept}
    for name, content in contents.items():
        # The user's own patch may already lie where its copy would go; then it stays theirs.
        if name in before or not _is_the_original(files[name], os.path.join(folder, name)):
            listed[name] = _digest_to_list(files[name], content)
    contents[MANIFEST] = _manifest(listed)

    gone = [name for name in before if name not in contents and name not in kept]
    remove = [
        name
        for name in gone
        if _is_inside(folder, name) and _is_ours(os.path.join(folder, name), before[name])
    ]
    return _changes_to_hold(folder, contents, before)._replace(remove=remove)


def _changes_to_hold(folder: str, contents: Mapping[str, bytes], before: Mapping[str, str]) -> Changes:
    """What must be written for the folder to hold `contents`, and which files of others are in the way."""
    write, foreign = {}, []
    for name, content in contents.items():
        path = os.path.join(folder, name)
        if not os.path.lexists(path):
            write[name] = content
        elif content_of(path) != content:
            write[name] = content
            if not _is_ours(path, before.get(name)):
                foreign.append(name)
    return Changes(folder, write, [], foreign)


def _digest_to_list(file: File, content: bytes) -> str:
    return "" if file.path is None and _is_marked(content) else sha256_of_bytes(content)


def _manifest(listed: Mapping[str, str]) -> bytes:
    lines = sorted(f"{name}\t{digest}".rstrip() + "\n" for name, digest in listed.items())
    return (_HEADER + "".join(lines)).encode()


def _is_the_original(file: File, path: str) -> bool:
    return file.path is not None and os.path.exists(path) and os.path.samefile(file.path, path)


def _is_marked(content: bytes) -> bool:
    return _SIGNATURE in content[:400]


def _is_ours(path: str, digest: str | None) -> bool:
    content = content_of(path)
    if content is None or os.path.islink(path):
        return False
    # A copy of a user's file may hold the marker by chance, so only its checksum counts.
    return digest == sha256_of_bytes(content) if digest else _is_marked(content)


def _is_inside(folder: str, name: str) -> bool:
    return os.path.realpath(os.path.join(folder, name)).startswith(os.path.realpath(folder) + os.sep)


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


def content_of(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None
