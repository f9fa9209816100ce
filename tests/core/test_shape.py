"""Rules of the tree that import-linter does not hold."""

import ast
import re
from collections import Counter

from stackgen.load.catalog import Catalog
from tests.support import ROOT

SOURCES = sorted((ROOT / "stackgen").rglob("*.py"))


def test_a_folders_init_is_a_docstring():
    inits = [path for path in SOURCES if path.name == "__init__.py" and path.parent.name != "stackgen"]
    assert [
        path for path in inits if [type(node) for node in ast.parse(path.read_text()).body] != [ast.Expr]
    ] == []


def test_one_name_means_one_class():
    names = Counter(
        name for path in SOURCES for name in re.findall(r"(?m)^class ([A-Z]\w*)", path.read_text())
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_resolving_rendering_and_the_templates_name_no_mpi():
    catalog = Catalog()
    recipes = [catalog.recipe(name) for name in catalog.providers("mpi")]
    names = re.compile(
        "|".join(word for recipe in recipes for word in (recipe.name, recipe.title)), re.IGNORECASE
    )
    paths = [path for path in SOURCES if path.parent.name in ("resolve", "render", "shell")]
    paths += (ROOT / "templates").rglob("*.j2")
    assert [path for path in paths if names.search(path.read_text())] == []
