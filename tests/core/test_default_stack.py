"""The default stack is current, and leaves nothing that a user would miss to configure's guess."""

import re
from pathlib import Path

import pytest

from tests.core.helpers import BUILD_FORMATS, build_step, explain, refusal, rendered, shell, write


def test_the_defaults_are_the_releases_that_were_built_together(cli):
    packages, messages = explain(cli, "openmpi", "--gpu", "rocm")
    versions = {name: packages[name]["version"] for name in ("openmpi", "ucx", "libfabric", "hwloc", "rocm")}
    assert versions == {
        "openmpi": "5.0.11",
        "ucx": "1.22.0",
        "libfabric": "2.6.0",
        "hwloc": "2.14.0",
        "rocm": "7.2.4",
    }
    assert messages == ""


def test_a_newer_release_that_a_site_adds_is_its_default(cli):
    write("site/hwloc/releases.tsv", f"version\tsha256\n2.16.0\t{'0' * 64}\n")
    assert explain(cli, "openmpi", "--recipes", "site")[0]["hwloc"]["version"] == "2.16.0"


def test_ucx_is_built_with_hips_headers_in_every_format(cli):
    stage = rendered(cli, "ucx", "--gpu", "rocm", "--format", "dockerfile").partition("AS build-ucx")[2]
    assert "hip-devel" in stage.partition("./configure")[0]
    assert re.search("BuildRequires:.* hip-devel", rendered(cli, "ucx", "--gpu", "rocm", "--format", "rpm"))


@pytest.mark.parametrize("kind", BUILD_FORMATS)
@pytest.mark.parametrize(
    ("missing", "feature"),
    [("HAVE_HIP", "rocm"), ("HAVE_ROCM_RESERVED_ADDR_TYPE", "rocm"), ("HAVE_DEVX", "devx")],
)
def test_a_ucx_whose_configure_guessed_less_stops_the_build(cli, kind, missing, feature):
    found = {"HAVE_IB", "HAVE_DEVX", "HAVE_ROCM", "HAVE_HIP", "HAVE_ROCM_RESERVED_ADDR_TYPE"} - {missing}
    write("config.h", "".join(f"#define {name} 1\n" for name in found))
    write("configure", "#!/bin/sh\n").chmod(0o755)
    done = shell(build_step(cli, kind, "ucx", "ucx", "--gpu", "rocm"))
    assert done.returncode != 0
    assert re.findall(r"ucx: (\w+) is missing: configure did not define (\w+)", done.stderr) == [
        (feature, missing)
    ]


def test_the_rocm_7_fix_is_asked_only_where_it_exists(cli):
    for pins in (["ucx@1.20.0"], ["ucx", "--pin", "rocm@6.4.3"]):
        assert "RESERVED_ADDR_TYPE" not in rendered(cli, *pins, "--gpu", "rocm")
    assert "managed memory of ROCm 7" in cli("explain", "ucx@1.20.0", "--gpu", "rocm").out


@pytest.mark.parametrize("gpu", ["cuda", "rocm"])
def test_each_gpu_alone_has_proven_reductions(cli, gpu):
    assert f"prove openmpi.{gpu} shows mca:coll:cuda: " in rendered(cli, "openmpi", "--gpu", gpu)


def test_an_open_mpi_that_cannot_reduce_rocm_buffers_says_so(cli):
    assert "cannot reduce GPU buffers" in explain(cli, "openmpi@5.0.10", "--gpu", "rocm")[1]
    for cure in (["--gpu", "cuda,rocm"], ["--gpu", "rocm", "--from", "ucc=/opt/ucc"]):
        assert "cannot reduce" not in explain(cli, "openmpi@5.0.10", *cure)[1]


def test_mlx5_and_devx_are_asked_for_and_proven(cli):
    assert {"--with-mlx5", "--with-devx"} <= set(explain(cli, "ucx")[0]["ucx"]["flags"])
    assert "prove ucx.mlx5 installed lib/ucx/libuct_ib_mlx5.so.0" in rendered(cli, "ucx")
    assert "--with-mlx5-dv" in explain(cli, "ucx@1.17.0")[0]["ucx"]["flags"]


@pytest.mark.parametrize("options", [["--without", "verbs"], ["--flag", "ucx:--without-mlx5"]])
def test_they_go_off_together_with_their_proofs(cli, options):
    flags = set(explain(cli, "ucx", *options)[0]["ucx"]["flags"])
    assert {"--without-mlx5", "--without-devx"} <= flags
    assert not {"--with-mlx5", "--with-devx"} & flags
    assert not re.search("prove ucx.(mlx5|devx)", rendered(cli, "ucx", *options))


@pytest.mark.parametrize(
    ("feature", "own_flag"),
    [
        ("openmpi.avx", "openmpi:--enable-mca-no-build=btl-uct,op-avx"),
        ("openmpi.zlib", "openmpi:--without-zlib"),
        ("libfabric.shm", "libfabric:--disable-shm"),
    ],
)
def test_what_configure_would_guess_is_proven_unless_a_flag_leaves_it_out(cli, feature, own_flag):
    proof = f"prove {feature} "
    assert proof in rendered(cli, "openmpi", "--flag", "openmpi:--enable-mca-no-build=btl-uct,btl-ofi")
    assert proof not in rendered(cli, "openmpi", "--flag", own_flag)
    assert proof not in rendered(cli, "openmpi", "--without", feature)
    assert f"contradicts the feature {feature.partition('.')[2]}" in refusal(
        cli, "openmpi", "--with", feature, "--flag", own_flag
    )


def test_efa_reaches_both_network_layers(cli):
    packages, _ = explain(cli, "openmpi", "--with", "efa")
    assert "--with-efa" in packages["ucx"]["flags"]
    assert "--enable-efa" in packages["libfabric"]["flags"]
    assert "libuct_ib_efa" in rendered(cli, "openmpi", "--with", "efa")
    assert "--without-efa" in explain(cli, "openmpi")[0]["ucx"]["flags"]


@pytest.mark.parametrize("package", ["ucx", "libfabric"])
def test_a_summary_names_no_fabric_that_may_not_be_built(cli, package):
    summary = re.search("^Summary:.*", rendered(cli, package, "--format", "rpm"), re.MULTILINE)[0]
    assert not re.search("EFA|Slingshot|Omni-Path|InfiniBand|RoCE", summary)


def test_the_single_copy_probe_stops_the_build_if_it_finds_nothing_to_change(cli):
    write("VERSION", "")
    write("configure", "#!/bin/sh\n").chmod(0o755)
    write("opal/mca/smsc/cma/smsc_cma_module.c", "    rc = ask_some_other_way();\n")
    done = shell(build_step(cli, "dockerfile", "openmpi", "openmpi"))
    assert done.returncode != 0
    assert "use --without cma-probe" in done.stderr
    assert "SYS_kcmp" not in rendered(cli, "openmpi", "--without", "cma-probe")


def test_import_takes_the_recipes_own_edit_for_no_patch(cli):
    assert cli("render", "openmpi", "--format", "dockerfile", "-o", "out").status == 0
    assert "edits to the source" not in cli("import", "out/Dockerfile").out
    write("out/Dockerfile", Path("out/Dockerfile").read_text().replace("EFAULT", "EPERM"))
    assert "edits to the source of openmpi" in cli("import", "out/Dockerfile").out
