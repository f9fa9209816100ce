"""What must be rebuilt for a set of changes, and why."""

from collections.abc import Iterator, Mapping, Sequence

from stackgen.review.diff.changes import KINDS, Change
from stackgen.review.diff.packages import has_gpu
from stackgen.review.diff.view import View
from stackgen.review.read.buildfile import WrittenPackage
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.meaning import uses

_REBUILDING = {
    "version": "its version changed",
    "flag": "its flags changed",
    "patch": "its patches changed",
    "environment": "its compiler settings changed",
}


def rebuilds(old: View, new: View, changes: Sequence[Change]) -> Iterator[Change]:
    """In the order in which to build them. A package gets the first reason that is found for it."""
    built = {package.name: package for package in new.packages.values()}
    reasons: dict[str, str] = {}
    for name, reason in (*_own_reasons(old, new, changes), *_outside_reasons(new.facts, built, changes)):
        if name in built:
            reasons.setdefault(name, reason)
    waiting = list(reasons)
    for changed in waiting:
        for name, package in built.items():
            if name not in reasons and uses(new.facts, package, built[changed]):
                reasons[name] = f"it is built against {changed}"
                waiting.append(name)
    for package in _build_order(new.facts, [package for name, package in built.items() if name in reasons]):
        yield Change(package.name, "rebuild", package.name, None, None, reasons[package.name])


def _own_reasons(old: View, new: View, changes: Sequence[Change]) -> Iterator[tuple[str, str]]:
    for change in sorted(changes, key=lambda change: list(KINDS).index(change.kind)):
        if change.package and (reason := _own_reason(change, old, new)):
            yield change.package, reason


def _own_reason(change: Change, old: View, new: View) -> str | None:
    if change.kind == "package":
        return "it is new" if change.new else None
    if change.kind == "checksum" and change.old and change.new:
        return "its source changed"
    if change.kind == "source":
        before, after = (view.packages[change.subject, 0].source for view in (old, new))
        return None if before.checksum and before.checksum == after.checksum else "its source changed"
    return _REBUILDING.get(change.kind)


def _outside_reasons(
    facts: ReadingFacts, built: Mapping[str, WrittenPackage], changes: Sequence[Change]
) -> Iterator[tuple[str, str]]:
    """A new base image or GPU SDK."""
    for change in changes:
        for name, package in built.items():
            if change.kind == "base-image":
                yield name, "the base image changed"
            elif change.kind == "version" and has_gpu(facts, package, change.subject):
                yield name, f"{facts.title(change.subject)} changed"


def _build_order(facts: ReadingFacts, packages: Sequence[WrittenPackage]) -> Iterator[WrittenPackage]:
    """The file's own order, except that a package waits for those that it uses."""
    pending = list(packages)
    while pending:
        ready = [package for package in pending if not any(uses(facts, package, other) for other in pending)]
        first = (ready or pending)[0]
        pending.remove(first)
        yield first
