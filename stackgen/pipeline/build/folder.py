"""One entry's rendered directory while it is being built: its lock, its logs and who is watching."""

import contextlib
import fcntl
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from stackgen.base.errors import EXIT_FAILED, Place, StackgenError
from stackgen.base.urls import without_credentials
from stackgen.model.plan import Package, Plan
from stackgen.pipeline.build.logs import Position
from stackgen.pipeline.build.process import run_builder
from stackgen.render.formats import spec_name, spec_of

LOGS = "logs"
RPM_TREE = "rpmbuild"


class Watcher(Protocol):
    def working(self, subject: str, step: str) -> None: ...
    def finished(self, subject: str, outcome: str) -> None: ...


class BuildFailed(StackgenError):
    def __init__(self, message: str, log: Path) -> None:
        super().__init__(message, None, f"The whole log is {log}.", EXIT_FAILED)
        self.log = log


class BuildFolder(NamedTuple):
    plan: Plan
    path: Path
    watcher: Watcher

    @property
    def log_folder(self) -> Path:
        return self.path / LOGS

    def spec(self, package: Package) -> Path:
        return self.path / spec_name(self.plan, package.name)

    def sources(self, package: Package) -> list[Path]:
        """Every file that the package's spec names as a Source or a Patch."""
        named = (package.archive, *spec_of(self.plan, package).helpers, *package.patches)
        return [self.path / "sources" / item.name for item in named if item]

    def run(self, subject: str, argv: Sequence[str], env: Mapping[str, str] | None = None) -> None:
        """Runs a builder into logs/SUBJECT.log. Raises BuildFailed."""
        log_path = self.log_folder / f"{subject}.log"
        position = Position()
        self.watcher.working(subject, "")
        with log_path.open("w", encoding="utf-8", errors="replace", buffering=1) as log:

            def on_line(line: str) -> None:
                log.write(without_credentials(line) + "\n")
                position.advance(line)
                self.watcher.working(subject, f"{position.stage} {position.step}".strip())

            status = run_builder(argv, on_line, env or {})
        if status:
            where = f" in stage {position.stage}" if position.stage else ""
            ending = f"exit status {status}" if status > 0 else f"signal {-status}"
            raise BuildFailed(f"{subject}: {os.path.basename(argv[0])} failed{where} with {ending}", log_path)


@contextlib.contextmanager
def open_build_folder(plan: Plan, path: Path, watcher: Watcher) -> Iterator[BuildFolder]:
    (path / LOGS).mkdir(exist_ok=True)
    # Podman and Buildah read this file too. One that is already there is the user's to keep.
    with contextlib.suppress(FileExistsError), (path / ".dockerignore").open("x") as file:
        file.write(f"# Keeps the results of `stackgen build` out of the build context.\n{LOGS}\n{RPM_TREE}\n")
    with (path / LOGS / ".lock").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            hint = "Wait for it, or choose another folder with -o."
            raise StackgenError("another build is running here", Place(str(path)), hint) from None
        except OSError:
            pass  # Some cluster file systems have no locks.
        yield BuildFolder(plan, path, watcher)
