"""Each stack that the release published builds the same but for corrections, as `stackgen diff` reads the files."""

import json
from pathlib import Path

import pytest

from tests.released.corrections import is_corrected_change

GPUS = ("none", "cuda", "rocm")
PUBLISHED = [
    *(f"Dockerfiles/{gpu}-{distro}" for gpu in GPUS for distro in ("el9", "ubuntu24.04")),
    *(f"specs/{gpu}-el9" for gpu in GPUS),
]
# The files are laid out anew, which diff reports under these kinds.
LAYOUT = ("other", "rebuild", "release")


def changes(cli, old, *options):
    """Between the released folder and today's render of its stack file."""
    format_name = "rpm" if old.parent.name == "specs" else "dockerfile"
    assert cli("render", old / "stack.yaml", "--format", format_name, "-o", "new", *options).status == 0
    found = []
    for file in [*old.glob("*.spec"), *old.glob("Dockerfile")]:
        result = cli("diff", file, Path("new", file.name), "--json")
        assert result.status == 0, result.err
        found += json.loads(result.out)["changes"]
    assert {file.name for file in Path("new").glob("*.spec")} == {file.name for file in old.glob("*.spec")}
    return [change for change in found if change["kind"] not in LAYOUT and not is_corrected_change(change)]


def test_every_published_stack_is_listed(released):
    folders = {path.parent for path in released.glob("published/*/*/stack.yaml")}
    assert folders == {released / "published" / name for name in PUBLISHED}


@pytest.mark.parametrize("name", PUBLISHED)
def test_nothing_that_is_built_has_changed(cli, released, name):
    assert changes(cli, released / "published" / name) == []


@pytest.mark.parametrize("name", ["Dockerfiles/rocm-el9", "specs/rocm-el9"])
def test_a_change_would_be_seen(cli, released, name):
    found = changes(cli, released / "published" / name, "--without=fortran", "--pin=hwloc@2.12")
    assert {"version", "flag", "feature", "system-package"} <= {change["kind"] for change in found}
