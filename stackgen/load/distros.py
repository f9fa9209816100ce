"""Reads a distro: its own files, those of the distros that it is `like`, and its family's package names."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from stackgen.base.errors import Place, StackgenError, suggest
from stackgen.load.overlay import overlay_files
from stackgen.load.typed import convert
from stackgen.load.yamlfile import Entries, Node
from stackgen.model.distro import Distro, SystemNames
from stackgen.model.scalars import Name


def require_distro(name: str, known: Sequence[str]) -> None:
    if name not in known:
        raise StackgenError(f'unknown distro "{name}"', name, suggest(name, known))


def read_distro(
    name: str, known: Sequence[str], files: Callable[..., list[str]]
) -> tuple[Distro, tuple[str, ...]]:
    """The distro and its lineage. `files` is the catalog's."""
    lineage: list[str] = []
    paths: list[str] = []
    current: Node = name
    while isinstance(current, str):
        require_distro(current, known)
        if current in lineage:
            raise StackgenError(f"distro {current} is like itself", current, "Remove one `like`.")
        lineage.append(current)
        own = files("distros", f"{current}.yaml")
        paths = own + paths
        tree = overlay_files(own)
        current = tree.get("like") if isinstance(tree, Entries) else None
    distro = convert(_merged(paths), Distro, Place(paths[-1], 1))
    paths = files("distros", "packages", f"{distro.family}.yaml")
    usual = convert(overlay_files(paths), dict[Name, SystemNames], Place(paths[-1], 1))
    return replace(distro, packages=usual | distro.packages), tuple(lineage)


def _merged(paths: list[str]) -> Node:
    """Another base may be another system, so a distro that has its own does not inherit `os_release`."""
    tree = overlay_files(paths)
    if isinstance(tree, Entries):
        tree["os_release"] = None
        for path in paths:
            own = overlay_files([path])
            if isinstance(own, Entries) and ("os_release" in own or ("base" in own and "like" in own)):
                tree["os_release"] = own.get("os_release")
    return tree
