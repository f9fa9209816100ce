"""Whatever can be planned can be laid out: in every format, with its helpers beside it and inside it."""

import random

import pytest

from stackgen import StackgenError
from stackgen.load.catalog import Catalog
from stackgen.model.stack import PackageChoice, Stack
from stackgen.render.formats import possible_formats, render, render_format
from stackgen.resolve.planner import resolve

CATALOG = Catalog()
TARGETS = [name for name in CATALOG.package_names if CATALOG.recipe(name).url]
FEATURES = sorted({feature for name in TARGETS for feature in CATALOG.recipe(name).features})


def random_stack(rng, target):
    packages = {
        name: PackageChoice(version=rng.choice(list(CATALOG.recipe(name).releases)))
        for name in rng.sample(TARGETS, 3)
    }
    packages[target] = PackageChoice(origin="source", version=packages.get(target, PackageChoice()).version)
    return Stack(
        target=target,
        gpu=tuple(gpu for gpu in CATALOG.gpus if rng.random() < 0.3),
        distro=rng.choice(CATALOG.distro_names),
        with_=tuple(rng.sample(FEATURES, rng.randint(0, 1))),
        without=tuple(rng.sample(FEATURES, rng.randint(0, 3))),
        packages=packages,
    )


@pytest.mark.parametrize("target", TARGETS)
def test_random_stacks(target):
    rng = random.Random(target)
    laid_out = 0
    for _ in range(60):
        try:
            plan = resolve(random_stack(rng, target), CATALOG)
        except StackgenError:
            continue
        files = render(plan, possible_formats(plan))
        for name in possible_formats(plan):
            assert render_format(plan, name).keys() <= files.keys()
        laid_out += 1
    assert laid_out >= 5
