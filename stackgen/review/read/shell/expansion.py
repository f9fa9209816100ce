"""Expands words as a shell would. A variable that the file does not set is unknown, not empty."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import TypeVar

from msgspec import Struct

from stackgen.review.read.buildfile import Located
from stackgen.review.read.limits import Budget
from stackgen.review.read.shell.syntax import Parameter, Part, PlainText, Substitution, Word
from stackgen.review.read.unknown import is_known, shown, unknown

Item = TypeVar("Item")

_LONGEST_MATCHED = 300


class Variables(Struct):
    """`given` is the environment, which is never copied. The positional parameters are the array named @."""

    given: Mapping[str, str]
    values: dict[str, str] = {}
    arrays: dict[str, list[Located]] = {}

    def get(self, name: str) -> str | None:
        return self.values.get(name, self.given.get(name))

    def copy(self) -> "Variables":
        return Variables(self.given, dict(self.values), dict(self.arrays))


def merge_variables(outcomes: Sequence[Variables]) -> Variables:
    """What holds whichever branch was taken: values keep the words that they all start with."""
    merged = Variables(outcomes[0].given)
    for name in {name for outcome in outcomes for name in outcome.values}:
        values = [outcome.get(name) or "" for outcome in outcomes]
        if len(set(values)) == 1:
            merged.values[name] = values[0]
        else:
            shared = _shared_start([value.split() for value in values])
            merged.values[name] = " ".join([*shared, unknown(f"${name}")])
    for name in {name for outcome in outcomes for name in outcome.arrays}:
        arrays = [outcome.arrays.get(name, []) for outcome in outcomes]
        common = _shared_start(arrays)
        longest = max(arrays, key=len)
        rest = [Located(unknown(f"${{{name}[@]}}"), longest[-1].line)] if common != longest else []
        merged.arrays[name] = common + rest
    return merged


def _shared_start(lists: Sequence[list[Item]]) -> list[Item]:
    agreed = takewhile(lambda column: len(set(column)) == 1, zip(*lists, strict=False))
    return [column[0] for column in agreed]


def matches(text: str, pattern: str) -> bool:
    return len(pattern) <= _LONGEST_MATCHED and fnmatchcase(text, pattern)


class Expander:
    def __init__(
        self, variables: Variables, budget: Budget, substitute: Callable[[Substitution], str] | None = None
    ) -> None:
        self.variables = variables
        self.budget = budget
        self.substitute = substitute or (lambda part: unknown(part.written))

    def text(self, parts: Iterable[Part]) -> str:
        """One string with no splitting, as on the right of an assignment."""
        return "".join(map(self._value, parts))

    def fields(self, words: Iterable[Word]) -> list[Located]:
        return [field for word in words for field in self._split(word)]

    def _split(self, word: Word) -> list[Located]:
        only = word.parts[0] if len(word.parts) == 1 else None
        if isinstance(only, Parameter) and not only.operator and (array := self._array(only)) is not None:
            self.budget.spend(len(array) * 10)
            return array
        fields: list[str] = []
        current: list[str] = []
        for part in word.parts:
            value = self._value(part)
            if part.quoted or isinstance(part, PlainText):
                current.append(value)
                continue
            for index, piece in enumerate(re.split(r"[ \t\n]+", value)):
                self.budget.spend()
                if index and current:
                    fields.append("".join(current))
                    current = []
                current += [piece] if piece else []
        return [Located(field, word.line) for field in fields + (["".join(current)] if current else [])]

    def _value(self, part: Part) -> str:
        if isinstance(part, PlainText):
            value = part.text
        else:
            value = self._parameter(part) if isinstance(part, Parameter) else self.substitute(part)
        self.budget.spend(len(value))
        return value

    def _array(self, part: Parameter) -> list[Located] | None:
        if part.name in ("@", "*"):
            return self.variables.arrays.get("@")
        return self.variables.arrays.get(part.name) if part.subscript in ("@", "*") else None

    def _look_up(self, part: Parameter) -> str | None:
        if (array := self._array(part)) is not None:
            return " ".join(item.text for item in array)
        if re.fullmatch("[1-9]", part.name) and "@" in self.variables.arrays:
            return "".join(item.text for item in self.variables.arrays["@"][int(part.name) - 1 :][:1])
        return None if part.subscript else self.variables.get(part.name)

    def _parameter(self, part: Parameter) -> str:
        value, operator = self._look_up(part), part.operator
        if not operator:
            return unknown(part.written) if value is None or part.operand else value
        missing = value is None or (not value and operator[0] == ":")
        if operator[-1] in "-=":
            result = self.text(part.operand) if missing else value or ""
            if operator[-1] == "=":
                self.variables.values[part.name] = result
            return result
        if operator[-1] == "+":
            if value and not any(map(is_known, value)):
                return unknown(shown(part.written))
            return "" if missing else self.text(part.operand)
        if operator[-1] == "?":
            return value or unknown(f"${part.name}")
        operand = self.text(part.operand)
        if value is None or not is_known(value + operand) or len(value) > _LONGEST_MATCHED:
            return unknown(part.written)
        self.budget.spend(len(value) * 40)
        edited = _edit(value, operator, operand)
        return unknown(part.written) if edited is None else edited


def _edit(value: str, operator: str, operand: str) -> str | None:
    """${X%.*}, ${X#v}, ${X/a/b}, ${X:0:3} and ${X^^}."""
    if operator[0] in "#%":
        cuts = range(len(value) + 1)
        for cut in reversed(cuts) if operator in ("##", "%") else cuts:
            gone, kept = (value[:cut], value[cut:]) if operator[0] == "#" else (value[cut:], value[:cut])
            if matches(gone, operand):
                return kept
        return value
    if operator in ("/", "//"):
        old, _, new = operand.partition("/")
        if not old or re.search(r"[?\[]|\*.", old):
            return None
        if old.endswith("*"):
            return value[: value.index(old[:-1])] + new if old[:-1] in value else value
        return value.replace(old, new, 1 if operator == "/" else -1)
    if operator == ":" and (found := re.fullmatch(r" *(-?[0-9]{0,4})(?::(-?[0-9]{1,4}))?", operand)):
        rest = value[int(found[1]) if found[1].strip("-") else 0 :]
        return rest[: int(found[2])] if found[2] else rest
    return {"^^": value.upper(), ",,": value.lower()}.get(operator)
