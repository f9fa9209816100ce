"""Checks on one configure call."""

import posixpath
import re
from collections.abc import Iterator

from stackgen.base.findings import Severity
from stackgen.base.versions import in_range, parse_version
from stackgen.model.options import Verdict, parse_switch
from stackgen.review.lint.rules import Fault
from stackgen.review.read.buildfile import Located, WrittenPackage
from stackgen.review.read.fact_tables import SdkFacts
from stackgen.review.read.facts import ReadingFacts
from stackgen.review.read.meaning import has_option, judge, judged_version
from stackgen.review.read.unknown import is_known

_MOST_FLAGS_JUDGED = 1000


def check_options(facts: ReadingFacts, package: WrittenPackage) -> Iterator[Fault]:
    checking = package.switch("enable-option-checking")
    strict = bool(checking and checking[0].value == "fatal")
    for flag in package.flags[:_MOST_FLAGS_JUDGED]:
        verdict = judge(facts, package, flag.text) if flag.text.startswith("-") else None
        if not verdict or verdict.kind == "valid" or (verdict.kind == "dropped" and verdict.accepted):
            continue
        name = flag.text.partition("=")[0]
        removed = verdict.kind in ("dropped", "renamed", "fatal")
        severity = _severity(facts, package, flag, verdict, strict)
        effect = "is fatal" if severity == "error" else "is deprecated" if verdict.accepted else "is ignored"
        effect = "may be ignored" if severity == "note" and not verdict.accepted else effect
        yield Fault(
            "removed-option" if removed else "unknown-option",
            flag.line,
            f"{name} {effect}: {verdict.why}",
            flag.text,
            package.name,
            severity,
            _fix(verdict, name),
        )


def _severity(
    facts: ReadingFacts, package: WrittenPackage, flag: Located, verdict: Verdict, strict: bool
) -> Severity:
    own, switch = facts.of(package.name), parse_switch(flag.text)
    if verdict.kind == "fatal":
        return "error"
    if verdict.accepted or (switch and switch.option in own.forwards and not strict):
        return "note"
    if verdict.kind in ("unknown", "later"):
        release = parse_version(judged_version(facts, package) or "0")
        newest = next(iter(facts.catalog.recipe(package.name).releases), None)
        is_newer = not newest or release > parse_version(newest)
        if release < parse_version(own.options_from) or (is_newer and verdict.kind == "unknown"):
            return "note"
    return "error" if strict else "warning"


def _fix(verdict: Verdict, name: str) -> str:
    if verdict.replacement:
        return f"Write {verdict.replacement}" + ("." if verdict.kind == "renamed" else f", or remove {name}.")
    return f"Remove {name}" + (", or use a release that has it." if verdict.kind == "later" else ".")


def check_driver_libdir(facts: ReadingFacts, package: WrittenPackage) -> Iterator[Fault]:
    own = facts.of(package.name)
    rule = own.driver_libdir
    wanted = rule and package.switch(own.gpus[rule.gpu].option)
    if not rule or not wanted or not wanted[0].on or not has_option(facts, package, rule.option):
        return
    sdk, title = facts.sdks[rule.gpu], f"{facts.title(package.name)} {package.version}"
    root = wanted[0].value if wanted[0].value not in (None, "", "yes") else None
    root = (root or sdk.root).rstrip("/")
    fix = f"--{rule.option}={root}/{facts.catalog.recipe(rule.gpu).stubs}"
    loss = f"configure exits 0 and builds without {facts.title(rule.gpu)}"
    given = package.switch(rule.option)
    if given and given[0].value:
        if _cannot_hold_driver(sdk, package, root, given[0].value):
            message = f"{given[0].value} holds no {sdk.driver}, so {loss}."
            yield Fault(
                "cuda-libdir-missing",
                given[1].line,
                message,
                given[1].text,
                package.name,
                "error",
                f"Write {fix}.",
            )
    elif package.complete:
        searches = in_range(judged_version(facts, package) or "0", rule.searches)
        linkable = f"{package.setting('LDFLAGS')} {package.setting('LIBRARY_PATH')}"
        helped = sdk.stubs and re.search(sdk.stubs, linkable)
        how = "searches for it, unreliably" if searches else "does not search for it"
        message = (
            f"--{wanted[0].option} has no --{rule.option}: {title} links {sdk.driver} and {how}. "
            f"If it is not found, {loss}."
        )
        severity: Severity = "warning" if searches or helped else "error"
        yield Fault(
            "cuda-libdir-missing",
            wanted[1].line,
            message,
            wanted[1].text,
            package.name,
            severity,
            f"Add {fix}.",
        )


def _cannot_hold_driver(sdk: SdkFacts, package: WrittenPackage, root: str, libdir: str) -> bool:
    folder = posixpath.normpath(libdir)
    for path, origin in package.stage.placed.items():
        brings_driver = sdk.driver in origin.text or (sdk.stubs and re.search(sdk.stubs, origin.text))
        if brings_driver and folder in (path, posixpath.dirname(path)):
            return False
    if posixpath.basename(folder).startswith(sdk.driver):
        return True
    top = re.sub(f"{sdk.without_driver}$", "", folder)
    return bool(re.search(sdk.toolkit, top)) or (
        top == root and (not is_known(root) or "cuda" in root.lower())
    )


def check_native_options(facts: ReadingFacts, package: WrittenPackage) -> Iterator[Fault]:
    for option in facts.of(package.name).native:
        found = package.switch(option)
        if found and found[0].on and found[0].value in (None, "yes"):
            flag = found[1].text
            message = (
                f"{flag} ties {facts.title(package.name)} to the builder's CPU; it can crash on another."
            )
            fix = f"Write --disable-{option[7:]}." if option.startswith("enable-") else f"Remove {flag}."
            yield Fault("native-cpu", found[1].line, message, flag, package.name, fix=fix)


def check_resolved(facts: ReadingFacts, package: WrittenPackage) -> Iterator[Fault]:
    title = facts.title(package.name)
    if not package.version:
        message = f"the version of {title} is unknown, so its flags were not checked."
        yield Fault("unresolved", package.line, message, "version", package.name)
    open_values = [flag for flag in package.flags if flag.text.startswith("--") and not is_known(flag.text)]
    for text, line in (*package.unresolved, *open_values):
        yield Fault(
            "unresolved", line, f"what {title}'s configure gets from {text} is unknown.", text, package.name
        )
    if hiding := package.switch(*facts.common.hiding_options):
        message = f"{hiding[1].text} sets options that are unknown here."
        yield Fault(
            "unresolved", hiding[1].line, message, hiding[1].text, package.name, fix="Review that file too."
        )
