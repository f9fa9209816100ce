"""A distribution. docs/recipes.md describes each key."""

from typing import Literal

from stackgen.model.scalars import Format, ImageName, Name, SystemPackage, VersionText
from stackgen.model.stack import Table

Family = Literal["rpm", "deb"]
Arch = Literal["x86_64", "aarch64"]

_USUAL_MANAGERS = {"rpm": "dnf", "deb": "apt"}


class SystemNames(Table, frozen=True, kw_only=True):
    build: tuple[SystemPackage, ...] = ()
    run: tuple[SystemPackage, ...] = ()


class Distro(Table, frozen=True, kw_only=True):
    """`family` is the format of its packages, and `manager` the program that installs them."""

    format: Format = 1
    like: Name | None = None
    title: str
    family: Family
    manager: Name | None = None
    base: ImageName
    gcc: VersionText
    build_repositories: tuple[Name, ...] = ()
    packages: dict[Name, SystemNames] = {}

    @property
    def package_manager(self) -> str:
        return self.manager or _USUAL_MANAGERS[self.family]
