"""`# stackgen: ignore=RULE` for a line or the command below it, and `ignore-file=RULE` for the file."""

import re
from collections.abc import Iterator, Sequence

from stackgen.base.errors import suggest
from stackgen.review.lint.rules import RULES, Fault

_COMMENT = re.compile(r"#\s*stackgen:?\s*(?:ignore|disable)(-file)?\b[\s=:\[]*((?:[\w-]+(?:\s*,\s*)?)*)")
_EVERY_RULE = "all"
_LONGEST_COMMAND = 500
_MOST_RULES = 30


class Suppressions:
    def __init__(self, lines: Sequence[str]) -> None:
        self._silenced: set[tuple[str, int | None]] = set()
        self.faults: list[Fault] = []
        for number, text in enumerate(lines, 1):
            found = _COMMENT.search(text[:2000]) if "stackgen" in text else None
            if not found:
                continue
            rules = re.findall(r"[\w-]+", found[2])[:_MOST_RULES] or [_EVERY_RULE]
            # None stands for the whole file.
            covered: list[int | None] = [None] if found[1] else [number]
            if not found[1] and text.lstrip().startswith("#"):
                covered += _command_below(lines, number)
            self._silenced |= {(rule, line) for rule in rules for line in covered}
            self.faults += _unknown_rules(rules, number)

    def covers(self, fault: Fault) -> bool:
        return any(
            (rule, line) in self._silenced
            for rule in (fault.rule, _EVERY_RULE)
            for line in (fault.line, None)
        )


def _unknown_rules(rules: Sequence[str], line: int) -> Iterator[Fault]:
    for rule in rules:
        if rule != _EVERY_RULE and rule not in RULES:
            fix = suggest(rule, RULES, "`stackgen lint --rules` lists them.")
            yield Fault("unresolved", line, f'there is no rule "{rule}" to ignore.', rule, fix=fix)


def _command_below(lines: Sequence[str], after: int) -> Iterator[int]:
    """The next line of code and those that continue it."""
    for number, text in enumerate(lines[after : after + _LONGEST_COMMAND], after + 1):
        yield number
        code = text.strip()
        if not code.startswith(("#", "%if", "%el", "%endif")) and not code.endswith("\\"):
            return
