"""The one error type, exit statuses, and text that remembers where it was written."""

from collections.abc import Iterable
from typing import NamedTuple

from stackgen.base.urls import without_credentials

EXIT_OK = 0
EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


class Place(NamedTuple):
    """A file with a 1-based line, or a command-line option with line 0."""

    file: str
    line: int = 0
    column: int = 0
    width: int = 0
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Text(str):
    """A string from a user's file or command line, so that a late error can still point at it."""

    place: Place


def located(value: str, place: Place | None) -> str:
    if place is None:
        return value
    text = Text(value)
    text.place = place
    return text


def place_of(value: object) -> Place | None:
    return value.place if isinstance(value, Text) else None


class StackgenError(Exception):
    """A message, where it applies and what to do about it. `at` is a Place or a located string."""

    def __init__(
        self, message: str, at: Place | str | None = None, hint: str = "", status: int = EXIT_BAD_INPUT
    ) -> None:
        super().__init__(message)
        self.message = message
        self.place = at if isinstance(at, Place) else place_of(at)
        self.hint = hint
        self.status = status
        self.others: list[StackgenError] = []

    def __str__(self) -> str:
        place = self.place
        lines = [f"{place}: {self.message}" if place else f"error: {self.message}"]
        if place and place.text.strip() and len(place.text) <= 200:
            shown = place.text.lstrip()
            lines.append(f"    {shown}")
            if place.width:
                column = place.column - (len(place.text) - len(shown))
                lines.append("    " + " " * column + "^" * place.width)
        if self.hint:
            lines.append(f"  {self.hint}")
        return without_credentials("\n".join([*lines, *map(str, self.others)]))


class Unsupported(StackgenError):
    """A combination that cannot exist, such as ROCm on aarch64. A matrix skips it."""


def raise_all(errors: list[StackgenError]) -> None:
    """Report every error of one pass together."""
    if errors:
        errors[0].others = errors[1:50]
        raise errors[0]


def nearest(word: str, known: Iterable[str]) -> str | None:
    import difflib

    matches = difflib.get_close_matches(word[:100], list(known), n=1)
    return matches[0] if matches else None


def suggest(word: str, known: Iterable[str], see: str = "") -> str:
    """A hint with the nearest spelling, then `see` or else all the choices."""
    choices = list(known)
    match = nearest(word, choices)
    rest = see or f"Choose from: {', '.join(choices)}."
    return f'Did you mean "{match}"? {rest}' if match else rest
