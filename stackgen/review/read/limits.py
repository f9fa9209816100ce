"""Bounds on what one file may cost to read."""

from collections.abc import Iterator
from contextlib import contextmanager

from stackgen.base.errors import Place, StackgenError
from stackgen.base.text import MEGABYTE

MAX_MEGABYTES = 5
MAX_BYTES = MAX_MEGABYTES * MEGABYTE
MAX_DEPTH = 64
MAX_STAGES = 2_000
# What all stages of a file may inherit in all: variables, packages, files and their lines.
_MOST_INHERITED = 1_000_000
_BASE_STEPS = 200_000
_CHARACTERS_PER_STEP = 40


class Budget:
    """Counts work, not time, so that a file gets the same answer on every machine."""

    def __init__(self, path: str, size: int) -> None:
        self.path = path
        self.line = 1
        self._steps = _BASE_STEPS + size // 2
        self._depth = 0
        self._floor = 0
        self._stages = self._inherited = 0

    def spend(self, characters: int = 0) -> None:
        self._steps -= 1 + characters // _CHARACTERS_PER_STEP
        if self._steps < (self._floor if self._depth else 0):
            hint = "Look for a macro, variable or loop that multiplies itself."
            raise StackgenError(
                "this expands without end, or too far to follow", Place(self.path, self.line), hint
            )

    def add_stage(self, inherited: int) -> None:
        """Each stage holds a copy of what it inherits, so a chain of them costs its length squared."""
        self._stages += 1
        self._inherited += inherited
        if self._stages > MAX_STAGES:
            message = f"the file has more than {MAX_STAGES:,} stages"
        elif self._inherited > _MOST_INHERITED:
            message = f"its stages inherit more than {_MOST_INHERITED:,} variables, packages and lines"
        else:
            return
        raise StackgenError(message, Place(self.path, self.line), "Split it into several files.")

    @contextmanager
    def nested(self, what: str) -> Iterator[None]:
        if self._depth >= MAX_DEPTH:
            message = f"{what} expands without end, or is nested more than {MAX_DEPTH} levels deep"
            hint = "Look for a definition that refers to itself, or a bracket that is never closed."
            raise StackgenError(message, Place(self.path, self.line), hint)
        if not self._depth:
            # However large the file, one macro or compound command gets only so much.
            self._floor = max(0, self._steps - 2 * _BASE_STEPS)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
