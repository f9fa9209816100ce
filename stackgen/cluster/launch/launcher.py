"""Finds the installed launcher, and whose it is."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from stackgen.base.errors import Place, StackgenError, suggest
from stackgen.base.programs import capture
from stackgen.base.versions import in_range
from stackgen.cluster.launch.dialect import FILE, Dialect, fill
from stackgen.cluster.package_files import Item, for_version


class Launcher(NamedTuple):
    """`path` is absolute where it is known: that makes other hosts use the same prefix."""

    path: str
    version: str
    dialect: Dialect

    @property
    def prefix(self) -> str | None:
        return os.path.dirname(os.path.dirname(self.path)) if os.path.isabs(self.path) else None

    def select(self, items: Iterable[Item]) -> list[Item]:
        # A series such as 5 or 4.1 stands for its newest release.
        return for_version(items, self.version + ".999" * (2 - self.version.count(".")))


def version_in(banner: str, dialect: Dialect) -> str | None:
    found = re.search(dialect.own.banner, banner)
    return found[1] if found and re.match("v?[0-9]", found[1] or "") else None


def find_launcher(
    dialects: Mapping[str, Dialect], prefix: str | None, mpi: str | None, version: str | None
) -> Launcher:
    """The launcher in `prefix` or first on PATH. With `version`, it is not asked and need not be there."""
    if mpi is not None and mpi not in dialects:
        raise StackgenError(f'no MPI "{mpi}" has a {FILE}', Place("--mpi"), suggest(mpi, dialects))
    candidates = list(dialects.values()) if mpi is None else [dialects[mpi]]
    if version is None:
        launcher = _ask(candidates, prefix)
    else:
        dialect = _default(candidates)
        launcher = Launcher(_path(dialect, prefix), version, dialect)
    title, known = launcher.dialect.title, launcher.dialect.own.versions
    if known and not in_range(launcher.version, known):
        message = f"stackgen cannot launch with {title} {launcher.version}"
        raise StackgenError(message, version, f"It knows {title} {known}.")
    return launcher._replace(version=launcher.version.removeprefix("v"))


def _default(dialects: Sequence[Dialect]) -> Dialect:
    defaults = [dialect for dialect in dialects if dialect.own.default] or dialects
    if len(defaults) != 1:
        hint = f"Add --mpi with one of: {', '.join(dialect.name for dialect in dialects)}."
        raise StackgenError("which MPI is this the version of?", Place("--mpi-version"), hint)
    return defaults[0]


def _path(dialect: Dialect, prefix: str | None) -> str:
    name = dialect.own.launcher
    return os.path.abspath(os.path.join(prefix, "bin", name)) if prefix else name


def _ask(dialects: Sequence[Dialect], prefix: str | None) -> Launcher:
    titles = " or ".join(dialect.title for dialect in dialects)
    installed = [(path, dialect) for dialect in dialects if (path := shutil.which(_path(dialect, prefix)))]
    if not installed:
        names = " or ".join(dict.fromkeys(_path(dialect, prefix) for dialect in dialects))
        hint = f"Name the folder of {titles} with --prefix, or print the line with --dry-run --mpi-version N."
        raise StackgenError(f"there is no {names}" + ("" if prefix else " on PATH"), hint=hint)
    refusals = []
    for found, dialect in sorted(installed, key=lambda pair: _place_on_path(pair[0])):
        path = _behind_links(found)
        banner = capture([path, *fill(dialect.own.options.version)]).output
        if version := version_in(banner, dialect):
            return Launcher(path, version, dialect)
        said = banner.strip().partition("\n")[0][:200]
        refusals.append(f'{path} is not a working {titles}: it said "{said}"')
    hint = f"Put {titles} first on PATH, or name its folder with --prefix. --recipes can add another MPI."
    raise StackgenError(refusals[0], hint=hint)


def _place_on_path(program: str) -> int:
    folders = [os.path.normpath(folder) for folder in os.get_exec_path()]
    folder = os.path.normpath(os.path.dirname(program))
    return folders.index(folder) if folder in folders else 0


def _behind_links(path: str) -> str:
    """A launcher takes the folder that it was called from for its prefix, so leave a folder of links."""
    real_folder = os.path.dirname(os.path.realpath(path))
    return shutil.which(os.path.basename(path), path=real_folder) or os.path.abspath(path)
