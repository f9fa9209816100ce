"""An archive that may have no configure script gets autogen, and the tools for it."""

import pytest

from tests.core.helpers import BUILD_FORMATS, build_step, rendered, shell, write

OTHER_SUM = "1" * 64


@pytest.mark.parametrize("kind", BUILD_FORMATS)
@pytest.mark.parametrize("distro", ["el9", "el8"])
def test_a_snapshot_of_open_mpi_gets_git_and_a_release_does_not(cli, kind, distro):
    source = {"url": "https://example.org/openmpi-snapshot.tar.gz", "sha256": OTHER_SUM}
    stack = write(
        "stack.yaml", {"target": "openmpi", "packages": {"openmpi": {"version": "5.0.10", "source": source}}}
    )
    options = ["--format", kind, "--distro", distro]
    assert "git" in rendered(cli, stack, *options).replace(";", " ").split()
    assert not {"git", "automake"} & set(rendered(cli, "openmpi", *options).split())


@pytest.mark.parametrize("kind", BUILD_FORMATS)
def test_a_recipes_own_archive_without_configure_is_given_one(cli, kind):
    recipe = {
        "url": "https://example.org/tool-{version}.tar.gz",
        "releases": {"1.0": OTHER_SUM},
        "autogen": "cp generated configure",
    }
    write("site/tool/recipe.yaml", recipe)
    write("generated", "#!/bin/sh\necho configured; exit 1\n").chmod(0o755)
    assert "configured" in shell(build_step(cli, kind, "tool", "tool", "--recipes", "site")).stdout
    assert "automake" in rendered(cli, "tool", "--recipes", "site", "--format", kind)


def test_a_sites_change_to_our_recipe_does_not_make_our_release_a_snapshot(cli):
    write("site/ucx/recipe.yaml", {"url": "https://example.org/ucx-{version}.tar.gz"})
    assert "autogen" not in rendered(cli, "ucx", "--recipes", "site", "--format", "dockerfile")
