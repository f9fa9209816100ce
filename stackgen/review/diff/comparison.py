"""Compares two sides by what they build. A change that several stacks of a matrix share is told once."""

from collections.abc import Iterator

from msgspec.structs import replace

from stackgen.base.errors import StackgenError
from stackgen.review.diff.changes import KINDS, Change
from stackgen.review.diff.folders import FolderComparison
from stackgen.review.diff.pairing import came_or_went
from stackgen.review.diff.sides import Side
from stackgen.review.lint.checks import presentable


class Comparison:
    """`remarks` tell what could not be compared."""

    def __init__(self, old: Side, new: Side) -> None:
        self.remarks: list[str] = []
        merged: dict[tuple[object, ...], Change] = {}
        for stack, change in self._compare(old, new):
            change = _presentable(change)
            key = _identity(change)
            first = merged.setdefault(key, change)
            if stack and stack not in first.stacks:
                merged[key] = replace(first, stacks=(*first.stacks, stack))
        self.changes: list[Change] = []
        for change in sorted(merged.values(), key=_order):
            is_everywhere = set(change.stacks) == set(new.folders)
            self.changes.append(replace(change, stacks=()) if is_everywhere else change)

    def _compare(self, old_side: Side, new_side: Side) -> Iterator[tuple[str, Change]]:
        """Each change, with the folder of the matrix that it is in."""
        old, new, kinds = old_side.folders, new_side.folders, (old_side.kind, new_side.kind)
        if len(old) == len(new) == 1:
            old, new = {"": next(iter(old.values()))}, {"": next(iter(new.values()))}
        elif "file" in kinds:
            folders = ", ".join([name for name in (*old, *new) if name][:5])
            hint = f"Render it, and give one of its folders: {folders}."
            raise StackgenError("a single file cannot be compared with a whole matrix", hint=hint)
        for name, folder in {**old, **new}.items():
            if name in old and name in new:
                compared = FolderComparison(old[name], new[name], kinds)
                self.remarks = list(dict.fromkeys([*self.remarks, *compared.remarks]))
                yield from ((name, change) for change in compared.changes)
            elif folder.documents:
                yield "", came_or_went(name or ".", came=name in new)


def _identity(change: Change) -> tuple[object, ...]:
    """Changes that agree in this are one."""
    about = (change.package, change.kind, change.subject)
    if change.kind in ("sdk-package", "system-package"):
        # A stack's specs and its Dockerfile list one package for slightly different purposes.
        return (*about, bool(change.old), bool(change.new))
    if change.kind in ("finding", "other"):
        return (*about, change.old, change.new, change.note)
    return (*about, change.old, change.new)


def _presentable(change: Change) -> Change:
    return replace(
        change,
        subject=presentable(change.subject),
        old=change.old and presentable(change.old),
        new=change.new and presentable(change.new),
        note=presentable(change.note),
    )


def _order(change: Change) -> tuple[object, ...]:
    rank = list(KINDS).index(change.kind)
    if change.kind == "rebuild":
        # These come in the order in which to build them.
        return (rank,)
    line = change.line if change.kind in ("meaning", "finding") else None
    return rank, change.package or "", line or 0, change.subject
