"""Changes as lines for a terminal, and as Markdown for a pull request."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from stackgen.review.diff.changes import KINDS, Change

NO_CHANGES = "No changes in meaning."
_PLAIN_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9'+-]*|[0-9.]+")
_STACKS_NAMED = 4
_OF_A_PACKAGE = ("meaning", "feature", "flag", "environment", "patch", "finding")
_ALARMING = ("meaning", "release", "other")


def _name(change: Change) -> str:
    owner = change.package if change.kind in _OF_A_PACKAGE else None
    subject = "" if change.kind in ("flag", "base-image") else change.subject
    return f"{owner or ''} {subject}".strip()


def _note(change: Change) -> str:
    note = change.note
    if change.file and change.line:
        note = f"{change.file}:{change.line}: {note}"
    if change.stacks:
        named = ", ".join(change.stacks[:_STACKS_NAMED])
        more = len(change.stacks) - _STACKS_NAMED
        note += f" (in {named} and {more} more)" if more > 0 else f" (in {named})"
    return note.strip()


def _sign_and_style(change: Change) -> tuple[str, str]:
    if change.kind in _ALARMING or (change.kind == "finding" and change.new):
        return "!", "red" if change.new == "error" else "yellow"
    if change.kind == "rebuild":
        return "*", ""
    if change.new is None or (change.kind == "feature" and change.new != "on"):
        return "-", "green" if change.kind == "finding" else "red"
    return ("+", "green") if change.old is None or change.kind == "feature" else ("~", "cyan")


def _values(change: Change) -> list[str]:
    return list(dict.fromkeys(value for value in (change.old, change.new) if value))


def as_lines(changes: Sequence[Change]) -> Iterator[tuple[str, str]]:
    """Each line with its style."""
    for index, (kind, group) in enumerate(groupby(changes, lambda change: change.kind)):
        yield f"\n{KINDS[kind]}" if index else KINDS[kind], "bold"
        for change in group:
            sign, style = _sign_and_style(change)
            head = ": ".join(filter(None, [_name(change), " -> ".join(_values(change))]))
            note = _note(change)
            joint = "\n      " if len(head + note) > 90 else "  "
            yield f"  {sign} {head}{joint + note if note else ''}", style


def as_markdown(changes: Sequence[Change], remarks: Sequence[str]) -> str:
    lines = ["### What this change means"]
    for kind, group in groupby(changes, lambda change: change.kind):
        lines += ["", f"**{KINDS[kind]}**", ""]
        for change in group:
            parts = [_code(_name(change)), " → ".join(map(_code, _values(change))), _text(_note(change))]
            verb = {"+": "added ", "-": "removed "}.get(_sign_and_style(change)[0], "")
            lines.append(f"- {'' if change.note else verb}{': '.join(filter(None, parts))}")
    if not changes:
        lines += ["", NO_CHANGES]
    return "\n".join([*lines, *(f"\nNote: {_text(remark)}." for remark in remarks)])


def _code(text: str) -> str:
    text = " ".join(text.split())
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}" if text else ""


def _text(text: str) -> str:
    """Any word that could be markup, a mention, a link or an emoji is set as code."""
    words = []
    for word in text.split():
        core = word.lstrip('("').rstrip(')".,;:')
        words.append(word if not core or _PLAIN_WORD.fullmatch(core) else word.replace(core, _code(core), 1))
    return " ".join(words)
