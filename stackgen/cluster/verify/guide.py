"""recipes/verify.yaml, whose head describes each key."""

import os
from functools import cache

from msgspec import field

from stackgen.base.errors import Place
from stackgen.base.findings import Severity
from stackgen.base.paths import RECIPES
from stackgen.load.typed import convert
from stackgen.load.yamlfile import read_yaml
from stackgen.model.recipe import Pattern, Proof
from stackgen.model.scalars import Name, Variable
from stackgen.model.stack import Table


class VersionSources(Table, frozen=True, kw_only=True):
    run: str = ""
    shows: str = ""
    pkgconfig: str = ""
    function: str = ""


class Family(Table, frozen=True, kw_only=True):
    rule: Name
    name: str
    library: str


class GpuUse(Table, frozen=True, kw_only=True):
    opens: tuple[Pattern, ...] = ()
    through: Name | None = None
    off_switch: tuple[Proof, ...] = ()
    switch_on: str = ""


class LayerGuide(Table, frozen=True, kw_only=True):
    library: str
    plugins: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    version: VersionSources
    family: Family | None = None
    without_gpu: Severity | None = None
    transport: dict[Variable, str] = field(default_factory=dict)
    gpu: dict[Name, GpuUse] = field(default_factory=dict)


class GpuGuide(Table, frozen=True, kw_only=True):
    devices: tuple[str, ...]
    runtime: tuple[str, ...]


class Guide(Table, frozen=True, kw_only=True):
    layers: dict[Name, LayerGuide]
    gpus: dict[Name, GpuGuide]
    exchange_env: dict[Variable, str]


@cache
def guide() -> Guide:
    path = os.path.join(RECIPES, "verify.yaml")
    return convert(read_yaml(path), Guide, Place(path, 1))
