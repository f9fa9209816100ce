"""Compares two sides by what they build."""

import posixpath
from collections.abc import Iterator

from msgspec.structs import replace

from stackgen.base.errors import StackgenError
from stackgen.review.diff.changes import KINDS, Change
from stackgen.review.diff.dependencies import compare_dependencies
from stackgen.review.diff.findings import compare_findings
from stackgen.review.diff.packages import compare_packages, rebuilds
from stackgen.review.diff.residue import differing_lines, unmodelled_lines
from stackgen.review.diff.sides import Document, Folder, Side
from stackgen.review.diff.view import View
from stackgen.review.lint.checks import presentable
from stackgen.review.read.buildfile import BuildFile
from stackgen.review.read.unknown import shown

Pair = tuple[list[Document], list[Document]]
_SPECS = ""
_LINES_NAMED = 5


class Comparison:
    """`remarks` tell what could not be compared."""

    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self.remarks: list[str] = []
        found: dict[tuple[object, ...], Change] = {}
        for name, change in self._compare_sides():
            change = _presentable(change)
            key: tuple[object, ...] = (change.package, change.kind, change.subject, change.old, change.new)
            # A stack's specs and its Dockerfile list one package for slightly different purposes.
            key = (*key[:3], not change.old, not change.new) if change.kind.endswith("-package") else key
            key += (change.note,) if change.kind == "finding" else ()
            first = found.get(key, change)
            found[key] = replace(first, stacks=tuple(dict.fromkeys([*first.stacks, name] if name else ())))
        everywhere = set(new.folders)
        changes = (replace(c, stacks=()) if set(c.stacks) == everywhere else c for c in found.values())
        self.changes = sorted(changes, key=_order)

    def _compare_sides(self) -> Iterator[tuple[str, Change]]:
        old, new = self.old.folders, self.new.folders
        if len(old) == len(new) == 1:
            old, new = {"": next(iter(old.values()))}, {"": next(iter(new.values()))}
        elif "file" in (self.old.kind, self.new.kind):
            folders = ", ".join([name for name in (*old, *new) if name][:5])
            hint = f"Render it, and give one of its folders: {folders}."
            raise StackgenError("a single file cannot be compared with a whole matrix", hint=hint)
        for name in {**old, **new}:
            if name in old and name in new:
                yield from ((name, change) for change in self._compare_folders(old[name], new[name]))
            elif (old.get(name) or new[name]).documents:
                yield "", Change(None, "stack", name or ".", _presence(name in old), _presence(name in new))

    def _compare_folders(self, old: Folder, new: Folder) -> Iterator[Change]:
        patched = [
            name for name in old.patches if new.patches.get(name, old.patches[name]) != old.patches[name]
        ]
        pairs, unpaired = self._pair(old, new)
        yield from unpaired
        unmodelled: list[str] = []
        for before, after in pairs:
            same = [document.text for document in before] == [document.text for document in after]
            if same and not patched and "file" not in (self.old.kind, self.new.kind):
                continue
            facts = (after or before)[0].facts
            views = [
                View(side[0].facts if side else facts, [d.file for d in side]) for side in (before, after)
            ]
            edits = [
                Change(
                    package.name, "patch", name, old.patches[name], new.patches[name], "its content changed"
                )
                for package in views[1].packages.values()
                for name in patched
                if name in package.source.patches
            ]
            for change in self._compare_views(views[0], views[1], edits, unmodelled):
                yield change
                if change.kind == "flag" and (why := new.pruned.get((change.package, change.old))):
                    yield Change(change.package, "meaning", change.old or "", "fine", "left out", why)
        if self.old.kind == self.new.kind == "stack" and old.templates != new.templates:
            unmodelled.append("the site's templates")
        if unmodelled:
            yield Change(
                None, "other", "other differences", None, None, "read them as text: " + "; ".join(unmodelled)
            )

    def _pair(self, old: Folder, new: Folder) -> tuple[list[Pair], list[Change]]:
        before, after = _groups(old), _groups(new)
        if self.old.kind == "file" and after:
            single = next(iter(before.values()))
            return [(single, _counterpart(single[0], after))], []
        if self.new.kind == "file" and before:
            single = next(iter(after.values()))
            return [(_counterpart(single[0], before), single)], []
        shared = [name for name in before if name in after]
        if self.old.kind == self.new.kind == "stack":
            shared = [name for name in shared if before[name][0].format != "apptainer"]
        if not shared:
            pair = next(iter(before.values()), []), next(iter(after.values()), [])
            return [pair] if any(pair) else [], []
        both_written = self.old.kind == self.new.kind == "directory"
        unpaired = [
            Change(None, "stack", name or "specs", _presence(name in before), _presence(name in after))
            for name in sorted(before.keys() ^ after.keys())
            if both_written
        ]
        return [(before[name], after[name]) for name in shared], unpaired

    def _compare_views(
        self, old: View, new: View, edits: list[Change], unmodelled: list[str]
    ) -> Iterator[Change]:
        changes = [*_content_changes(old, new), *edits]
        yield from changes
        yield from rebuilds(old, new, changes)
        yield from compare_findings(old, new)
        if not old.packages and not new.packages:
            self.remarks.append("no MPI package found on either side, so no version or flag was compared")
        for before, after in _paired_files(old, new):
            if before.format != after.format:
                self.remarks.append(
                    "the formats differ, so what is not a package, flag or source was not compared"
                )
                continue
            own = list(_content_changes(View(old.facts, [before]), View(new.facts, [after])))
            own += [edit for edit in edits if any(package.name == edit.package for package in after.packages)]
            gone, added = unmodelled_lines(before, after)
            if not (own or gone or added) and _release(before) == _release(after):
                gone, added = differing_lines(before, after)
            if gone or added:
                unmodelled.append(_lines(after, added) if added else _lines(before, gone))
            yield from _compare_releases(before, after, changed=bool(own or gone or added))


