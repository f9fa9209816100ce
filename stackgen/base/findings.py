"""What lint, verify and doctor report."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Finding(Struct, frozen=True, kw_only=True):
    rule: str
    severity: Severity
    file: str
    line: int | None = None
    package: str | None = None
    message: str
    fix: str
