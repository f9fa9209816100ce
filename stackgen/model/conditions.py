"""Whether a recipe's condition holds. What is unknown never satisfies one."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct

from stackgen.base.versions import in_range
from stackgen.model.distro import plain_name
from stackgen.model.recipe import Condition

Item = TypeVar("Item", bound=Condition)

_terms_of = attrgetter(*Condition.__struct_fields__)
_NO_TERMS = _terms_of(Condition())


class Situation(Struct, kw_only=True):
    """What is known about a stack. `distros` is the distro, those that it is `like`, and their aliases."""

    arch: str | None = None
    family: str | None = None
    distros: tuple[str, ...] = ()
    gcc: str | None = None
    glibc: str | None = None
    versions: dict[str, str | None] = {}
    origins: dict[str, str] = {}
    features: dict[str, set[str]] = {}

    def holds(self, condition: Condition, package: str) -> bool:
        # Most items have no condition, and a matrix asks of thousands.
        return _terms_of(condition) == _NO_TERMS or (
            self._fits_platform(condition)
            and self._fits_features(condition, package)
            and self._fits_packages(condition, package)
        )

    def _fits_platform(self, condition: Condition) -> bool:
        if condition.arch and condition.arch != self.arch:
            return False
        if condition.family and condition.family != self.family:
            return False
        if condition.distro and not any(map(self._is_distro, condition.distro)):
            return False
        if condition.glibc and not _within(self.glibc, condition.glibc):
            return False
        return not condition.gcc or _within(self.gcc, condition.gcc)

    def _is_distro(self, name: str) -> bool:
        return name in self.distros or plain_name(name) in self.distros

    def _fits_features(self, condition: Condition, package: str) -> bool:
        for feature in condition.with_:
            if not self.has(feature, package):
                return False
        for feature in condition.without:
            if self.has(feature, package):
                return False
        return not condition.with_any or any(self.has(feature, package) for feature in condition.with_any)

    def _fits_packages(self, condition: Condition, package: str) -> bool:
        for name, spec in condition.using.items():
            if not _within(self.versions.get(name), spec):
                return False
        for name, kinds in condition.origin.items():
            if self.origins.get(name) not in kinds:
                return False
        return not condition.version or _within(self.versions.get(package), condition.version)

    def alias(self, virtual: str, package: str) -> None:
        """Lets conditions speak of `package` by a name that it provides."""
        self.versions[virtual] = self.versions[package]
        self.origins[virtual] = self.origins[package]
        self.features[virtual] = self.features.get(package, set())

    def select(self, items: Iterable[Item], package: str) -> Iterator[Item]:
        return (item for item in items if self.holds(item, package))

    def has(self, feature: str, package: str) -> bool:
        """`feature` is one of `package`, or PACKAGE.FEATURE. An SDK's are the parts that are needed."""
        owner, _, name = feature.rpartition(".")
        return name in self.features.get(owner or package, ())


def _within(version: str | None, spec: str) -> bool:
    return version is not None and in_range(version, spec)
