"""The syntax tree of a shell script."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from stackgen.review.read.buildfile import Located


class Script:
    """Text put together from pieces, each of which remembers its physical line."""

    def __init__(self, pieces: Iterable[Located]) -> None:
        self._starts: list[int] = []
        self._lines: list[int] = []
        texts = []
        size = 0
        for text, line in pieces:
            self._starts.append(size)
            self._lines.append(line)
            texts.append(text)
            size += len(text)
        self.text = "".join(texts)

    @classmethod
    def of_lines(cls, lines: Iterable[Located]) -> "Script":
        return cls(Located(text + "\n", line) for text, line in lines)

    def line_at(self, offset: int) -> int:
        return self._lines[bisect_right(self._starts, offset) - 1] if self._lines else 1


class PlainText(NamedTuple):
    text: str
    quoted: bool


class Parameter(NamedTuple):
    """${name[subscript] operator operand}"""

    name: str
    quoted: bool
    written: str
    subscript: str = ""
    operator: str = ""
    operand: "tuple[Part, ...]" = ()


class Substitution(NamedTuple):
    body: "Block"
    quoted: bool
    written: str


Part: TypeAlias = PlainText | Parameter | Substitution


class Word(NamedTuple):
    """`items` holds the elements of NAME=(…)."""

    parts: tuple[Part, ...]
    line: int
    last_line: int
    written: str
    items: "tuple[Word, ...] | None" = None


class Redirect(Struct):
    """`body` is a here-document, a word for each line."""

    operator: str
    target: Word
    body: list[Word] = []


Ending = Literal["missing", "space", "blank", "comment"]


class Simple(Struct):
    """`ending` is what would be wrong if the next line were meant as more of this command.

    `lost` is that next line, where the layout alone shows that it was.
    """

    words: list[Word]
    redirects: list[Redirect]
    last_line: int
    ending: Ending = "missing"
    lost: str = ""


class Group(Struct):
    body: "Block"
    subshell: bool
    redirects: list[Redirect] = []


class If(Struct):
    arms: "list[tuple[Block, Block]]"
    otherwise: "Block"


class Case(Struct):
    subject: Word
    arms: "list[tuple[list[Word], Block]]"


class Loop(Struct):
    """A `while` loop has no variable."""

    variable: str | None
    items: list[Word]
    body: "Block"


class Function(Struct):
    name: str
    body: "Block"


Statement: TypeAlias = Simple | Group | If | Case | Loop | Function


class Pipeline(NamedTuple):
    """`joint` is the && or || before it."""

    joint: str
    negated: bool
    statements: list[Statement]
    line: int


Block: TypeAlias = list[list[Pipeline]]
