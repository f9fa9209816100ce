"""What rpm refuses in a spec's tags, though the other formats can do with it."""

import re

from stackgen.base.errors import StackgenError
from stackgen.model.plan import Package, Plan

_LONGEST_FILE_NAME = 255
# What rpm may add to a package's file name.
_SUFFIXES = "-debugsource.el10_10.aarch64.rpm"


def check_tags(plan: Plan, package: Package) -> None:
    assert package.packaging is not None
    parts = [("name", plan.name), ("name", package.name), ("version", package.version or "")]
    parts += [("name", plugins.gpu) for plugins in package.plugins]
    for tag, text in parts:
        if ".." in text:
            raise StackgenError(f'rpm allows no ".." in a {tag}, as in "{text}"', text, "Use a single dot.")
    for binary in (package.packaging.main, *package.packaging.extras):
        if len(f"{binary.name}-{binary.version}-{plan.release}{_SUFFIXES}") > _LONGEST_FILE_NAME:
            message = f"the RPM {binary.name} would have too long a file name"
            raise StackgenError(message, plan.name, "Shorten the stack's name.")
    if re.search(r"\s", package.recipe.homepage.strip()):
        raise StackgenError("rpm allows no space in a URL", package.recipe.homepage, "Write it as %20.")
