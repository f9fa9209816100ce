"""Checks on how the packages of one file fit together."""

import posixpath
from collections.abc import Iterator, Mapping

from stackgen.base.findings import Severity
from stackgen.model.conditions import Situation
from stackgen.model.recipe import Condition
from stackgen.review.lint.rules import Fault
from stackgen.review.read.buildfile import WrittenPackage
from stackgen.review.read.facts import ReadingFacts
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


def check_gpus(
    facts: ReadingFacts, package: WrittenPackage, others: Mapping[str, WrittenPackage]
) -> Iterator[Fault]:
    own = facts.of(package.name)
    for other in others.values():
        if other.name not in own.takes or not facts.of(other.name).transport or other.conditional:
            continue
        handed = package.switch(*own.takes[other.name])
        for gpu in own.gpus if not handed or handed[0].on else ():
            states = gpu_state(facts, package, gpu), gpu_state(facts, other, gpu)
            if None in states or states[0] == states[1]:
                continue
            on, off = (package, other) if states[0] else (other, package)
            option = facts.of(off.name).gpus[gpu].option
            said = off.switch(option)
            asked = on.switch(facts.of(on.name).gpus[gpu].option)
            root = (asked and asked[0].value) or facts.sdks[gpu].root
            message = (
                f"{facts.title(gpu)} is on in {facts.title(on.name)} (line {on.line}) and off in "
                f"{facts.title(off.name)}, so GPU buffers fail or take a slow path."
            )
            fix = f"Configure {facts.title(off.name)} with --{option}={root}."
            line = said[1].line if said else off.line
            yield Fault("gpu-mismatch", line, message, f"{gpu} in {other.name}", off.name, fix=fix)


def check_handed(
    facts: ReadingFacts, package: WrittenPackage, others: Mapping[str, WrittenPackage]
) -> Iterator[Fault]:
    for name, options in facts.of(package.name).takes.items():
        other = others.get(name)
        if not other or other.conditional or not package.complete:
            continue
        found = package.switch(*options)
        value = (found and found[0].value) or ""
        severity: Severity = "warning"
        if found and not uses(facts, package, other):
            reason = f"gets {found[1].text}"
        elif found and value.startswith("/"):
            if _may_be_same(package, posixpath.normpath(value), other):
                continue
            reason = f"is pointed at {value}"
        elif found and (not is_known(value + other.prefix) or _is_searched(package, other)):
            continue
        elif found:
            reason = f"gets {found[1].text}, and does not search {other.prefix}"
        else:
            severity = "note" if _is_searched(package, other) else "warning"
            reason = f"gets no --{options[0]}"
        outcome = (
            "it depends on configure finding this one"
            if severity == "note"
            else "it uses another copy or none"
        )
        message = (
            f"{facts.title(name)} is built on line {other.line}, but {facts.title(package.name)} "
            f"{reason}, so {outcome}."
        )
        line = found[1].line if found else package.line
        yield Fault(
            "built-but-unused", line, message, name, name, severity, f"Pass --{options[0]}={other.prefix}."
        )


def _may_be_same(package: WrittenPackage, given: str, other: WrittenPackage) -> bool:
    prefix = posixpath.normpath(other.prefix)
    if not is_known(given + prefix) or not prefix.startswith("/") or given == prefix:
        return True
    # /usr and /usr/local are both searched, and so is whatever the environment names.
    if (given in _SYSTEM_PREFIXES and _is_searched(package, other)) or prefix == "/usr":
        return True
    return any(
        f"{given}/".startswith(f"{path}/") or path.startswith(f"{given}/") for path in package.stage.placed
    )


def _is_searched(package: WrittenPackage, other: WrittenPackage) -> bool:
    def named_in(*variables: str) -> bool:
        return any(f"{other.prefix}/" in (package.setting(variable) or "") for variable in variables)

    return other.line <= package.line and (
        other.prefix in _SYSTEM_PREFIXES
        or named_in("PKG_CONFIG_PATH")
        or (named_in("CPATH", "C_INCLUDE_PATH", "CPPFLAGS", "CFLAGS") and named_in("LIBRARY_PATH", "LDFLAGS"))
    )


def check_versions(
    facts: ReadingFacts, package: WrittenPackage, others: Mapping[str, WrittenPackage]
) -> Iterator[Fault]:
    if not package.exact_version or not facts.has_recipe(package.name):
        return
    recipe = facts.catalog.recipe(package.name)
    situation = _situation(facts, package, others)
    known_bad = [(c, c.severity, c.why, c.fix, package.line) for c in recipe.constraints if _is_pairing(c)]
    faults: list[tuple[Condition, Severity, str, str, int]] = [*known_bad]
    said = feature_flags(facts, package)
    for name in sorted(situation.features[package.name] & set(recipe.features)):
        feature = recipe.features[name]
        # A feature that something else rules out is not compiled, and so cannot fail to.
        if any(situation.select((r for r in feature.unavailable if not _is_pairing(r)), package.name)):
            continue
        off = [flag.flag[0] for flag in feature.otherwise] or deciding_options(feature)
        fix = f"Use another release, or pass {off[0]}."
        line = said[name][1].line if name in said else package.line
        faults += [
            (reason, "error", reason.why, fix, line) for reason in feature.unavailable if _is_pairing(reason)
        ]
    for condition, severity, why, fix, line in faults:
        if not situation.holds(condition, package.name):
            continue
        partners = [f"{facts.title(name)} {situation.versions[name]}" for name in condition.using]
        partners += [f"GCC {situation.gcc}"] if condition.gcc else []
        message = f"{recipe.title} {package.version} with {' and '.join(partners)}: {why}"
        if package.source.patches or package.source.edited:
            severity, message = "note", f"{message} The file patches the source, which may cure it."
        yield Fault("incompatible-versions", line, message, why, package.name, severity, fix)


def _is_pairing(condition: Condition) -> bool:
    """Conditions on what is absent are left out, as configure may find what a file does not name."""
    return bool(condition.gcc or condition.using) and not condition.without


def _situation(
    facts: ReadingFacts, package: WrittenPackage, others: Mapping[str, WrittenPackage]
) -> Situation:
    used = [other for other in others.values() if not other.conditional and _takes(facts, package, other)]
    versions: dict[str, str | None] = {other.name: other.exact_version for other in used}
    versions |= sdk_versions(facts, package.stage, [package])
    versions[package.name] = judged_version(facts, package)
    origins = dict.fromkeys([package.name, *(other.name for other in used)], "source")
    for name in facts.catalog.recipe(package.name).bundles:
        found = package.switch(f"with-{name}")
        if name not in others and (
            found[0].value in facts.common.bundled_values if found else package.complete
        ):
            origins[name] = "bundled"
    distro = facts.distro_of(base_image(package.stage))
    return Situation(
        arch=package.stage.arch,
        distros=facts.catalog.lineage(distro) if distro else (),
        gcc=gcc_version(facts, package),
        versions=versions,
        origins=origins,
        features={package.name: features_on(facts, package) | {other.name for other in used}},
    )


def _takes(facts: ReadingFacts, package: WrittenPackage, other: WrittenPackage) -> bool:
    options = facts.of(package.name).takes.get(other.name)
    if options and not package.switch(*options):
        return package.complete and _is_searched(package, other)
    return uses(facts, package, other)
