"""Version order and ranges."""

import operator
import re
from collections.abc import Callable
from functools import cache

from packaging.version import InvalidVersion, Version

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
    found = re.match(r"v?(\d{1,9}(?:\.\d{1,9}){0,5})", text)
    if not found:
        raise InvalidVersion(text)
    return Version(found[1])


def in_series(version: str, series: str) -> bool:
    """1.18.1 is in the series 1.18 and 1, but not 1.1."""
    wanted = parse_version(series).release
    return (*parse_version(version).release, 0, 0)[: len(wanted)] == wanted


@cache
def in_range(version: str, spec: str) -> bool:
    """`spec` is clauses joined by commas (and) and bars (or): ">=4.0.6,<4.1 | ==5.0.*".

    packaging.specifiers has no "or", and importing it costs a tenth of a render.
    """
    return any(all(_holds(version, clause) for clause in part.split(",")) for part in spec.split("|"))


def _holds(version: str, clause: str) -> bool:
    found = _CLAUSE.fullmatch(clause.strip())
    if not found:
        raise InvalidVersion(clause)
    relation, bound, wildcard = found[1] or "==", found[2], found[3]
    if wildcard and relation in ("==", "!="):
        return in_series(version, bound) == (relation == "==")
    return _ORDER[relation](parse_version(version), parse_version(bound))
