"""A release that a GCC rejects is refused, steered round, or given the flag that it needs."""

import re
import subprocess

import pytest

from tests.core.helpers import BUILD_FORMATS, explain, refusal, rendered, write


def stack(target, gcc, **more):
    return write("stack.yaml", {"target": target, "toolchain": {"gcc": str(gcc)}, **more})


def compiler_flags(cli, target, gcc, variable="CFLAGS", **more):
    """Those of the target, which is built last."""
    text = rendered(cli, stack(target, gcc, **more), "--format", "dockerfile")
    own = text[text.rindex(f"tar -xf /src/{target.partition('@')[0]}-") :]
    return " ".join(re.findall(rf'export {variable}="(.*?) \${{{variable}:--O2}}"', own))


@pytest.mark.parametrize(
    ("target", "gcc", "more", "fault", "way_out"),
    [
        ("openmpi@5.0.6", 14, {"gpu": "cuda"}, "wrong prototype", "5.0.7 works"),
        ("openmpi@5.0.6", 15, {"gpu": "cuda"}, "wrong prototype", "5.0.7 works"),
        ("openmpi@5.0.0", 16, {}, "recursive function", "5.0.11 works"),
        ("openmpi@5.0.7", 16, {}, "recursive function", "5.0.11 works"),
        ("openmpi@5.0.10", 16, {}, "recursive function", "5.0.11 works"),
        ("openmpi@4.1.6", 16, {"with": ["oshmem"]}, "initializer", "5.0.11 works"),
        ("ucx@1.18.1", 15, {}, "omp.h", "1.19.0 works"),
    ],
)
def test_what_no_flag_makes_right_is_refused(cli, target, gcc, more, fault, way_out):
    message = refusal(cli, stack(target, gcc, **more))
    assert fault in message
    assert way_out in message


def test_open_mpi_5_0_6_with_cuda_is_refused_only_where_the_distro_has_gcc_14(cli):
    assert "GCC 14" in refusal(cli, "openmpi@5.0.6", "--gpu", "cuda", "--distro", "el10")
    assert "--with-cuda" in rendered(cli, "openmpi@5.0.6", "--gpu", "cuda", "--format", "dockerfile")


@pytest.mark.parametrize(
    ("target", "gcc", "more", "flags"),
    [
        ("openmpi@4.1.4", 13, {"gpu": "cuda"}, ""),
        ("openmpi@4.1.4", 14, {"gpu": "cuda"}, "-fpermissive"),
        ("openmpi@4.1.8", 14, {}, ""),
        ("openmpi@4.1.8", 15, {}, "-std=gnu17"),
        ("openmpi@5.0.2", 14, {}, "-fpermissive"),
        ("openmpi@5.0.6", 14, {}, ""),
        ("openmpi@5.0.8", 14, {"gpu": "rocm"}, "-fpermissive"),
        ("openmpi@5.0.9", 14, {"gpu": "rocm"}, ""),
        (
            "openmpi@5.0.11",
            14,
            {"packages": {"pmix": {"from": "source", "version": "4.2.8"}}},
            "-fpermissive",
        ),
        ("openmpi@5.0.11", 14, {"packages": {"pmix": {"from": "source", "version": "4.2.9"}}}, ""),
        ("openmpi@5.0.11", 16, {}, ""),
        ("ucx@1.8.1", 8, {}, ""),
        ("ucx@1.8.1", 11, {}, "-Wno-error"),
        ("ucx@1.14.1", 12, {}, ""),
        ("ucx@1.14.1", 13, {}, "-Wno-error"),
        ("ucx@1.15.0", 13, {}, ""),
        ("ucx@1.20.0", 14, {}, ""),
        ("ucx@1.20.0", 15.2, {}, "-Wno-error"),
        ("ucx@1.22.0", 15.2, {}, ""),
        ("ucx@1.22.0", 16, {}, "-Wno-error"),
        ("libfabric@1.17.1", 15, {}, "-fpermissive -std=gnu17"),
        ("libfabric@2.6.0", 16, {}, ""),
    ],
)
def test_a_release_gets_the_flags_that_its_compiler_calls_for(cli, target, gcc, more, flags):
    assert compiler_flags(cli, target, gcc, **more) == flags


def test_ucxs_test_program_gets_its_missing_header(cli):
    for target, gcc, is_added in (
        ("ucx@1.13.1", 13, True),
        ("ucx@1.13.1", 12, False),
        ("ucx@1.14.0", 13, False),
    ):
        assert ("#include <cstdint>" in rendered(cli, stack(target, gcc))) == is_added
    assert compiler_flags(cli, "ucx@1.14.0", 13, "CXXFLAGS") == "-Wno-error"


@pytest.mark.parametrize("form", BUILD_FORMATS)
@pytest.mark.parametrize("own", [None, "-O3 -g"])
def test_the_flag_adds_to_the_users_and_rpms_and_keeps_optimising(cli, form, own):
    toolchain = {"gcc": "13"} | ({"cflags": own} if own else {})
    text = rendered(
        cli, write("stack.yaml", {"target": "ucx@1.14.1", "toolchain": toolchain}), "--format", form
    )
    assert "GCC 13's warning" in text
    lines = re.findall(r"""(?:site_flags|export CFLAGS)=(?:"[^"]*"|'[^']*')""", text)
    rpms = "-O2 -fexceptions" if form == "rpm" else ""
    script = "\n".join([f"CFLAGS='{rpms}'", *lines, "echo $CFLAGS"])
    flags = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    assert flags.split() == ["-Wno-error", *(f"{rpms} {own or ''}".split() or ["-O2"])]


@pytest.mark.parametrize(
    ("version", "has_rocm"), [("1.17.1", True), ("1.18.0", False), ("2.0.0", False), ("2.1.0", True)]
)
def test_no_libfabric_gets_a_rocm_that_crashes(cli, version, has_rocm):
    plan, warnings = explain(cli, "openmpi", "--gpu", "rocm", "--pin", f"libfabric@{version}")
    assert ("--enable-rocr-dlopen" in plan["libfabric"]["flags"]) == has_rocm
    assert ("can crash on AMD GPU memory" in warnings) != has_rocm
    if not has_rocm:
        assert "can crash" in refusal(cli, f"libfabric@{version}", "--gpu", "rocm")


@pytest.mark.parametrize(
    ("version", "distro", "way_out"),
    [("3.1.3", "debian12", "3.1.4"), ("3.1.4", "ubuntu24.04", "3.1.5"), ("3.1.6", "debian13", "4.0.0")],
)
def test_an_mpi4py_that_is_older_than_the_distros_python_is_refused(cli, version, distro, way_out):
    assert f"mpi4py {way_out} works" in refusal(cli, f"mpi4py@{version}", "--distro", distro)
