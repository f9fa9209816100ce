"""A package's configure flags: the recipe's, then the user's, pruned for the version."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from stackgen.base.errors import StackgenError, located, place_of
from stackgen.model.options import Switch, parse_switch
from stackgen.model.plan import Notice, PlannedFlag
from stackgen.model.recipe import GPUS, Flag
from stackgen.resolve.graph import ChosenPackage, Graph
from stackgen.resolve.placeholders import Placeholders, components_named
from stackgen.resolve.request import Request

_LAYOUT = {
    "autotools": ("--prefix={prefix}", "--libdir={prefix}/lib"),
    "cmake": ("-DCMAKE_INSTALL_PREFIX={prefix}", "-DCMAKE_INSTALL_LIBDIR=lib"),
    "make": ("PREFIX={prefix}",),
    "script": (),
}
_LAYOUT_WHY = ("All packages of the stack share one prefix.", "Distros disagree on lib and lib64.")
_USER_WHY = "Given by the stack."


class ChosenFlags(NamedTuple):
    flags: tuple[PlannedFlag, ...]
    pruned: tuple[PlannedFlag, ...]
    warnings: list[Notice]


def choose_flags(
    member: ChosenPackage, request: Request, graph: Graph, placeholders: Placeholders
) -> ChosenFlags:
    chooser = _Chooser(member, request, graph, placeholders)
    chooser.add_recipe_flags()
    for flag in request.choice(member.name).flags:
        chooser.add_user_flag(flag)
    return ChosenFlags(
        tuple(_without_repeated_reasons(chooser.flags)), tuple(chooser.pruned), chooser.warnings
    )


def _without_repeated_reasons(flags: list[PlannedFlag]) -> Iterator[PlannedFlag]:
    for index, flag in enumerate(flags):
        repeated = flag.surprising and index and flags[index - 1].why == flag.why
        yield replace(flag, surprising=False) if repeated else flag


class _Chooser:
    def __init__(
        self, member: ChosenPackage, request: Request, graph: Graph, placeholders: Placeholders
    ) -> None:
        self.member = member
        self.request = request
        self.situation = graph.situation
        self.placeholders = placeholders
        self.flags: list[PlannedFlag] = []
        self.pruned: list[PlannedFlag] = []
        self.warnings: list[Notice] = []
        # For a flag such as --with-hwloc=…, the component whose place it gives.
        self.points_at: dict[str, str] = {}

    def add_recipe_flags(self) -> None:
        member = self.member
        for text, why in zip(_LAYOUT[member.recipe.build], _LAYOUT_WHY, strict=False):
            self.flags.append(
                PlannedFlag(flag=self.placeholders.fill(text, member.name), why=why, layout=True)
            )
        for name, feature in member.recipe.features.items():
            if name in member.features:
                self.add(feature.flags, feature.summary or f"{name} is on.", name)
            elif name in member.unavailable and (feature.default or name in self.request.gpus):
                self.add(feature.otherwise, member.unavailable[name], name, surprising=True)
            else:
                self.add(feature.otherwise, f"{name} is off, whatever the builder has installed.", name)
        self.add(member.recipe.flags, "The recipe always passes it.", None)

    def add(self, items: tuple[Flag, ...], why: str, feature: str | None, surprising: bool = False) -> None:
        for item in self.situation.select(items, self.member.name):
            for template in item.flag:
                text = self.placeholders.fill(template, self.member.name)
                if template.endswith(".location}"):
                    text = text.removesuffix("=yes")
                if text and (flag := self.prune(text, from_recipe=True)):
                    for component in components_named(template):
                        self.points_at[flag] = component
                    comment = surprising or (bool(item.why) and not item.obvious)
                    self.place(
                        PlannedFlag(flag=flag, why=item.why or why, surprising=comment, feature=feature)
                    )

    def place(self, new: PlannedFlag) -> None:
        """A site's flag comes after ours and replaces it, but a general "off" yields to a feature."""
        rival = self.rival_of(new.flag)
        switch = parse_switch(new.flag)
        if rival is None:
            self.flags.append(new)
        elif new.feature or not rival.feature or not switch or switch.on:
            self.flags[self.flags.index(rival)] = replace(new, feature=new.feature or rival.feature)

    def rival_of(self, flag: str) -> PlannedFlag | None:
        option = _option_of(flag)
        return next((ours for ours in self.flags if _option_of(ours.flag) == option), None)

    def prune(self, flag: str, from_recipe: bool = False) -> str | None:
        """The flag as this release takes it, or None."""
        member = self.member
        assert member.version is not None
        verdict = self.request.catalog.judge(member.name, member.version, flag)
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
        name = self.member.name
        if not written.strip():
            raise StackgenError(f"an empty flag for {name}", written, "Remove it.")
        for ours in self.flags:
            if ours.layout and written.split("=")[0] == ours.flag.split("=")[0]:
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
            self.flags.append(PlannedFlag(flag=flag, why=_USER_WHY))
        elif rival.flag != flag and self.overrides(flag, switch, rival):
            self.pruned.append(PlannedFlag(flag=rival.flag, why=f"The stack gives {flag} instead."))
            why = f"Given by the stack, in place of {rival.flag}."
            self.flags[self.flags.index(rival)] = PlannedFlag(flag=flag, why=why, feature=rival.feature)

    def check_conflicts(self, flag: str, switch: Switch) -> None:
        for name, feature in self.member.features.items():
            for conflict in self.situation.select(feature.conflicts, self.member.name):
                if any(_is_conflict(switch, pattern) for pattern in conflict.flag):
                    hint = f"{conflict.why} Remove it, or use {self.turn(name, False)}."
                    raise StackgenError(f"{flag} contradicts the feature {name}", flag, hint)

    def overrides(self, flag: str, switch: Switch | None, rival: PlannedFlag) -> bool:
        """Whether the user's flag takes the place of ours. Raises where it would undo a choice."""
        ours = parse_switch(rival.flag)
        if switch is None or ours is None:
            return True
        if rival.feature and switch.on != ours.on:
            on = rival.feature in self.member.features
            message = f"{flag} contradicts the feature {rival.feature}, which is {'on' if on else 'off'}"
            raise StackgenError(message, flag, f"Use {self.turn(rival.feature, not on)} instead.")
        component = self.points_at.get(rival.flag)
        if component and switch.on and switch.value in (None, "yes"):
            self.pruned.append(PlannedFlag(flag=flag, why=f"{rival.flag} says it already."))
            return False
        if component:
            where = switch.value if switch.value and switch.value.startswith("/") else "WHERE"
            hint = f"Use --from {component}={where} instead, so that every package agrees."
            if ours.option.endswith("-libdir"):
                hint = f"Set `libdir` or `stubs` of {component} in the stack file instead."
            raise StackgenError(f"{flag} contradicts {rival.flag}", flag, hint)
        listed = (
            set(ours.value.split(","))
            if ours.value and "," in ours.value and rival.why != _USER_WHY
            else set()
        )
        if switch.value and (lacking := listed - set(switch.value.split(","))):
            message = f"{flag} replaces a list that the stack depends on"
            raise StackgenError(message, flag, f"{rival.why} Add {','.join(sorted(lacking))} to it.")
        return True

    def turn(self, feature: str, on: bool) -> str:
        """The option that turns a feature of this package on or off."""
        if feature in GPUS and on and feature not in self.request.gpus:
            return f"--gpu {feature} (a GPU is chosen there, not by --with)"
        verb = "--with" if on else "--without"
        if feature in GPUS or self.member.name != self.request.target:
            return f"{verb} {self.member.name}.{feature}" + (", or another --gpu," if feature in GPUS else "")
        return f"{verb} {feature}"


@cache
def _option_of(flag: str) -> str:
    """What two flags share when only the later one counts: a switch's option, or the NAME of NAME=…"""
    switch = parse_switch(flag)
    assignment = re.match(r"(-D)?\w+=", flag)
    return switch.option if switch else assignment[0] if assignment else flag


def _is_conflict(switch: Switch, pattern: str) -> bool:
    """--enable-x=* stands for --enable-x with any value."""
    other = parse_switch(pattern)
    return other is not None and other[:2] == switch[:2] and (other.value != "*" or switch.value is not None)
