"""What is wrong with a stack's GPU support, given the GPUs that the user wants."""

import os
from collections.abc import Iterator, Sequence

from stackgen.base.findings import Finding, Severity
from stackgen.cluster.defects import Defect
from stackgen.cluster.verify.gpu import Support, SupportTable
from stackgen.cluster.verify.installation import Installation, InstalledPackage
from stackgen.cluster.verify.links import stub_loaded


def gpu_findings(
    installation: Installation, support: SupportTable, wanted: Sequence[str]
) -> Iterator[Finding]:
    for gpu, sdk in installation.sdks.items():
        if gpu in wanted and not support:
            message = f"no package here can have {sdk.recipe.title}"
            defect = Defect(f"{gpu}-not-built", "error", message, "Name the prefix of the MPI.")
            yield defect.at(installation.prefix, None)
        for position, (name, states) in enumerate(support.items()):
            package = installation.packages[name]
            # The package that the prefix was named for must have it, whatever it means further down a stack.
            severity = "error" if position == 0 else package.guide.without_gpu
            if found := _judge(package, gpu, states[gpu], severity, gpu in wanted, installation):
                yield found.at(package.library or package.root, name)


def _judge(
    package: InstalledPackage,
    gpu: str,
    state: Support,
    severity: Severity,
    is_wanted: bool,
    installation: Installation,
) -> Defect | None:
    """`severity` is how bad it is that this package lacks a GPU that is wanted."""
    title, gpu_title = package.recipe.title, installation.sdks[gpu].recipe.title
    if is_wanted and not state.built:
        verdict = "is built without" if state.built is False else "cannot be shown to have"
        fix = f"Rebuild it; `stackgen explain {package.recipe.name} --gpu {gpu}` shows the flags."
        return Defect(f"{gpu}-not-built", severity, f"{title} {verdict} {gpu_title}: {state.why}", fix)
    if state.stub and not _is_linked(state.stub, installation):
        return stub_loaded(os.path.basename(state.stub), state.stub)
    use = package.guide.gpu.get(gpu)
    if state.switched_off and use and use.off_switch:
        message = f"{title} has {gpu_title}, but its settings switch it off"
        return Defect(f"{gpu}-switched-off", "warning", message, use.off_switch.fix)
    if _should_have_loaded(state, installation.sdks[gpu].guide.devices):
        if severity == "error" and not is_wanted:
            severity = "warning"
        message = f"{title}'s {gpu_title} code does not load: {state.why}"
        fix = f"Install the {gpu_title} release that it was built with, or rebuild it."
        return Defect(f"{gpu}-does-not-load", severity, message, fix)
    return None


def _is_linked(stub: str, installation: Installation) -> bool:
    """Then the check of links reports it."""
    return any(stub in elf.loaded_paths for elf in installation.elves.values())


def _should_have_loaded(state: Support, devices: Sequence[str]) -> bool:
    """A node with no GPU may lack the GPU's libraries, but an undefined symbol is a fault anywhere."""
    if state.loads is not False or state.through:
        return False
    return any(map(os.path.exists, devices)) or "undefined" in state.why
