"""A package's configure flags: the recipe's, then the user's, pruned for the version."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from stackgen.base.errors import StackgenError, located, place_of
from stackgen.load.catalog import Catalog
from stackgen.model.install_dirs import folder_outside
from stackgen.model.options import Switch, judged_by, matches_pattern, parse_switch
from stackgen.model.plan import Notice, Package, PlannedFlag
from stackgen.model.recipe import Flag
from stackgen.resolve.chosen import ChosenPackage
from stackgen.resolve.graph import Graph
from stackgen.resolve.placeholders import Placeholders, packages_named
from stackgen.resolve.request import Request

_LAYOUT = {
    "autotools": ("--prefix={prefix}", "--libdir={prefix}/lib"),
    "cmake": ("-DCMAKE_INSTALL_PREFIX={prefix}", "-DCMAKE_INSTALL_LIBDIR=lib"),
    "make": ("PREFIX={prefix}",),
    "script": (),
}
_LAYOUT_WHY = ("All packages of the stack share one prefix.", "Distros disagree on lib and lib64.")
_USER_WHY = "Given by the stack."


class ChosenFlags(Struct, frozen=True):
    flags: tuple[PlannedFlag, ...]
    pruned: tuple[PlannedFlag, ...]
    warnings: list[Notice]


def choose_flags(
    package: ChosenPackage, request: Request, graph: Graph, placeholders: Placeholders
) -> ChosenFlags:
    chooser = _Chooser(package, request, graph, placeholders)
    chooser.add_recipe_flags()
    for flag in request.choice(package.name).flags:
        chooser.add_user_flag(flag)
    chooser.check_folders()
    return ChosenFlags(
        tuple(_without_repeated_reasons(list(chooser.flags.values()))),
        tuple(chooser.pruned),
        chooser.warnings,
    )


def unread_releases(built: Iterable[Package], catalog: Catalog) -> Iterator[str]:
    """A note on each release whose flags were judged by an older one."""
    for package in built:
        if older := judged_by(catalog.read_up_to(package.name), package.version or "0"):
            yield (
                f"the configure options of {package.recipe.title} {package.version} were not read, "
                f"so its flags were judged by {older}."
            )


def _without_repeated_reasons(flags: list[PlannedFlag]) -> Iterator[PlannedFlag]:
    for index, flag in enumerate(flags):
        repeated = flag.surprising and index and flags[index - 1].why == flag.why
        yield replace(flag, surprising=False) if repeated else flag


class _Chooser:
    def __init__(
        self, package: ChosenPackage, request: Request, graph: Graph, placeholders: Placeholders
    ) -> None:
        self.package = package
        self.request = request
        self.situation = graph.situation
        self.providers = graph.providers
        self.placeholders = placeholders
        # By option, as only the last flag of an option counts.
        self.flags: dict[str, PlannedFlag] = {}
        self.layout: list[PlannedFlag] = []
        self.pruned: list[PlannedFlag] = []
        self.warnings: list[Notice] = []
        # For a flag such as --with-hwloc=…, the package whose place it gives.
        self.points_at: dict[str, str] = {}

    def add_recipe_flags(self) -> None:
        package = self.package
        for text, why in zip(_LAYOUT[package.recipe.build], _LAYOUT_WHY, strict=False):
            self.layout.append(
                PlannedFlag(flag=self.placeholders.fill(text, package.name), why=why, layout=True)
            )
            self.keep(self.layout[-1])
        for name, feature in package.recipe.features.items():
            if name in package.features:
                self.add(feature.flags, feature.summary or f"{name} is on.", name)
            elif name in package.unavailable and (feature.default or name in self.request.gpus):
                self.add(feature.otherwise, package.unavailable[name], name, surprising=True)
            else:
                self.add(feature.otherwise, f"{name} is off, whatever the builder has installed.", name)
        self.add(package.recipe.flags, "The recipe always passes it.", None)

    def add(self, items: tuple[Flag, ...], why: str, feature: str | None, surprising: bool = False) -> None:
        for item in self.situation.select(items, self.package.name):
            for template in item.flag:
                text = self.placeholders.fill(template, self.package.name)
                if template.endswith(".location}"):
                    text = text.removesuffix("=yes")
                if text and (flag := self.prune(text, from_recipe=True)):
                    for named in packages_named(template):
                        self.points_at[flag] = self.providers.get(named, named)
                    comment = surprising or (bool(item.why) and not item.obvious)
                    self.place(
                        PlannedFlag(flag=flag, why=item.why or why, surprising=comment, feature=feature)
                    )

    def place(self, new: PlannedFlag) -> None:
        """A site's flag comes after ours and replaces it, but a general "off" yields to a feature."""
        rival = self.rival_of(new.flag)
        switch = parse_switch(new.flag)
        if rival is None:
            self.keep(new)
        elif new.feature or not rival.feature or not switch or switch.on:
            self.keep(replace(new, feature=new.feature or rival.feature))

    def rival_of(self, flag: str) -> PlannedFlag | None:
        return self.flags.get(_option_of(flag))

    def keep(self, flag: PlannedFlag) -> None:
        """In the place of its rival, or else last."""
        self.flags[_option_of(flag.flag)] = flag

    def prune(self, flag: str, from_recipe: bool = False) -> str | None:
        """The flag as this release takes it, or None."""
        package = self.package
        assert package.version is not None
        verdict = self.request.catalog.judge(package.name, package.version, flag)
        if verdict.kind == "valid":
            return flag
        if verdict.kind == "unknown":
            self.warn(f"passing on {flag}, though {verdict.why}", flag)
            return flag
        self.pruned.append(PlannedFlag(flag=flag, why=verdict.why))
        if verdict.kind == "renamed":
            assert verdict.replacement is not None
            self.warn(f"translated {flag}: {verdict.why}", flag)
            return located(verdict.replacement, place_of(flag))
        switch = parse_switch(flag)
        # Nothing is lost by not turning off what the release does not have yet.
        if not (from_recipe and verdict.kind == "later" and switch and not switch.on):
            self.warn(f"left out {flag}: {verdict.why}", flag)
        return None

    def warn(self, message: str, flag: str) -> None:
        self.warnings.append(Notice(message=message, at=flag, strict=True))

    def add_user_flag(self, written: str) -> None:
        name = self.package.name
        if not written.strip():
            raise StackgenError(f"an empty flag for {name}", written, "Remove it.")
        for ours in self.layout:
            if written.split("=")[0] == ours.flag.split("=")[0]:
                hint = "All packages of a stack share one layout; set it with --prefix, or `prefix:`."
                raise StackgenError(f"{written} would move {name} out of the stack", written, hint)
        if written.startswith("LDFLAGS="):
            message = (
                f"{written} replaces the run-time paths of {name}; `toolchain.ldflags` adds to them instead."
            )
            self.warnings.append(Notice(message=message, at=written))
        flag = self.prune(written)
        if flag is None:
            return
        switch = parse_switch(flag)
        if switch:
            self.check_conflicts(flag, switch)
        rival = self.rival_of(flag)
        if rival is None:
            self.keep(PlannedFlag(flag=flag, why=_USER_WHY))
        elif rival.flag != flag and self.overrides(flag, switch, rival):
            self.pruned.append(PlannedFlag(flag=rival.flag, why=f"The stack gives {flag} instead."))
            if _are_from_one_place(rival.flag, flag):
                message = f"{name} is given both {rival.flag} and {flag}, and only the last counts."
                self.warnings.append(Notice(message=message, at=flag))
            why = f"Given by the stack, in place of {rival.flag}."
            self.keep(PlannedFlag(flag=flag, why=why, feature=rival.feature))

    def check_folders(self) -> None:
        prefix = self.placeholders.common["prefix"]
        for flag in (item.flag for item in self.flags.values() if not item.layout and "=" in item.flag):
            if folder := folder_outside(flag, prefix):
                message = (
                    f"{flag} puts files of {self.package.name} in {folder}. Only {prefix} is packaged "
                    "and copied to the final image, so choose a folder below it."
                )
                self.warnings.append(Notice(message=message, at=flag))

    def check_conflicts(self, flag: str, switch: Switch) -> None:
        for name, feature in self.package.features.items():
            for conflict in self.situation.select(feature.conflicts, self.package.name):
                if any(matches_pattern(switch, pattern) for pattern in conflict.flag):
                    hint = f"{conflict.why} Remove it, or use {self.turn(name, False)}."
                    raise StackgenError(f"{flag} contradicts the feature {name}", flag, hint)

    def overrides(self, flag: str, switch: Switch | None, rival: PlannedFlag) -> bool:
        """Whether the user's flag takes the place of ours. Raises where it would undo a choice."""
        ours = parse_switch(rival.flag)
        if switch is None or ours is None:
            return True
        if rival.feature and switch.on != ours.on:
            on = rival.feature in self.package.features
            message = f"{flag} contradicts the feature {rival.feature}, which is {'on' if on else 'off'}"
            why_not = self.package.unavailable.get(rival.feature)
            hint = f"Remove it. {why_not}" if why_not else f"Use {self.turn(rival.feature, not on)} instead."
            raise StackgenError(message, flag, hint)
        if used := self.points_at.get(rival.flag):
            if switch.on and switch.value in (None, "yes"):
                self.pruned.append(PlannedFlag(flag=flag, why=f"{rival.flag} says it already."))
                return False
            raise StackgenError(f"{flag} contradicts {rival.flag}", flag, _how_to_move(used, switch))
        if rival.why != _USER_WHY and (lacking := _dropped_items(ours, switch)):
            message = f"{flag} replaces a list that the stack depends on"
            raise StackgenError(message, flag, f"{rival.why} Add {','.join(lacking)} to it.")
        return True

    def turn(self, feature: str, on: bool) -> str:
        """The option that turns a feature of this package on or off."""
        is_gpu = feature in self.request.gpu_features
        if is_gpu and on and feature not in self.request.gpus:
            return f"--gpu {feature} (a GPU is chosen there, not by --with)"
        verb = "--with" if on else "--without"
        if is_gpu:
            return f"{verb} {self.package.name}.{feature}, or another --gpu,"
        word = feature if self.package.name == self.request.target else f"{self.package.name}.{feature}"
        paths = [f"--from {name}=PATH" for name in self.needs_without_origin(feature)] if on else []
        return " ".join([verb, word, *paths])

    def needs_without_origin(self, feature: str) -> list[str]:
        catalog = self.request.catalog
        needs = self.situation.select(self.package.recipe.features[feature].needs, self.package.name)
        names = [need.name for need in needs if need.name in catalog.outlines]
        unplaced = [name for name in names if not self.request.choice(name).origin]
        return [name for name in unplaced if catalog.recipe(name).origin == "none"]


def _are_from_one_place(one: str, other: str) -> bool:
    """An option may well override the stack file, and the stack file a recipe."""
    first, second = place_of(one), place_of(other)
    return first is not None and second is not None and first.file == second.file


def _how_to_move(package: str, switch: Switch) -> str:
    if switch.option.endswith("-libdir"):
        return f"Set `libdir` or `stubs` of {package} in the stack file instead."
    if not switch.on:
        return f"Remove it: the stack needs {package}."
    where = switch.value if switch.value and switch.value.startswith("/") else "WHERE"
    return f"Use --from {package}={where} instead, so that every package agrees."


def _dropped_items(ours: Switch, theirs: Switch) -> list[str]:
    """What `theirs` leaves out, where the value of `ours` is a list."""
    if not ours.value or "," not in ours.value or not theirs.value:
        return []
    return sorted(set(ours.value.split(",")) - set(theirs.value.split(",")))


@cache
def _option_of(flag: str) -> str:
    """What two flags share when only the later one counts: a switch's option, or the NAME of NAME=…"""
    if switch := parse_switch(flag):
        return switch.option
    assignment = re.match(r"(-D)?\w+=", flag)
    return assignment[0] if assignment else flag
