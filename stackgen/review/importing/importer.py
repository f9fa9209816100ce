"""Turns Builds into a stack file, with a comment for whatever has no place in one."""

import re
from collections.abc import Iterator, Mapping, Sequence

from stackgen.base.errors import Place, StackgenError
from stackgen.base.text import printable
from stackgen.base.urls import without_credentials
from stackgen.load.stackfile import dump_stack
from stackgen.model.recipe import GPUS
from stackgen.review.importing.components import component_choices, pointers
from stackgen.review.importing.draft import Choice, Draft
from stackgen.review.lint.checks import presentable
from stackgen.review.read.builds import Build, Builds
from stackgen.review.read.knowledge import Knowledge
from stackgen.review.read.meaning import (
    base_image,
    effective_flags,
    feature_flags,
    flag_meaning,
    gpu_state,
    judge,
)
from stackgen.review.read.programs import package_name
from stackgen.review.read.unknown import is_known

_TOOLCHAIN = ("CC", "CXX", "FC", "CFLAGS", "CXXFLAGS", "FCFLAGS")
_MOST_FLAGS = 150


def import_stack(knowledge: Knowledge, files: Sequence[Builds]) -> str:
    """`files` is one file, or the specs of one stack."""
    everything = [build for file in files for build in file.builds]
    buildable = [
        b for b in everything if knowledge.has_recipe(b.package) and knowledge.catalog.recipe(b.package).url
    ]
    built = {build.package: build for build in sorted(buildable, key=lambda build: not build.conditional)}
    if not built:
        hint = "`stackgen list` shows what stackgen builds; `stackgen lint` shows what it could not read."
        raise StackgenError(
            "no MPI package that stackgen can build was found here", Place(files[0].path), hint
        )
    target = next((b for b in built.values() if knowledge.of(b.package).mpi), list(built.values())[-1])
    draft = Draft(knowledge.catalog, target.package)
    draft.take(
        [
            # First, so that a version that cannot have the GPU is what gets left out.
            *_gpu_choices(knowledge, built),
            *_version_choices(knowledge, draft, built),
            *_stack_choices(knowledge, draft, files, target),
            *component_choices(knowledge, built, target),
            *(choice for build in built.values() for choice in _feature_choices(knowledge, built, build)),
        ]
    )
    planned = {component.name for component in draft.plan.built}
    kept = [build for build in built.values() if build.package in planned]
    draft.take([choice for build in kept for choice in _flag_choices(knowledge, draft, build)])
    for build in everything:
        if build not in kept:
            why = (
                "another build of it was taken"
                if build.package in planned
                else "this stack cannot build or use it"
            )
            draft.leave_out(build.line, f"{knowledge.title(build.package)} {build.version or ''}: {why}")
    _note_the_rest(draft, files, kept)
    return _header(files, draft) + dump_stack(draft.stack)


def _gpu_choices(knowledge: Knowledge, built: Mapping[str, Build]) -> Iterator[Choice]:
    for gpu in GPUS:
        for build in built.values():
            on, flag = feature_flags(knowledge, build).get(gpu, (False, None))
            if on and flag:
                yield Choice((), {"gpu": gpu}, flag.text, flag.line)
                break


def _version_choices(knowledge: Knowledge, draft: Draft, built: Mapping[str, Build]) -> Iterator[Choice]:
    for name, build in built.items():
        recipe, source = knowledge.catalog.recipe(name), build.source
        settings: dict[str, object] = {"from": "source"} if recipe.origin != "source" else {}
        if not build.version:
            draft.leave_out(build.line, f"the version of {recipe.title} is unknown, so the default is used")
            yield Choice(("packages", name), settings, f"building {recipe.title}", build.line)
            continue
        settings["version"] = build.version.removesuffix(".x")
        release = recipe.releases.get(build.version)
        own = (
            source.checksum and len(source.checksum) == 64 and source.checksum != (release and release.sha256)
        )
        if own and "://" in source.address and is_known(source.address):
            settings["source"] = {"url": without_credentials(source.address), "sha256": source.checksum}
        elif own or source.kind == "git":
            taken = f"{source.address} {source.revision or ''}".strip()
            draft.leave_out(source.line, f"the source {taken}: the release's own archive is used")
        yield Choice(("packages", name), settings, f"{recipe.title} {build.version}", build.line)


def _stack_choices(
    knowledge: Knowledge, draft: Draft, files: Sequence[Builds], target: Build
) -> Iterator[Choice]:
    stage = target.stage
    base, line = base_image(stage), stage.base and stage.base.line
    if distro := knowledge.distro_of(base):
        yield Choice((), {"distro": distro}, f"the distro of {base}", line)
        usual = knowledge.catalog.distro(distro).base
        if not f"/{usual}".endswith(f"/{base}"):
            yield Choice(("image",), {"base": base}, f"the base image {base}", line)
    elif base:
        draft.leave_out(line, f"the base image {base}: its distro is not one that `stackgen list` shows")
    yield Choice((), {"arch": stage.arch}, f"the architecture {stage.arch}")
    if target.setting("--prefix"):
        yield Choice((), {"prefix": target.prefix}, f"--prefix={target.prefix}", target.line)
    for variable in _TOOLCHAIN:
        if value := target.environment.get(variable, "").strip():
            yield Choice(("toolchain",), {variable.lower(): value}, f"{variable}={value}", target.line)
    tags = next((file.rpm.tags for file in files if file.rpm and target in file.builds), {})
    if "name" in tags and tags["name"].text.endswith(f"-{target.package}"):
        yield Choice((), {"name": tags["name"].text.rpartition("-")[0]}, "Name", tags["name"].line)
    if "release" in tags:
        yield Choice((), {"release": tags["release"].text}, "Release", tags["release"].line)


