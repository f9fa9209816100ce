"""Sorts another program's arguments into options and operands, forgiving what it does not know."""

from collections.abc import Sequence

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
                self.options.append(
                    (name, next(rest, nothing).text if name in valued and not equals else value)
                )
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
