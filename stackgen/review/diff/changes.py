"""What diff reports."""

from msgspec import Struct

# In the order of the report, each with its heading.
KINDS = {
    "meaning": "Unchanged lines whose meaning changed",
    "release": "Warnings",
    "stack": "Stacks and files",
    "package": "Packages",
    "version": "Versions",
    "feature": "Features",
    "gpu-dependency": "GPU SDK dependencies",
    "flag": "Flags",
    "environment": "Compiler settings",
    "source": "Sources",
    "checksum": "Checksums",
    "patch": "Patches",
    "base-image": "Base image",
    "sdk-package": "SDK packages",
    "system-package": "System packages",
    "finding": "Lint findings",
    "rebuild": "To rebuild",
    "other": "Not modelled",
}


class Change(Struct, frozen=True):
    """`old` is None for what is added, and `new` for what is gone. `stacks` are folders of a matrix."""

    package: str | None
    kind: str
    subject: str
    old: str | None
    new: str | None
    note: str = ""
    file: str | None = None
    line: int | None = None
    stacks: tuple[str, ...] = ()
