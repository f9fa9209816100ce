"""The cache never changes a result."""

import os
import random
import shutil
import subprocess

import pytest

from tests.core.helpers import rendered, write
from tests.support import ROOT, STACKGEN


@pytest.fixture
def checkout(tmp_path):
    for name in ("stackgen", "recipes", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def render(checkout, cache="cache"):
    settings = {"XDG_CACHE_HOME": str(checkout / cache), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [*STACKGEN, "render", "ucx", "--distro=child", "--stdout"]
    return subprocess.run(
        command, cwd=checkout, env=os.environ | settings, capture_output=True, text=True, check=True
    ).stdout


@pytest.fixture(autouse=True)
def child_distro(checkout):
    (checkout / "recipes/distros/child.yaml").write_text("like: el9\n")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("recipes/distros/el9.yaml", "rockylinux:9", "rockylinux:7"),
        ("recipes/distros/packages/rpm.yaml", "libgomp", "libgump"),
        ("recipes/ucx/recipe.yaml", "--enable-mt", "--enable-tm"),
        ("recipes/ucx/releases.tsv", "258941cd", "aaaaaaaa"),
        ("templates/steps/package.j2", "--retry 3", "--retry 4"),
        ("stackgen/model/distro.py", '"rpm": "dnf"', '"rpm": "apt"'),
        ("stackgen/load/tables.py", "return releases", "return dict(list(releases.items())[:1])"),
        (
            "stackgen/render/engine.py",
            "lstrip_blocks=True,",
            'lstrip_blocks=True, finalize=lambda text: f"{text} ",',
        ),
    ],
)
def test_an_edit_is_seen_though_it_keeps_the_files_time(checkout, file, old, new):
    before, path = render(checkout), checkout / file
    status = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert render(checkout) == render(checkout, "empty-cache") != before


def test_a_damaged_entry_is_made_again(checkout):
    right = render(checkout)
    entries = sorted(path for path in (checkout / "cache").rglob("*") if path.is_file())
    assert {path.suffix for path in entries} >= {".recipe", ".options", ".distro", ".template"}
    rng = random.Random(1)
    for damage in (
        lambda data: data.replace(b"--enable-mt", b"--enable-tm").replace(b"--retry 3", b"--retry 4"),
        lambda data: data[: len(data) // 2],
        lambda data: data[:60] + rng.randbytes(200) + data[260:],
        lambda data: entries[0].read_bytes(),
    ):
        for path in entries:
            path.write_bytes(damage(path.read_bytes()))
        assert render(checkout) == right


def test_a_warm_cache_is_used_as_it_is(checkout):
    render(checkout)
    times = {path: path.stat().st_mtime_ns for path in (checkout / "cache").rglob("*")}
    render(checkout)
    assert {path: path.stat().st_mtime_ns for path in (checkout / "cache").rglob("*")} == times


def test_an_edit_to_the_parent_of_a_sites_distro_is_seen(cli):
    write("site/distros/leaf.yaml", "like: branch\n")
    for title in ("First Linux", "Other Linux"):
        os.utime(write("site/distros/branch.yaml", f"like: el9\ntitle: {title}\n"), (0, 0))
        assert title in rendered(cli, "ucx", "--recipes=site", "--distro=leaf")
