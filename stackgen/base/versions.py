"""Version order and ranges. Only numbers count, so `packaging` would add little but its import time."""

import operator
import re
from collections.abc import Callable
from functools import cache

# Always six numbers, so that 5.0 equals 5.0.0.
Version = tuple[int, ...]

_CLAUSE = re.compile(r"(==|!=|>=|<=|>|<)?\s*(\d+(?:\.\d+)*)(\.\*)?")
_ORDER: dict[str, Callable[[Version, Version], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


@cache
def parse_version(text: str) -> Version:
    """Order a version by its leading numbers, so 5.0.0rc2 has the options of 5.0.0."""
    return (*_numbers(text), 0, 0, 0, 0, 0)[:6]


def _numbers(text: str) -> tuple[int, ...]:
    found = re.match(r"v?(\d{1,9}(?:\.\d{1,9}){0,5})", text)
    if not found:
        raise ValueError(f"not a version: {text}")
    return tuple(map(int, found[1].split(".")))


@cache
def in_series(version: str, series: str) -> bool:
    """1.18.1 is in the series 1.18 and 1, but not 1.1."""
    wanted = _numbers(series)
    return parse_version(version)[: len(wanted)] == wanted


@cache
def in_range(version: str, spec: str) -> bool:
    """`spec` is clauses joined by commas (and) and bars (or): ">=4.0.6,<4.1 | ==5.0.*"."""
    return any(all(_holds(version, clause) for clause in part.split(",")) for part in spec.split("|"))


def _holds(version: str, clause: str) -> bool:
    found = _CLAUSE.fullmatch(clause.strip())
    if not found:
        raise ValueError(f"not a version range: {clause}")
    relation, bound, wildcard = found[1] or "==", found[2], found[3]
    if wildcard and relation in ("==", "!="):
        return in_series(version, bound) == (relation == "==")
    return _ORDER[relation](parse_version(version), parse_version(bound))
