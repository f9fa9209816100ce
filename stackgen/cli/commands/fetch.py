"""stackgen fetch"""

import argparse
import contextlib
import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from stackgen.base.errors import EXIT_OK
from stackgen.cli.stack_options import add_stack_options, output_folder, plan_and_warn, stack_from_args
from stackgen.cli.terminal import is_coloured, show, tell
from stackgen.pipeline.fetch.archives import Outcome, Wanted, fetch_all, wanted_archives
from stackgen.pipeline.fetch.mirrors import Access, mirror_url
from stackgen.resolve.entries import Entry

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_stack_options(parser)
    parser.add_argument("-o", "--output", metavar="DIR", help="default: ./NAME")
    parser.add_argument("--force", action="store_true", help="overwrite files that stackgen did not write")
    usual = Access()
    group = parser.add_argument_group("downloads")
    group.add_argument(
        "--mirror",
        metavar="URL",
        action="append",
        default=[],
        help="a URL or folder with the archives, used instead of upstream; may be repeated"
        " (default: $STACKGEN_MIRROR)",
    )
    group.add_argument("--offline", action="store_true", help="use only the cache and local files")
    for name, metavar, kind, text in (
        ("timeout", "SECONDS", _between(float, 0.01, 86400), "how long a server may be silent"),
        ("retries", "N", _between(int, 0, 100), "further tries after a passing fault"),
        ("jobs", "N", _between(int, 1, 100), "downloads at a time"),
    ):
        default = getattr(usual, name)
        group.add_argument(
            f"--{name}", metavar=metavar, type=kind, default=default, help=f"{text} (default: {default})"
        )


def _between(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def convert(text: str) -> float:
        with contextlib.suppress(ValueError):
            if least <= kind(text) <= most:
                return kind(text)
        raise argparse.ArgumentTypeError(f"expected a number from {least} to {most}, not {text!r}")

    return convert


def run(args: argparse.Namespace) -> int:
    access = access_from_args(args)
    stack = stack_from_args(args)
    planned = plan_and_warn(stack, args.strict)
    for item in fetch_sources(output_folder(args, stack, planned), planned.entries, access, args.force):
        for path in item.paths:
            show(path)
    return EXIT_OK


def access_from_args(args: argparse.Namespace) -> Access:
    mirrors = [mirror_url(text, "--mirror") for text in args.mirror]
    if not mirrors and (text := os.environ.get("STACKGEN_MIRROR")):
        mirrors = [mirror_url(text, "STACKGEN_MIRROR")]
    return Access(tuple(mirrors), args.offline, args.timeout, args.retries, args.jobs)


def fetch_sources(folder: str, entries: Sequence[Entry], access: Access, force: bool) -> list[Wanted]:
    wanted = wanted_archives(folder, entries)
    bars = _bars() if is_coloured(sys.stderr) else None
    with bars or contextlib.nullcontext():
        fetch_all(wanted, access, _Display(bars), force)
    return wanted


def _bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


class _Display:
    """A line for each event, and on a terminal a bar for each download."""

    def __init__(self, bars: "Progress | None") -> None:
        self._bars = bars
        self._tasks: dict[str, TaskID] = {}
        self._lock = threading.Lock()

    def received(self, name: str, done: int, total: int | None) -> None:
        if self._bars:
            with self._lock:
                if name not in self._tasks:
                    self._tasks[name] = self._bars.add_task(name, total=total)
                self._bars.update(self._tasks[name], completed=done, total=total)

    def retrying(self, name: str, reason: str) -> None:
        with self._lock:
            tell(f"{name}: {reason}; trying again")

    def finished(self, wanted: Wanted, outcome: Outcome) -> None:
        name = wanted.archive.name
        with self._lock:
            if self._bars and name in self._tasks:
                self._bars.remove_task(self._tasks.pop(name))
            tell(f"{name}: {'already there' if outcome == 'present' else outcome}, checksum correct")
