"""Recipes, options and distros, read on demand from the built-in folder and a site's folders."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import get_args

from msgspec.structs import replace

from stackgen.base.errors import Place, StackgenError, located, suggest
from stackgen.base.paths import RECIPES
from stackgen.base.text import read_text
from stackgen.base.versions import parse_version
from stackgen.load.memo import remembered
from stackgen.load.recipe_checks import check_recipe
from stackgen.load.typed import convert
from stackgen.load.yamlfile import Entries, Items, Node, read_yaml
from stackgen.model.options import OptionTable, Verdict, judge_flag
from stackgen.model.recipe import Distro, Family, Option, Recipe, Release, SystemNames
from stackgen.model.scalars import Name, VersionText


class Catalog:
    def __init__(self, site_dirs: Sequence[str] = ()) -> None:
        for folder in site_dirs:
            if not os.path.isdir(folder):
                hint = "It holds PACKAGE/recipe.yaml for each package, and distros/NAME.yaml."
                raise StackgenError(f'there is no recipe folder "{folder}"', folder, hint)
        self.site_dirs = tuple(site_dirs)
        self._dirs = (RECIPES, *site_dirs)
        self._recipes: dict[str, Recipe] = {}
        self._options: dict[str, OptionTable] = {}
        self._verdicts: dict[tuple[str, str, str], Verdict] = {}
        self._distros: dict[str, tuple[Distro, tuple[str, ...]]] = {}

    @cached_property
    def package_names(self) -> list[str]:
        names = {name for folder in self._dirs for name in os.listdir(folder)}
        return sorted(name for name in names if self.files(name, "recipe.yaml"))

    @cached_property
    def distro_names(self) -> list[str]:
        names = {name for folder in self.files("distros") for name in os.listdir(folder)}
        return sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))

    @cached_property
    def gpus(self) -> tuple[str, ...]:
        """The SDKs that `--gpu` may name."""
        return tuple(name for name in self.package_names if self.recipe(name).gpu)

    def providers(self, virtual: str) -> tuple[str, ...]:
        """The packages that can stand for a name such as mpi."""
        return tuple(name for name in self.package_names if virtual in self.recipe(name).provides)

    def files(self, *parts: str) -> list[str]:
        """Every layer's copy of a file, the built-in one first."""
        paths = (os.path.join(folder, *parts) for folder in self._dirs)
        return [path for path in paths if os.path.exists(path)]

    def overlaid(self, *parts: str) -> Node:
        """Every layer's copy of a YAML file, each laid over the one before."""
        return _overlay_files(self.files(*parts))

    def require_package(self, name: str) -> None:
        if name not in self.package_names:
            hint = suggest(name, self.package_names, "`stackgen list` shows them all.")
            raise StackgenError(f'unknown package "{name}"', name, hint)

    def recipe(self, name: str) -> Recipe:
        """The recipe with `name` and `title` filled in and its releases newest first."""
        if name not in self._recipes:
            self.require_package(name)
            paths = self.files(name, "recipe.yaml") + self.files(name, "releases.tsv")
            self._recipes[name] = remembered(f"{name}.recipe", paths, lambda: self._read_recipe(name))
        return self._recipes[name]

    def _read_recipe(self, name: str) -> Recipe:
        paths = self.files(name, "recipe.yaml")
        recipe = convert(_overlay_files(paths), Recipe, Place(paths[-1], 1))
        releases: dict[str, Release] = {}
        for path in self.files(name, "releases.tsv"):
            rows = Entries()
            for row in _read_table(path):
                version = row.pop("version", None)
                if not isinstance(version, str) or version in rows:
                    hint = "The header is version, sha256 and url, with tabs between."
                    raise StackgenError("each row needs a version of its own", row.place, hint)
                rows[version] = row
            releases |= convert(rows, dict[VersionText, Release], Place(path, 1))
        ordered = sorted(
            (releases | recipe.releases).items(), key=lambda pair: parse_version(pair[0]), reverse=True
        )
        recipe = replace(recipe, name=recipe.name or name, title=recipe.title or name, releases=dict(ordered))
        check_recipe(recipe, name, self.package_names, Place(paths[-1], 1))
        return recipe

    def options(self, name: str) -> OptionTable:
        """Rows by option, Autoconf's own included. Empty where the recipe lists no options."""
        if name not in self._options:
            own = self.files(name, "options.tsv")
            paths = self.files("autoconf-options.tsv") + own if own else []
            self._options[name] = remembered(f"{name}.options", paths, lambda: _read_options(paths))
        return self._options[name]

    def judge(self, name: str, version: str, flag: str) -> Verdict:
        key = (name, version, flag)
        if key not in self._verdicts:
            self._verdicts[key] = judge_flag(self.options(name), self.recipe(name).title, version, flag)
        return self._verdicts[key]

    def distro(self, name: str) -> Distro:
        return self._distro(name)[0]

    def lineage(self, name: str) -> tuple[str, ...]:
        """The distro, then those that it is `like`."""
        return self._distro(name)[1]

    def _distro(self, name: str) -> tuple[Distro, tuple[str, ...]]:
        if name not in self._distros:
            self._require_distro(name)
            paths = [*self.files("distros", f"{name}.yaml"), *self.site_dirs]
            paths += [
                path
                for family in get_args(Family)
                for path in self.files("distros", "packages", f"{family}.yaml")
            ]
            self._distros[name] = remembered(f"{name}.distro", paths, lambda: self._read_distro(name))
        return self._distros[name]

    def _require_distro(self, name: str) -> None:
        if name not in self.distro_names:
            raise StackgenError(f'unknown distro "{name}"', name, suggest(name, self.distro_names))

    def _read_distro(self, name: str) -> tuple[Distro, tuple[str, ...]]:
        lineage: list[str] = []
        paths: list[str] = []
        current: Node = name
        while isinstance(current, str):
            self._require_distro(current)
            if current in lineage:
                raise StackgenError(f"distro {current} is like itself", current, "Remove one `like`.")
            lineage.append(current)
            own = self.files("distros", f"{current}.yaml")
            paths = own + paths
            tree = _overlay_files(own)
            current = tree.get("like") if isinstance(tree, Entries) else None
        distro = convert(_overlay_files(paths), Distro, Place(paths[-1], 1))
        paths = self.files("distros", "packages", f"{distro.family}.yaml")
        usual = convert(_overlay_files(paths), dict[Name, SystemNames], Place(paths[-1], 1))
        return replace(distro, packages=usual | distro.packages), tuple(lineage)


