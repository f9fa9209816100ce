"""Two builds that upstream's configure lets pass with no GPU support must stop with our message."""

import re
import shutil

import pytest

from stackgen.cluster.doctor.diagnosis import diagnose_text
from tests.real import host, stacks

pytestmark = pytest.mark.real


def failed_build(stack, broken_library):
    work = host.CACHE / "work" / stack["name"]
    shutil.rmtree(work, ignore_errors=True)
    spec = stacks.render(stack, work) / f"{stack['name']}-{stack['target']}.spec"
    status, log = stacks.rpmbuild(work, spec)
    assert status != 0
    text = log.read_text(errors="replace")
    assert diagnose_text(text, "log")[0].rule == f"{stack['gpu']}-not-built"
    assert not re.search(r"^\+ (\S*/)?make\b", text, re.MULTILINE)
    assert f"{broken_library}: file format not recognized" in text  # The linker said so, in config.log alone.
    return text


def test_ucx_with_a_rocm_that_it_cannot_link(tmp_path):
    rocm = shutil.copytree(host.rocm_root(), tmp_path / "rocm", symlinks=True)
    (rocm / "lib/libhsakmt.so").unlink()
    (rocm / "lib/libhsakmt.so").write_text("not a library")
    packages = {"ucx": stacks.source("ucx"), "rocm": {"from": str(rocm)}}
    log = failed_build(
        {"name": "no-rocm", "target": "ucx", "gpu": "rocm", "packages": packages}, "libhsakmt.so"
    )
    assert "WARNING: ROCm not found" in log
    assert (
        "\nstackgen: ucx: rocm is missing: configure did not define HAVE_ROCM. Likely cause: no usable" in log
    )


def test_open_mpi_with_a_libcuda_that_it_cannot_link(tmp_path):
    cuda = shutil.copytree(host.cuda_root(), tmp_path / "cuda", symlinks=True)
    (cuda / "lib64/stubs/libcuda.so").write_text("not a library")
    stack = {
        "name": "no-cuda",
        "target": "openmpi",
        "gpu": "cuda",
        "without": ["ucx", "libfabric", "fortran", "romio"],
        "packages": {
            "openmpi": stacks.source("openmpi5"),
            "cuda": {"from": str(cuda)},
            "hwloc": {"from": "bundled"},
        },
    }
    log = failed_build(stack, "libcuda.so")
    assert "\nCUDA support: no" in log
    assert (
        "\nstackgen: openmpi: cuda is missing: configure did not define OPAL_CUDA_SUPPORT. Likely cause: no"
        in log
    )
