"""Turns BuildFile into a stack file, with a comment for whatever has no place in one."""

import re
from collections.abc import Iterator, Mapping, Sequence

from stackgen.base.errors import Place, StackgenError
from stackgen.base.text import printable
from stackgen.base.urls import without_credentials
from stackgen.load.stackfile import dump_stack
from stackgen.review.importing.draft import Draft, StackChoice
from stackgen.review.importing.origins import origin_choices, pointers
from stackgen.review.lint.checks import presentable
from stackgen.review.read.buildfile import BuildFile, WrittenPackage
from stackgen.review.read.facts import ReadingFacts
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


def import_stack(facts: ReadingFacts, files: Sequence[BuildFile]) -> str:
    """`files` is one file, or the specs of one stack."""
    everything = [package for file in files for package in file.packages]
    buildable = [b for b in everything if facts.has_recipe(b.name) and facts.catalog.recipe(b.name).url]
    built = {
        package.name: package for package in sorted(buildable, key=lambda package: not package.conditional)
    }
    if not built:
        hint = "`stackgen list` shows what stackgen builds; `stackgen lint` shows what it could not read."
        raise StackgenError(
            "no MPI package that stackgen can build was found here", Place(files[0].path), hint
        )
    target = next((b for b in built.values() if facts.is_mpi(b.name)), list(built.values())[-1])
    draft = Draft(facts.catalog, target.name)
    draft.take(
        [
            # First, so that a version that cannot have the GPU is what gets left out.
            *_gpu_choices(facts, built),
            *_version_choices(facts, draft, built),
            *_stack_choices(facts, draft, files, target),
            *origin_choices(facts, built, target),
            *(choice for package in built.values() for choice in _feature_choices(facts, built, package)),
        ]
    )
    planned = {planned_package.name for planned_package in draft.plan.built}
    kept = [package for package in built.values() if package.name in planned]
    draft.take([choice for package in kept for choice in _flag_choices(facts, draft, package)])
    for package in everything:
        if package not in kept:
            why = (
                "another build of it was taken"
                if package.name in planned
                else "this stack cannot build or use it"
            )
            draft.leave_out(package.line, f"{facts.title(package.name)} {package.version or ''}: {why}")
    _note_the_rest(draft, files, kept)
    return _header(files, draft) + dump_stack(draft.stack)


def _gpu_choices(facts: ReadingFacts, built: Mapping[str, WrittenPackage]) -> Iterator[StackChoice]:
    for gpu in facts.catalog.gpus:
        for package in built.values():
            on, flag = feature_flags(facts, package).get(gpu, (False, None))
            if on and flag:
                yield StackChoice((), {"gpu": gpu}, flag.text, flag.line)
                break


def _version_choices(
    facts: ReadingFacts, draft: Draft, built: Mapping[str, WrittenPackage]
) -> Iterator[StackChoice]:
    for name, package in built.items():
        recipe, source = facts.catalog.recipe(name), package.source
        settings: dict[str, object] = {"from": "source"} if recipe.origin != "source" else {}
        if not package.version:
            draft.leave_out(package.line, f"the version of {recipe.title} is unknown, so the default is used")
            yield StackChoice(("packages", name), settings, f"building {recipe.title}", package.line)
            continue
        settings["version"] = package.version.removesuffix(".x")
        release = recipe.releases.get(package.version)
        own = (
            source.checksum and len(source.checksum) == 64 and source.checksum != (release and release.sha256)
        )
        if own and "://" in source.address and is_known(source.address):
            settings["source"] = {"url": without_credentials(source.address), "sha256": source.checksum}
        elif own or source.kind == "git":
            taken = f"{source.address} {source.revision or ''}".strip()
            draft.leave_out(source.line, f"the source {taken}: the release's own archive is used")
        yield StackChoice(("packages", name), settings, f"{recipe.title} {package.version}", package.line)


def _stack_choices(
    facts: ReadingFacts, draft: Draft, files: Sequence[BuildFile], target: WrittenPackage
) -> Iterator[StackChoice]:
    stage = target.stage
    base, line = base_image(stage), stage.base and stage.base.line
    if distro := facts.distro_of(base):
        yield StackChoice((), {"distro": distro}, f"the distro of {base}", line)
        usual = facts.catalog.distro(distro).base
        if not f"/{usual}".endswith(f"/{base}"):
            yield StackChoice(("image",), {"base": base}, f"the base image {base}", line)
    elif base:
        draft.leave_out(line, f"the base image {base}: its distro is not one that `stackgen list` shows")
    yield StackChoice((), {"arch": stage.arch}, f"the architecture {stage.arch}")
    if target.setting("--prefix"):
        yield StackChoice((), {"prefix": target.prefix}, f"--prefix={target.prefix}", target.line)
    for variable in _TOOLCHAIN:
        if value := target.environment.get(variable, "").strip():
            yield StackChoice(("toolchain",), {variable.lower(): value}, f"{variable}={value}", target.line)
    tags = next((file.rpm.tags for file in files if file.rpm and target in file.packages), {})
    if "name" in tags and tags["name"].text.endswith(f"-{target.name}"):
        yield StackChoice((), {"name": tags["name"].text.rpartition("-")[0]}, "Name", tags["name"].line)
    if "release" in tags:
        yield StackChoice((), {"release": tags["release"].text}, "Release", tags["release"].line)


