"""What each distro is called and what it has."""

import csv
from pathlib import Path

import pytest

from stackgen.load.catalog import Catalog
from tests.core.helpers import explain, refusal, rendered, snapshot, write

CATALOG = Catalog()
EL = ["el8", "el9", "el10"]
FROM_DISTRO = ["hwloc", "libevent", "libfabric", "pmix", "ucx"]
# What the list has no row for. Nothing contradicts these, and a new name must be seen or be added here.
UNSEEN = {
    "el8": "cmake gcc-gfortran hwloc-devel hwloc-libs libevent-devel libfabric libfabric-devel libgfortran libpsm2"
    " libpsm2-devel librdmacm munge-devel munge-libs pmix pmix-devel python3-Cython",
    "el9": "hwloc-devel hwloc-libs libevent-devel libfabric libfabric-devel libpsm2 libpsm2-devel librdmacm"
    " munge-devel munge-libs pmix pmix-devel python3-cython",
    "el10": "cmake gcc-gfortran libatomic libevent-devel libgfortran perl zlib-ng-compat-devel",
}
UNSEEN_ANYWHERE = "git-core ucx ucx-cma ucx-devel ucx-ib ucx-rdmacm"


def repositories_of(distro):
    lines = Path(__file__).with_name("data").joinpath("el-packages.tsv").read_text().splitlines()
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")
    return {row["package"]: row["repository"] for row in rows if row["distro"] == distro}


@pytest.mark.parametrize("name", EL)
def test_our_names_agree_with_what_was_seen_of_el(name):
    distro, seen = CATALOG.distro(name), repositories_of(name)
    unseen = set()
    for need, row in distro.packages.items():
        repositories = {package: seen.get(package) for package in (*row.build, *row.run)}
        assert ("absent" in repositories.values()) == (need in distro.lacks), need
        # Only building turns CRB on.
        assert "CRB" not in map(repositories.get, row.run), need
        unseen |= {package for package, repository in repositories.items() if repository is None}
    assert unseen <= {*UNSEEN[name].split(), *UNSEEN_ANYWHERE.split()}


@pytest.mark.parametrize(
    ("distro", "version"),
    [("el8", "2.2.5"), ("alma9", "3.2.3"), ("ubuntu22.04", "4.1.2"), ("debian12", "4.2.2")],
)
def test_a_distros_pmix_that_is_too_old_is_refused_with_advice_that_works(cli, distro, version):
    stack = ("openmpi", f"--distro={distro}")
    message = refusal(cli, *stack, "--from=pmix=distro")
    assert f"PMIx {version}" in message and "--from pmix=source" in message
    assert explain(cli, *stack, "--from=pmix=source")[0]["pmix"]["from"] == "source"


def test_a_distros_pmix_that_fits_is_taken(cli):
    assert "pmix-devel" in rendered(cli, "openmpi", "--distro=el10", "--from=pmix=distro")
    assert explain(cli, "openmpi@4.1", "--from=pmix=distro")[1] == ""


def test_a_pin_says_what_a_sites_repositories_have(cli):
    assert "has PMIx 3.2.3" in explain(cli, "openmpi", "--from=pmix=distro", "--pin=pmix@4.2.9")[1]


@pytest.mark.parametrize("distro", CATALOG.distro_names)
def test_each_version_is_known_or_said_not_to_be(cli, distro):
    for name in FROM_DISTRO:
        result = cli("explain", "openmpi@4.1", f"--distro={distro}", f"--from={name}=distro")
        assert result.status == 0, result.err
        is_noted = f"--pin {name}@VERSION says it" in result.out + result.err
        assert is_noted != (name in CATALOG.distro(distro).versions), name


@pytest.mark.parametrize("distro", ["el10", "alma10"])
def test_what_a_distro_lacks_is_refused(cli, distro):
    stack = ("openmpi", f"--distro={distro}", "--with=psm2")
    for more in ([], ["--from=psm2=distro"]):
        assert "has no package of PSM2" in refusal(cli, *stack, *more)
    assert "libpsm2-devel" not in rendered(cli, *stack, "--from=psm2=/opt/psm2")


def test_a_site_may_name_its_own_packages(cli):
    rows = {name: {"build": f"lab-{name}-devel", "run": f"lab-{name}"} for name in ("psm2", "pmix")}
    for distro in ("el9", "el10"):
        write(f"site/distros/{distro}.yaml", {"packages": rows})
    assert "lab-psm2-devel" in rendered(cli, "openmpi", "--recipes=site", "--distro=el10", "--with=psm2")
    assert "lab-pmix-devel" in rendered(cli, "openmpi", "--recipes=site", "--from=pmix=distro")


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("rocky9", "el9"),
        ("RockyLinux:8", "el8"),
        ("rhel-10", "el10"),
        ("almalinux9", "alma9"),
        ("noble", "ubuntu24.04"),
        ("ubuntu:26.04", "ubuntu26.04"),
        ("trixie", "debian13"),
    ],
)
def test_another_name_renders_the_same_files(cli, word, name):
    for folder, distro in (("word", word), ("name", name)):
        assert cli("render", "ucx", "--gpu=cuda", f"--distro={distro}", "-o", folder).status == 0
    assert snapshot("word") == snapshot("name")


def test_a_rebuild_has_its_own_base_and_its_parents_repositories(cli):
    text = rendered(cli, "ucx", "--gpu=cuda", "--distro=alma8")
    assert "almalinux:8" in text and "/rhel8/" in text and "powertools" in text


def test_a_matrix_has_one_entry_for_two_names(cli):
    write("stack.yaml", {"target": "hwloc", "matrix": {"distro": ["rocky9", "el9", "jammy"]}})
    assert cli("render", "stack.yaml", "-o", "out").status == 0
    assert sorted(path.name for path in Path("out").glob("*/") if path.is_dir()) == ["el9", "ubuntu22.04"]


@pytest.mark.parametrize(("word", "advice"), [("rocky9.4", 'Use "el9"'), ("rokcy9", 'Did you mean "el9"')])
def test_an_unknown_name_gets_advice(cli, word, advice):
    assert advice in refusal(cli, "openmpi", f"--distro={word}")
