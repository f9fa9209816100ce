"""For each layer and GPU: whether it is built in, and whether it loads on this host."""

import os
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from stackgen.base.findings import Finding
from stackgen.base.programs import capture
from stackgen.cluster.verify.elf import load
from stackgen.cluster.verify.guide import GpuUse, guide
from stackgen.cluster.verify.installation import Installation, Layer
from stackgen.cluster.verify.links import stub_message
from stackgen.model.conditions import Situation
from stackgen.model.recipe import Proof
from stackgen.shell.proofs import describe, shell_test


class Support(Struct, kw_only=True):
    """None is unknown or not tried. `why` explains the first answer that is not yes."""

    built: bool | None
    loads: bool | None = None
    ran: bool | None = None
    why: str = ""
    through: str | None = None
    switched_off: bool = False
    stub: tuple[str, str] | None = None


def gpu_support(installation: Installation) -> dict[str, dict[str, Support]]:
    return {
        name: {gpu: _support(layer, gpu, installation) for gpu in installation.sdks}
        for name, layer in installation.layers.items()
        if layer.guide.without_gpu
    }


def _support(layer: Layer, gpu: str, installation: Installation) -> Support:
    use = layer.guide.gpu.get(gpu, GpuUse())
    proofs = _proofs(layer, layer.recipe.features[gpu].proof)
    if not proofs and use.through and layer.version:
        below = installation.layers.get(use.through)
        if below is None:
            return Support(built=False, why=f"it needs {use.through} for that", through=use.through)
        support = _built(layer, _proofs(layer, layer.recipe.features[use.through].proof), installation)
        return replace(_support(below, gpu, installation) if support.built else support, through=use.through)

    support = _built(layer, proofs, installation)
    core = [installation.elves[path] for path in layer.core if path in installation.elves]
    # The proofs look for plugins, but a build without plugins has the code in its core.
    if any(installation.gpu_of(name) == gpu for elf in core for name in elf.needed):
        support, proofs = Support(built=True), []
    if support.built:
        _try_loading(support, layer, proofs, use, installation)
        support.switched_off = any(
            _holds(proof, layer, installation) for proof in _proofs(layer, use.off_switch)
        )
        support.why = support.why or "its settings switch it off" * support.switched_off
    return support


def _proofs(layer: Layer, proofs: Sequence[Proof]) -> list[Proof]:
    """A define lives in the build tree, which is gone."""
    return [proof for proof in _situation(layer).select(proofs, "") if not proof.define]


def _situation(layer: Layer) -> Situation:
    return Situation(arch=os.uname().machine, versions={"": layer.version})


def _holds(proof: Proof, layer: Layer, installation: Installation) -> bool:
    path = os.pathsep.join([os.path.join(layer.root, "bin"), os.environ.get("PATH", os.defpath)])
    env = {**installation.env, "root": layer.root, "lib": layer.libdir, "PATH": path}
    return capture(["/bin/sh", "-c", shell_test(proof)], env=env).status == 0


def _built(layer: Layer, proofs: list[Proof], installation: Installation) -> Support:
    if not proofs:
        return Support(built=None, why="its version is unknown")
    for proof in proofs:
        # Another stack's program on PATH must not answer for this one.
        if proof.run and not os.path.exists(os.path.join(layer.root, "bin", proof.run.split()[0])):
            return Support(built=None, why=f"there is no {proof.run.split()[0]} to ask")
        if not _holds(proof, layer, installation):
            answer = layer.ask(proof.run, installation.env) if proof.run else None
            if proof.run and answer and answer.status != 0:
                return Support(built=None, why=f"{proof.run.split()[0]} does not run")
            return Support(built=False, why=describe(proof))
    return Support(built=True)


def _try_loading(
    support: Support, layer: Layer, proofs: list[Proof], use: GpuUse, installation: Installation
) -> None:
    if layer.library not in installation.elves:
        support.why = "it has no library to load"
        return
    plugins = [proof.file.removeprefix("lib/") for proof in proofs if proof.file]
    names = [layer.library, *(os.path.join(layer.libdir, plugin) for plugin in plugins)]
    for pattern in _situation(layer).select(use.opens, ""):
        for name in pattern.name:
            # dlopen searches the rpath of the library that calls it.
            beside = (os.path.join(folder, name) for folder in installation.elves[layer.library].search_path)
            names.append(next(filter(os.path.exists, beside), name))
    loaded = load(names, installation.env)
    support.loads = loaded.works
    if not loaded.works:
        support.why = re.sub(r"(\S+): cannot open shared object file.*", r"no \1", loaded.text)
        return
    for path in re.findall(r" (/.*)$", loaded.text, re.MULTILINE):
        if installation.gpu_of(os.path.basename(path)) and installation.is_stub(path):
            support.loads, support.why = False, "only the SDK's stub is there"
            support.stub = (os.path.basename(path), path)


def gpu_findings(
    installation: Installation, support: dict[str, dict[str, Support]], wanted: Sequence[str]
) -> Iterator[Finding]:
    for gpu, sdk in installation.sdks.items():
        has_device = any(map(os.path.exists, guide().gpus[gpu].devices))
        states = {name: by_gpu[gpu] for name, by_gpu in support.items()}
        if gpu in wanted and not states:
            message = f"no layer here can have {sdk.title}"
            fix = "Name the prefix of the MPI."
            yield Finding(
                rule=f"{gpu}-not-built", severity="error", file=installation.prefix, message=message, fix=fix
            )
        for name, state in states.items():
            layer = installation.layers[name]
            # The layer that the prefix was named for must have it, whatever it means further down a stack.
            severity = "error" if name == next(iter(states)) else layer.guide.without_gpu or "note"
            title = layer.recipe.title
            if gpu in wanted and not state.built:
                verdict = "is built without" if state.built is False else "cannot be shown to have"
                rule, message = f"{gpu}-not-built", f"{title} {verdict} {sdk.title}: {state.why}"
                fix = f"Rebuild it; `stackgen explain {name} --gpu {gpu}` shows the flags."
            elif state.stub and not _links_stub(state.stub[1], installation):
                rule, severity, (message, fix) = "stub-loaded", "error", stub_message(*state.stub)
            elif state.switched_off:
                rule, message = (
                    f"{gpu}-switched-off",
                    f"{title} has {sdk.title}, but its settings switch it off",
                )
                severity, fix = "warning", layer.guide.gpu[gpu].switch_on
            elif state.loads is False and not state.through and (has_device or "undefined" in state.why):
                rule, message = (
                    f"{gpu}-does-not-load",
                    f"{title}'s {sdk.title} code does not load: {state.why}",
                )
                severity = severity if gpu in wanted or severity == "note" else "warning"
                fix = f"Install the {sdk.title} release that it was built with, or rebuild it."
            else:
                continue
            file = layer.library or layer.root
            yield Finding(rule=rule, severity=severity, file=file, package=name, message=message, fix=fix)


def _links_stub(stub: str, installation: Installation) -> bool:
    """Then the check of links reports it."""
    return any(stub in elf.loads.values() for elf in installation.elves.values())
