"""`gpu_arch` is spelt for each package, checked against the SDK, and proven. Compilers come only on request."""

import json
import shlex
from pathlib import Path

import pytest

from tests.core.helpers import explain, refusal, rendered, write
from tests.real import host
from tests.support import ROOT

KERNEL = """
url: https://example.org/kernel.tgz
releases: {1.0: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
features:
  cuda:
    needs: [{name: cuda, parts: [nvcc]}]
    flags: ["A={cuda.target_numbers}", "B={cuda.cmake_targets}", "C={cuda.target_flags}"]
    proof: [{file: bin/kernel, targets_of: cuda}]
  rocm:
    needs: [{name: rocm, parts: [hipcc]}]
    flags: ["D={rocm.targets}", "E={rocm.target_flags}"]
"""


@pytest.fixture
def kernel(cli):
    write("site/kernel/recipe.yaml", KERNEL)
    return "kernel", "--recipes=site"


def flags(cli, *arguments):
    return [flag for flag in explain(cli, *arguments)[0]["kernel"]["flags"] if flag[1] == "="]


def test_each_package_gets_its_own_spelling(cli, kernel):
    assert flags(cli, *kernel, "--gpu=cuda,rocm", "--gpu-arch=SM_90,gfx942", "--gpu-arch=sm_70 gfx90a") == [
        "A=70,90",
        "B=70;90",
        "C=-gencode=arch=compute_70,code=sm_70 -gencode=arch=compute_90,code=sm_90",
        "D=gfx90a,gfx942",
        "E=--offload-arch=gfx90a --offload-arch=gfx942",
    ]


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ("--gpu=cuda", "A=80,90,100"),
        ("--gpu=cuda --pin=cuda@12.4", "A=80,90"),
        ("--gpu=cuda --from=cuda=/opt/cuda", "A=80,90"),
        ("--gpu=cuda --from=cuda=/opt/cuda --gpu-arch=sm_120", "A=120"),
        ("--gpu=rocm --pin=rocm@6.4", "D=gfx90a,gfx942"),
    ],
)
def test_the_default_is_a_fixed_list_of_what_the_release_has(cli, kernel, options, flag):
    assert flag in flags(cli, *kernel, *options.split())


@pytest.mark.parametrize(
    ("options", "cause", "way"),
    [
        ("--gpu=cuda --gpu-arch=gfx942", "gfx942 is a target of ROCm, and this stack has CUDA", "--gpu rocm"),
        ("--gpu-arch=sm_90", "this stack has no GPU", "--gpu cuda"),
        ("--gpu=cuda --gpu-arch=sm_70 --pin=cuda@13.0", "sm_70 needs a release <13", "--pin cuda@12.9"),
        ("--gpu=cuda --gpu-arch=sm_100 --pin=cuda@12.4", "sm_100 needs a release >=12.8", "--pin cuda@12.8"),
        ("--gpu=rocm --gpu-arch=gfx950 --pin=rocm@6.4", "gfx950 needs a release >=7", "--pin rocm@7.0.0"),
        ("--gpu=cuda --gpu-arch=9.0", "unknown GPU target", 'Did you mean "sm_90"'),
        ("--gpu=rocm --gpu-arch=MI300X", "unknown GPU target", 'Did you mean "gfx942"'),
        ("--gpu=cuda --gpu-arch=native", "unknown GPU target", "sm_80"),
        ("--gpu=cuda --distro=debian13 --pin=cuda@12.9", "cospi", "--pin cuda@13.0"),
        ("--gpu=cuda --distro=ubuntu26.04 --pin=cuda@13.1", "rsqrt", "--pin cuda@13.2"),
        ("--gpu=cuda --distro=el10 --from=cuda=/opt/cuda --pin=cuda@12.6", "GCC up to 13", "older GCC"),
    ],
)
def test_what_cannot_be_compiled_is_refused_with_a_way_that_works(cli, kernel, options, cause, way):
    message = refusal(cli, *kernel, *options.split())
    assert cause in message and way in message


def test_an_unpinned_sdk_moves_to_a_release_with_the_target(cli, kernel):
    assert explain(cli, *kernel, "--gpu=cuda", "--gpu-arch=sm_110")[0]["cuda"]["version"] == "13.0"


def test_a_stack_with_no_device_code_has_no_compiler_and_none_of_its_limits(cli, kernel):
    options = ("--gpu=cuda", "--format=rpm")
    assert "cuda-nvcc-12-9" in rendered(cli, *kernel, *options)
    write("site/kernel/recipe.yaml", KERNEL.replace("{name: cuda, parts: [nvcc]}", "cuda"))
    assert "cuda-nvcc" not in rendered(cli, *kernel, *options, "--distro=el10", "--pin=cuda@12.6")


def test_a_matrix_gives_each_entry_its_vendors_targets(cli, kernel):
    stack = {"target": "kernel", "recipes": "site", "gpu_arch": ["sm_90", "gfx942"]}
    write("stack.yaml", stack | {"matrix": {"gpu": ["none", "cuda", "rocm"]}})
    result = cli("explain", "stack.yaml")
    assert "A=90 " in result.out and "D=gfx942 " in result.out and "no effect" not in result.err
    write("stack.yaml", stack | {"matrix": {"gpu": ["none", "cuda"]}})
    assert "gfx942, so that `gpu_arch` has no effect" in cli("explain", "stack.yaml").err
    write("stack.yaml", stack | {"gpu": "cuda", "matrix": {"distro": ["el8", "el9"]}})
    assert "gfx942 is a target of ROCm" in refusal(cli, "stack.yaml")


def test_a_rendered_folder_keeps_its_targets_and_lets_defaults_follow_the_gpu(cli, kernel):
    assert cli("render", *kernel, "--gpu=cuda", "-o", "out").status == 0
    assert "sm_100" in Path("out/stack.yaml").read_text()
    again = json.loads(cli("explain", "--json", "out/stack.yaml", "--gpu=rocm").out)
    assert again["gpu_arch"] == ["gfx90a", "gfx942", "gfx950"]


@pytest.mark.tools
@pytest.mark.parametrize(
    ("targets", "missing"), [("sm_80 sm_90", None), ("sm_80 sm_86", "sm_86"), ("sm_8", "sm_8")]
)
def test_the_proof_reads_what_nvcc_made(tmp_path, targets, missing):
    root = host.cuda_root_with_nvcc()
    write(tmp_path / "k.cu", "__global__ void k(int *x) { *x = 1; }\n")
    gencode = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in (80, 90)]
    host.run(root / "bin/nvcc", "-c", *gencode, "k.cu", cwd=tmp_path)
    words = shlex.join(["compiled_for", targets, "*.o", f"{root}/bin/cuobjdump --list-elf"])
    script = f'prefix=$PWD; . {ROOT}/templates/files/prove.sh; {words} || echo "$finding"'
    said = host.run("sh", "-euc", script, cwd=tmp_path).stdout
    assert f"finds no code for {missing} in" in said if missing else said == ""
