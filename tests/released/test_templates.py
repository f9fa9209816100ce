"""A site's template at a released path applies, or gets an error that names today's path."""

import os
import re
from pathlib import Path

import pytest

from tests.support import ROOT

MARK = "the-sites-own-mark"
RENDER = ("render", "openmpi", "--gpu=rocm", "-o", "out")
MATRIX = ("matrix", "matrix.yaml")
# Each released template, with a command that used it.
WHOLE_FILES = {
    "dockerfile/Dockerfile.j2": RENDER,
    "rpm/package.spec.j2": RENDER,
    "rpm/modulefile.j2": RENDER,
    "apptainer/Apptainer.def.j2": (*RENDER, "--format=apptainer"),
    "ci/gitlab.yml.j2": (*MATRIX, "--ci=gitlab"),
    "ci/docker-bake.hcl.j2": (*MATRIX, "--ci=bake"),
    "build/rpms.Dockerfile.j2": (
        "build",
        "local-archive.yaml",
        "--format=rpm",
        "--engine=buildah",
        "--offline",
        "-o",
        "out",
    ),
}
# These hold macros alone, so the mark goes into one that every Dockerfile used.
MACRO_FILES = {
    "shell/build.j2": "check_sum",
    "shell/image.j2": "check_arch",
    "shell/proofs.j2": "fail_function",
}


@pytest.fixture(autouse=True)
def idle_engine(inputs, tmp_path, monkeypatch):
    """It builds nothing, so `build` leaves its Dockerfile behind."""
    engine = tmp_path / "bin/buildah"
    engine.parent.mkdir()
    engine.write_text("#!/bin/sh\n")
    engine.chmod(0o755)
    monkeypatch.setenv("PATH", f"{engine.parent}:{os.environ['PATH']}")


def assert_applied_or_refused(cli, path, text, command):
    template = Path("site", path)
    template.parent.mkdir(parents=True)
    template.write_text(text)
    result = cli(*command, "--templates=site")
    if result.status == 2:
        # Where the path has stayed, the error's own place names it.
        today = [str(file.relative_to(ROOT / "templates")) for file in ROOT.glob("templates/*/*")]
        assert any(name in result.err for name in today), result.err
    else:
        written = [file for file in Path("out").rglob("*") if file.is_file() and "site" not in file.parts]
        assert MARK in result.out + "".join(file.read_text(errors="replace") for file in written), result.err


def test_every_released_template_is_listed(released):
    folder = released / "templates"
    assert {str(path.relative_to(folder)) for path in folder.rglob("*.j2")} == {*WHOLE_FILES, *MACRO_FILES}


@pytest.mark.parametrize("path", WHOLE_FILES)
def test_a_changed_copy(cli, released, path):
    text = (released / "templates" / path).read_text()
    assert_applied_or_refused(cli, path, f"{text}# {MARK}\n", WHOLE_FILES[path])


@pytest.mark.parametrize("path", WHOLE_FILES)
def test_a_wrapper(cli, path):
    assert_applied_or_refused(cli, path, f'{{% include "builtin/{path}" %}}\n# {MARK}\n', WHOLE_FILES[path])


@pytest.mark.parametrize("path", MACRO_FILES)
def test_a_changed_macro(cli, released, path):
    text = (released / "templates" / path).read_text()
    marked, count = re.subn(rf"{{% macro {MACRO_FILES[path]}\(.*\n", rf"\g<0>echo {MARK}\n", text)
    assert count == 1
    assert_applied_or_refused(cli, path, marked, RENDER)
