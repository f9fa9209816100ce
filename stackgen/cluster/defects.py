"""A finding that is not yet tied to a file or a host."""

from typing import NamedTuple

from stackgen.base.findings import Finding, Severity


class Defect(NamedTuple):
    rule: str
    severity: Severity
    message: str
    fix: str

    def at(self, file: str, package: str | None = None) -> Finding:
        return Finding(file=file, package=package, **self._asdict())
