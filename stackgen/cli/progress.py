"""Showing a running build: a live line on a terminal, else a line for each step."""

import contextlib
import sys
import time
from collections.abc import Iterator
from datetime import timedelta

from stackgen.base.text import printable
from stackgen.cli.terminal import is_coloured, tell


class BuildProgress:
    def __init__(self, label: str, live: bool) -> None:
        self._label, self._live = label, live
        self._subject = self._step = ""
        self._started = time.monotonic()
        self._told: set[tuple[str, str]] = set()

    def working(self, subject: str, step: str) -> None:
        if subject != self._subject:
            self._started = time.monotonic()
        self._subject, self._step = subject, step
        # Recursive makes go back and forth between steps.
        if not self._live and (subject, step) not in self._told:
            self._told.add((subject, step))
            tell(self.line())

    def finished(self, subject: str, outcome: str) -> None:
        took = f" in {self._elapsed()}" if outcome == "built" else ""
        self._subject = ""
        tell(f"{self._label}{subject}: {outcome}{took}")

    def line(self) -> str:
        if not self._subject:
            return ""
        return printable(f"{self._label}{self._subject}: {self._step or 'starting'} [{self._elapsed()}]")

    def _elapsed(self) -> timedelta:
        return timedelta(seconds=round(time.monotonic() - self._started))


@contextlib.contextmanager
def build_progress(label: str) -> Iterator[BuildProgress]:
    if not is_coloured(sys.stderr):
        yield BuildProgress(label, live=False)
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    progress = BuildProgress(label, live=True)
    with Live(
        console=Console(stderr=True),
        get_renderable=lambda: Text(progress.line(), "cyan"),
        transient=True,
        redirect_stdout=False,
    ):
        yield progress
