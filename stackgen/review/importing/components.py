"""Where each component comes from, read off the flags by running the recipes' templates backwards."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from stackgen.model.options import parse_switch
from stackgen.model.recipe import Packaged, Recipe
from stackgen.review.importing.draft import Choice
from stackgen.review.read.builds import Build, Located
from stackgen.review.read.knowledge import Knowledge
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


def component_choices(knowledge: Knowledge, built: Mapping[str, Build], target: Build) -> Iterator[Choice]:
    roots: dict[str, tuple[str | None, Located, Build]] = {}
    folders: dict[tuple[str, str], Located] = {}
    # The target comes last, and so has the last word.
    for build in sorted(built.values(), key=lambda build: build is target):
        takes = knowledge.of(build.package).takes
        for option, (name, part) in pointers(knowledge.catalog.recipe(build.package)).items():
            is_root = part in ("root", "location", "copy")
            found = build.switch(option, *(takes.get(name, ()) if is_root else ()))
            if not found or not found[0].on or name in built or has_option(knowledge, build, option) is False:
                continue
            value = None if found[0].value in (None, "yes") else (found[0].value or "").rstrip("/")
            if not is_root:
                folders[name, "stubs" if part == "stubs" else "libdir"] = Located(value or "", found[1].line)
            elif value or name not in roots:
                roots[name] = value, found[1], build
    for name, (value, flag, build) in roots.items():
        settings = _origin(knowledge, name, value, build)
        recipe = knowledge.catalog.recipe(name)
        if settings != {"from": recipe.origin}:
            yield Choice(("packages", name), settings, flag.text, flag.line)
        root = value or (knowledge.facts.sdks[name].root if recipe.gpu else "")
        for key in ("libdir", "stubs"):
            folder = folders.get((name, key))
            if folder and folder.text and not (key == "stubs" and folder.text == f"{root}/{recipe.stubs}"):
                yield Choice(("packages", name), {key: folder.text}, f"the {key} of {name}", folder.line)
    for name in knowledge.catalog.recipe(target.package).bundles:
        if name not in built and name not in roots and knowledge.catalog.recipe(name).origin != "bundled":
            yield Choice(("packages", name), {"from": "bundled"}, f"no {name} of its own", target.line)


def _origin(knowledge: Knowledge, name: str, value: str | None, build: Build) -> dict[str, str]:
    recipe = knowledge.catalog.recipe(name)
    if value in knowledge.facts.bundled_values:
        return {"from": "bundled"}
    if value and _is_root(recipe.distro, value):
        return {"from": "distro"}
    if recipe.gpu:
        return _sdk_origin(knowledge, recipe, value, build)
    if value in (None, "external", "/usr"):
        return {"from": "distro" if recipe.distro else "/usr"}
    if value == build.prefix and (version := _required_version(name, build)):
        return {"version": version}
    return {"from": value or ""}


def _sdk_origin(knowledge: Knowledge, recipe: Recipe, value: str | None, build: Build) -> dict[str, str]:
    facts = knowledge.facts.sdks[recipe.name or ""]
    version = sdk_versions(knowledge, build.stage, [build]).get(recipe.name or "")
    in_image = re.search(facts.images, base_image(build.stage))
    usual = value in (None, facts.root) or _is_root(recipe.vendor, value or "")
    known = version and any(
        f"{release}.".startswith(f"{version}.") or version.startswith(f"{release}.")
        for release in recipe.releases
    )
    if version and known and usual and not in_image:
        return {"version": version}
    return {"from": value or facts.root} | ({"version": version} if version else {})


def _is_root(packaged: Packaged | None, path: str) -> bool:
    templates = (pattern.name[0] for pattern in packaged.root) if packaged else ()
    patterns = ("[^/]+".join(map(re.escape, re.split(r"\{\w+\}", template))) for template in templates)
    return any(re.fullmatch(pattern, posixpath.normpath(path)) for pattern in patterns)


def _required_version(name: str, build: Build) -> str | None:
    """From a spec's `BuildRequires: site-ucx = 1.19.0-1`."""
    for written in build.stage.packages:
        if package_name(written).endswith(f"-{name}") and (found := re.search(r" = ([0-9][\w.]*)", written)):
            return found[1]
    return None