def _feature_choices(knowledge: Knowledge, built: Mapping[str, Build], build: Build) -> Iterator[Choice]:
    path, said = ("packages", build.package), feature_flags(knowledge, build)
    on_anywhere = {
        name for other in built.values() for name, (on, _) in feature_flags(knowledge, other).items() if on
    }
    for name, feature in knowledge.catalog.recipe(build.package).features.items():
        needed = [need.name for need in feature.needs if need.name not in GPUS]
        if name in said:
            on, (what, line) = said[name]
        elif feature.adds and all(added in built for added in feature.adds):
            on, what, line = True, name, build.line
        elif gpu_state(knowledge, build, name) is False or (needed and not set(needed) <= set(built)):
            on, what, line = False, f"no {name}", build.line
        else:
            continue
        # Only what the stack would not do by itself is written.
        if on and not feature.default and name not in GPUS:
            yield Choice(path, {"with": name}, what, line)
        elif not on and (feature.default or name in on_anywhere):
            yield Choice(path, {"without": name}, what, line)


def _flag_choices(knowledge: Knowledge, draft: Draft, build: Build) -> Iterator[Choice]:
    component = draft.plan.package(build.package)
    planned = {flag_meaning(flag.flag)[0]: flag for flag in component.flags}
    places = pointers(component.recipe)
    for index, (text, line) in enumerate(effective_flags(build).values()):
        verdict = judge(knowledge, build, text) if text.startswith("-") else None
        flag = verdict.replacement or text if verdict and verdict.kind == "renamed" else text
        option, on, value = flag_meaning(flag)
        ours = planned.get(option)
        if (ours and flag_meaning(ours.flag) == (option, on, value)) or (line, text) in draft.refused:
            continue
        if not is_known(text) or (text, line) in build.unresolved:
            draft.leave_out(line, f"{text}: what it gives is unknown")
        elif verdict and verdict.kind in ("dropped", "fatal", "later"):
            draft.leave_out(line, f"{text}: {verdict.why}")
        elif ours and (ours.layout or (option in places and on == flag_meaning(ours.flag)[1])):
            if value:
                draft.leave_out(line, f"{text} of {build.package}: the stack passes {ours.flag}")
        elif index >= _MOST_FLAGS:
            draft.leave_out(line, f"{text}: there are more than {_MOST_FLAGS} flags")
        else:
            yield Choice(("packages", build.package), {"flags": flag}, text, line)


def _note_the_rest(draft: Draft, files: Sequence[Builds], kept: list[Build]) -> None:
    plan = draft.plan
    for build in kept:
        for patch in build.source.patches:
            draft.leave_out(
                build.source.line, f"the patch {patch}: list its file under `patches` of {build.package}"
            )
        if build.source.edited:
            draft.leave_out(build.line, f"edits to the source of {build.package}: make them a patch")
        ours = set(plan.package(build.package).ldflags)
        for variable in ("LDFLAGS", "CPPFLAGS", "LIBS"):
            if theirs := [word for word in build.environment.get(variable, "").split() if word not in ours]:
                draft.leave_out(build.line, f"{variable} of {build.package}: {' '.join(theirs)}")
    lists = [plan.fetch_packages, plan.toolchain_packages, plan.image_packages]
    lists += [component.build_packages for component in plan.packages]
    installed = {package_name(name) for names in lists for name in names}
    named = {package_name(name) for file in files for stage in file.stages for name in stage.packages}
    if others := sorted(name for name in named - installed if not name.startswith(f"{plan.name}-")):
        draft.leave_out(None, f"system packages, which `image.packages` can hold: {' '.join(others)}")
    for file in files:
        for what, line in file.gaps:
            draft.leave_out(line, what)
        for cut in file.cuts:
            draft.leave_out(cut.line, f"what a broken continuation cuts off: {cut.lost}")
        for source in file.sources:
            if not source.package and source.is_code and source.kind != "local":
                draft.leave_out(source.line, f"other software: {source.address}")
    draft.leave_out(None, "any other command or setting; `image.steps` can hold commands")


def _header(files: Sequence[Builds], draft: Draft) -> str:
    lines = [
        f"Imported from {', '.join(file.path for file in files)}.",
        "The recipes add flags of their own; `stackgen diff` against the original shows them.",
        "Not carried over:",
    ]
    for line, text in sorted(dict.fromkeys(draft.left_out), key=lambda item: (item[0] is None, item[0] or 0)):
        lines.append(f"- line {line}: {text}" if line and len(files) == 1 else f"- {text}")
    one_line = (re.sub(r"[\s\ufeff\ufffe\uffff]+", " ", presentable(line)) for line in lines)
    return "".join(f"# {printable(line)}\n" for line in one_line)
