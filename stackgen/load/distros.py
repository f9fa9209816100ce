"""Reads a distro: its own files, those of the distros that it is `like`, and its family's package names."""

import os
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from stackgen.base.errors import Place, StackgenError, located, nearest, place_of, suggest
from stackgen.base.paths import RECIPES
from stackgen.load.overlay import overlay_files
from stackgen.load.typed import convert
from stackgen.load.yamlfile import Entries, Node
from stackgen.model.distro import Distro, SystemNames, plain_name
from stackgen.model.scalars import Name

# The catalog's: every layer's copy of a file.
Files = Callable[..., list[str]]


def find_distro(word: str, known: Sequence[str], files: Files) -> str | None:
    """The distro that a word names: rockylinux:9 is el9. A distro's own name beats another's alias."""
    if word in known:
        return word
    name = _spellings(known, files).get(plain_name(word))
    return name and located(name, place_of(word))


def distro_named(word: str, known: Sequence[str], files: Files) -> str:
    if name := find_distro(word, known, files):
        return name
    spellings = _spellings(known, files)
    hint = f"Choose from: {', '.join(known)}."
    if major := spellings.get(plain_name(word).rpartition(".")[0]):
        hint = f'Use "{major}". To build on one minor release, name its image with --base.'
    elif close := nearest(plain_name(word), spellings):
        hint = f'Did you mean "{spellings[close]}"? {hint}'
    raise StackgenError(f'unknown distro "{word}"', word, hint)


def read_distro(name: str, known: Sequence[str], files: Files) -> tuple[Distro, tuple[str, ...]]:
    """The distro, and its lineage: itself, those that it is `like`, and then their other names."""
    lineage: list[str] = []
    aliases: list[str] = []
    paths: list[str] = []
    current: Node = name
    while isinstance(current, str):
        current = distro_named(current, known, files)
        if current in lineage:
            raise StackgenError(f"distro {current} is like itself", current, "Remove one `like`.")
        lineage.append(current)
        own = _own_files(current, files)
        paths = own + paths
        aliases += _aliases(own)
        current = _keys(own).get("like")
    not_inherited = {
        "os_release": _os_release(paths),
        "also_called": _keys(_own_files(lineage[0], files)).get("also_called"),
    }
    tree = overlay_files(paths)
    if isinstance(tree, Entries):
        for key in [key for key in tree if key.lower() in not_inherited]:
            del tree[key]
        tree.update(not_inherited)
    distro = convert(tree, Distro, Place(paths[-1], 1))
    tables = files("distros", "packages", f"{distro.family}.yaml")
    usual = convert(overlay_files(tables), dict[Name, SystemNames], Place(tables[-1], 1))
    distro = _without_outdated(distro, paths, tables[1:])
    others = [plain_name(word) for word in (*lineage, *aliases) if plain_name(word) not in known]
    return replace(distro, packages=usual | distro.packages), tuple(dict.fromkeys(lineage + others))


def _own_files(name: str, files: Files) -> list[str]:
    """A rebuild such as alma9 is only `like` another, so a site's whole distro of that name replaces it."""
    paths = files("distros", f"{name}.yaml")
    if len(paths) > 1 and "like" in _keys(paths[:1]) and "family" in _keys(paths[1:]):
        return paths[1:]
    return paths


def _keys(paths: Sequence[str]) -> dict[str, Node]:
    tree = overlay_files(paths)
    return {key.lower(): value for key, value in tree.items()} if isinstance(tree, Entries) else {}


def _aliases(paths: Sequence[str]) -> list[str]:
    return _words(_keys(paths).get("also_called"))


def _words(node: Node) -> list[str]:
    """A list's words, a mapping's keys, or the one word."""
    words = node if isinstance(node, list | dict) else [node]
    return [located(word.lower(), place_of(word)) for word in words if isinstance(word, str)]


def _spellings(known: Sequence[str], files: Files) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for name in known:
        for alias in _aliases(_own_files(name, files)):
            other = spellings.setdefault(plain_name(alias), name)
            if other != name:
                raise StackgenError(f'"{alias}" names both {other} and {name}', alias, "Remove one of them.")
    return spellings | {plain_name(name): name for name in known}


def _without_outdated(distro: Distro, paths: Sequence[str], site_tables: Sequence[str]) -> Distro:
    """Where a site names other packages for a row, what an earlier file said of that row is void."""
    renamed = set(_keys(site_tables))
    for path in paths:
        keys = _keys([path])
        if not path.startswith(os.path.join(RECIPES, "")):
            renamed |= {*_words(keys.get("packages"))}
            renamed -= {*_words(keys.get("versions")), *_words(keys.get("lacks"))}
    return replace(
        distro,
        versions={name: version for name, version in distro.versions.items() if name not in renamed},
        lacks=tuple(name for name in distro.lacks if name not in renamed),
    )


def _os_release(paths: Sequence[str]) -> Node:
    """Another base may be another system, so a distro that has its own does not inherit `os_release`."""
    said: list[str] = []
    for path in paths:
        keys = _keys([path])
        if "base" in keys and "like" in keys:
            said = []
        said.append(path)
    return _keys(said).get("os_release")


def require_distro(name: str, known: Sequence[str]) -> None:
    if name not in known:
        raise StackgenError(f'unknown distro "{name}"', name, suggest(name, known))
