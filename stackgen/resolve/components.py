"""Fills in one component of the plan from its recipe."""

import os
from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from stackgen.base.errors import StackgenError, Unsupported, suggest
from stackgen.base.paths import TEMPLATES
from stackgen.model.plan import Commands, LocalFile, Notice, Package, PlannedProof, Plugins, Setting
from stackgen.model.recipe import GPUS, Feature, Need, Piece, Step, System
from stackgen.resolve.flags import choose_flags
from stackgen.resolve.graph import ChosenPackage, Graph
from stackgen.resolve.placeholders import Placeholders, packaging_of
from stackgen.resolve.request import Request
from stackgen.resolve.sources import choose_archive, choose_patches, choose_repository

Role = Literal["build", "run"]


def unique(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))


class PackageMaker:
    def __init__(self, request: Request, graph: Graph, prefix: str) -> None:
        self.request = request
        self.graph = graph
        self.select = graph.situation.select
        self.placeholders = Placeholders(request, graph, prefix)
        self.fill = self.placeholders.fill
        self.made: dict[str, Package] = {}
        self.warnings: list[Notice] = []

    def make(self, member: ChosenPackage) -> Package:
        name = member.name
        direct = {need.name for need in member.needs}
        reachable = direct.union(*(self.made[need].all_needs for need in direct))
        packaged = packaging_of(member)
        self.check_choice(member)
        component = Package(
            name=name,
            recipe=member.recipe,
            version=member.version or self.bundled_version(member),
            origin=member.origin,
            where=member.where,
            root=self.placeholders.values[name]["root"],
            stubs=self.placeholders.values[name].get("stubs"),
            needs=tuple(other for other in self.made if other in direct),
            all_needs=tuple(other for other in self.made if other in reachable),
            features=tuple(member.features),
            repository=choose_repository(member, self.request, self.graph, self.placeholders),
            setup=self.commands(packaged.setup if packaged else (), name),
            proofs=self.proofs(member) if member.origin in ("source", "vendor") else (),
        )
        if member.origin == "source":
            component = self.as_built(member, component)
        elif packaged:
            whole = [Need(name=name)]
            component = replace(
                component,
                build_packages=unique(self.brought(whole, "build")),
                run_packages=unique(self.brought(whole, "run")),
            )
            if not component.build_packages and not component.run_packages:
                distro = self.request.stack.distro
                hint = f"Use --from {name}=PATH, or add the packages to the recipe with --recipes."
                raise Unsupported(
                    f"no {member.origin} packages of {name} are known for {distro}",
                    self.request.choice(name).origin,
                    hint,
                )
        self.made[name] = component
        return component

    def as_built(self, member: ChosenPackage, component: Package) -> Package:
        name, recipe = member.name, member.recipe
        chosen = choose_flags(member, self.request, self.graph, self.placeholders)
        self.warnings += chosen.warnings
        archive = choose_archive(member, self.request, self.placeholders)
        plugins = tuple(self.plugins(member))
        core = [
            piece for feature, piece in member.pieces if feature not in [plugin.gpu for plugin in plugins]
        ]
        tools = {"autotools": [] if archive.official else ["autotools"], "cmake": ["cmake"]}.get(
            recipe.build, []
        )
        build = [package for tool in tools for package in self.system_row(tool, "build")]
        build += self.brought(member.needs, "build")
        for other in (self.graph.members[need] for need in (*component.all_needs, name)):
            if other.origin == "source":
                build += self.system(
                    [row for _, piece in other.pieces for row in piece.system], other.name, "build"
                )
                build += self.brought([need for need in other.needs if need.name not in GPUS], "build")
        run = self.system([row for _, piece in member.pieces for row in piece.system], name, "run")
        run += [package for piece in core for package in self.brought(self.select(piece.needs, name), "run")]
        return replace(
            component,
            archive=archive,
            patches=choose_patches(member, self.request),
            flags=chosen.flags,
            pruned=chosen.pruned,
            ldflags=self.ldflags(member),
            params=self.params(member),
            plugins=plugins,
            build_packages=unique(build),
            run_packages=unique(run),
            build_steps=self.commands(recipe.build_steps, name),
            install_steps=self.commands(recipe.install_steps, name),
            after_install=self.commands(
                [step for _, piece in member.pieces for step in piece.after_install], name
            ),
            scripts=tuple(self.script(name, script) for script in recipe.scripts),
            build_env=tuple(
                Setting(name=key, value=self.fill(value, name)) for key, value in recipe.build_env.items()
            ),
        )

    def check_choice(self, member: ChosenPackage) -> None:
        """A choice that would have no effect is a mistake worth stopping for."""
        choice, name = self.request.choice(member.name), member.name
        if member.origin != "source":
            for key, given in (
                ("flags", choice.flags),
                ("patches", choice.patches),
                ("with", choice.with_),
                ("params", tuple(choice.params)),
            ):
                if given:
                    hint = f"Remove them, or use --from {name}=source."
                    raise StackgenError(
                        f"{name} comes from {member.where}, so `{key}` has no effect", given[0], hint
                    )
        if member.origin in ("source", "bundled") and (choice.libdir or choice.stubs):
            message = f"{name} is built here, so its layout is the stack's"
            raise StackgenError(message, choice.libdir or choice.stubs, "Remove `libdir` and `stubs`.")
        if choice.params and not member.recipe.params_file:
            raise StackgenError(
                f"{name} has no parameter file", next(iter(choice.params)), "Remove `params`."
            )

    def bundled_version(self, member: ChosenPackage) -> str | None:
        for host in self.graph.members.values() if member.origin == "bundled" else ():
            release = host.recipe.releases.get(host.version or "")
            for pin in release.bundles.split() if release else ():
                if pin.startswith(f"{member.name}@"):
                    return pin.partition("@")[2]
        return None

    def system_row(self, need: str, role: Role) -> tuple[str, ...]:
        table = self.request.distro.packages
        if need not in table:
            hint = suggest(
                need, table, "Name packages directly, as {family: rpm, build: [NAME], run: [NAME]}."
            )
            raise StackgenError(
                f'{self.request.stack.distro} has no row "{need}" of system packages', need, hint
            )
        return table[need].build if role == "build" else table[need].run

    def system(self, rows: Iterable[System], owner: str, role: Role) -> list[str]:
        packages: list[str] = []
        for row in self.select(rows, owner):
            packages += self.system_row(row.need, role) if row.need else ()
            packages += [self.fill(package, owner) for package in (row.build if role == "build" else row.run)]
        return packages

    def brought(self, needs: Iterable[Need], role: Role) -> list[str]:
        """The vendor's or distro's packages behind some needs."""
        packages = []
        for need in needs:
            if packaged := packaging_of(self.graph.members[need.name]):
                rows = [
                    row
                    for row in packaged.packages
                    if not (need.parts and row.part) or set(row.part) & set(need.parts)
                ]
                packages += self.system(rows, need.name, role)
        return packages

    def plugins(self, member: ChosenPackage) -> Iterable[Plugins]:
        for name, feature in member.features.items():
            files = tuple(
                file for pattern in self.select(feature.plugins, member.name) for file in pattern.name
            )
            if files:
                requires = unique(self.brought(self.select(feature.needs, member.name), "run"))
                title = self.graph.members[name].recipe.title if name in self.graph.members else name
                yield Plugins(gpu=name, title=title, files=files, requires=requires)

    def ldflags(self, member: ChosenPackage) -> tuple[str, ...]:
        # With RUNPATH rather than RPATH, LD_LIBRARY_PATH can point a check at the new files.
        flags = ["-Wl,--enable-new-dtags", self.fill("-Wl,-rpath,{prefix}/lib", member.name)]
        for need in member.needs:
            other, values = self.graph.members[need.name], self.placeholders.values[need.name]
            if other.origin in ("source", "bundled") or (
                values["root"] == "/usr" and not values["given_libdir"]
            ):
                continue
            flags.append(f"-Wl,-rpath,{values['libdir']}")
            if values["given_libdir"]:
                flags.append(f"-L{values['libdir']}")
            elif other.origin == "path" and not other.recipe.gpu:
                flags.append(f"-Wl,-rpath,{values['root']}/lib64")
        for _, piece in member.pieces:
            flags += [
                self.fill(flag, member.name)
                for item in self.select(piece.ldflags, member.name)
                for flag in item.flag
            ]
        return tuple(filter(None, dict.fromkeys(flags)))

    def params(self, member: ChosenPackage) -> tuple[Setting, ...]:
        params = {
            param.name: Setting(name=param.name, value=self.fill(param.value, member.name), why=param.why)
            for _, piece in member.pieces
            for param in self.select(piece.params, member.name)
        }
        params |= {
            key: Setting(name=key, value=value)
            for key, value in self.request.choice(member.name).params.items()
        }
        return tuple(params.values())

    def proofs(self, member: ChosenPackage) -> tuple[PlannedProof, ...]:
        name = member.name
        planned = []
        for feature, piece in member.pieces:
            for proof in self.select(piece.proof, name):
                texts = {key: getattr(proof, key) for key in ("file", "links", "contains", "run", "shows")}
                filled = replace(
                    proof,
                    **{key: self.fill(text, name) for key, text in texts.items() if text and "{" in text},
                )
                planned.append(
                    PlannedProof(proof=filled, package=name, feature=feature, cause=self.cause(piece, name))
                )
        return tuple(planned)

    def cause(self, piece: Piece, name: str) -> str:
        usual = (
            "configure did not find what it needs"
            if isinstance(piece, Feature)
            else "a library that it needs is missing"
        )
        return self.fill(piece.cause, name) or usual

    def commands(self, steps: Iterable[Step], owner: str) -> tuple[Commands, ...]:
        return tuple(
            Commands(lines=tuple(filter(None, (self.fill(line, owner) for line in step.run))), why=step.why)
            for step in self.select(steps, owner)
        )

    def script(self, package: str, name: str) -> LocalFile:
        shared = os.path.join(TEMPLATES, "files", name)
        paths = self.request.catalog.files(package, name)
        if not paths and os.path.isfile(shared):
            paths = [shared]
        if not paths or "/" in name:
            raise StackgenError(
                f'there is no script "{name}" beside the recipe', name, "Put it beside recipe.yaml."
            )
        return LocalFile(name=name, path=paths[-1])
