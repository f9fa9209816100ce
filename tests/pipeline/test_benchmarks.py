import subprocess
import sys

import pytest

from benchmarks import HPCCM, matrix, render
from benchmarks.hpccm_recipe import hpccm_recipe
from benchmarks.image import rebuilt_stages
from benchmarks.timing import cost_of
from stackgen.load.stackfile import open_stack
from stackgen.resolve.entries import plan_stack


def test_a_cost_is_the_childs_own():
    idle = cost_of(sys.executable, "-S", "-c", "")
    busy = cost_of(sys.executable, "-S", "-c", "import time; block = b'x' * 80_000_000; time.sleep(0.2)")
    assert idle.megabytes < 25 < 80 < busy.megabytes and busy.seconds > 0.2
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        cost_of(sys.executable, "-c", "1 / 0")


def test_a_stage_is_rebuilt_if_a_run_missed_the_cache():
    log = """\
[2/2] STEP 1/3: FROM base AS changed
[2/2] STEP 2/3: COPY --from=kept a b
[1/2] STEP 1/2: FROM base AS kept
[1/2] STEP 2/2: RUN make
--> Using cache 0a
--> Using cache 0b
[2/2] STEP 3/3: RUN make
--> 0c
"""
    assert rebuilt_stages(log) == {"changed"}


@pytest.mark.tools
def test_hpccm_is_given_the_same_stack(tmp_path):
    plan = plan_stack(open_stack("openmpi")).entries[0].plan
    (tmp_path / "recipe.py").write_text(hpccm_recipe(plan))
    dockerfile = subprocess.check_output([HPCCM, "--recipe", tmp_path / "recipe.py"], text=True)
    assert dockerfile.count(f"FROM {plan.base}") == 2 and plan.prefix not in dockerfile
    for package in plan.built:
        assert package.archive.url in dockerfile
        assert f"COPY --from=build /usr/local/{package.name} " in dockerfile
        assert all(item.flag in dockerfile for item in package.flags if plan.prefix not in item.flag)


@pytest.mark.tools
def test_the_speed_benchmarks_run():
    rows = render.measure(runs=1) + matrix.measure(entries=4)
    assert ["hpccm" in result for _, result, _, _ in rows] == [True, True, True, False]
