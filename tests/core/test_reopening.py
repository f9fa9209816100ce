"""A rendered stack.yaml takes new options as the stack that it was rendered from would."""

import json
from pathlib import Path

import pytest
import yaml

from tests.core.helpers import explain, refusal, rendered, snapshot, write
from tests.released.conftest import released  # noqa: F401

NVIDIA = "--base=nvidia/cuda:12.4.1-devel-ubuntu22.04"
MIRROR = "https://mirror.example.org/{distro}/{short_version}"
# What was rendered first, and the options that come later.
CASES = [
    ("", "--pin=pmix@4.2.9"),
    ("", "--distro=ubuntu24.04"),
    ("", "--gpu=cuda"),
    ("", "--name=other"),
    ("", "--pin=openmpi@4.1"),
    ("", "--from=ucx=distro"),
    ("", "--from=xpmem=/opt/xpmem"),
    ("", "--flag=pmix:--enable-debug"),
    ("", "--without=ucx"),
    ("", f"--gpu=cuda {NVIDIA}"),
    ("--gpu=cuda --with=nccl", "--distro=el10"),
    ("--gpu=cuda --with=nccl", "--pin=cuda@13.0"),
    ("--gpu=cuda --with=nccl", NVIDIA),
    ("--gpu=cuda --pin=cuda@12.9", "--distro=el10"),
    (f"--gpu=cuda {NVIDIA}", "--base=nvidia/cuda:12.8.1-runtime-rockylinux8"),
    ("--gpu=rocm", "--gpu=none"),
    ("--gpu=rocm", "--distro=ubuntu26.04"),
    ("--pin=pmix@5.0.8", "--from=pmix=/opt/pmix"),
    ("--from=pmix=distro --distro=debian13", "--from=pmix=bundled"),
    ("--name=lab-{gpu}-{distro} --prefix=/opt/lab/{arch}", "--gpu=cuda --distro=el8 --arch=aarch64"),
    ("--name=openmpi5-cpu", "--gpu=cuda"),
    ("--without=ucx,verbs", "--with=ucx"),
]


def render(cli, folder, *arguments):
    result = cli("render", *arguments, "-o", folder)
    assert result.status == 0, result.err
    return snapshot(folder)


def plan_of(cli, *arguments):
    return json.loads(cli("explain", "--json", *arguments).out)


@pytest.mark.parametrize(("first", "later"), CASES)
def test_what_was_derived_follows_the_option(cli, first, later):
    first, later = first.split(), later.split()
    stored = render(cli, "n", "openmpi", *first)
    assert render(cli, "same", "n/stack.yaml") == stored
    replaced = {option.partition("=")[0] for option in later} & {"--gpu", "--base"}
    kept = [option.replace("ucx,", "") for option in first if option.partition("=")[0] not in replaced]
    assert render(cli, "again", "n/stack.yaml", *later) == render(cli, "direct", "openmpi", *kept, *later)


def test_what_was_asked_for_stays_and_may_contradict(cli):
    render(cli, "n", "openmpi", "--base=docker.io/rockylinux/rockylinux:9")
    assert "but the distro is ubuntu24.04" in refusal(cli, "n/stack.yaml", "--distro=ubuntu24.04")


def test_a_value_that_was_edited_by_hand_stays(cli):
    render(cli, "n", "openmpi")
    path = Path("n/stack.yaml")
    path.write_text(path.read_text().replace("prefix: /opt/openmpi5-cpu", "prefix: /opt/mine"))
    plan = plan_of(cli, path, "--gpu=cuda")
    assert (plan["name"], plan["prefix"]) == ("openmpi5-cuda", "/opt/mine")


def test_a_newer_default_does_not_come_with_an_option(cli):
    """The folder is as a stackgen whose default was hwloc 2.12.2 would have written it."""
    render(cli, "n", "openmpi", "--pin=hwloc@2.12.2")
    stack = yaml.safe_load(Path("n/stack.yaml").read_text())
    del stack["asked"]["packages"]
    write("n/stack.yaml", stack)
    assert explain(cli, "n/stack.yaml", "--gpu=cuda")[0]["hwloc"]["version"] == "2.12.2"


def test_a_matrix_that_is_added_names_its_entries(cli):
    render(cli, "n", "openmpi")
    write("n/both.yaml", Path("n/stack.yaml").read_text() + "matrix: {gpu: [none, cuda]}\n")
    assert "cuda/openmpi5-cuda-ucx.spec" in render(cli, "both", "n/both.yaml")


@pytest.mark.parametrize("with_record", [True, False])
@pytest.mark.parametrize(("gpu", "later"), [("cuda", "--distro=debian13"), ("rocm", "--pin=rocm@7.0.2")])
def test_a_mirror_and_its_key_follow(cli, gpu, later, with_record):
    write("stack.yaml", {"target": "hwloc", "gpu": gpu, "packages": {gpu: {"repository": MIRROR}}})
    render(cli, "n", "stack.yaml")
    if not with_record:
        write("n/stack.yaml", Path("n/stack.yaml").read_text().partition("asked:")[0])
    assert rendered(cli, "n/stack.yaml", later) == rendered(cli, "stack.yaml", later)


def test_a_base_with_an_unused_sdk_gets_its_warning(cli):
    render(cli, "n", "openmpi")
    assert "Use --gpu cuda" in explain(cli, "n/stack.yaml", NVIDIA)[1]


@pytest.mark.parametrize(
    "later",
    ["--pin=pmix@4.2.9", "--distro=ubuntu24.04", "--gpu=cuda", "--name=other", "--arch=aarch64", NVIDIA],
)
def test_a_released_folder_follows_too_and_keeps_its_releases(cli, released, later):  # noqa: F811
    stored = released / "rendered/default/stack.yaml"
    releases = "--pin=openmpi@5.0.10,hwloc@2.13.0,libfabric@2.5.1,ucx@1.20.1"
    assert rendered(cli, stored, later) == rendered(cli, "openmpi", releases, later)


def test_a_released_folders_sdk_follows_the_distro(cli, released):  # noqa: F811
    stored = released / "published/Dockerfiles/cuda-ubuntu24.04/stack.yaml"
    text = rendered(cli, stored, "--distro=el10")
    assert "rockylinux:10" in text and "cuda-cudart-13-0" in text and "apt-get" not in text
    assert plan_of(cli, stored, "--gpu=rocm")["name"] == "openmpi5-rocm"


def test_a_pin_does_not_relabel_a_bundled_copy(cli):
    packages, warnings = explain(cli, "openmpi", "--from=pmix=bundled", "--pin=pmix@4.2.9")
    assert packages == explain(cli, "openmpi")[0] and "pmix is bundled" in warnings