def _overlay_files(paths: Sequence[str]) -> Node:
    tree: Node = None
    for path in paths:
        tree = _overlay(tree, read_yaml(path))
    return tree


def _overlay(base: Node, site: Node) -> Node:
    """Mappings merge, lists grow, and a single value replaces."""
    if isinstance(base, Entries) and isinstance(site, Entries):
        for key, value in site.items():
            name = key.lower() if key.lower() in base else key
            base[name] = None if value is None else _overlay(base.get(name), value)
        return base
    if isinstance(base, Items) and site is not None:
        grown = Items([*base, *(site if isinstance(site, Items) else [site])])
        grown.place = base.place
        return grown
    return base if site is None else site


def _split_table(path: str) -> list[tuple[int, str, list[str]]]:
    lines = enumerate(read_text(path).splitlines(), 1)
    return [(number, line, line.split("\t")) for number, line in lines if line.strip() and line[0] != "#"]


def _read_table(path: str) -> list[Entries]:
    """A tab-separated table with a header, as the rows that YAML would have given."""
    lines = _split_table(path)
    rows = []
    for number, line, cells in lines[1:]:
        row = Entries()
        row.place = Place(path, number, text=line)
        header = lines[0][2]
        if any(cell.strip() for cell in cells[len(header) :]):
            raise StackgenError("more cells than the header has", row.place, "Separate cells with one tab.")
        for column, cell in zip(header, cells, strict=False):
            if cell.strip():
                row[located(column.strip().lower(), Place(path, lines[0][0]))] = located(
                    cell.strip(), row.place
                )
        rows.append(row)
    return rows


def _read_options(paths: Sequence[str]) -> OptionTable:
    table: dict[str, list[Option]] = {}
    for path in paths:
        layer: dict[str, list[Option]] = {}
        for row in _read_table(path):
            option = convert(row, Option, row.place)
            layer.setdefault(option.option, []).append(option)
        table |= layer
    return table
