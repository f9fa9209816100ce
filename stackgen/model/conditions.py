"""Whether a recipe's condition holds. What is unknown never satisfies one."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec import Struct

from stackgen.base.versions import in_range
from stackgen.model.recipe import Condition

Item = TypeVar("Item", bound=Condition)


class Situation(Struct, kw_only=True):
    """What is known about a stack. `distros` is the distro and those that it is `like`."""

    arch: str | None = None
    family: str | None = None
    distros: tuple[str, ...] = ()
    gcc: str | None = None
    versions: dict[str, str | None] = {}
    origins: dict[str, str] = {}
    features: dict[str, set[str]] = {}

    def holds(self, condition: Condition, package: str) -> bool:
        c = condition
        return not (
            (c.version and not _within(self.versions.get(package), c.version))
            or (c.arch and c.arch != self.arch)
            or (c.family and c.family != self.family)
            or (c.distro and not any(name in c.distro for name in self.distros))
            or (c.gcc and not _within(self.gcc, c.gcc))
            or (c.with_ and not all(self.has(name, package) for name in c.with_))
            or (c.with_any and not any(self.has(name, package) for name in c.with_any))
            or (c.without and any(self.has(name, package) for name in c.without))
            or (c.using and not all(_within(self.versions.get(name), spec) for name, spec in c.using.items()))
            or (c.origin and not all(self.origins.get(name) in kinds for name, kinds in c.origin.items()))
        )

    def select(self, items: Iterable[Item], package: str) -> Iterator[Item]:
        return (item for item in items if self.holds(item, package))

    def has(self, feature: str, package: str) -> bool:
        """`feature` is one of `package`, or PACKAGE.FEATURE."""
        owner, _, name = feature.rpartition(".")
        return name in self.features.get(owner or package, ())


def _within(version: str | None, spec: str) -> bool:
    return version is not None and in_range(version, spec)
