"""The rendered Dockerfile for CUDA alone, built and run by Podman."""

import shutil
from pathlib import Path

import pytest

from tests.real import podman
from tests.real.stacks import ALLREDUCE, ALLREDUCE_OUTPUT, MPIRUN

pytestmark = pytest.mark.real


def test_a_program_compiled_in_devel_runs_with_no_driver(podman_image, tmp_path):
    shutil.copy(ALLREDUCE, tmp_path)
    shared = [f"--volume={tmp_path}:/shared", "--workdir=/shared"]
    podman.run(f"{podman_image.name}:devel", "mpicc", "-o", "program", ALLREDUCE.name, options=shared)
    output = podman.run(f"{podman_image.name}:runtime", "mpirun", *MPIRUN, "./program", options=shared)
    assert sorted(output.splitlines()) == ALLREDUCE_OUTPUT


def test_the_final_image_has_cuda_and_no_rocm(podman_image):
    image = f"{podman_image.name}:runtime"
    assert "mca:coll:cuda:" in podman.run(image, "ompi_info", "--parsable")
    plugins = podman.run(image, "ls", *(podman_image.prefix / "lib" / name for name in ("openmpi", "ucx")))
    assert {"mca_accelerator_cuda.so", "libuct_cuda.so.0"} <= set(plugins.split())
    assert "rocm" not in plugins


def test_large_messages_are_copied_once_in_a_default_container(podman_image, tmp_path):
    """`single_copy.c` counts the bytes that process_vm_readv and process_vm_writev move."""
    shutil.copy(Path(__file__).with_name("single_copy.c"), tmp_path)
    shared = [f"--volume={tmp_path}:/shared", "--workdir=/shared"]
    podman.run(
        f"{podman_image.name}:devel", "mpicc", "-o", "program", "-rdynamic", "single_copy.c", options=shared
    )

    def output(*settings):
        image = f"{podman_image.name}:runtime"
        return podman.run(image, "mpirun", *MPIRUN, *settings, "./program", options=shared).splitlines()

    assert output() == ["kcmp is refused", "copied once"]
    assert output("--mca", "smsc", "^cma") == ["kcmp is refused", "copied twice"]
