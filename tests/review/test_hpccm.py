"""What HPC Container Maker emits for Open MPI 5 with CUDA."""

import subprocess
import sys
from pathlib import Path

import pytest

from stackgen.review.lint.checks import lint
from tests.review.support import facts, read

pytestmark = pytest.mark.tools

RECIPE = """
Stage0 += baseimage(image="nvidia/cuda:12.6.3-devel-ubuntu22.04", _as="devel")
Stage0 += gnu()
Stage0 += ucx(version="1.17.0", cuda=True)
Stage0 += openmpi(version="5.0.5", cuda=True, ucx="/usr/local/ucx")
Stage1 += baseimage(image="nvidia/cuda:12.6.3-base-ubuntu22.04")
Stage1 += Stage0.runtime(_from="devel")
"""


@pytest.mark.parametrize("kind", ["docker", "singularity"])
def test_its_faults_are_found(tmp_path, kind):
    (tmp_path / "recipe.py").write_text(RECIPE)
    command = [Path(sys.executable).with_name("hpccm"), "--recipe", tmp_path / "recipe.py", "--format", kind]
    builds = read(subprocess.check_output([*command, "--singularity-version", "3.2"], text=True))
    assert [(build.name, build.version) for build in builds.packages] == [
        ("ucx", "1.17.0"),
        ("openmpi", "5.0.5"),
    ]
    found = [(f.rule, f.message.split()[0]) for f in lint(facts(), builds) if f.severity != "note"]
    assert found == [
        ("unverified-download", "ucx-1.17.0.tar.gz"),
        ("native-cpu", "--enable-optimizations"),
        ("unverified-download", "openmpi-5.0.5.tar.bz2"),
        ("removed-option", "--with-verbs"),
        ("cuda-libdir-missing", "--with-cuda"),
    ]
