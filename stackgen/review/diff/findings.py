"""Lint findings that came or went, and the unchanged lines among them."""

from collections.abc import Iterator
from typing import NamedTuple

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


class _FlagPlace(NamedTuple):
    path: str
    line: int
    version: str | None


def _flags(view: View) -> dict[tuple[str | None, str], _FlagPlace]:
    return {
        (package.name, presentable(flag.text)): _FlagPlace(file.path, flag.line, package.version)
        for file in view.files
        for package in file.packages
        for flag in package.flags
    }


def compare_findings(old: View, new: View) -> Iterator[Change]:
    before, after = _faults(old), _faults(new)
    old_flags, new_flags = _flags(old), _flags(new)
    for key in {**after, **before}:
        was = before[key][1].severity if key in before else None
        now = after[key][1].severity if key in after else None
        if was == now:
            continue
        path, fault = after.get(key) or before[key]
        flag = fault.package, fault.subject
        is_kept_flag = fault.rule in _OF_ONE_FLAG and flag in old_flags and flag in new_flags
        if is_kept_flag and old_flags[flag].version != new_flags[flag].version:
            yield _new_meaning(fault, was, now, new_flags[flag])
        else:
            note = f"{_state(was, now)}: {fault.message}"
            yield Change(fault.package, "finding", fault.rule, was, now, note, path, fault.line)


def _new_meaning(fault: Fault, was: str | None, now: str | None, place: _FlagPlace) -> Change:
    if now:
        note = f"{fault.message} {fault.fix} [{fault.rule}]"
    else:
        note = f"No longer a fault in {place.version or 'an unknown version'}. [{fault.rule}]"
    return Change(
        fault.package, "meaning", fault.subject, was or "fine", now or "fine", note, place.path, place.line
    )


def _state(was: str | None, now: str | None) -> str:
    if not now:
        return "gone"
    return "changed" if was else "new"
