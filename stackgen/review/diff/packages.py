"""What changed in each package."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from stackgen.review.diff.changes import Change
from stackgen.review.diff.view import View
from stackgen.review.read.buildfile import WrittenPackage
from stackgen.review.read.configuring import COMPILER_VARIABLES
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.meaning import effective_flags, feature_flags, flag_meaning, gpu_state

_UNSAID = "left to configure"
_NOT_ASKED = "not asked for"
_LOSSES = {
    ("on", "off"): "lost",
    ("on", _NOT_ASKED): "lost",
    ("on", _UNSAID): "lost, unless configure finds it unasked",
    ("on", "unknown"): "may be lost",
    (_UNSAID, "off"): "lost, if configure had found it",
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
            yield from _compare_builds(before, after)
            yield from _compare_features(_features(old.facts, before), _features(new.facts, after), after)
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


def _compare_builds(old: WrittenPackage, new: WrittenPackage) -> Iterator[Change]:
    name = new.name
    for kind, was, now in (
        ("version", _version(old), _version(new)),
        ("source", _address(old), _address(new)),
        ("checksum", old.source.checksum, new.source.checksum),
    ):
        if was != now:
            yield Change(name, kind, name, was, now)
    applied_before = dict.fromkeys(old.source.patches, "applied")
    yield from differences(name, "patch", applied_before, dict.fromkeys(new.source.patches, "applied"))
    for change in differences(name, "environment", _compiler_settings(old), _compiler_settings(new)):
        if not _follows_prefix(change, old, new):
            yield change
    for change in _flag_changes(old, new):
        if not _follows_prefix(change, old, new):
            yield change


def _flag_changes(old: WrittenPackage, new: WrittenPackage) -> Iterator[Change]:
    before, after = effective_flags(old), effective_flags(new)
    for option, flag in {**before, **after}.items():
        was = before[option].text if option in before else None
        now, line = after.get(option, (None, None))
        if not was or not now or flag_meaning(was) != flag_meaning(now):
            yield Change(new.name, "flag", flag.text.partition("=")[0], was, now, line=line)


def _follows_prefix(change: Change, old: WrittenPackage, new: WrittenPackage) -> bool:
    """A moved prefix is one change, however many paths it is in."""
    if not change.old or not change.new or change.new.startswith("--prefix="):
        return False
    return change.old.replace(old.prefix, new.prefix) == change.new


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
    said = {name: "on" if flag.on else "off" for name, flag in feature_flags(facts, package).items()}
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
