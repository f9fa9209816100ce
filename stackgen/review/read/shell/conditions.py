"""Decides `test`, `[` and `[[` where the file's own values settle it. None means that they do not."""

import operator
import re
from collections.abc import Iterable, Sequence

from stackgen.review.read.shell.expansion import matches
from stackgen.review.read.unknown import is_known

_NUMERIC = {f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def any_of(outcomes: Iterable[bool | None]) -> bool | None:
    seen = set(outcomes)
    if True in seen:
        return True
    return None if None in seen else False


def all_of(outcomes: Iterable[bool | None]) -> bool | None:
    return negation(any_of(map(negation, outcomes)))


def negation(outcome: bool | None) -> bool | None:
    return None if outcome is None else not outcome


def decide(words: Sequence[str]) -> bool | None:
    program, *terms = words
    if program != "test":
        terms = terms[:-1]
    if "(" in terms:
        return None
    alternatives = []
    for alternative in _split(terms, ("-o", "||")):
        parts = _split(alternative, ("-a", "&&"))
        alternatives.append(all_of(_term(part, patterns=program == "[[") for part in parts))
    return any_of(alternatives)


def _split(terms: Sequence[str], joints: tuple[str, str]) -> list[list[str]]:
    groups: list[list[str]] = [[]]
    for term in terms:
        if term in joints:
            groups.append([])
        else:
            groups[-1].append(term)
    return groups


def _term(words: Sequence[str], patterns: bool) -> bool | None:
    if words and words[0] == "!" and len(words) <= 4:
        return negation(_term(words[1:], patterns))
    if not all(map(is_known, words)):
        return None
    match words:
        case [value] | ["-n", value]:
            return bool(value)
        case ["-z", value]:
            return not value
        case [left, "=" | "==" | "!=" as relation, right]:
            same = matches(left, right) if patterns else left == right
            return not same if relation == "!=" else same
        case [left, relation, right] if relation in _NUMERIC:
            if re.fullmatch(r"-?[0-9]{1,18} -?[0-9]{1,18}", f"{left} {right}"):
                return bool(_NUMERIC[relation](int(left), int(right)))
    return None
