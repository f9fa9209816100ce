"""Any MPI can carry the add-ons, a stack has one, and a feature can be one choice of several."""

import json
from pathlib import Path

import pytest

from tests.core.helpers import explain, refusal, rendered, write


def recipe(name, **keys):
    release = {"url": f"https://example.org/{name}-{{version}}.tar.gz", "releases": {"4.2": "1" * 64}}
    write(f"site/{name}/recipe.yaml", release | keys)


def choice(group, flag, **keys):
    return {"one_of": group, "flags": [flag], **keys}


@pytest.fixture(autouse=True)
def site(cli):
    features = {
        "ucx": choice("device", "--with-device=ucx", default=True, needs=["ucx"]),
        "libfabric": choice("device", "--with-device=ofi", needs=["libfabric"]),
        "cuda": choice("gpu", "--with-cuda={cuda.root}", needs=["cuda"]),
        "rocm": choice("gpu", "--with-hip={rocm.root}", needs=["rocm"]),
    }
    recipe("othermpi", provides=["mpi"], module_family="mpi", banner="Other {version}", features=features)
    recipe("bench", needs=["mpi"], flags=["CC={mpi.root}/bin/mpicc"])


def plan(cli, *arguments):
    return explain(cli, *arguments, "--recipes=site")[0]


def name(cli, *arguments):
    return json.loads(cli("explain", "--json", *arguments, "--recipes=site").out)["name"]


def test_add_ons_go_on_the_stacks_one_mpi(cli):
    options = ("othermpi", "--gpu=cuda", "--with=mpi4py,bench,nccl")
    packages = plan(cli, *options)
    assert "openmpi" not in packages
    assert [packages[add_on]["needs"] for add_on in ("mpi4py", "bench")] == [["othermpi"]] * 2
    assert "CC=/opt/othermpi4-cuda/bin/mpicc" in packages["bench"]["flags"]
    assert "prove mpi4py shows 'Other 4.2' python3" in rendered(cli, *options, "--recipes=site")
    assert "NCCL needs --gpu cuda" in refusal(cli, "othermpi", "--with=nccl", "--recipes=site")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["openmpi", "--with=bench"], "openmpi5-cpu"),
        (["bench"], "openmpi5-cpu"),
        (["bench", "--pin=openmpi@4.1"], "openmpi4-cpu"),
        (["bench", "--with=othermpi"], "othermpi4-cpu"),
        (["bench", "--pin=othermpi@4"], "othermpi4-cpu"),
        (["bench", "--from=othermpi=/opt/other"], "bench4-cpu"),
        (["mpi4py@3.1"], "mpi4py3-cpu"),
    ],
)
def test_the_mpi_names_the_stack(cli, arguments, named):
    assert name(cli, *arguments) == named


def test_the_mpis_spec_holds_the_whole_stack_and_the_folder_renders_the_same_again(cli):
    assert cli("render", "bench", "--with=othermpi", "--recipes=site", "-o", "out").status == 0
    spec = Path("out/othermpi4-cpu-othermpi.spec").read_text()
    assert "othermpi4-cpu-bench%{?_isa}" in spec.partition("%package -n othermpi4-cpu\n")[2]
    assert "modulefiles/mpi/othermpi4-cpu" in spec
    assert cli("render", "out/stack.yaml", "-o", "out", "--check").status == 0


def test_a_package_that_names_an_mpi_settles_which_it_is(cli):
    recipe("tied", needs=["othermpi"])
    recipe("app", needs=["mpi", "tied"])
    assert plan(cli, "app")["app"]["needs"] == ["othermpi", "tied"]
    recipe("mine", provides=["mpi"], default_for=["mpi"])
    assert plan(cli, "bench")["bench"]["needs"] == ["mine"]


def test_conditions_may_speak_of_the_mpi(cli):
    recipe("app", needs=["mpi"], flags=[{"flag": "--fortran", "with": "mpi.fortran"}])
    assert "--fortran" in plan(cli, "app")["app"]["flags"]
    assert "--fortran" not in plan(cli, "app", "--without=fortran")["app"]["flags"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["openmpi", "--with=othermpi"],
        ["othermpi", "--with=tied"],
        ["bench", "--pin=openmpi@5,othermpi@4"],
        ["tied", "--with=othermpi"],
    ],
)
def test_two_mpis_are_refused(cli, arguments):
    recipe("tied", needs=["openmpi"], extends=["mpi"])
    assert "both provide mpi" in refusal(cli, *arguments, "--recipes=site")


@pytest.mark.parametrize("features", [{}, {"mpi4py": {"adds": ["mpi4py"]}}])
def test_an_mpi_that_does_not_say_so_gets_no_second_one(cli, features):
    recipe("silent", features=features)
    assert "`provides: [mpi]`" in refusal(cli, "silent", "--with=mpi4py", "--recipes=site")


@pytest.mark.parametrize(
    ("options", "devices"),
    [
        ([], ["ucx"]),
        (["--with=libfabric"], ["ofi"]),
        (["--from=libfabric=/opt/efa"], ["ofi"]),
        (["--from=libfabric=/opt/efa", "--without=libfabric"], ["ucx"]),
        (["--without=ucx"], []),
    ],
)
def test_a_choice_takes_the_place_of_the_default(cli, options, devices):
    packages = plan(cli, "othermpi", *options)
    flags = [flag for flag in packages["othermpi"]["flags"] if "device" in flag]
    assert flags == [f"--with-device={device}" for device in devices]
    assert ("ucx" in packages) == (devices == ["ucx"])


def test_two_choices_are_refused_with_a_way_out(cli):
    message = refusal(cli, "othermpi", "--with=ucx,libfabric", "--recipes=site")
    assert "has one device, so it cannot have both ucx and libfabric" in message
    assert "Use --gpu cuda or --gpu rocm" in refusal(cli, "othermpi", "--gpu=cuda,rocm", "--recipes=site")
    write("stack.yaml", {"target": "othermpi", "recipes": "site", "matrix": {"gpu": ["cuda", "cuda,rocm"]}})
    result = cli("render", "stack.yaml")
    assert (result.status, "skipped cuda-rocm" in result.err) == (0, True)


def test_a_sites_sdk_is_a_gpu_choice(cli):
    write("site/ze/recipe.yaml", {"gpu": True, "from": "/opt/ze", "libraries": ["libze_loader"]})
    feature = {"needs": ["ze"], "flags": ["--with-ze={ze.root}"], "plugins": ["lib/ucx/libuct_ze.so"]}
    write("site/ucx/recipe.yaml", {"features": {"ze": feature}})
    assert name(cli, "ucx", "--gpu=ze,cuda") == "ucx1-cuda-ze"
    for option in ("--gpu=ze", "--with=ze"):
        assert "--with-ze=/opt/ze" in plan(cli, "ucx", option)["ucx"]["flags"]
    assert "gpu=libze_loader" in rendered(cli, "ucx", "--gpu=ze", "--recipes=site")


def test_a_faulty_recipe_stops_only_the_stacks_that_use_it(cli):
    write("site/broken/recipe.yaml", "gpu: true\nflgas: []\n")
    assert (
        "broken was left unread: site/broken/recipe.yaml:2:" in explain(cli, "openmpi", "--recipes=site")[1]
    )
    write("site/ucx/recipe.yaml", {"features": {"broken": {"default": True}}})
    for arguments in (
        ["hwloc", "--with=broken"],
        ["hwloc", "--gpu=broken"],
        ["bench", "--without=ucx"],
        ["ucx"],
    ):
        assert refusal(cli, *arguments, "--recipes=site").startswith("site/broken/recipe.yaml:2:")
