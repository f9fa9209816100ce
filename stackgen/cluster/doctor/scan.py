"""Matches signatures against a stream of pieces, folds repeats and puts the first cause first."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from stackgen.base.findings import SEVERITIES, Finding
from stackgen.base.urls import without_credentials
from stackgen.cluster.doctor.blame import program_error
from stackgen.cluster.doctor.signatures import Mark, Pattern, Signature, any_of, knowledge, patterns

# How far a message may run into the next piece, and how far back its cause is looked for.
CONTEXT = 8 * 1024
MAX_QUOTED = 300
# Past these a signature has made its point, and a flood of it must not slow the scan.
MAX_VARIANTS = 10
MAX_REPEATS = 10_000
# A known error this many lines below an unknown one is taken for the same event.
SAME_EVENT = 10
# mpirun forwards each rank's two streams apart, so a cause may land this many lines below its effect.
LATE_CAUSE = 200
# Reports that differ in these groups alone are one report.
_PER_RANK = ("rank", "host")


class _Report:
    def __init__(self, signature: Signature, line: int, fields: dict[str, str], blame: str) -> None:
        self.signature = signature
        self.line = line
        self.fields = fields
        self.blame = blame
        # By pattern, as one event may print several of a signature's messages.
        self.repeats: Counter[Pattern] = Counter()

    def finding(self, name: str) -> Finding:
        signature, repeats = self.signature, max(self.repeats.values())
        # What a fallback matches again need not be the same error.
        repeats = 1 if signature.fallback else repeats
        times = f"{repeats:,} times" if repeats < MAX_REPEATS else f"{MAX_REPEATS:,} times or more"
        return Finding(
            rule=signature.rule,
            severity=signature.severity,
            file=name,
            line=self.line,
            package=signature.package and signature.package.format_map(self.fields),
            message=signature.message.format_map(self.fields) + self.blame + f" ({times})" * (repeats > 1),
            fix=signature.fix.format_map(self.fields),
        )


def diagnose(pieces: Iterable[str], name: str) -> list[Finding]:
    scan = _Scan()
    before = ""
    for piece, following in pairwise(chain(pieces, [""])):
        scan.read(before, piece, following[:CONTEXT])
        before = piece[-CONTEXT:]
    reports = sorted(scan.reports.values(), key=lambda report: report.line)
    known = [report for report in reports if not report.signature.fallback]
    stops = [r.line for r in known if r.signature.severity == "error" and not r.signature.silent]
    # Of the errors with no known cause only the first tells anything, and only if nothing explains it.
    for first in [report for report in reports if report.signature.fallback][:1]:
        if not stops or stops[0] > first.line + SAME_EVENT:
            known.append(first)
    return [report.finding(name) for report in sorted(known, key=lambda report: _position(report, known))]


def _position(report: _Report, reports: list[_Report]) -> tuple[int, int, int]:
    late_causes = [
        other.line
        for other in reports
        if other.signature.rule in report.signature.caused_by and 0 < other.line - report.line <= LATE_CAUSE
    ]
    # In a chain, each effect has one late cause more than the one before it.
    return SEVERITIES.index(report.signature.severity), max([report.line, *late_causes]), len(late_causes)


class _Scan:
    def __init__(self) -> None:
        self.patterns = list(patterns())
        self.line = 1
        self.was_busy = False
        self.marks: dict[str, str] = {}
        self.reports: dict[tuple[object, ...], _Report] = {}
        self.hits: Counter[Pattern] = Counter()
        self.variants: Counter[int] = Counter()

    def read(self, before: str, piece: str, after: str) -> None:
        # A busy piece is seldom alone, and is quicker to sift once its time stamps are gone.
        if self.was_busy or self._candidates(piece + after):
            before, body, after = map(_without_prefixes, (before, piece, after))
            candidates = self._candidates(body + after)
            self.was_busy = bool(candidates)
            text, line, counted = before + body + after, self.line, len(before)
            found = [
                (match.start(), pattern, match)
                for pattern in candidates
                for match in _matches(pattern, text, len(before), len(before) + len(body))
            ]
            for start, pattern, match in sorted(found, key=lambda entry: entry[0]):
                line, counted = line + text.count("\n", counted, start), start
                self._take(pattern, match, line)
            self.patterns = [pattern for pattern in self.patterns if self.hits[pattern] < MAX_REPEATS]
        self.line += piece.count("\n")

    def _candidates(self, text: str) -> list[Pattern]:
        """Splitting into words is many times faster than trying each pattern, and rules most out."""
        # Open MPI 4 leaves no space after a rank's tag.
        words = set(text.replace(">:", ">: ").split())
        vocabulary = " ".join(words)
        likely = (pattern for pattern in self.patterns if pattern.whole_words <= words)
        return [pattern for pattern in likely if all(part in vocabulary for part in pattern.fragments)]

    def _take(self, pattern: Pattern, match: re.Match[str], line: int) -> None:
        text, owner = match.string, pattern.owner
        start = text.rfind("\n", max(0, match.start() - CONTEXT), match.start()) + 1
        start = max(start, match.start() - CONTEXT)
        if any_of(knowledge().script_text).search(text[start : match.start()]):
            return
        if isinstance(owner, Mark):
            self.marks[owner.name] = owner.value
            return
        if any(self.marks.get(name, "unknown") != value for name, value in owner.given.items()):
            return
        self.hits[pattern] += 1
        fields = {name: _quoted(value or "unknown") for name, value in match.groupdict().items()}
        key = (id(owner), *(value for name, value in sorted(fields.items()) if name not in _PER_RANK))
        if key not in self.reports:
            self.variants[id(owner)] += 1
            if self.variants[id(owner)] > MAX_VARIANTS:
                return
            below = text[start : start + CONTEXT].split("\n")
            blame = _blame(text[max(0, start - CONTEXT) : start], below, line) if owner.blame_program else ""
            self.reports[key] = _Report(owner, line, {**fields, "line": _quoted(below[0])}, blame)
        self.reports[key].repeats[pattern] += 1


def _matches(pattern: Pattern, text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    return (match for match in pattern.regex.finditer(text, start) if match.start() < end)


def _without_prefixes(text: str) -> str:
    # One character is found far sooner than several, and often settles it.
    possible = (p.match for p in knowledge().prefixes if all(part in text for part in (*p.holds, p.holds)))
    return any_of(tuple(possible), r"\n(?:{})+").sub("\n", "\n" + text)[1:]


def _blame(above: str, below: list[str], line: int) -> str:
    found = program_error(above.split("\n")[:-1], below)
    if found is None:
        return "; the log shows no error of the program's own"
    return f'; the program says on line {line + found[0]}: "{_quoted(found[1])}"'


def _quoted(text: str) -> str:
    words = without_credentials(" ".join(text[: 4 * MAX_QUOTED].split()))
    return words if len(words) <= MAX_QUOTED else words[:MAX_QUOTED] + "..."
