"""From a stack file to a plan for each entry of its matrix."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from stackgen.base.errors import StackgenError, Unsupported
from stackgen.load.catalog import Catalog
from stackgen.load.local_files import site_copies, with_local_files
from stackgen.load.matrix import expand
from stackgen.model.plan import Plan
from stackgen.model.stack import Stack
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
        stack, packages={name: with_local_files(choice) for name, choice in stack.packages.items()}
    )
    recipe_dirs, recipe_files = site_copies(stack.recipes, "recipes")
    template_dirs, template_files = site_copies(stack.templates, "templates")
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


def default_folder(stack: Stack, planned: Planned) -> str:
    """The stack's name. For a matrix, that is the name without its {axes}, or else the target."""
    first = planned.entries[0]
    if not first.folder:
        return first.plan.name
    return re.sub(r"[-_.]?\{\w+\}", "", stack.name or "").strip("-_.") or first.plan.target
