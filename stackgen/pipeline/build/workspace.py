"""One entry's rendered directory while it is being built: its lock, its logs and who is watching."""

import contextlib
import fcntl
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from stackgen.base.errors import EXIT_FAILED, Place, StackgenError
from stackgen.base.urls import without_credentials
from stackgen.model.plan import Plan
from stackgen.pipeline.build.logs import Position
from stackgen.pipeline.build.process import run_builder

LOGS = "logs"
RPM_TREE = "rpmbuild"


class Watcher(Protocol):
    def working(self, subject: str, step: str) -> None: ...
    def finished(self, subject: str, outcome: str) -> None: ...


class BuildFailed(StackgenError):
    def __init__(self, message: str, log: Path) -> None:
        super().__init__(message, None, f"The whole log is {log}.", EXIT_FAILED)
        self.log = log


class Workspace(NamedTuple):
    plan: Plan
    folder: Path
    watcher: Watcher

    @property
    def log_folder(self) -> Path:
        return self.folder / LOGS

    def run(self, subject: str, argv: Sequence[str], env: Mapping[str, str] | None = None) -> None:
        """Runs a builder into logs/SUBJECT.log. Raises BuildFailed."""
        path = self.log_folder / f"{subject}.log"
        position = Position()
        self.watcher.working(subject, "")
        with path.open("w", encoding="utf-8", errors="replace", buffering=1) as log:

            def on_line(line: str) -> None:
                log.write(without_credentials(line) + "\n")
                position.advance(line)
                self.watcher.working(subject, " ".join(filter(None, (position.stage, position.step))))

            status = run_builder(argv, on_line, env or {})
        if status:
            where = f" in stage {position.stage}" if position.stage else ""
            ending = f"exit status {status}" if status > 0 else f"signal {-status}"
            raise BuildFailed(f"{subject}: {os.path.basename(argv[0])} failed{where} with {ending}", path)


@contextlib.contextmanager
def open_workspace(plan: Plan, folder: Path, watcher: Watcher) -> Iterator[Workspace]:
    (folder / LOGS).mkdir(exist_ok=True)
    # Podman and Buildah read this file too. One that is already there is the user's to keep.
    with contextlib.suppress(FileExistsError), (folder / ".dockerignore").open("x") as file:
        file.write(f"# Keeps the results of `stackgen build` out of the build context.\n{LOGS}\n{RPM_TREE}\n")
    with (folder / LOGS / ".lock").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            hint = "Wait for it, or choose another folder with -o."
            raise StackgenError("another build is running here", Place(str(folder)), hint) from None
        except OSError:
            pass  # Some cluster file systems have no locks.
        yield Workspace(plan, folder, watcher)
