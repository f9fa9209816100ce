"""Where each release of CUDA and ROCm comes from, and that no key is trusted unchecked."""

import json
import re

import pytest

from tests.core.helpers import DISTROS, refusal, rendered, write

FINGERPRINT = "0123456789ABCDEF0123456789ABCDEF01234567"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--gpu=cuda", "cuda-cudart-12-9 /repos/rhel9/x86_64"),
        ("--gpu=cuda --pin=cuda@13.5", "cuda-cudart-devel-13-5 /usr/local/cuda-13.5"),
        ("--gpu=cuda --distro=ubuntu26.04", "cuda-cudart-dev-13-3 /ubuntu2604/x86_64/60DF8A40.pub"),
        ("--gpu=rocm", "/rocm/el9/7.2.4/main /opt/rocm-7.2.4"),
        ("--gpu=rocm --pin=rocm@7", "/opt/rocm-7.2.4"),
        ("--gpu=rocm --pin=rocm@6.0.0", "/rocm/rhel9/6.0/main"),
        ("--gpu=rocm --pin=rocm@6.1 --distro=el8", "/rocm/rhel8/6.1.2/main"),
        ("--gpu=rocm --pin=rocm@6.2.0", "/rocm/el9/6.2/main"),
        (
            "--gpu=rocm --pin=rocm@7.14 --with=rccl",
            "/packages-multi-arch/rhel9/x86_64 /opt/rocm/core-7.14 amdrocm-runtime-devel7.14 amdrocm-rccl7.14",
        ),
        (
            "--gpu=rocm --pin=rocm@10.0 --distro=debian13 --with=rccl",
            "/core/packages/debian13 /opt/rocm/core-10.0 amdrocm-runtime-dev10.0 amdrocm-rccl-dev10.0",
        ),
        ("--gpu=rocm --distro=ubuntu26.04", "/packages-multi-arch/ubuntu2604"),
    ],
)
def test_a_release_has_its_repository_root_and_names(cli, options, words):
    text = rendered(cli, "openmpi", *options.split())
    assert [word for word in words.split() if word not in text] == []


@pytest.mark.parametrize("distro", DISTROS)
@pytest.mark.parametrize("pin", ["cuda@13.5", "rocm@7.14", "rocm@10.1"])
def test_the_newest_sdks_are_on_every_distro_with_a_checked_key(cli, distro, pin):
    text = rendered(cli, "openmpi", f"--gpu={pin[:4]}", f"--pin={pin}", f"--distro={distro}")
    assert re.search(rf"fetch-key.sh {pin[:4]} https://\S+ \\\n +[0-9A-F]{{40}} ", text)
    assert "repo.radeon.com" not in text and "hsa-rocr" not in text


def test_a_release_that_the_vendor_does_not_serve_is_refused(cli):
    message = refusal(cli, "openmpi", "--gpu=rocm", "--pin=rocm@7.2", "--distro=ubuntu26.04")
    assert "no repository of that release" in message and "--pin rocm@7.14" in message


def test_hwloc_takes_amd_smi_only_where_rocm_smi_is_gone(cli):
    for option, has_rocm_smi in (
        ("--pin=rocm@10.0", True),
        ("--from=rocm=/opt/rocm", True),
        ("--pin=rocm@10.1", False),
    ):
        assert ("--disable-rsmi-amd" in rendered(cli, "hwloc", "--gpu=rocm", option)) == has_rocm_smi


def test_an_hwloc_that_needs_rocm_smi_is_refused_where_that_is_gone(cli):
    stack = ("openmpi", "--gpu=rocm", "--pin=rocm@10.1,hwloc@2.13")
    assert "--without hwloc.rocm" in refusal(cli, *stack)
    assert "amdsmi" not in rendered(cli, *stack, "--without=hwloc.rocm")


@pytest.mark.parametrize(
    ("pin", "is_noted"), [("cuda@12.9.1", True), ("rocm@10.0.1", True), ("rocm@6.4.1", False)]
)
def test_a_patch_level_that_cannot_be_held_gets_a_note(cli, pin, is_noted):
    notes = json.loads(cli("explain", "ucx", f"--gpu={pin[:4]}", f"--pin={pin}", "--json").out)["notes"]
    assert any("patch level" in note for note in notes) == is_noted


def test_the_user_gives_a_fingerprint_that_no_recipe_has(cli):
    url = "https://vendor.example.org/el9"
    write("site/cuda/recipe.yaml", {"vendor": {"repositories": [{"url": url, "key": "new.pub"}]}})
    stack = {"target": "ucx", "gpu": "cuda", "recipes": "site"}
    assert "no fingerprint is known" in refusal(cli, write("stack.yaml", stack))
    stack["packages"] = {"cuda": {"repository": {"url": url, "fingerprint": FINGERPRINT.lower()}}}
    assert FINGERPRINT in rendered(cli, write("stack.yaml", stack))


@pytest.mark.parametrize(("sdk", "part"), [("cuda", "nvml"), ("rocm", "smi")])
def test_an_unknown_part_is_an_error(cli, sdk, part):
    for parts, is_refused in (([part], False), ([part, "nonsense"], True)):
        write("site/hwloc/recipe.yaml", {"needs": [{"name": sdk, "parts": parts}]})
        result = cli("explain", "hwloc", f"--gpu={sdk}", "--recipes=site")
        assert (result.status == 2 and "site/hwloc/recipe.yaml:" in result.err) == is_refused, result.err
        assert ("nonsense" in result.err) == is_refused


def test_diff_reads_the_release_that_a_spec_requires(cli):
    for release in ("7.1.1", "7.2.4"):
        assert cli("render", "ucx", "--gpu=rocm", f"--pin=rocm@{release}", "-o", release).status == 0
    report = cli("diff", "7.1.1/ucx1-rocm-ucx.spec", "7.2.4/ucx1-rocm-ucx.spec").out
    assert "rocm-core" in report and "(hsa-rocr" not in report
