"""Keeps parsed recipes and compiled templates on disk, as making them takes longer than a render.

An entry is sealed with a digest of its inputs, of our code and of its own bytes. So one that is stale,
damaged or from another stackgen is never used, and the cache cannot change a result.
"""

import contextlib
import hashlib
import os
import sys
import zlib
from collections.abc import Iterable
from functools import cache

from stackgen.base.paths import CODE, own_cache_dir

# The folders whose code makes or shapes what is kept.
_MAKERS = ("base", "model", "load", "shell", "render")
_SEAL_BYTES = hashlib.sha256().digest_size


def digest_of_files(paths: Iterable[str]) -> bytes:
    """By content, since an edit can keep both a file's size and its time."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        with open(path, "rb", buffering=0) as file:
            content = file.read()
        digest.update(f"{path!a} {len(content)}\n".encode() + content)
    return digest.digest()


def recall(name: str, inputs: bytes) -> bytes | None:
    """What `keep` stored under `name` for the same `inputs`."""
    path = _path_of(name)
    if path is None:
        return None
    try:
        with open(path, "rb", buffering=0) as file:
            stored = file.read()
    except OSError:
        return None
    seal, content = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
    return content if seal == _seal(name, inputs, content) else None


def keep(name: str, inputs: bytes, content: bytes) -> None:
    path = _path_of(name)
    if path is None:
        return
    # A read-only home must not stop a render. Two writers may garble the file; the seal then tells.
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(path, "wb") as file:
            file.write(_seal(name, inputs, content) + content)


def _path_of(name: str) -> str | None:
    """None where there is no home folder. Each installation has its own entries."""
    folder = own_cache_dir()
    if folder is None:
        return None
    return os.path.join(folder, f"compiled-{zlib.crc32(os.fsencode(CODE)):08x}", name)


def _seal(name: str, inputs: bytes, content: bytes) -> bytes:
    about = ascii((sys.version, _code_digest(), name, inputs))
    return hashlib.sha256(about.encode() + content).digest()


@cache
def _code_digest() -> bytes:
    folders = [os.path.join(CODE, name) for name in _MAKERS]
    return digest_of_files(
        os.path.join(folder, name)
        for folder in folders
        for name in os.listdir(folder)
        if name.endswith(".py")
    )
