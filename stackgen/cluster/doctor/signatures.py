"""recipes/signatures.yaml, with each pattern made ready for a quick scan."""

import os
import re
from functools import cache, cached_property

from msgspec import field

from stackgen.base.errors import Place
from stackgen.base.findings import Severity
from stackgen.base.paths import RECIPES
from stackgen.load.typed import convert
from stackgen.load.yamlfile import read_yaml
from stackgen.model.scalars import Name
from stackgen.model.stack import Table

_GAP = "\0"


class Signature(Table, frozen=True, kw_only=True):
    """The head of signatures.yaml describes each key."""

    rule: Name
    severity: Severity = "error"
    package: str | None = None
    match: tuple[str, ...]
    given: dict[Name, Name] = field(default_factory=dict)
    silent: bool = False
    fallback: bool = False
    blame_program: bool = False
    caused_by: tuple[Name, ...] = ()
    message: str
    fix: str


class Mark(Table, frozen=True, kw_only=True):
    name: Name
    value: Name
    match: tuple[str, ...]


class Prefix(Table, frozen=True, kw_only=True):
    holds: str
    match: str


class Knowledge(Table, frozen=True, kw_only=True):
    prefixes: tuple[Prefix, ...]
    script_text: tuple[str, ...]
    launcher_noise: tuple[str, ...]
    program_errors: tuple[str, ...]
    marks: tuple[Mark, ...]
    signatures: tuple[Signature, ...]


class Pattern:
    """A regular expression whose spaces match any white space, and the plain words that it must hold."""

    def __init__(self, source: str, owner: Signature | Mark) -> None:
        self.source = source
        self.owner = owner
        words = _plain_text(source).split(" ")
        # The outer two may be joined to other text, so only the inner ones are whole words.
        self.whole_words = frozenset(word for word in words[1:-1] if _GAP not in word)
        parts = {part for word in words for part in word.split(_GAP)} - self.whole_words - {""}
        self.fragments = sorted(parts, key=len, reverse=True)

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source.replace(" ", r"\s+"), re.MULTILINE)


def _plain_text(source: str) -> str:
    """The text that every match of a pattern holds, with _GAP for each part that varies."""
    # Escaped punctuation moves to a private range, out of the way of the real operators.
    text = re.sub(r"\\([^\w\s])", lambda escape: chr(0xE000 + ord(escape[1])), source)
    text, groups = re.sub(r"\[[^\]]*\]|\\\w", _GAP, text), 1
    while groups:
        text, groups = re.subn(r"\([^()]*\)", _GAP, text)
    text = re.sub(r".(?:[*+?]|\{[\d,]+\})\??|[.^$]", _GAP, text)
    return text.translate({0xE000 + code: code for code in range(128)})


@cache
def knowledge() -> Knowledge:
    path = os.path.join(RECIPES, "signatures.yaml")
    return convert(read_yaml(path), Knowledge, Place(path, 1))


@cache
def patterns() -> tuple[Pattern, ...]:
    owners: tuple[Signature | Mark, ...] = (*knowledge().marks, *knowledge().signatures)
    return tuple(Pattern(source, owner) for owner in owners for source in owner.match)


@cache
def any_of(sources: tuple[str, ...], template: str = "{}") -> re.Pattern[str]:
    return re.compile(template.format("|".join(f"(?:{source})" for source in sources)))
