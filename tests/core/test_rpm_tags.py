"""What rpm would reject in a tag is refused, and what is rendered it accepts."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from tests.core.helpers import make_archive, refusal, write


def toy(name="s", version="1", release="1", package="toy", **recipe):
    write(f"site/{package}/recipe.yaml", {"build": "make", **recipe})
    choice = {"version": version, "source": {"path": str(make_archive("toy.tar.gz", {}))}}
    stack = {"name": name, "release": release, "target": package, "recipes": "site", "prefix": "/opt/s"}
    return write("stack.yaml", stack | {"packages": {package: choice}})


@pytest.mark.parametrize("release", ["1..2", "1.", "1-2", "1 2", "1%x"])
def test_a_release_that_rpm_rejects_is_refused(cli, release):
    assert "an RPM release" in refusal(cli, "hwloc", "--release", release)


@pytest.mark.parametrize(
    "given", [{"name": "a..b"}, {"version": "1.0..a"}, {"package": "to..y"}, {"homepage": "https://a b"}]
)
def test_so_are_the_other_tags_but_only_for_a_spec(cli, given):
    assert re.search(r"\.yaml:\d+: rpm allows no", refusal(cli, toy(**given)))
    assert cli("render", "stack.yaml", "--format", "dockerfile").status == 0


def test_a_file_name_that_cannot_exist_is_refused(cli):
    stack = toy(name="n" * 100, package="p" * 64, version="1" + "v" * 40, release="1" * 31)
    assert "too long a file name" in refusal(cli, stack)


@pytest.mark.tools
def test_rpm_reads_every_spec_that_is_rendered(cli):
    rng, read = random.Random(2), 0
    for number in range(60):
        name, version, release = (
            "1" + "".join(rng.choices("..a_+-1", k=rng.randint(0, 3))) for _ in range(3)
        )
        summary, licence, homepage = rng.choices(["", " ", "\\", "%x", "#", "a"], k=3)
        stack = toy(name, version, release, summary=summary, license=licence, homepage=homepage)
        result = cli("render", stack, "--format", "rpm", "-o", number)
        assert result.status in (0, 2)
        for spec in Path(str(number)).glob("*.spec"):
            done = subprocess.run(
                ["rpmspec", "-q", "--define=dist .el9", spec], capture_output=True, text=True
            )
            assert done.returncode == 0, (stack.read_text(), done.stderr)
            read += 1
    assert read > 10
