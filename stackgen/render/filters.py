"""The templates' filters. They spell what the plan has decided."""

from collections.abc import Callable, Iterable
from typing import Any

from stackgen.model.plan import Archive, BinaryPackage, Package, Plan, PlannedProof, Requirement, Setting
from stackgen.shell import quoting

_LINE_WIDTH = 94


def wrapped(words: Iterable[str], start: str = "") -> list[str]:
    """Lines of whole words. Unlike for textwrap, a word here may hold spaces."""
    lines = [start] if start else []
    for word in words:
        if lines and len(lines[-1]) + len(word) < _LINE_WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def subject(planned: PlannedProof) -> str:
    return f"{planned.package}.{planned.feature}" if planned.feature else planned.package


def assignment(setting: Setting) -> str:
    return f"{setting.name}={setting.value}"


def stage(package: Package) -> str:
    return package.name.replace("+", "x")


def rpm_script(text: str, plan: Plan) -> str:
    return "%{stack_prefix}".join(quoting.split_at_path(quoting.rpm_text(text), plan.prefix))


def rpm_requirement(requirement: Requirement) -> str:
    if requirement.sibling:
        return f"{requirement.name}%{{?_isa}} = {requirement.version}-%{{release}}"
    return f"{requirement.name} = {requirement.version}" if requirement.version else requirement.name


def rpm_source(archive: Archive, version: str) -> str:
    """rpm names the file after the URL's last slash, so a fragment can rename it."""
    source = archive.url or archive.name
    if archive.url and not archive.url.endswith(f"/{archive.name}"):
        source += f"#/{archive.name}"
    source = quoting.rpm_text(source)
    if archive.url and "." in version and "%" not in source:
        return source.replace(version, "%{version}")
    return source


def subpackage_of(extra: BinaryPackage, main: BinaryPackage) -> str:
    """As %package takes it."""
    suffix = extra.name.removeprefix(f"{main.name}-")
    return suffix if suffix != extra.name else f"-n {extra.name}"


FILTERS: dict[str, Callable[..., Any]] = {
    "sh": quoting.shell_word,
    "rpm": quoting.rpm_text,
    "docker": quoting.docker_string,
    "run": quoting.docker_run,
    "comment": quoting.comment_text,
    "assignment": assignment,
    "rpm_requirement": rpm_requirement,
    "rpm_script": rpm_script,
    "rpm_source": rpm_source,
    "stage": stage,
    "subject": subject,
    "subpackage_of": subpackage_of,
    "wrapped": wrapped,
}
