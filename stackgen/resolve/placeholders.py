"""The {names} that recipes may use."""

import posixpath
import re
from functools import cache

from stackgen.base.errors import StackgenError, suggest
from stackgen.base.versions import parse_version
from stackgen.model.recipe import Packaged
from stackgen.resolve.graph import ChosenPackage, Graph
from stackgen.resolve.request import Request

# ${name} and %{name} belong to the shell and to rpm.
_PLACEHOLDER = re.compile(r"(?<![$%])\{([a-z][a-z0-9_.+-]*)\}")


@cache
def _split(text: str) -> list[str]:
    return _PLACEHOLDER.split(text)


def components_named(text: str) -> list[str]:
    return [name.rpartition(".")[0] for name in _split(text)[1::2] if "." in name]


def packaging_of(member: ChosenPackage) -> Packaged | None:
    return {"vendor": member.recipe.vendor, "distro": member.recipe.distro}.get(member.origin)


class Placeholders:
    def __init__(self, request: Request, graph: Graph, prefix: str) -> None:
        self.common = {"prefix": prefix, "arch": request.arch, "distro": request.stack.distro}
        self.values: dict[str, dict[str, str]] = {}
        for name, member in graph.members.items():
            own = self.values[name] = _version_parts(member.version)
            packaged = packaging_of(member)
            root = member.where if member.origin == "path" else prefix
            if packaged:
                own["vendor_arch"] = packaged.arch_names.get(request.arch, request.arch)  # type: ignore[call-overload]
                layout = next(graph.situation.select(packaged.root, name), None)
                root = self.fill(layout.name[0], name) if layout else "/usr"
            choice = request.choice(name)
            libdir = "lib" if member.origin == "source" else choice.libdir or member.recipe.libdir
            stubs = choice.stubs or (f"{libdir}/stubs" if choice.libdir else member.recipe.stubs)
            own |= {"root": root, "libdir": posixpath.join(root, libdir)}
            own["given_libdir"] = own["libdir"] if choice.libdir else ""
            if member.recipe.stubs and stubs:
                own["stubs"] = posixpath.join(root, stubs)
                own["given_stubs"] = own["stubs"] if choice.stubs or choice.libdir else ""
            # Naming /usr would put the system's libraries ahead of the stack's on every link line.
            own["location"] = "yes" if root == "/usr" else root
            own["copy"] = "internal" if member.origin == "bundled" else "external" if root == "/usr" else root

    def fill(self, text: str, package: str) -> str:
        """Empty where a placeholder is empty, so that a flag about an unset libdir is left out."""
        parts = _split(text)
        if len(parts) == 1:
            return text
        values = [self._value(name, package, text) for name in parts[1::2]]
        if not all(values):
            return ""
        return "".join(literal + value for literal, value in zip(parts[::2], [*values, ""], strict=True))

    def _value(self, name: str, package: str, text: str) -> str:
        owner, _, key = name.rpartition(".")
        known = self.values.get(owner or package, {})
        if key in known:
            return known[key]
        if name in self.common:
            return self.common[name]
        if owner and owner not in self.values:
            raise StackgenError(
                f"{{{name}}} names a package that this stack lacks", text, f"Add {owner} to `needs`."
            )
        if key in _version_parts("0"):
            message = f"{package} needs the version of {owner or package}"
            raise StackgenError(message, text, f"Give it: --pin {owner or package}@VERSION.")
        raise StackgenError(f"unknown placeholder {{{name}}}", text, suggest(key, [*known, *self.common]))


def _version_parts(version: str | None) -> dict[str, str]:
    if version is None:
        return {}
    major, minor, patch = (*parse_version(version).release, 0, 0)[:3]
    short = f"{major}.{minor}.{patch}" if patch else f"{major}.{minor}"
    return {
        "version": str(version),
        "major": str(major),
        "minor": str(minor),
        "patch": str(patch),
        "short_version": short,
    }
