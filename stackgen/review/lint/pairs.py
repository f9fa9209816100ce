"""Checks on how the packages of one file fit together."""

import posixpath
from collections.abc import Iterator, Mapping

from stackgen.base.findings import Severity
from stackgen.model.conditions import Situation
from stackgen.model.recipe import Condition
from stackgen.review.lint.rules import Fault
from stackgen.review.read.builds import Build
from stackgen.review.read.knowledge import Knowledge
from stackgen.review.read.meaning import (
    base_image,
    deciding_options,
    feature_flags,
    features_on,
    gcc_version,
    gpu_state,
    judged_version,
    sdk_versions,
    uses,
)
from stackgen.review.read.unknown import is_known

_SYSTEM_PREFIXES = ("/usr", "/usr/local", "/")


def check_gpus(knowledge: Knowledge, build: Build, others: Mapping[str, Build]) -> Iterator[Fault]:
    facts = knowledge.of(build.package)
    for other in others.values():
        if other.package not in facts.takes or not knowledge.of(other.package).transport or other.conditional:
            continue
        handed = build.switch(*facts.takes[other.package])
        for gpu in facts.gpus if not handed or handed[0].on else ():
            states = gpu_state(knowledge, build, gpu), gpu_state(knowledge, other, gpu)
            if None in states or states[0] == states[1]:
                continue
            on, off = (build, other) if states[0] else (other, build)
            option = knowledge.of(off.package).gpus[gpu].option
            said = off.switch(option)
            asked = on.switch(knowledge.of(on.package).gpus[gpu].option)
            root = (asked and asked[0].value) or knowledge.facts.sdks[gpu].root
            message = (
                f"{knowledge.title(gpu)} is on in {knowledge.title(on.package)} (line {on.line}) and off in "
                f"{knowledge.title(off.package)}, so GPU buffers fail or take a slow path."
            )
            fix = f"Configure {knowledge.title(off.package)} with --{option}={root}."
            line = said[1].line if said else off.line
            yield Fault("gpu-mismatch", line, message, f"{gpu} in {other.package}", off.package, fix=fix)


def check_handed(knowledge: Knowledge, build: Build, others: Mapping[str, Build]) -> Iterator[Fault]:
    for name, options in knowledge.of(build.package).takes.items():
        other = others.get(name)
        if not other or other.conditional or not build.complete:
            continue
        found = build.switch(*options)
        value = (found and found[0].value) or ""
        severity: Severity = "warning"
        if found and not uses(knowledge, build, other):
            reason = f"gets {found[1].text}"
        elif found and value.startswith("/"):
            if _may_be_same(build, posixpath.normpath(value), other):
                continue
            reason = f"is pointed at {value}"
        elif found and (not is_known(value + other.prefix) or _is_searched(build, other)):
            continue
        elif found:
            reason = f"gets {found[1].text}, and does not search {other.prefix}"
        else:
            severity = "note" if _is_searched(build, other) else "warning"
            reason = f"gets no --{options[0]}"
        outcome = (
            "it depends on configure finding this one"
            if severity == "note"
            else "it uses another copy or none"
        )
        message = (
            f"{knowledge.title(name)} is built on line {other.line}, but {knowledge.title(build.package)} "
            f"{reason}, so {outcome}."
        )
        line = found[1].line if found else build.line
        yield Fault(
            "built-but-unused", line, message, name, name, severity, f"Pass --{options[0]}={other.prefix}."
        )


def _may_be_same(build: Build, given: str, other: Build) -> bool:
    prefix = posixpath.normpath(other.prefix)
    if not is_known(given + prefix) or not prefix.startswith("/") or given == prefix:
        return True
    # /usr and /usr/local are both searched, and so is whatever the environment names.
    if (given in _SYSTEM_PREFIXES and _is_searched(build, other)) or prefix == "/usr":
        return True
    return any(
        f"{given}/".startswith(f"{path}/") or path.startswith(f"{given}/") for path in build.stage.placed
    )


def _is_searched(build: Build, other: Build) -> bool:
    def named_in(*variables: str) -> bool:
        return any(f"{other.prefix}/" in (build.setting(variable) or "") for variable in variables)

    return other.line <= build.line and (
        other.prefix in _SYSTEM_PREFIXES
        or named_in("PKG_CONFIG_PATH")
        or (named_in("CPATH", "C_INCLUDE_PATH", "CPPFLAGS", "CFLAGS") and named_in("LIBRARY_PATH", "LDFLAGS"))
    )


def check_versions(knowledge: Knowledge, build: Build, others: Mapping[str, Build]) -> Iterator[Fault]:
    if not build.exact_version or not knowledge.has_recipe(build.package):
        return
    recipe = knowledge.catalog.recipe(build.package)
    situation = _situation(knowledge, build, others)
    known_bad = [(c, c.severity, c.why, c.fix, build.line) for c in recipe.constraints if _is_pairing(c)]
    faults: list[tuple[Condition, Severity, str, str, int]] = [*known_bad]
    said = feature_flags(knowledge, build)
    for name in sorted(situation.features[build.package] & set(recipe.features)):
        feature = recipe.features[name]
        # A feature that something else rules out is not compiled, and so cannot fail to.
        if any(situation.select((r for r in feature.unavailable if not _is_pairing(r)), build.package)):
            continue
        off = [flag.flag[0] for flag in feature.otherwise] or deciding_options(feature)
        fix = f"Use another release, or pass {off[0]}."
        line = said[name][1].line if name in said else build.line
        faults += [
            (reason, "error", reason.why, fix, line) for reason in feature.unavailable if _is_pairing(reason)
        ]
    for condition, severity, why, fix, line in faults:
        if not situation.holds(condition, build.package):
            continue
        partners = [f"{knowledge.title(name)} {situation.versions[name]}" for name in condition.using]
        partners += [f"GCC {situation.gcc}"] if condition.gcc else []
        message = f"{recipe.title} {build.version} with {' and '.join(partners)}: {why}"
        if build.source.patches or build.source.edited:
            severity, message = "note", f"{message} The file patches the source, which may cure it."
        yield Fault("incompatible-versions", line, message, why, build.package, severity, fix)


def _is_pairing(condition: Condition) -> bool:
    """Conditions on what is absent are left out, as configure may find what a file does not name."""
    return bool(condition.gcc or condition.using) and not condition.without


def _situation(knowledge: Knowledge, build: Build, others: Mapping[str, Build]) -> Situation:
    used = [other for other in others.values() if not other.conditional and _takes(knowledge, build, other)]
    versions: dict[str, str | None] = {other.package: other.exact_version for other in used}
    versions |= sdk_versions(knowledge, build.stage, [build])
    versions[build.package] = judged_version(knowledge, build)
    origins = dict.fromkeys([build.package, *(other.package for other in used)], "source")
    for name in knowledge.catalog.recipe(build.package).bundles:
        found = build.switch(f"with-{name}")
        if name not in others and (
            found[0].value in knowledge.facts.bundled_values if found else build.complete
        ):
            origins[name] = "bundled"
    distro = knowledge.distro_of(base_image(build.stage))
    return Situation(
        arch=build.stage.arch,
        distros=knowledge.catalog.lineage(distro) if distro else (),
        gcc=gcc_version(knowledge, build),
        versions=versions,
        origins=origins,
        features={build.package: features_on(knowledge, build) | {other.package for other in used}},
    )


def _takes(knowledge: Knowledge, build: Build, other: Build) -> bool:
    options = knowledge.of(build.package).takes.get(other.package)
    if options and not build.switch(*options):
        return build.complete and _is_searched(build, other)
    return uses(knowledge, build, other)
