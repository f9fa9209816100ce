"""Asking another program a question, with a time-out."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from typing import NamedTuple

MAX_OUTPUT = 16 * 1024 * 1024
NOT_STARTED = 127
GRACE_SECONDS = 1


class Answer(NamedTuple):
    """Standard output and error together. `status` is None after a time-out."""

    status: int | None
    output: str


def capture(
    argv: Sequence[str], *, env: Mapping[str, str] | None = None, stdin: str = "", timeout: float = 30
) -> Answer:
    """`env` is laid over this process's environment."""
    # A file, as a pipe would stay open for as long as any daemon that the program leaves behind.
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                argv,
                # Open MPI's programs do not start without HOME.
                env={"HOME": _home(), **os.environ, "LC_ALL": "C", **(env or {})},
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            return Answer(NOT_STARTED, f"{argv[0]}: {error.strerror}")
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.communicate(os.fsencode(stdin), timeout)
            status = process.returncode
        finally:
            _stop(process)
        output.seek(0)
        return Answer(status, output.read(MAX_OUTPUT).decode(errors="replace"))


def _home() -> str:
    """Without a passwd entry `~` stays as it is, and a program would make a folder of that name."""
    home = os.path.expanduser("~")
    return home if os.path.isabs(home) else "/"


def _stop(process: subprocess.Popen[bytes]) -> None:
    # SIGTERM first, so that a launcher can take its ranks down with it.
    for stop in (signal.SIGTERM, signal.SIGKILL):
        if process.poll() is None:
            os.killpg(process.pid, stop)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
