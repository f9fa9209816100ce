"""Site templates written for format 1: they keep working where they can, and are else told what moved."""

from collections.abc import Callable
from typing import Any

from stackgen.base.errors import Place, StackgenError

# Their macros took other arguments, so no copy of these can be laid over today's.
MOVED = {
    "shell/build.j2": "steps/package.j2, systems/autotools.j2 and the other files in systems/",
    "shell/image.j2": "steps/image.j2, managers/dnf.j2 and managers/apt.j2",
    "shell/proofs.j2": "files/prove.sh and steps/package.proofs.sh.j2",
}
RENAMED_IN_PLAN = {"component": "package", "components": "packages"}
OLD_FILTERS: dict[str, Callable[..., Any]] = {
    "description": lambda plan: plan.description,
    "labels": lambda plan: [(item.name, item.value) for item in plan.image.labels],
    "search_paths": lambda plan: [(item.name, item.value) for item in plan.search_paths],
}


def moved(name: str, place: Place) -> StackgenError:
    return StackgenError(f"{name} is now {MOVED[name]}", place, "Make your change again on today's template.")
