"""Where each component comes from, read off the flags by running the recipes' templates backwards."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from stackgen.model.options import parse_switch
from stackgen.model.recipe import Packaged, Recipe
from stackgen.review.importing.draft import StackChoice
from stackgen.review.read.buildfile import Located, WrittenPackage
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.meaning import base_image, has_option, sdk_versions
from stackgen.review.read.programs import package_name

_POINTER = re.compile(r"\{([\w+-]+)\.(root|location|copy|given_libdir|stubs)\}")


def pointers(recipe: Recipe) -> dict[str, tuple[str, str]]:
    """For each option whose value is a component's folder: the component, and which folder."""
    found = {}
    for piece in (recipe, *recipe.features.values()):
        for switch in (parse_switch(text) for flag in piece.flags for text in flag.flag):
            if switch and (named := _POINTER.fullmatch(switch.value or "")):
                found[switch.option] = named[1], named[2]
    return found


def origin_choices(
    facts: ReadingFacts, built: Mapping[str, WrittenPackage], target: WrittenPackage
) -> Iterator[StackChoice]:
    roots: dict[str, tuple[str | None, Located, WrittenPackage]] = {}
    folders: dict[tuple[str, str], Located] = {}
    # The target comes last, and so has the last word.
    for package in sorted(built.values(), key=lambda package: package is target):
        takes = facts.of(package.name).takes
        for option, (name, part) in pointers(facts.catalog.recipe(package.name)).items():
            is_root = part in ("root", "location", "copy")
            found = package.switch(option, *(takes.get(name, ()) if is_root else ()))
            if not found or not found[0].on or name in built or has_option(facts, package, option) is False:
                continue
            value = None if found[0].value in (None, "yes") else (found[0].value or "").rstrip("/")
            if not is_root:
                folders[name, "stubs" if part == "stubs" else "libdir"] = Located(value or "", found[1].line)
            elif value or name not in roots:
                roots[name] = value, found[1], package
    for name, (value, flag, package) in roots.items():
        settings = _origin(facts, name, value, package)
        recipe = facts.catalog.recipe(name)
        if settings != {"from": recipe.origin}:
            yield StackChoice(("packages", name), settings, flag.text, flag.line)
        root = value or (facts.sdks[name].root if recipe.gpu else "")
        for key in ("libdir", "stubs"):
            folder = folders.get((name, key))
            if folder and folder.text and not (key == "stubs" and folder.text == f"{root}/{recipe.stubs}"):
                yield StackChoice(("packages", name), {key: folder.text}, f"the {key} of {name}", folder.line)
    for name in facts.catalog.recipe(target.name).bundles:
        if name not in built and name not in roots and facts.catalog.recipe(name).origin != "bundled":
            yield StackChoice(("packages", name), {"from": "bundled"}, f"no {name} of its own", target.line)


def _origin(facts: ReadingFacts, name: str, value: str | None, package: WrittenPackage) -> dict[str, str]:
    recipe = facts.catalog.recipe(name)
    if value in facts.common.bundled_values:
        return {"from": "bundled"}
    if value and _is_root(recipe.distro, value):
        return {"from": "distro"}
    if recipe.gpu:
        return _sdk_origin(facts, recipe, value, package)
    if value in (None, "external", "/usr"):
        return {"from": "distro" if recipe.distro else "/usr"}
    if value == package.prefix and (version := _required_version(name, package)):
        return {"version": version}
    return {"from": value or ""}


def _sdk_origin(
    facts: ReadingFacts, recipe: Recipe, value: str | None, package: WrittenPackage
) -> dict[str, str]:
    own = facts.sdks[recipe.name or ""]
    version = sdk_versions(facts, package.stage, [package]).get(recipe.name or "")
    in_image = re.search(own.images, base_image(package.stage))
    usual = value in (None, own.root) or _is_root(recipe.vendor, value or "")
    known = version and any(
        f"{release}.".startswith(f"{version}.") or version.startswith(f"{release}.")
        for release in recipe.releases
    )
    if version and known and usual and not in_image:
        return {"version": version}
    return {"from": value or own.root} | ({"version": version} if version else {})


def _is_root(packaged: Packaged | None, path: str) -> bool:
    templates = (pattern.name[0] for pattern in packaged.root) if packaged else ()
    patterns = ("[^/]+".join(map(re.escape, re.split(r"\{\w+\}", template))) for template in templates)
    return any(re.fullmatch(pattern, posixpath.normpath(path)) for pattern in patterns)


def _required_version(name: str, package: WrittenPackage) -> str | None:
    """From a spec's `BuildRequires: site-ucx = 1.19.0-1`."""
    for written in package.stage.system_packages:
        if package_name(written).endswith(f"-{name}") and (found := re.search(r" = ([0-9][\w.]*)", written)):
            return found[1]
    return None
