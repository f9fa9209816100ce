import json

import pytest
import yaml

from tests.review.support import CASES, OPENMPI, UCX, case_files, dockerfile, read, spec


@pytest.fixture
def imported(cli, tmp_path):
    def run(text):
        (tmp_path / "file").write_text(text)
        result = cli("import", "file")
        assert result.status == 0, result.err
        (tmp_path / "stack.yaml").write_text(result.out)
        return yaml.safe_load(result.out), [line for line in result.out.splitlines() if line[0] == "#"]

    return run


@pytest.mark.parametrize("path", case_files(), ids=lambda path: path.name)
def test_every_sample_imports_to_a_stack_with_its_versions(cli, imported, path):
    imported(path.read_text())
    planned = {
        p["name"]: p["version"] for p in json.loads(cli("explain", "stack.yaml", "--json").out)["packages"]
    }
    for build in read(path.read_text()).packages:
        assert planned[build.name].startswith(build.version.removesuffix("x"))


def test_gpus_features_and_leftover_flags(imported):
    stack, comments = imported((CASES / "trainer.Dockerfile").read_text())
    assert (stack["gpu"], stack["distro"], stack["prefix"]) == (["cuda"], "ubuntu22.04", "/opt/ompi")
    assert stack["packages"]["ucx"] == {
        "version": "1.9.0",
        "without": ["cuda"],
        "flags": ["--enable-optimizations"],
    }
    assert stack["packages"]["cuda"] == {"version": "11.8.0", "from": "/usr/local/cuda"}
    assert any("libopenmpi-dev" in comment for comment in comments)


def test_packages_that_are_there_already(imported):
    stack, _ = imported(
        spec("%configure --with-libfabric=/efa --with-tm=/pbs --with-hwloc --disable-mpi-fortran")
    )
    assert stack["packages"] == {
        "openmpi": {"version": "5.0.8", "with": ["pbs"], "without": ["ucx", "fortran"]},
        "hwloc": {"from": "distro"},
        "libfabric": {"from": "/efa"},
        "pbs": {"from": "/pbs"},
    }


def test_what_cannot_be_carried_over_is_a_comment(imported):
    stack, comments = imported(
        spec("%configure --with-pmi %{more} '--x=a\nb: c' --with-pic", version="5.9.9")
    )
    assert stack["packages"]["openmpi"].keys() == {"without", "flags"}
    assert stack["packages"]["openmpi"]["flags"] == ["--with-pic"]
    for lost in ("5.9.9", "--with-pmi", "%{more}", "--x=a\\nb: c"):
        assert any(lost in comment for comment in comments)


def test_an_archive_with_its_own_checksum_is_kept(imported):
    url = OPENMPI.replace("5.0.8", "5.9.9")
    stack, _ = imported(
        dockerfile(f"ADD --checksum=sha256:{'1' * 64} {url} /\nRUN cd openmpi-* && ./configure")
    )
    assert stack["packages"]["openmpi"]["source"] == {"url": url, "sha256": "1" * 64}


def test_a_rendered_file_leaves_nothing_behind(cli):
    cli("render", "openmpi", "--gpu", "rocm", "-o", "out")
    for path in ("out", "out/Dockerfile"):
        left = [line for line in cli("import", path).out.splitlines() if line.startswith("# - ")]
        assert left == ["# - any other command or setting; `image.steps` can hold commands"]


def test_a_specs_other_sources_are_named(imported):
    _, comments = imported(spec("%configure").replace("%prep", "Source1: site.conf\n%prep"))
    assert any("site.conf" in comment for comment in comments)


def test_a_file_with_nothing_to_import(cli, tmp_path):
    (tmp_path / "file").write_text(dockerfile("RUN true"))
    result = cli("import", "file")
    assert result.status == 2 and "no MPI package" in result.err


def test_a_refused_pair_costs_the_version_and_not_the_gpu(imported):
    build = f"RUN curl -L {UCX.replace('1.19.0', '1.14.0')} | tar xz && cd ucx-* && ./configure --with-cuda"
    stack, comments = imported(dockerfile(build, base="nvidia/cuda:12.4.1-devel-rockylinux9"))
    assert stack["gpu"] == ["cuda"]
    assert any("UCX 1.14.0 does not compile with CUDA 12" in comment for comment in comments)
