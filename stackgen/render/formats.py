"""Lays a plan out as files. Nothing here touches the output folder."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stackgen.base.errors import StackgenError, Unsupported, suggest
from stackgen.load.stackfile import dump_stack
from stackgen.model.plan import Plan
from stackgen.render import views
from stackgen.render.engine import fill_template

MARKER = "Written by stackgen. To change it, edit the stack file and render again."


class File(NamedTuple):
    """Generated `text`, or a copy of the file at `path`."""

    text: str = ""
    path: str | None = None

    def read(self) -> bytes:
        if self.path is None:
            return self.text.encode()
        with open(self.path, "rb") as file:
            return file.read()


def spec_name(plan: Plan, package: str) -> str:
    return f"{plan.name}-{package}.spec"


def _specs(plan: Plan) -> dict[str, str]:
    if plan.distro.family != "rpm":
        hint = "Use --format dockerfile, or an RPM distro such as --distro el9."
        raise Unsupported(f"{plan.distro_name} does not use RPM", plan.distro_name, hint)
    # The target comes last, as the one that --stdout prints.
    packages = sorted(plan.built, key=lambda package: package.name == plan.target)
    return {
        spec_name(plan, package.name): fill_template(
            "rpm/package.spec.j2",
            plan.template_dirs,
            plan=plan,
            package=package,
            links=views.links(plan, [*views.all_needs(plan, package), package]),
            marker=MARKER,
        )
        for package in packages
    }


def _image(name: str, template: str) -> Callable[[Plan], dict[str, str]]:
    def lay_out(plan: Plan) -> dict[str, str]:
        links = views.links(plan, plan.packages)
        return {name: fill_template(template, plan.template_dirs, plan=plan, links=links, marker=MARKER)}

    return lay_out


def _sbom(plan: Plan) -> dict[str, str]:
    from stackgen.render.sbom import render_sbom

    return {"sbom.cdx.json": render_sbom(plan, MARKER)}


FORMATS = {
    "rpm": _specs,
    "dockerfile": _image("Dockerfile", "dockerfile/Dockerfile.j2"),
    "apptainer": _image("Apptainer.def", "apptainer/Apptainer.def.j2"),
    "sbom": _sbom,
}


def possible_formats(plan: Plan) -> list[str]:
    return [name for name in FORMATS if name != "rpm" or plan.distro.family == "rpm"]


def render_format(plan: Plan, name: str) -> dict[str, str]:
    if name not in FORMATS:
        raise StackgenError(f'unknown format "{name}"', None, suggest(name, FORMATS))
    return FORMATS[name](plan)


def render(plan: Plan, formats: Sequence[str] = ()) -> dict[str, File]:
    """Every file of a rendered directory. Without `formats`: a Dockerfile, and specs on an RPM distro."""
    files: dict[str, File] = {}
    for name in formats or [name for name in possible_formats(plan) if name in ("rpm", "dockerfile")]:
        files |= {path: File(text) for path, text in render_format(plan, name).items()}
    files["stack.yaml"] = File(f"# {MARKER}\n{dump_stack(plan.pinned)}")
    for package in plan.built:
        if package.archive and package.archive.path:
            files[f"sources/{package.archive.name}"] = File(path=package.archive.path)
        files |= {f"sources/{patch.name}": File(path=patch.path) for patch in package.patches}
    return files | {file.name: File(path=file.path) for file in plan.site_files}
