"""What the flags and packages of a file amount to: features, GPUs, compiler, SDKs and what uses what."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from stackgen.base.versions import in_series
from stackgen.model.options import Switch, Verdict, parse_switch
from stackgen.model.recipe import Feature, Flag
from stackgen.review.read.builds import Build, Builds, Located, Stage
from stackgen.review.read.knowledge import Knowledge
from stackgen.review.read.unknown import is_known, shown

_NEARBY_BUILDS = 60


def judged_version(knowledge: Knowledge, build: Build) -> str | None:
    """The release to judge by. The head of a branch is at least its newest release."""
    if not build.version or not knowledge.has_recipe(build.package):
        return None
    if build.exact_version:
        return build.exact_version
    series = build.version.removesuffix(".x")
    releases = knowledge.catalog.recipe(build.package).releases
    return next((release for release in releases if in_series(release, series)), series)


def judge(knowledge: Knowledge, build: Build, flag: str) -> Verdict | None:
    version = judged_version(knowledge, build)
    return knowledge.catalog.judge(build.package, version, flag[:300]) if version else None


def has_option(knowledge: Knowledge, build: Build, option: str) -> bool | None:
    verdict = judge(knowledge, build, f"--{option}")
    return verdict and (verdict.kind == "valid" or (verdict.kind == "renamed" and verdict.accepted))


def flag_meaning(flag: str) -> tuple[str, bool, str | None]:
    """What a flag sets and to what: --with-x=no is --without-x, and --with-x=yes is --with-x."""
    switch = parse_switch(flag)
    name, _, value = flag.partition("=")
    if not switch:
        return name, True, " ".join(value.split()).rstrip("/")
    return switch.option, switch.on, None if switch.value in (None, "yes", "no") else value.rstrip("/")


def effective_flags(build: Build) -> dict[str, Located]:
    """The last flag for each option, and what could not be resolved."""
    return {flag_meaning(flag.text)[0]: flag for flag in (*build.flags, *build.unresolved)}


def options_of(flags: Iterable[Flag]) -> list[str]:
    switches = (parse_switch(text) for flag in flags for text in flag.flag)
    return [switch.option for switch in switches if switch]


def deciding_options(feature: Feature) -> list[str]:
    """The option that a recipe turns the feature on with, and the one that it turns it off with."""
    return [*options_of(feature.flags)[:1], *options_of(feature.otherwise)[:1]]


def feature_flags(knowledge: Knowledge, build: Build) -> dict[str, tuple[bool, Located]]:
    """The recipe's features that a flag turns on or off. A flag that this release lacks does neither."""
    if not knowledge.has_recipe(build.package):
        return {}
    takes = knowledge.of(build.package).takes
    states = {}
    for name, feature in knowledge.catalog.recipe(build.package).features.items():
        found = build.switch(*deciding_options(feature), *takes.get(name, ()))
        if found and has_option(knowledge, build, found[0].option) is not False and _is_decided(found[0]):
            states[name] = (found[0].on, found[1])
    return states


def _is_decided(switch: Switch) -> bool:
    """An unknown value may be "no", unless it is plainly a path."""
    value = switch.value or ""
    return value != "auto" and (
        is_known(value) or bool(re.search("/|HOME|ROOT|DIR|PATH", shown(value).upper()))
    )


def features_on(knowledge: Knowledge, build: Build) -> set[str]:
    states = feature_flags(knowledge, build)
    unsaid = set(knowledge.of(build.package).on_unless_disabled) - set(states) if build.complete else set()
    return {name for name, (on, _) in states.items() if on} | unsaid


def gpu_state(knowledge: Knowledge, build: Build, gpu: str) -> bool | None:
    """None where the builder decides, the option does not exist, or the file does not tell."""
    facts = knowledge.of(build.package).gpus.get(gpu)
    if not facts:
        return None
    exists = has_option(knowledge, build, facts.option)
    if found := build.switch(facts.option):
        return found[0].on if exists is not False and _is_decided(found[0]) else None
    return False if exists and build.complete and not facts.autodetects else None


def companions(builds: Builds, index: int) -> dict[str, Build]:
    """For each other package, its build in the same image: the last before this one, or else the next."""
    build = builds.builds[index]
    reach = build.stage.reach()
    before = builds.builds[max(0, index - _NEARBY_BUILDS) : index]
    after = [
        other for other in builds.builds[index + 1 : index + _NEARBY_BUILDS] if other.stage is build.stage
    ]
    visible = (other for other in (*reversed(after), *before) if other.stage in reach)
    return {other.package: other for other in visible if other.package != build.package}


def handing_options(knowledge: Knowledge, build: Build, other: str) -> tuple[str, ...]:
    return knowledge.of(build.package).takes.get(other, (f"with-{other}",))


def uses(knowledge: Knowledge, build: Build, other: Build) -> bool:
    """Whether the flags hand `other` to `build`, or the recipe says that it cannot do without."""
    found = build.switch(*handing_options(knowledge, build, other.package))
    if found:
        return found[0].on and found[0].value not in knowledge.facts.bundled_values
    if not knowledge.has_recipe(build.package):
        return False
    recipe = knowledge.catalog.recipe(build.package)
    return other.package not in recipe.bundles and any(need.name == other.package for need in recipe.needs)


def base_image(stage: Stage) -> str:
    return stage.base.text if stage.base else ""


def gcc_version(knowledge: Knowledge, build: Build) -> str | None:
    facts, stage = knowledge.facts, build.stage
    if (compiler := build.setting("CC")) and compiler not in ("gcc", "cc", "/usr/bin/gcc", "/usr/bin/cc"):
        found = re.fullmatch(r"gcc-([0-9]{1,3})", posixpath.basename(compiler))
        return found[1] if found else None
    if any(re.search(facts.compiler_packages, name) for name in stage.packages):
        return None
    if found := re.search(facts.compiler_images, base_image(stage)):
        return found[1]
    distro = knowledge.distro_of(base_image(stage))
    return knowledge.catalog.distro(distro).gcc if distro else None


def sdk_versions(knowledge: Knowledge, stage: Stage, builds: Iterable[Build]) -> dict[str, str]:
    """As a flag's path, the base image, an installed package or a repository's address shows them."""
    flags = [flag.text for build in builds for flag in build.flags]
    named = {name: _first_version(sdk.versions, flags) for name, sdk in knowledge.facts.sdks.items()}
    versions = ((name, version or _installed_sdk(knowledge, stage, name)) for name, version in named.items())
    return {name: version for name, version in versions if version}


@lru_cache(maxsize=8)
def _installed_sdk(knowledge: Knowledge, stage: Stage, name: str) -> str | None:
    sdk = knowledge.facts.sdks[name]
    if image := re.search(sdk.images, base_image(stage)):
        return image["version"]
    written = [line.text for lines in stage.files.values() for line in lines]
    return _first_version(sdk.versions, [*stage.packages, *written])


def _first_version(patterns: Iterable[str], texts: list[str]) -> str | None:
    found = (re.search(pattern, text) for pattern in patterns for text in texts)
    return next((".".join(filter(None, match.groups())) for match in found if match), None)


def sdk_of_package(knowledge: Knowledge, name: str) -> str | None:
    return next((sdk for sdk, facts in knowledge.facts.sdks.items() if re.search(facts.packages, name)), None)