def _content_changes(old: View, new: View) -> Iterator[Change]:
    yield from compare_packages(old, new)
    yield from compare_dependencies(old, new)


def _presence(present: bool) -> str | None:
    return "present" if present else None


def _groups(folder: Folder) -> dict[str, list[Document]]:
    """The specs together and first, as they tell most about dependencies; then each image's file."""
    groups: dict[str, list[Document]] = {}
    for name, document in sorted(
        folder.documents.items(), key=lambda pair: (pair[1].format != "rpm", pair[0])
    ):
        groups.setdefault(_SPECS if document.format == "rpm" else name, []).append(document)
    return groups


def _counterpart(single: Document, groups: dict[str, list[Document]]) -> list[Document]:
    """The other side's files in the same format if it has any; for a spec, that of the same package."""
    alike = [group for group in groups.values() if group[0].format == single.format]
    group = (alike or list(groups.values())[::-1])[0]
    packages = {package.name for package in single.file.packages}
    same = [document for document in group if packages & {package.name for package in document.file.packages}]
    return same if single.format == "rpm" and same else group


def _paired_files(old: View, new: View) -> list[tuple[BuildFile, BuildFile]]:
    if len(old.files) == len(new.files) == 1 or old.is_rpm != new.is_rpm:
        return list(zip(old.files[:1], new.files[:1], strict=False))

    def identity(file: BuildFile) -> str:
        return " ".join(package.name for package in file.packages) or posixpath.basename(file.path)

    earlier = {identity(file): file for file in old.files}
    by_name = {posixpath.basename(file.path): file for file in old.files}
    found = (
        (by_name.get(posixpath.basename(file.path)) or earlier.get(identity(file)), file)
        for file in new.files
    )
    return [(before, after) for before, after in found if before]


def _lines(file: BuildFile, lines: list[int]) -> str:
    more = f" and {len(lines) - _LINES_NAMED} more" if lines[_LINES_NAMED:] else ""
    return f"{file.path}:{','.join(map(str, lines[:_LINES_NAMED]))}{more}"


def _release(file: BuildFile) -> tuple[str, ...]:
    tags = file.rpm.tags if file.rpm else {}
    return tuple(tags[tag].text if tag in tags else "" for tag in ("name", "epoch", "version", "release"))


def _compare_releases(old: BuildFile, new: BuildFile, changed: bool) -> Iterator[Change]:
    if not new.rpm:
        return
    package_name = next((package.name for package in new.packages), None)
    before, after = _release(old), _release(new)
    was, now = (f"{epoch}:{version}-{release}".lstrip(":") for _, epoch, version, release in (before, after))
    line = new.rpm.tags["release"].line if "release" in new.rpm.tags else None
    if changed and before == after and "autorelease" not in shown(now):
        note = "the spec changed but its version and release did not, so dnf sees no upgrade; raise Release"
        yield Change(package_name, "release", after[0], was, now, note, new.path, line)
    elif was != now and (before[2] == after[2] or all(b.version != after[2] for b in new.packages)):
        yield Change(package_name, "version", f"RPM {after[0]}", was, now)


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
        return (rank,)
    line = change.line or 0 if change.kind in ("meaning", "finding") else 0
    return rank, change.package or "", line, change.subject
