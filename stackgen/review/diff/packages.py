"""What changed in each package, and what must be rebuilt for it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from stackgen.review.diff.changes import KINDS, Change
from stackgen.review.diff.view import View
from stackgen.review.read.buildfile import WrittenPackage
from stackgen.review.read.configuring import COMPILER_VARIABLES
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.meaning import effective_flags, feature_flags, flag_meaning, gpu_state, uses

_UNSAID = "left to configure"
_NOT_ASKED = "not asked for"
_LOSSES = {
    ("on", "off"): "lost",
    ("on", _NOT_ASKED): "lost",
    ("on", _UNSAID): "lost, unless configure finds it unasked",
    ("on", "unknown"): "may be lost",
    (_UNSAID, "off"): "lost, if configure had found it",
}
_REBUILDING = {
    "version": "its version changed",
    "flag": "its flags changed",
    "patch": "its patches changed",
    "environment": "its compiler settings changed",
}


def differences(
    package: str | None, kind: str, old: Mapping[str, str | None], new: Mapping[str, str | None]
) -> Iterator[Change]:
    for subject in old.keys() | new.keys():
        if old.get(subject) != new.get(subject):
            yield Change(package, kind, subject, old.get(subject), new.get(subject))


def compare_packages(old: View, new: View) -> Iterator[Change]:
    for key in {**old.packages, **new.packages}:
        package, before, after = key[0], old.packages.get(key), new.packages.get(key)
        if before and after:
            yield from _compare_builds(old.facts, before, new.facts, after)
        elif before:
            yield Change(package, "package", package, _version(before), None, "no longer built")
        elif after:
            on = [name for name, state in _features(new.facts, after).items() if state == "on"]
            note = "now built" + (f", with {', '.join(on)}" if on else "")
            yield Change(package, "package", package, None, _version(after), note)
    for sdk in sorted(old.sdks.keys() & new.sdks.keys()):
        was, now = old.sdks[sdk], new.sdks[sdk]
        # A package's name shows 12.9 where an image's tag shows 12.9.1.
        if any(one != other for one, other in zip(was.split("."), now.split("."), strict=False)):
            yield Change(sdk, "version", sdk, was, now)


def _version(package: WrittenPackage) -> str:
    return package.version or package.source.revision or "unknown"


def _compare_builds(
    earlier: ReadingFacts, old: WrittenPackage, facts: ReadingFacts, new: WrittenPackage
) -> Iterator[Change]:
    package_name = new.name
    yield from differences(
        package_name, "version", {package_name: _version(old)}, {package_name: _version(new)}
    )
    yield from differences(
        package_name, "source", {package_name: _address(old)}, {package_name: _address(new)}
    )
    yield from differences(
        package_name, "checksum", {package_name: old.source.checksum}, {package_name: new.source.checksum}
    )
    for name in sorted({*old.source.patches} ^ {*new.source.patches}):
        states = ("applied" if name in package.source.patches else None for package in (old, new))
        yield Change(package_name, "patch", name, next(states), next(states))

    def follows_prefix(was: str | None, now: str | None) -> bool:
        """A moved prefix is one change, however many paths it is in."""
        return bool(was and now and was.replace(old.prefix, new.prefix) == now and now[:9] != "--prefix=")

    for change in differences(package_name, "environment", _compiler_settings(old), _compiler_settings(new)):
        if not follows_prefix(change.old, change.new):
            yield change
    before, after = effective_flags(old), effective_flags(new)
    for key in {**before, **after}:
        was, now = (flags[key].text if key in flags else None for flags in (before, after))
        if not was or not now or (flag_meaning(was) != flag_meaning(now) and not follows_prefix(was, now)):
            line = after[key].line if key in after else None
            yield Change(package_name, "flag", (now or was or "").partition("=")[0], was, now, line=line)
    yield from _compare_features(_features(earlier, old), _features(facts, new), new)


def _address(package: WrittenPackage) -> str:
    source = package.source
    return (
        f"{source.address.removesuffix('.git')} at {source.revision}" if source.revision else source.address
    )


def _compiler_settings(package: WrittenPackage) -> dict[str, str | None]:
    return {name: " ".join(package.environment.get(name, "").split()) or None for name in COMPILER_VARIABLES}


def _features(facts: ReadingFacts, package: WrittenPackage) -> dict[str, str]:
    if package.cut_short:
        package = replace(package, complete=not package.unresolved)
    absent = [gpu for gpu in facts.of(package.name).gpus if gpu_state(facts, package, gpu) is False]
    said = {name: "on" if on else "off" for name, (on, _) in feature_flags(facts, package).items()}
    return dict.fromkeys(absent, _NOT_ASKED) | said


def _compare_features(old: dict[str, str], new: dict[str, str], package: WrittenPackage) -> Iterator[Change]:
    for name in {**old, **new}:
        was, now = old.get(name, _UNSAID), new.get(name, "unknown" if package.unresolved else _UNSAID)
        if was != now and now == "on":
            yield Change(package.name, "feature", name, was, now, "gained")
        elif (was, now) in _LOSSES:
            yield Change(package.name, "feature", name, was, now, _LOSSES[was, now])


def has_gpu(facts: ReadingFacts, package: WrittenPackage, gpu: str) -> bool:
    return _features(facts, package).get(gpu) == "on"


def rebuilds(old: View, new: View, changes: Sequence[Change]) -> Iterator[Change]:
    """In the order in which to build them."""
    reasons: dict[str, str] = {}
    built = {package.name: package for package in new.packages.values()}
    for change in sorted(changes, key=lambda change: list(KINDS).index(change.kind)):
        if change.package in built and (reason := _own_reason(change, old, new)):
            reasons.setdefault(change.package or "", reason)
    for change in changes:
        for name, package in built.items():
            if change.kind == "base-image":
                reasons.setdefault(name, "the base image changed")
            elif change.kind == "version" and has_gpu(new.facts, package, change.subject):
                reasons.setdefault(name, f"{new.facts.title(change.subject)} changed")
    waiting = list(reasons)
    for changed in waiting:
        for name, package in built.items():
            if name not in reasons and uses(new.facts, package, built[changed]):
                reasons[name] = f"it is built against {changed}"
                waiting.append(name)
    pending = [name for name in built if name in reasons]
    while pending:
        ready = (n for n in pending if not any(uses(new.facts, built[n], built[other]) for other in pending))
        name = next(ready, pending[0])
        pending.remove(name)
        yield Change(name, "rebuild", name, None, None, reasons[name])


def _own_reason(change: Change, old: View, new: View) -> str | None:
    if change.kind == "package":
        return "it is new" if change.new else None
    if change.kind == "checksum" and change.old and change.new:
        return "its source changed"
    if change.kind == "source":
        before, after = (view.packages[change.subject, 0].source for view in (old, new))
        return None if before.checksum and before.checksum == after.checksum else "its source changed"
    return _REBUILDING.get(change.kind)
