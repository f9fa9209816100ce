"""The files that a stack names on this machine: archives, patches, and a site's recipes and templates."""

import glob
import os

from msgspec.structs import replace

from stackgen.base.digests import sha256_of
from stackgen.base.errors import StackgenError
from stackgen.model.plan import LocalFile
from stackgen.model.stack import PackageChoice


def with_local_files(choice: PackageChoice) -> PackageChoice:
    """Checks that its files exist, and adds a local archive's checksum."""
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


def site_copies(folders: tuple[str, ...], kind: str) -> tuple[tuple[str, ...], tuple[LocalFile, ...]]:
    """A rendered directory carries the site's files, so that its stack.yaml renders anywhere."""
    copies, files = [], []
    for number, folder in enumerate(folders, 1):
        if not os.path.isdir(folder):
            raise StackgenError(f'there is no {kind} folder "{folder}"', folder, "Check the path.")
        copies.append(f"site/{kind}" if number == 1 else f"site/{kind}-{number}")
        names = template_names(folder) if kind == "templates" else _recipe_names(folder)
        files += [LocalFile(name=f"{copies[-1]}/{name}", path=os.path.join(folder, name)) for name in names]
    return tuple(copies), tuple(files)


def template_names(folder: str) -> list[str]:
    return _files_matching(folder, ["*.j2", "*/*.j2", "files/*"])


def _recipe_names(folder: str) -> list[str]:
    packages = [os.path.dirname(name) for name in glob.glob("*/recipe.yaml", root_dir=folder)]
    tables = [
        "autoconf-options.tsv",
        "*/*.tsv",
        "*/reading.yaml",
        "distros/*.yaml",
        "distros/packages/*.yaml",
    ]
    return _files_matching(folder, tables + [f"{glob.escape(name)}/*" for name in packages])


def _files_matching(folder: str, patterns: list[str]) -> list[str]:
    names = {name for pattern in patterns for name in glob.glob(pattern, root_dir=folder)}
    return sorted(name for name in names if os.path.isfile(os.path.join(folder, name)))