def _feature_choices(
    facts: ReadingFacts, built: Mapping[str, WrittenPackage], package: WrittenPackage
) -> Iterator[StackChoice]:
    path, said = ("packages", package.name), feature_flags(facts, package)
    on_anywhere = {
        name for other in built.values() for name, (on, _) in feature_flags(facts, other).items() if on
    }
    for name, feature in facts.catalog.recipe(package.name).features.items():
        needed = [need.name for need in feature.needs if need.name not in facts.catalog.gpus]
        if name in said:
            on, (what, line) = said[name]
        elif feature.adds and all(added in built for added in feature.adds):
            on, what, line = True, name, package.line
        elif gpu_state(facts, package, name) is False or (needed and not set(needed) <= set(built)):
            on, what, line = False, f"no {name}", package.line
        else:
            continue
        # Only what the stack would not do by itself is written.
        if on and not feature.default and name not in facts.catalog.gpus:
            yield StackChoice(path, {"with": name}, what, line)
        elif not on and (feature.default or name in on_anywhere):
            yield StackChoice(path, {"without": name}, what, line)


def _flag_choices(facts: ReadingFacts, draft: Draft, package: WrittenPackage) -> Iterator[StackChoice]:
    planned_package = draft.plan.package(package.name)
    planned = {flag_meaning(flag.flag)[0]: flag for flag in planned_package.flags}
    places = pointers(planned_package.recipe)
    for index, (text, line) in enumerate(effective_flags(package).values()):
        verdict = judge(facts, package, text) if text.startswith("-") else None
        flag = verdict.replacement or text if verdict and verdict.kind == "renamed" else text
        option, on, value = flag_meaning(flag)
        ours = planned.get(option)
        if (ours and flag_meaning(ours.flag) == (option, on, value)) or (line, text) in draft.refused:
            continue
        if not is_known(text) or (text, line) in package.unresolved:
            draft.leave_out(line, f"{text}: what it gives is unknown")
        elif verdict and verdict.kind in ("dropped", "fatal", "later"):
            draft.leave_out(line, f"{text}: {verdict.why}")
        elif ours and (ours.layout or (option in places and on == flag_meaning(ours.flag)[1])):
            if value:
                draft.leave_out(line, f"{text} of {package.name}: the stack passes {ours.flag}")
        elif index >= _MOST_FLAGS:
            draft.leave_out(line, f"{text}: there are more than {_MOST_FLAGS} flags")
        else:
            yield StackChoice(("packages", package.name), {"flags": flag}, text, line)


def _note_the_rest(draft: Draft, files: Sequence[BuildFile], kept: list[WrittenPackage]) -> None:
    plan = draft.plan
    for package in kept:
        for patch in package.source.patches:
            draft.leave_out(
                package.source.line, f"the patch {patch}: list its file under `patches` of {package.name}"
            )
        if package.source.edited:
            draft.leave_out(package.line, f"edits to the source of {package.name}: make them a patch")
        ours = set(plan.package(package.name).ldflags)
        for variable in ("LDFLAGS", "CPPFLAGS", "LIBS"):
            if theirs := [word for word in package.environment.get(variable, "").split() if word not in ours]:
                draft.leave_out(package.line, f"{variable} of {package.name}: {' '.join(theirs)}")
    lists = [plan.fetch_packages, plan.toolchain_packages, plan.image_packages]
    lists += [planned_package.build_packages for planned_package in plan.packages]
    installed = {package_name(name) for names in lists for name in names}
    named = {package_name(name) for file in files for stage in file.stages for name in stage.system_packages}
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


def _header(files: Sequence[BuildFile], draft: Draft) -> str:
    lines = [
        f"Imported from {', '.join(file.path for file in files)}.",
        "The recipes add flags of their own; `stackgen diff` against the original shows them.",
        "Not carried over:",
    ]
    for line, text in sorted(dict.fromkeys(draft.left_out), key=lambda item: (item[0] is None, item[0] or 0)):
        lines.append(f"- line {line}: {text}" if line and len(files) == 1 else f"- {text}")
    one_line = (re.sub(r"[\s\ufeff\ufffe\uffff]+", " ", presentable(line)) for line in lines)
    return "".join(f"# {printable(line)}\n" for line in one_line)
