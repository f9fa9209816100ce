"""What changed around the packages: base image, system packages and GPU SDKs."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from stackgen.model.conditions import Situation
from stackgen.review.diff.changes import Change
from stackgen.review.diff.packages import differences, has_gpu
from stackgen.review.diff.view import View
from stackgen.review.read.buildfile import WrittenPackage, WrittenSubpackage
from stackgen.review.read.meaning import judged_version, sdk_of_package
from stackgen.review.read.programs import package_name
from stackgen.review.read.unknown import shown


def compare_dependencies(old: View, new: View) -> Iterator[Change]:
    # A spec's requirements and an image's packages are not the same kind of list.
    if old.files and new.files and old.is_rpm == new.is_rpm:
        if old.bases != new.bases:
            gone = [base for base in old.bases if base not in new.bases]
            added = [base for base in new.bases if base not in old.bases]
            yield Change(None, "base-image", "base image", ", ".join(gone) or None, ", ".join(added) or None)
        for change in differences(None, "system-package", _system_packages(old), _system_packages(new)):
            sdk = sdk_of_package(new.facts, change.subject)
            yield replace(change, package=sdk, kind="sdk-package") if sdk else change
    for gpu in new.facts.sdks:
        was, now = _depends_on(old, gpu), _depends_on(new, gpu)
        title = new.facts.title(gpu)
        if now and not was:
            pulling, free = _pullers(new, gpu)
            note = f"pulled in by {', '.join(pulling)}" if pulling else "needed only to build"
            note += f"; free of it: {', '.join(free)}" if free else "; no package stays free of it"
            yield Change(gpu, "gpu-dependency", title, None, new.sdks.get(gpu, "needed"), note)
        elif was and not now:
            yield Change(gpu, "gpu-dependency", title, old.sdks.get(gpu, "needed"), None, "no longer needed")


def _system_packages(view: View) -> dict[str, str]:
    """Each name with what it is there for, and the version that it is held to."""
    to_build, to_run = [], [name for sub in view.subpackages.values() for name in sub.requires]
    for file in view.files:
        results = [] if file.rpm else file.images()
        to_run += [name for stage in results for name in stage.system_packages]
        kept = set() if file.rpm else set(to_run)
        to_build += [name for stage in file.stages for name in stage.system_packages if name not in kept]
    packages: dict[str, set[str]] = {}
    for purpose, names in (("to build", to_build), ("to run", to_run)):
        for written in names:
            name = package_name(written)
            if name not in view.subpackages:
                packages.setdefault(name, set()).add(f"{purpose} {written[len(name) :].strip()}".strip())
    return {name: ", ".join(sorted(purposes)) for name, purposes in packages.items()}


def _depends_on(view: View, gpu: str) -> bool:
    return any(has_gpu(view.facts, package, gpu) for package in view.packages.values()) or any(
        sdk_of_package(view.facts, name) == gpu for name in _system_packages(view)
    )


def _pullers(view: View, gpu: str) -> tuple[list[str], list[str]]:
    """What brings the SDK with it when installed, and what does not."""
    if not view.is_rpm:
        pulling = {b.name for b in view.packages.values() if has_gpu(view.facts, b, gpu)}
        return sorted(pulling), sorted({package.name for package in view.packages.values()} - pulling)
    pulling = set()
    for file in view.files:
        own = list(file.rpm.subpackages.values()) if file.rpm else []
        direct = {sub.name for sub in own if _names_gpu(view, sub, gpu)}
        if not direct and any(_links(view, package, gpu) for package in file.packages):
            direct = {own[0].name}
        pulling |= direct
    while more := {
        sub.name
        for sub in view.subpackages.values()
        if sub.name not in pulling and any(package_name(name) in pulling for name in sub.requires)
    }:
        pulling |= more
    return sorted(pulling), sorted(view.subpackages.keys() - pulling)


def _names_gpu(view: View, subpackage: WrittenSubpackage, gpu: str) -> bool:
    plugin = re.compile(rf"^(?!%exclude).*[_*]{gpu}[^/]*$")
    requires_sdk = any(sdk_of_package(view.facts, name) == gpu for name in subpackage.requires)
    return requires_sdk or any(plugin.search(shown(file[:500])) for file in subpackage.files)


def _links(view: View, package: WrittenPackage, gpu: str) -> bool:
    """A release without GPU plugins, such as Open MPI 4, only opens the driver if it is there."""
    if not has_gpu(view.facts, package, gpu):
        return False
    plugins = view.facts.catalog.recipe(package.name).features[gpu].plugins
    version = judged_version(view.facts, package)
    return not version or any(Situation(versions={package.name: version}).select(plugins, package.name))
