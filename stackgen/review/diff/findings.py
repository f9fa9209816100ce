"""Lint findings that came or went, and the unchanged lines among them."""

from collections.abc import Iterator

from stackgen.review.diff.changes import Change
from stackgen.review.diff.view import View
from stackgen.review.lint.checks import find_faults, presentable
from stackgen.review.lint.rules import Fault

_OF_ONE_FLAG = ("removed-option", "unknown-option", "cuda-libdir-missing")
_Key = tuple[str, str | None, str]


def _faults(view: View) -> dict[_Key, tuple[str, Fault]]:
    return {
        (fault.rule, fault.package, fault.subject): (file.path, fault)
        for file in view.files
        for fault in find_faults(view.facts, file)
    }


def _flags(view: View) -> dict[tuple[str | None, str], tuple[str, int, str | None]]:
    return {
        (package.name, presentable(flag.text)): (file.path, flag.line, package.version)
        for file in view.files
        for package in file.packages
        for flag in package.flags
    }


def compare_findings(old: View, new: View) -> Iterator[Change]:
    before, after = _faults(old), _faults(new)
    old_flags, new_flags = _flags(old), _flags(new)
    for key in {**after, **before}:
        rule, package, subject = key
        was, now = (faults[key][1].severity if key in faults else None for faults in (before, after))
        path, fault = after.get(key) or before[key]
        flag = package, subject
        if was == now:
            continue
        if (
            rule in _OF_ONE_FLAG
            and flag in old_flags
            and flag in new_flags
            and old_flags[flag][2] != new_flags[flag][2]
        ):
            path, line, version = new_flags[flag]
            note = (
                f"{fault.message} {fault.fix}"
                if now
                else f"No longer a fault in {version or 'an unknown version'}."
            )
            yield Change(
                package, "meaning", subject, was or "fine", now or "fine", f"{note} [{rule}]", path, line
            )
        else:
            state = "gone" if not now else "changed" if was else "new"
            yield Change(package, "finding", rule, was, now, f"{state}: {fault.message}", path, fault.line)
