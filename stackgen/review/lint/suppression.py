"""`# stackgen: ignore=RULE` for a line or the command below it, and `ignore-file=RULE` for the file."""

import re
from collections.abc import Iterator, Sequence

from stackgen.base.errors import suggest
from stackgen.review.lint.rules import RULES, Fault

_COMMENT = re.compile(r"#\s*stackgen:?\s*(?:ignore|disable)(-file)?\b[\s=:\[]*((?:[\w-]+(?:\s*,\s*)?)*)")
_EVERY_RULE = "all"
_LONGEST_COMMAND = 500


class Suppressions:
    def __init__(self, lines: Sequence[str]) -> None:
        self._silenced: set[tuple[str, int | None]] = set()
        self.faults: list[Fault] = []
        for number, text in enumerate(lines, 1):
            found = _COMMENT.search(text[:2000]) if "stackgen" in text else None
            if not found:
                continue
            rules = re.findall(r"[\w-]+", found[2]) or [_EVERY_RULE]
            alone = text.lstrip().startswith("#")
            covered = [None] if found[1] else [number, *(_command_below(lines, number) if alone else ())]
            self._silenced |= {(rule, line) for rule in rules[:30] for line in covered}
            for rule in rules[:30]:
                if rule != _EVERY_RULE and rule not in RULES:
                    fix = suggest(rule, RULES, "`stackgen lint --rules` lists them.")
                    self.faults.append(
                        Fault("unresolved", number, f'there is no rule "{rule}" to ignore.', rule, fix=fix)
                    )

    def covers(self, fault: Fault) -> bool:
        return any(
            (rule, line) in self._silenced
            for rule in (fault.rule, _EVERY_RULE)
            for line in (fault.line, None)
        )


def _command_below(lines: Sequence[str], after: int) -> Iterator[int]:
    """The next line of code and those that continue it."""
    for number, text in enumerate(lines[after : after + _LONGEST_COMMAND], after + 1):
        yield number
        code = text.strip()
        if not code.startswith(("#", "%if", "%el", "%endif")) and not code.endswith("\\"):
            return
