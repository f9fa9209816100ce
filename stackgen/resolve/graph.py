"""Which components a stack has, where each comes from, and which features are on."""

from typing import NamedTuple, cast

from stackgen.base.errors import StackgenError, Unsupported
from stackgen.model.conditions import Situation
from stackgen.model.recipe import GPUS, Feature, Need, OriginKind, Piece, Recipe
from stackgen.resolve.request import Request


class ChosenPackage:
    """One component while the plan is being made."""

    def __init__(self, name: str, recipe: Recipe, where: str) -> None:
        self.name = name
        self.recipe = recipe
        self.where = where
        self.origin = cast(OriginKind, "path" if where.startswith("/") else where)
        self.version: str | None = None
        self.pinned = False
        self.features: dict[str, Feature] = {}
        # Features that cannot be had, each with the reason.
        self.unavailable: dict[str, str] = {}
        self.needs: list[Need] = []

    @property
    def pieces(self) -> list[tuple[str | None, Piece]]:
        return [(None, self.recipe), *self.features.items()]

    @property
    def label(self) -> str:
        return f"{self.recipe.title} {self.version}" if self.version else self.recipe.title


class Graph(NamedTuple):
    """`members` is in build order."""

    members: dict[str, ChosenPackage]
    situation: Situation


def build_graph(request: Request, versions: dict[str, str]) -> Graph:
    """`versions` overrides the default or pinned version of some components."""
    origins: dict[str, str] = {}
    while True:
        graph = _Walk(request, versions, origins).run()
        implied = _implied_origins(request, graph)
        if implied.keys() <= origins.keys():
            return graph
        origins = implied | origins


class _Walk:
    def __init__(self, request: Request, versions: dict[str, str], origins: dict[str, str]) -> None:
        self.request = request
        self.versions = versions
        self.origins = origins
        self.members: dict[str, ChosenPackage] = {}
        self.added: list[tuple[str, str]] = []
        self.situation = Situation(
            arch=request.arch,
            family=request.distro.family,
            distros=request.catalog.lineage(request.stack.distro),
            gcc=request.gcc,
        )

    def run(self) -> Graph:
        self.visit(self.request.target, (), self.request.target)
        for name, word in self.added:
            self.visit(name, (), word)
        return Graph(self.members, self.situation)

    def visit(self, name: str, chain: tuple[str, ...], asked_by: str) -> None:
        if name in self.members:
            return
        if name in chain:
            cycle = " -> ".join((*chain[chain.index(name) :], name))
            raise StackgenError(
                f"these packages need each other: {cycle}", name, "Remove one of the `needs`."
            )
        member = self.member(name, chain, asked_by)
        self.situation.versions[name] = member.version
        self.situation.origins[name] = "distro" if member.where == "/usr" else member.origin
        if member.origin == "source":
            self.choose_features(member)
        wishes = self.request.wishes(name)
        for feature, piece in member.pieces if member.origin != "bundled" else ():
            word = wishes[feature][1] if feature in wishes else feature or asked_by
            word = next((gpu for gpu in self.request.gpus if gpu == feature), word)
            for need in self.situation.select(piece.needs, name):
                member.needs.append(need)
                self.visit(need.name, (*chain, name), word)
            self.added += [(added, word) for added in getattr(piece, "adds", ())]
        self.members[name] = member

    def member(self, name: str, chain: tuple[str, ...], asked_by: str) -> ChosenPackage:
        request = self.request
        recipe, choice = request.catalog.recipe(name), request.choice(name)
        if recipe.arches and request.arch not in recipe.arches:
            message = (
                f"{recipe.title} does not exist for {request.arch}, only for {' and '.join(recipe.arches)}"
            )
            raise Unsupported(message, asked_by, f"Use --arch {recipe.arches[0]}, or leave {name} out.")
        where = choice.origin or self.origins.get(name) or recipe.origin or "source"
        wants_build = choice.version or choice.source or choice.flags
        if not choice.origin and where == "bundled" and (wants_build or not self.is_bundled(name, chain)):
            where = "source"
        where = "/" + "/".join(filter(None, where.split("/"))) if where.startswith("/") else where.lower()
        member = ChosenPackage(name, recipe, where)
        self.check_origin(member, chain, choice.origin or asked_by)
        member.version = request.pinned_version(name, member.origin)
        member.pinned = member.version is not None
        if name in self.versions:
            member.version = self.versions[name]
        elif not member.pinned and member.origin in ("source", "vendor"):
            member.version = next(iter(request.candidates(name)), None)
        if member.origin == "source" and member.version is None:
            hint = "Add `releases` to its recipe, or give `version` and `source` in the stack file."
            raise StackgenError(f"no release of {name} is known", recipe.name, hint)
        return member

    def is_bundled(self, name: str, chain: tuple[str, ...]) -> bool:
        return any(name in self.request.catalog.recipe(user).bundles for user in chain)

    def check_origin(self, member: ChosenPackage, chain: tuple[str, ...], at: str) -> None:
        name, recipe = member.name, member.recipe
        if member.where == "none":
            hint = f"Say where it is installed: --from {name}=/path, or `from:` in the stack file."
            raise StackgenError(
                f"{chain[-1] if chain else 'the stack'} needs {name}, which stackgen does not build", at, hint
            )
        offered = {
            "source": bool(
                recipe.url or (recipe.releases and not recipe.vendor) or self.request.choice(name).source
            ),
            "vendor": recipe.vendor is not None,
            "distro": recipe.distro is not None,
            "bundled": self.is_bundled(name, chain),
        }
        if name == self.request.target and (member.origin != "source" or not offered["source"]):
            raise StackgenError(
                f"{name} is the target, but is not built from source", at, "Choose another target."
            )
        if not offered.get(member.origin, True):
            others = ", ".join([*(origin for origin, known in offered.items() if known), "an absolute path"])
            raise StackgenError(
                f"{name} cannot come from {member.origin}", at, f"It can come from: {others}."
            )

    def choose_features(self, member: ChosenPackage) -> None:
        wishes = self.request.wishes(member.name)
        on = self.situation.features[member.name] = set()
        for name, feature in member.recipe.features.items():
            reason = next(self.situation.select(feature.unavailable, member.name), None)
            if reason:
                member.unavailable[name] = reason.why
            elif wishes[name][0] if name in wishes else self.is_on_by_default(name, feature):
                on.add(name)
                member.features[name] = feature

    def is_on_by_default(self, name: str, feature: Feature) -> bool:
        if name in GPUS:
            return name in self.request.gpus
        given = [self.request.choice(need.name).origin for need in feature.needs if need.name not in GPUS]
        return feature.default or (bool(given) and all(given))


def _implied_origins(request: Request, graph: Graph) -> dict[str, str]:
    """A process must hold one copy of each library, so an external PMIx decides its hwloc and libevent."""
    implied = {}
    for user in graph.members.values():
        prebuilt = user.origin in ("distro", "path")
        for need in user.needs:
            used, written = graph.members[need.name], request.choice(need.name).origin
            private = used.origin == "bundled" and used.name not in user.recipe.bundles
            foreign = prebuilt and used.recipe.distro and not used.recipe.gpu and used.origin != "distro"
            if written and (private or (foreign and user.origin == "distro")):
                fix = "distro" if prebuilt else "source"
                message = f"{user.name} from {user.where} cannot share {used.name} from {used.where}"
                raise StackgenError(
                    message, written, f"One process would hold two. Use --from {used.name}={fix}."
                )
            if not written and (private or foreign):
                implied[used.name] = "distro" if prebuilt else "source"
    return implied
