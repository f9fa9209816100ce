"""recipes/openmpi/launch.yaml, and the mpirun that it is applied to."""

import os
import re
import shutil
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple, TypeVar

from stackgen.base.errors import Place, StackgenError
from stackgen.base.paths import RECIPES
from stackgen.base.programs import capture
from stackgen.base.versions import in_range
from stackgen.load.typed import convert
from stackgen.load.yamlfile import read_yaml
from stackgen.model.conditions import Situation
from stackgen.model.recipe import Condition, Param, Pattern
from stackgen.model.scalars import Range
from stackgen.model.stack import Table

FOLDER = os.path.join(RECIPES, "openmpi")

Item = TypeVar("Item", bound=Condition)


class Scope(Condition, frozen=True, kw_only=True):
    name: Literal["mpi", "launcher"]
    option: str = ""
    prefix: str


class Setting(Condition, frozen=True, kw_only=True):
    when: Literal[
        "ssh", "ssh_args", "dotted_names", "odd_names", "interface", "network", "device", "tcp", "ucx", "ofi"
    ]
    scope: Literal["mpi", "launcher", "ranks"]
    name: str
    value: str | None = None


class Options(Table, frozen=True, kw_only=True):
    hosts: str
    hostfile: str
    ranks: str
    export: str
    oversubscribe: str
    allow_root: str


class Spellings(Table, frozen=True, kw_only=True):
    banner: str
    versions: Range
    options: Options
    root_variables: tuple[str, ...]
    ssh_variables: tuple[str, ...]
    forward: tuple[str, ...]
    scopes: tuple[Scope, ...]
    settings: tuple[Setting, ...]
    own_address_fails: Range
    intercepted: tuple[Pattern, ...]
    gpu_variables: tuple[Param, ...]


@cache
def spellings() -> Spellings:
    path = os.path.join(FOLDER, "launch.yaml")
    return convert(read_yaml(path), Spellings, Place(path, 1))


class Mpi(NamedTuple):
    """`mpirun` is an absolute path where one is known: that makes other hosts use the same prefix."""

    mpirun: str
    version: str

    def select(self, items: Iterable[Item]) -> list[Item]:
        # A series such as 5 or 4.1 stands for its newest release.
        version = self.version + ".999" * (2 - self.version.count("."))
        return list(Situation(versions={"": version}).select(items, ""))


def version_in(banner: str) -> str | None:
    found = re.search(spellings().banner, banner)
    return found[1] if found else None


def find_mpi(prefix: str | None = None, version: str | None = None) -> Mpi:
    """The mpirun in `prefix` or on PATH. With `version`, it is not asked and need not be there."""
    mpirun = os.path.abspath(os.path.join(prefix, "bin", "mpirun")) if prefix else "mpirun"
    if version is None:
        mpirun = _installed(mpirun)
        banner = capture([mpirun, "--version"]).output
        version = version_in(banner)
        if version is None:
            said = banner.strip().partition("\n")[0][:200]
            hint = "Put Open MPI first on PATH, or name its folder with --prefix."
            raise StackgenError(f'{mpirun} is not a working Open MPI: it said "{said}"', hint=hint)
    if not in_range(version, spellings().versions):
        hint = f"It knows Open MPI {spellings().versions}."
        raise StackgenError(f"stackgen cannot launch with Open MPI {version}", version, hint)
    return Mpi(mpirun, version.removeprefix("v"))


def _installed(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        hint = "Name Open MPI's folder with --prefix, or print the line with --dry-run --mpi-version 5."
        raise StackgenError(f"there is no {name}" + ("" if os.sep in name else " on PATH"), hint=hint)
    # mpirun takes the folder that it was called from for its prefix, so step out of a folder of links.
    return shutil.which("mpirun", path=os.path.dirname(os.path.realpath(path))) or os.path.abspath(path)
