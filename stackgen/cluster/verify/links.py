"""Faults in how a stack's files are linked."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from stackgen.base.findings import Finding, Severity
from stackgen.cluster.verify.elf import Elf
from stackgen.cluster.verify.installation import Installation, Layer


class _Fault(NamedTuple):
    rule: str
    severity: Severity
    message: str
    fix: str


def link_findings(installation: Installation) -> list[Finding]:
    """One finding for each fault, at the first file that has it."""
    owners = {
        path: layer
        for layer in installation.layers.values()
        for path in (*layer.core, *layer.plugins, *layer.programs)
    }
    files: dict[_Fault, list[str]] = {}
    if installation.env:
        message = "the stack does not find its own libraries, as they carry no rpath to it"
        fix = f"Set LD_LIBRARY_PATH={installation.env['LD_LIBRARY_PATH']} in every job, as verify does here."
        files[_Fault("needs-library-path", "warning", message, fix)] = [installation.prefix]
    for path, elf in installation.elves.items():
        layer = owners.get(path)
        for fault in (
            *_stubs(elf, installation),
            *_unresolved(elf, layer, installation),
            *_copies(elf, layer, installation),
        ):
            files.setdefault(fault, []).append(path)
    return [
        Finding(
            rule=fault.rule,
            severity=fault.severity,
            file=first,
            package=owners[first].recipe.name if first in owners else None,
            message=fault.message + f" (and so for {len(others)} more)" * bool(others),
            fix=fault.fix,
        )
        for fault, (first, *others) in files.items()
    ]


def stub_message(library: str, path: str) -> tuple[str, str]:
    message = f"{library} resolves to the stub {path}, which hides the real driver"
    return message, "Take the stubs folder out of LD_LIBRARY_PATH, ld.so.conf and every rpath."


def _stubs(elf: Elf, installation: Installation) -> Iterator[_Fault]:
    folders = [folder for folder in elf.search_path if installation.is_stub(os.path.join(folder, "."))]
    for folder in folders:
        message = f"its rpath holds {folder}, whose stubs would hide the real driver"
        yield _Fault(
            "stub-in-rpath", "error", message, "Link with -L for the stubs, never -rpath or LD_RUN_PATH."
        )
    for library, path in elf.loads.items():
        if path and not folders and installation.gpu_of(library) and installation.is_stub(path):
            yield _Fault("stub-loaded", "error", *stub_message(library, path))


def _unresolved(elf: Elf, layer: Layer | None, installation: Installation) -> Iterator[_Fault]:
    """A plugin may lack its GPU's libraries; the GPU columns report that."""
    is_core = layer is not None and elf.path not in layer.plugins
    drivers = [name for name in elf.needed if installation.gpu_of(name, driver_only=True)]
    for library in drivers if is_core else ():
        message = (
            f"it is linked to the driver's {library}, so nothing that uses it starts on a node with no GPU"
        )
        fix = "Rebuild it with the GPU code in plugins or behind dlopen, as `stackgen render` does."
        yield _Fault("core-needs-driver", "error" if library in elf.missing else "warning", message, fix)
    for library in elf.missing:
        if not installation.gpu_of(library, driver_only=is_core):
            fix = f"Install the package that has {library}, or put its folder in the rpath."
            severity: Severity = "error" if is_core else "warning"
            yield _Fault("unresolved-library", severity, f"the loader cannot find {library}", fix)


def _copies(elf: Elf, layer: Layer | None, installation: Installation) -> Iterator[_Fault]:
    # A plugin shares its process with the library that opens it.
    host = installation.elves.get(layer.library or "") if layer and elf.path in layer.plugins else None
    members = [member for member in (host, elf) if member]
    process = {path for member in members for path in (member.path, *member.loads.values()) if path}
    for other in installation.layers.values():
        family = other.guide.family
        copies = sorted(p for p in process if family and re.fullmatch(family.library, os.path.basename(p)))
        # The loader takes a soname once, so only different ones meet in a process.
        if family and len(set(map(_soname, copies))) > 1:
            message = f"one process gets two copies of {family.name}: {' and '.join(copies)}"
            yield _Fault(
                family.rule, "error", message, f"Rebuild it and what it loads against one {family.name}."
            )
    for library, path in elf.loads.items():
        own = os.path.realpath(os.path.join(installation.prefix, "lib", library))
        is_layer = any(re.fullmatch(other.guide.library, library) for other in installation.layers.values())
        if is_layer and path and path != own and os.path.exists(own):
            fix = "Take the other copy out of LD_LIBRARY_PATH, or link with an rpath to the stack."
            yield _Fault("foreign-library", "warning", f"it loads {path}, not the stack's own {library}", fix)


def _soname(path: str) -> str:
    return re.sub(r"(\.so\.\d+)[.\d]*$", r"\1", os.path.basename(path))
