"""What a stack's base image decides: the distro, and the SDK and libraries that it holds."""

from msgspec import Struct
from msgspec.structs import replace

from stackgen.base.errors import StackgenError, located, place_of
from stackgen.base.versions import in_series, parse_version
from stackgen.load.catalog import Catalog
from stackgen.load.images import RecognisedImage, image_files, recognise
from stackgen.model.distro import Distro
from stackgen.model.images import ImageLibrary
from stackgen.model.recipe import Pattern, Recipe, Release, System
from stackgen.model.stack import PackageChoice, Stack, Unsaid


class BaseImage(Struct, frozen=True, kw_only=True):
    name: str
    distro_name: str
    distro: Distro
    # The recipes, with those of what the image holds narrowed to that.
    catalog: Catalog
    known: RecognisedImage | None
    # By package, the version that the image holds, where we know it.
    versions: dict[str, str | None]
    # Patterns for the system packages that it has.
    has: tuple[str, ...]
    # A system package that it lacks, with the one that it has and whose version the first must have.
    same_version: dict[str, str]
    # By SDK that the image may hold unknown to us, the link that would lead to it.
    links: dict[str, str]


class _NarrowedCatalog(Catalog):
    def __init__(self, whole: Catalog, recipes: dict[str, Recipe]) -> None:
        vars(self).update(vars(whole))
        self._whole = whole
        self._narrowed = recipes

    def recipe(self, name: str) -> Recipe:
        return self._narrowed.get(name) or self._whole.recipe(name)


def choose_base(name: str, stack: Stack, choices: dict[str, PackageChoice], catalog: Catalog) -> BaseImage:
    known = recognise(name, catalog)
    distro_name = _distro_name(name, known, stack, catalog) if known else stack.distro
    distro = catalog.distro(distro_name)
    if known and known.variant and distro.build_repositories == _usual_repositories(known, catalog):
        distro = replace(distro, build_repositories=known.variant.build_repositories)
    links = {} if known and known.sdk else _links(known, catalog)
    base = BaseImage(
        name=name,
        distro_name=distro_name,
        distro=distro,
        catalog=catalog,
        known=known,
        versions={},
        has=(),
        same_version={},
        links=links,
    )
    return _with_contents(base, known, choices) if known and known.sdk else base


def _usual_repositories(known: RecognisedImage, catalog: Catalog) -> tuple[str, ...] | None:
    return catalog.distro(known.distro).build_repositories if known.distro else None


def _links(known: RecognisedImage | None, catalog: Catalog) -> dict[str, str]:
    files = image_files(catalog)
    if known and "common" in files and known.entry in files["common"].images:
        return {}
    return {sdk: file.link for sdk, file in files.items() if file.link}


def _distro_name(image: str, known: RecognisedImage, stack: Stack, catalog: Catalog) -> str:
    unsaid = stack.distro is Unsaid.DISTRO
    if unsaid and known.distro:
        return located(known.distro, place_of(image))
    given = catalog.distro(stack.distro)
    if given.base == image or (not unsaid and _may_be(stack.distro, known, catalog)):
        return stack.distro
    if known.distro is None:
        hint = "Choose an image of a distro that `stackgen list` shows, or add this one with --recipes."
        raise StackgenError(f"{image} is {known.system}, which is no distro that we know", image, hint)
    message = f"{image} is {catalog.distro(known.distro).title}, but the distro is {stack.distro}"
    hint = f"Use --distro {known.distro} or another base. Either one may also be left out."
    raise StackgenError(message, image if place_of(image) else stack.distro, hint)


def _may_be(name: str, known: RecognisedImage, catalog: Catalog) -> bool:
    """A site's distro that does not say which system it is gets the benefit of the doubt."""
    given = catalog.distro(name)
    if known.distro is None:
        return given.os_release is None
    actual = catalog.distro(known.distro)
    if known.distro == name:
        return True
    expected = given.os_release or (catalog.distro(given.like).os_release if given.like else None)
    if expected and actual.os_release:
        return expected.version == actual.os_release.version and given.family == actual.family
    return given.family == actual.family


