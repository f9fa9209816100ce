"""Sorts another program's arguments into options and operands, forgiving what it does not know."""

from collections.abc import Iterable, Sequence

from stackgen.review.read.buildfile import Located


class Arguments:
    """`short` and `long` name the options that take a value."""

    def __init__(self, words: Sequence[Located], short: str = "", long: str = "") -> None:
        self.operands: list[Located] = []
        self.options: list[tuple[str, str]] = []
        valued = long.split()
        rest = iter(words)
        nothing = Located("", 0)
        for word in rest:
            text = word.text
            if text.startswith("--"):
                name, equals, value = text[2:].partition("=")
                if name in valued and not equals:
                    value = next(rest, nothing).text
                self.options.append((name, value))
            elif text.startswith("-") and text != "-":
                for index, letter in enumerate(text[1:40], 2):
                    if letter in short:
                        self.options.append((letter, text[index:] or next(rest, nothing).text))
                        break
                    self.options.append((letter, ""))
            else:
                self.operands.append(word)

    def get(self, *names: str) -> str | None:
        return next((value for name, value in reversed(self.options) if name in names), None)

    def has(self, *names: str) -> bool:
        return self.get(*names) is not None


def split_assignments(texts: Iterable[str]) -> dict[str, str]:
    """Each NAME=VALUE by its name."""
    parts = (text.partition("=") for text in texts)
    return {name: value for name, _, value in parts}
