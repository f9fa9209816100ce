"""From a stack to its plans: reads the local files that `resolve`, a pure function, may not."""

import glob
import os
from typing import NamedTuple

from msgspec.structs import replace

from stackgen.base.digests import sha256_of
from stackgen.base.errors import StackgenError, Unsupported
from stackgen.load.catalog import Catalog
from stackgen.load.matrix import expand
from stackgen.model.plan import LocalFile, Plan
from stackgen.model.stack import PackageChoice, Stack
from stackgen.resolve.planner import resolve


class Entry(NamedTuple):
    """`folder` is empty where the stack has no matrix."""

    folder: str
    plan: Plan


class Planned(NamedTuple):
    entries: list[Entry]
    skipped: list[str]


def plan_stack(stack: Stack) -> Planned:
    catalog = Catalog(stack.recipes)
    stack = replace(
        stack, packages={name: _with_local_files(choice) for name, choice in stack.packages.items()}
    )
    recipe_dirs, recipe_files = _site_copies(stack.recipes, "recipes")
    template_dirs, template_files = _site_copies(stack.templates, "templates")
    entries, skipped = [], []
    refusal = None
    for folder, combination in expand(stack):
        try:
            plan = resolve(combination, catalog, in_matrix=bool(folder))
        except Unsupported as error:
            refusal = error
            skipped.append(f"skipped {folder}: {error.message}")
            continue
        pinned = replace(plan.pinned, recipes=recipe_dirs, templates=template_dirs)
        plan = replace(
            plan, pinned=pinned, site_files=recipe_files + template_files, template_dirs=stack.templates
        )
        entries.append(Entry(folder, plan))
    if not entries:
        raise refusal or StackgenError(
            "every entry of the matrix is excluded", stack.target, "Exclude fewer."
        )
    return Planned(entries, skipped)


def _with_local_files(choice: PackageChoice) -> PackageChoice:
    source = choice.source
    for path in (*choice.patches, *([source.path] if source and source.path else [])):
        if not os.path.isfile(path):
            raise StackgenError(f'there is no file "{path}"', path, "Paths are relative to the stack file.")
    if not source or not source.path:
        return choice
    actual = sha256_of(source.path)
    expected = source.sha256 or choice.sha256
    if expected and expected != actual:
        message = f"{source.path} has SHA-256 {actual}, not {expected}"
        raise StackgenError(message, expected, "Fetch the archive again, or correct the checksum.")
    return replace(choice, source=replace(source, sha256=actual))


def _site_copies(folders: tuple[str, ...], kind: str) -> tuple[tuple[str, ...], tuple[LocalFile, ...]]:
    """A rendered directory carries the site's files, so that its stack.yaml renders anywhere."""
    copies, files = [], []
    for number, folder in enumerate(folders, 1):
        if not os.path.isdir(folder):
            raise StackgenError(f'there is no {kind} folder "{folder}"', folder, "Check the path.")
        copies.append(f"site/{kind}" if number == 1 else f"site/{kind}-{number}")
        if kind == "templates":
            patterns = ["*.j2", "*/*.j2"]
        else:
            packages = [
                glob.escape(os.path.dirname(name)) for name in glob.glob("*/recipe.yaml", root_dir=folder)
            ]
            patterns = [
                "*/*.tsv",
                "distros/*.yaml",
                "distros/packages/*.yaml",
                *(f"{name}/*" for name in packages),
            ]
        names = sorted({name for pattern in patterns for name in glob.glob(pattern, root_dir=folder)})
        paths = {name: os.path.join(folder, name) for name in names}
        files += [
            LocalFile(name=f"{copies[-1]}/{name}", path=path)
            for name, path in paths.items()
            if os.path.isfile(path)
        ]
    return tuple(copies), tuple(files)
