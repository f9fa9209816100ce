"""Printing for the command layer: results to standard output, messages to standard error."""

import contextlib
import json
import os
import sys
from collections.abc import Mapping, Sequence
from typing import TextIO

from stackgen.base.text import printable
from stackgen.base.urls import without_credentials


def stand_in_for_closed_streams() -> None:
    """After `2>&-`, print would fall back on standard output, and the next file would become number 2."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            _point_at_nothing(number)
            stream = open(number, "w" if number else "r", errors="backslashreplace", closefd=False)  # noqa: SIM115
            setattr(sys, name, stream)


def flush_or_discard(stream: TextIO) -> None:
    """Python flushes once more at exit, and would answer a full disk or a closed pipe with a traceback."""
    try:
        stream.flush()
    except OSError:
        _point_at_nothing(stream.fileno())


def _point_at_nothing(number: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    if nothing == number:
        os.set_inheritable(number, True)
    else:
        os.dup2(nothing, number)
        os.close(nothing)


def is_coloured(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(text: str = "", style: str = "", stream: TextIO | None = None) -> None:
    """Print one result. `style` is a rich style, used on a terminal only."""
    stream = stream or sys.stdout
    if style and is_coloured(stream):
        from rich.console import Console
        from rich.text import Text

        Console(file=stream).print(Text(printable(text), style), soft_wrap=True)
    else:
        print(printable(text), file=stream)


def tell(text: str, style: str = "") -> None:
    """A message that cannot be shown stops nothing."""
    with contextlib.suppress(OSError):
        show(without_credentials(text), style, sys.stderr)


def warn(text: str) -> None:
    tell(f"warning: {text}", "yellow")


def show_json(document: Mapping[str, object]) -> None:
    print(json.dumps({"format": 1, **document}, indent=2))


def show_table(rows: Sequence[Sequence[str]], indent: int = 0) -> None:
    """Aligned columns: wrapped to fit a terminal, one line a row when piped."""
    cells = [[printable(cell) for cell in row] for row in rows]
    if cells and is_coloured(sys.stdout):
        from rich.console import Console
        from rich.padding import Padding
        from rich.table import Column, Table
        from rich.text import Text

        columns = [Column(overflow="fold", style="" if index else "cyan") for index in range(len(cells[0]))]
        table = Table.grid(*columns, padding=(0, 2))
        for row in cells:
            table.add_row(*map(Text, row))
        Console().print(Padding.indent(table, indent))
        return
    widths = [min(max(map(len, column)), 48) for column in zip(*cells, strict=True)]
    for row in cells:
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(" " * indent + line.rstrip())
