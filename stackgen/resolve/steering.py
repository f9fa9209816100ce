"""Chooses default versions that go together, and refuses pins that cannot build."""

from typing import NamedTuple

from stackgen.base.errors import StackgenError, Unsupported, place_of, suggest
from stackgen.base.versions import parse_version
from stackgen.model.plan import Notice
from stackgen.model.recipe import GPUS
from stackgen.resolve.graph import Graph, build_graph
from stackgen.resolve.request import Request


class Objection(NamedTuple):
    severity: str
    why: str
    about: tuple[str, ...]
    fix: str = ""
    at: str | None = None


class Outcome(NamedTuple):
    graph: Graph
    notes: list[str]
    warnings: list[Notice]


def settle(request: Request) -> Outcome:
    """Try each default that an objection names, one at a time, until none improves."""
    versions: dict[str, str] = {}
    graph = build_graph(request, versions)
    _check_features(request, graph)
    objections = _objections(request, graph)
    reasons: dict[str, str] = {}
    improved = True
    while improved and any(_cost(objections)):
        improved = False
        for name in list(graph.members):
            against = [item for item in objections if name in item.about and item.severity != "note"]
            member = graph.members.get(name)
            if not against or not member or member.pinned or member.origin not in ("source", "vendor"):
                continue
            for release in request.candidates(name):
                trial = build_graph(request, versions | {name: release})
                found = _objections(request, trial)
                if _cost(found) < _cost(objections):
                    versions[name], graph, objections, improved = release, trial, found, True
                    reasons[name] = against[0].why
                if not any(name in item.about and item.severity != "note" for item in objections):
                    break
    for objection in objections:
        if objection.severity == "error":
            raise _refusal(request, graph, versions, objection)
    notes = [
        f"{graph.members[name].label} was chosen over {request.candidates(name)[0]}: {why}"
        for name, why in reasons.items()
        if name in graph.members
    ]
    notes += [item.why for item in objections if item.severity == "note"]
    warnings = [
        Notice(message=f"{_subjects(graph, item)}: {item.why} {item.fix}".strip())
        for item in objections
        if item.severity == "warning"
    ]
    return Outcome(graph, notes, warnings)


def _cost(objections: list[Objection]) -> tuple[int, int]:
    severities = [objection.severity for objection in objections]
    return severities.count("error"), severities.count("warning")


def _subjects(graph: Graph, objection: Objection) -> str:
    return " with ".join(graph.members[name].label for name in objection.about)


def _objections(request: Request, graph: Graph) -> list[Objection]:
    objections = []
    for name, member in graph.members.items():
        # What another builder did with a release is its own affair; who may use it still is ours.
        for constraint in graph.situation.select(member.recipe.constraints, name):
            if member.origin in ("source", "vendor") or not constraint.gcc:
                objections.append(
                    Objection(constraint.severity, constraint.why, (name, *constraint.using), constraint.fix)
                )
        wishes = request.wishes(name)
        for feature, why in member.unavailable.items():
            on, word = wishes.get(feature, (feature in request.gpus, ""))
            if on and feature in GPUS:
                objections.append(Objection("warning", f"built without {feature}. {why}", (name,)))
            elif on:
                elsewhere = (
                    word == feature
                    and feature not in request.choice(name).with_
                    and any(feature in other.features for other in graph.members.values())
                )
                severity = "warning" if elsewhere else "error"
                objections.append(Objection(severity, f"{feature} cannot be on. {why}", (name,), at=word))
    return objections


def _refusal(request: Request, graph: Graph, versions: dict[str, str], objection: Objection) -> Unsupported:
    hints = []
    for name in objection.about:
        member = graph.members[name]
        if member.version is None:
            continue
        current = parse_version(member.version)
        newer = [release for release in reversed(member.recipe.releases) if parse_version(release) > current]
        older = [release for release in member.recipe.releases if parse_version(release) < current]
        for release in newer + older:
            if not _cost(_objections(request, build_graph(request, versions | {name: release})))[0]:
                hints.append(f"{member.recipe.title} {release} works: --pin {name}@{release}.")
                break
    written = [
        objection.at,
        *(graph.members[name].version for name in objection.about if graph.members[name].pinned),
    ]
    at = next((text for text in written if place_of(text)), None)
    return Unsupported(
        f"{_subjects(graph, objection)}: {objection.why}", at, " ".join([objection.fix, *hints]).strip()
    )


def _check_features(request: Request, graph: Graph) -> None:
    """What was asked for must reach some package that is built."""
    built = [member for member in graph.members.values() if member.origin == "source"]
    offered = {feature for member in built for feature in member.recipe.features}
    for gpu in request.gpus:
        if gpu not in graph.members and not any(gpu in member.features for member in built):
            why = " ".join(member.unavailable[gpu] for member in built if gpu in member.unavailable)
            raise Unsupported(
                f"no package of this stack can be built with {gpu}", gpu, why or "Use --gpu none."
            )
    for word in (*request.stack.with_, *request.stack.without):
        owner, _, feature = word.rpartition(".")
        if feature in offered and (not owner or owner in (member.name for member in built)):
            continue
        catalog = request.catalog
        owners = [name for name in catalog.package_names if feature in catalog.recipe(name).features]
        if not owners:
            see = f"`stackgen list {request.target}` shows a package's features."
            raise StackgenError(
                f'no package has a feature "{word}"', word, suggest(word, sorted(offered), see)
            )
        if word in request.stack.with_:
            message = (
                f"{feature} is a feature of {owner or ' and '.join(owners)}, which this stack does not build"
            )
            raise StackgenError(message, word, f"Build that package from source, or leave {feature} out.")
