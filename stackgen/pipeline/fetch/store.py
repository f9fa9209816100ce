"""The cache of archives, each under its checksum, and putting a file in place whole."""

import contextlib
import fcntl
import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from typing import IO

from stackgen.base.digests import sha256_of
from stackgen.base.errors import Place, StackgenError
from stackgen.base.paths import shared_cache_dir

_TEMPORARY = re.compile(r"\.[0-9a-f]{32}\.tmp")
_SECONDS_TO_LOCK = 5
# The copies that this run's threads are writing.
_unfinished: set[str] = set()


def _folder() -> str | None:
    cache = shared_cache_dir()
    return cache and os.path.join(cache, "archives")


def cached(sha256: str) -> str | None:
    """The path of an archive that the cache holds undamaged."""
    folder = _folder()
    with contextlib.suppress(OSError):
        if folder and sha256_of(path := os.path.join(folder, sha256)) == sha256:
            return path
    return None


def keep(file: IO[bytes], sha256: str) -> None:
    if folder := _folder():
        remove_abandoned(folder)
        publish(file, os.path.join(folder, sha256))


@contextlib.contextmanager
def locked(sha256: str) -> Iterator[None]:
    """Lets one run download while others wait. The kernel frees the lock of a run that is killed."""
    with contextlib.ExitStack() as stack:
        if folder := _folder():
            try:
                os.makedirs(folder, exist_ok=True)
                lock = stack.enter_context(open(os.path.join(folder, f"{sha256}.lock"), "ab"))
            except OSError as error:
                hint = "Set STACKGEN_CACHE to a folder that you can write to."
                raise StackgenError(
                    f"cannot write the cache: {error.strerror}", Place(folder), hint
                ) from None
            _lock(lock)
        yield


def _lock(file: IO[bytes]) -> None:
    # Some cluster file systems have no locks. Then two runs download twice, which is still safe.
    with contextlib.suppress(OSError):
        fcntl.flock(file, fcntl.LOCK_EX)


def unnamed_file() -> IO[bytes]:
    """Unchecked bytes have no name, so not even SIGKILL leaves them behind."""
    return tempfile.TemporaryFile(dir=_folder())


def publish(file: IO[bytes], path: str) -> None:
    folder = os.path.dirname(path)
    temporary = os.path.join(folder, f".{uuid.uuid4().hex}.tmp")
    _unfinished.add(temporary)
    try:
        os.makedirs(folder, exist_ok=True)
        file.seek(0)
        with open(temporary, "xb") as copy:
            # While it is locked, no other run takes it for abandoned.
            _lock(copy)
            shutil.copyfileobj(file, copy)
            copy.flush()
            os.replace(temporary, path)
    except OSError as error:
        hint = "Check the folder's permissions and free space."
        raise StackgenError(f"cannot write it: {error.strerror}", Place(path), hint) from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        _unfinished.discard(temporary)


def remove_unfinished() -> None:
    """For an interrupted run, whose threads end with no clean-up of their own."""
    for path in list(_unfinished):
        with contextlib.suppress(OSError):
            os.remove(path)


def remove_abandoned(folder: str) -> None:
    """The copies that a killed run left. An empty one may be about to be locked."""
    for name in filter(_TEMPORARY.fullmatch, os.listdir(folder) if os.path.isdir(folder) else ()):
        path = os.path.join(folder, name)
        with contextlib.suppress(OSError), open(path, "r+b") as file:
            status = os.stat(path)
            if status.st_size or status.st_mtime < time.time() - _SECONDS_TO_LOCK:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                os.remove(path)