def _with_contents(base: BaseImage, known: RecognisedImage, choices: dict[str, PackageChoice]) -> BaseImage:
    assert known.sdk and known.version
    sdk, choice = base.catalog.recipe(known.sdk), choices.get(known.sdk, PackageChoice())
    exact = ".".join(map(str, parse_version(known.version)[:3]))
    if not _is_from_vendor(sdk, choice):
        link = image_files(base.catalog)[known.sdk].link
        if choice.origin and choice.origin.rstrip("/") == link:
            _check_pin(base, sdk, exact, choice)
        return base
    _check_pin(base, sdk, exact, choice)
    version = _as_release(exact, sdk)
    if known.entry.root and sdk.vendor:
        sdk = replace(sdk, vendor=replace(sdk.vendor, root=(Pattern(name=(known.entry.root,)),)))
    recipes = {known.sdk: _narrowed(sdk, version, own_repository=bool(choice.repository))}
    versions: dict[str, str | None] = {known.sdk: version}
    has = list(known.entry.has)
    same_version: dict[str, str] = {}
    for name, system_packages in known.entry.brings.items():
        recipe, library = base.catalog.recipe(name), known.libraries.get(name, ImageLibrary())
        choice, held = choices.get(name, PackageChoice()), library.versions.get(exact)
        # A pin that we cannot judge is left to the package manager.
        if (
            exact in library.absent_from
            or not _is_from_vendor(recipe, choice)
            or (choice.version and not held)
        ):
            continue
        if held:
            _check_pin(base, recipe, held, choice)
        recipes[name], versions[name] = _narrowed(recipe, held), held
        has += system_packages
        same_version |= library.same_version
    catalog = _NarrowedCatalog(base.catalog, recipes)
    return replace(base, catalog=catalog, versions=versions, has=tuple(has), same_version=same_version)


def _as_release(exact: str, sdk: Recipe) -> str:
    """With as many parts as the release before it has: CUDA 12.4.1 is 12.4, while ROCm 6.4.1 stays."""
    if not sdk.any_patch or not sdk.releases:
        return exact
    earlier = (release for release in sdk.releases if parse_version(release) <= parse_version(exact))
    model = next(earlier, list(sdk.releases)[-1])
    return ".".join(exact.split(".")[: model.count(".") + 1])


def _is_from_vendor(recipe: Recipe, choice: PackageChoice) -> bool:
    return (choice.origin or recipe.origin or "").lower() == "vendor"


def _check_pin(base: BaseImage, recipe: Recipe, held: str, choice: PackageChoice) -> None:
    if choice.version and not in_series(held, choice.version):
        message = f"{base.name} has {recipe.title} {held}, but {recipe.name} is pinned to {choice.version}"
        hint = "Remove the pin, as the base tells the version, or choose another base."
        raise StackgenError(message, choice.version, hint)


def _narrowed(recipe: Recipe, version: str | None, own_repository: bool = False) -> Recipe:
    """One release, from the repository that the image has. That the release exists is beyond doubt."""
    vendor = recipe.vendor
    if vendor and not own_repository:
        vendor = replace(vendor, repositories=())
    if vendor and version is None:
        vendor = replace(vendor, packages=tuple(map(_without_versions, vendor.packages)))
    constraints = tuple(
        item for item in recipe.constraints if item.gcc or item.origin != {recipe.name: ("vendor",)}
    )
    releases = {version: recipe.releases.get(version, Release())} if version else {}
    return replace(recipe, releases=releases, vendor=vendor, constraints=constraints)


def _without_versions(row: System) -> System:
    build, run = (tuple(name.partition("=")[0] for name in names) for names in (row.build, row.run))
    return replace(row, build=build, run=run)
