"""The cache of archives, each under its checksum, and putting a file in place whole."""

import contextlib
import fcntl
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from typing import IO

from stackgen.base.digests import sha256_of
from stackgen.base.errors import Place, StackgenError
from stackgen.base.paths import shared_cache_dir


def _folder() -> str:
    return os.path.join(shared_cache_dir(), "archives")


def cached_path(sha256: str) -> str:
    return os.path.join(_folder(), sha256)


def is_cached(sha256: str) -> bool:
    try:
        return sha256_of(cached_path(sha256)) == sha256
    except OSError:
        return False


@contextlib.contextmanager
def locked(sha256: str) -> Iterator[None]:
    """Lets one run download while others wait. The kernel frees the lock of a run that is killed."""
    with contextlib.ExitStack() as stack:
        try:
            os.makedirs(_folder(), exist_ok=True)
            lock = stack.enter_context(open(f"{cached_path(sha256)}.lock", "ab"))
        except OSError as error:
            hint = "Set STACKGEN_CACHE to a folder that you can write to."
            raise StackgenError(f"cannot write the cache: {error.strerror}", Place(_folder()), hint) from None
        # Some cluster file systems have no locks. Then two runs download twice, which is still safe.
        with contextlib.suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def unnamed_file() -> IO[bytes]:
    """Unchecked bytes have no name, so not even SIGKILL leaves them behind."""
    return tempfile.TemporaryFile(dir=_folder())


def publish(file: IO[bytes], path: str) -> None:
    folder = os.path.dirname(path)
    temporary = os.path.join(folder, f".{uuid.uuid4().hex}.tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        file.seek(0)
        with open(temporary, "xb") as copy:
            shutil.copyfileobj(file, copy)
        os.replace(temporary, path)
    except OSError as error:
        hint = "Check the folder's permissions and free space."
        raise StackgenError(f"cannot write it: {error.strerror}", Place(path), hint) from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(temporary)
