"""Fits a planned image to its base: it adds what the base lacks, and checks what we do not know."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache

from msgspec.structs import replace

from stackgen.base.errors import place_of
from stackgen.load.catalog import Catalog
from stackgen.load.images import recognise
from stackgen.model.distro import OsRelease
from stackgen.model.plan import BaseChecks, Notice, Package, Plan, PlannedImage, SystemInstall
from stackgen.model.stack import Stack
from stackgen.resolve.base_image import BaseImage


def fit_to_base(
    image: PlannedImage, base: BaseImage, packages: Sequence[Package], users_own: Sequence[str]
) -> PlannedImage:
    """`users_own` is the system packages that the stack names itself, which are installed in any case."""

    def lacking(wanted: SystemInstall) -> SystemInstall:
        names, matched = [], []
        for written in wanted.packages:
            name = written.partition("=")[0]
            if written in users_own:
                names.append(written)
            elif any(fnmatchcase(name, pattern) for pattern in base.has):
                continue
            elif name in base.same_version:
                matched.append((name, base.same_version[name]))
            else:
                names.append(written)
        return replace(wanted, packages=tuple(names), matched=tuple(matched))

    vendors = image.runtime.vendors
    return replace(
        image,
        base_checks=BaseChecks(
            systems={} if base.known else _systems(base),
            sdks=tuple((sdk, base.links[sdk.name]) for sdk in vendors if sdk.name in base.links),
            may_list_vendors=bool(base.links or base.versions),
        ),
        for_package={name: lacking(wanted) for name, wanted in image.for_package.items()},
        for_all_builds=lacking(image.for_all_builds),
        devel=lacking(image.devel),
        runtime=lacking(image.runtime),
    )


def _systems(base: BaseImage) -> dict[str, OsRelease]:
    """One distro for each system, so that the check can say which to set."""
    if base.distro.os_release is None:
        return {}
    systems = {base.distro_name: base.distro.os_release}
    for name, system in _built_in_systems():
        if system not in systems.values():
            systems.setdefault(name, system)
    return systems


@cache
def _built_in_systems() -> list[tuple[str, OsRelease]]:
    """A distro comes before those that are like it."""
    catalog = Catalog()
    distros = {name: catalog.distro(name) for name in catalog.distro_names}
    names = sorted(distros, key=lambda name: bool(distros[name].like))
    return [(name, system) for name in names if (system := distros[name].os_release)]


def base_notes(base: BaseImage, packages: Sequence[Package]) -> list[str]:
    return [
        f"{package.recipe.title} is taken from {base.name}, at a version that we do not know. "
        f"If that image has none, use --pin {package.name}@VERSION."
        for package in packages
        if package.name in base.versions and package.version is None
    ]


def base_warnings(base: BaseImage, packages: Sequence[Package], stack: Stack) -> list[Notice]:
    known, messages = base.known, []
    if known and known.variant and known.variant.warning:
        messages.append(f"{base.name}: {known.variant.warning}")
    on_purpose = any(map(place_of, stack.gpu)) and not any(package.recipe.gpu for package in packages)
    if known and known.sdk and not on_purpose and all(package.name != known.sdk for package in packages):
        title = base.catalog.recipe(known.sdk).title
        messages.append(f"{base.name} has {title}, but the stack is built without it. Use --gpu {known.sdk}.")
    return [Notice(message=message) for message in messages]


def moving_note(plan: Plan, catalog: Catalog) -> str | None:
    """For RPMs that are built in the base image. A public image lists the newest minor release's packages."""
    rows = [row for need, row in plan.distro.packages.items() if need in plan.distro.moving]
    used = {name for package in plan.built for name in package.build_packages}
    moving = " and ".join(name for row in rows for name in row.build if name in used)
    if not moving or not recognise(plan.base, catalog):
        return None
    return (
        f"{plan.base} gives the newest {moving} of {plan.distro.title}, so nodes on an older minor release "
        "may refuse these RPMs. For such nodes, give --base an image that lists their repositories, "
        "or build on one of them with --engine host."
    )
