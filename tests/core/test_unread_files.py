"""A site's file is read, or gets a warning."""

import pytest

from tests.core.helpers import explain, refusal, rendered, snapshot, write
from tests.support import ROOT

FLAG = "flags: [--enable-stats]\n"


def warnings(cli, *arguments):
    result = cli("render", "ucx", "--stdout", *arguments)
    assert result.status == 0, result.err
    return result.err


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("ucx/recipe.yml", "ucx/recipe.yaml"),
        ("UCX/recipe.yaml", "ucx/recipe.yaml"),
        ("ucx/Recipe.yaml", "ucx/recipe.yaml"),
        ("ucx/recipe.yaml.txt", "ucx/recipe.yaml"),
        ("ucx/recipes.yaml", "ucx/recipe.yaml"),
        ("ucx.yaml", "ucx/recipe.yaml"),
        ("recipes/ucx/recipe.yaml", "ucx/recipe.yaml"),
        ("solver/recipe.yml", "solver/recipe.yaml"),
        ("ucx/releases.csv", "ucx/releases.tsv"),
        ("uxc/options.tsv", "ucx/options.tsv"),
        ("ucx/autoconf-options.tsv", "common/autoconf-options.tsv"),
        ("distros/el9.yml", "distros/el9.yaml"),
        ("distros/EL9.yaml", "distros/el9.yaml"),
        ("distro/mine.yaml", "distros/mine.yaml"),
        ("el9.yaml", "distros/el9.yaml"),
        ("distros/packages/rmp.yaml", "distros/packages/rpm.yaml"),
    ],
)
def test_a_misnamed_recipe_file_is_told_its_name(cli, name, meant):
    write(f"site/{name}", FLAG)
    (line,) = warnings(cli, "--recipes=site").splitlines()
    assert line.startswith(f"warning: site/{name} has no effect") and f"Did you mean site/{meant}?" in line


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Dockerfile.j2", "dockerfile/Dockerfile.j2"),
        ("dockerfile/Dockerfile", "dockerfile/Dockerfile.j2"),
        ("dockerfile/dockerfile.j2", "dockerfile/Dockerfile.j2"),
        ("rpm/package.spec.jinja", "rpm/package.spec.j2"),
        ("managers/dfn.j2", "managers/dnf.j2"),
        ("files/proove.sh", "files/prove.sh"),
    ],
)
def test_a_misnamed_template_is_told_its_name(cli, name, meant):
    write(f"site/{name}", "text\n")
    assert f"Did you mean site/{meant}?" in warnings(cli, "--templates=site")


def test_a_misspelt_folder_does_not_pass_for_a_new_package(cli):
    write("site/uxc/recipe.yaml", FLAG)
    assert 'Did you mean the folder "ucx"?' in warnings(cli, "--recipes=site")


@pytest.mark.parametrize("command", [["list"], ["doctor", "log"], ["lint", "Dockerfile"]])
def test_commands_without_a_stack_warn_too(cli, command):
    write("site/ucx/signatures.yml", "")
    write("log", "fine\n")
    write("Dockerfile", "FROM debian:12\n")
    assert cli(*command, "--recipes=site").err.count("site/ucx/signatures.yml has no effect") == 1


def test_many_unread_files_take_a_few_lines(cli):
    for number in range(100):
        write(f"site/data/{number}.bin", "")
    write("site/ucx/recipe.yml", FLAG)
    lines = warnings(cli, "--recipes=site").splitlines()
    assert len(lines) == 6 and "recipe.yml" in lines[0] and "96 more" in lines[-1]


def test_what_the_stack_uses_and_what_is_for_people_get_no_warning(cli):
    stack = {"target": "ucx", "recipes": ".", "templates": "layout", "packages": {"ucx": {"patches": "fix"}}}
    write("site/stack.yaml", stack)
    write("site/ucx/recipe.yaml", "scripts: [tool]\n")
    write("site/layout/dockerfile/Dockerfile.j2", '{% include "parts/motd.txt" %}')
    write("site/fix", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n")
    for name in ("README.md", "LICENSE", ".git/config", "ucx/tool", "layout/parts/motd.txt"):
        write(f"site/{name}", "text\n")
    assert cli("render", "site/stack.yaml", "-o", "site/out").err == ""
    assert "warning" not in cli("render", "site/stack.yaml", "-o", "site/out").err
    assert cli("render", "site/out", "-o", "again").err == ""
    assert snapshot("again") == snapshot("site/out")


def test_every_built_in_file_has_a_name_that_is_read(cli):
    assert cli("list", "--recipes", ROOT / "recipes").err.count("has no effect") == 0


@pytest.mark.parametrize(
    "text",
    [
        "flags:\n#  - --enable-stats\n",
        "flags: []\n",
        "features:\n#  knem: {}\n",
        "features:\n  verbs:\n",
        "features:\n  verbs:\n    flags:\n",
        "url:\n",
    ],
)
def test_an_empty_key_removes_nothing(cli, text):
    write("site/ucx/recipe.yaml", text)
    assert rendered(cli, "ucx", "--recipes=site") == rendered(cli, "ucx")
    said = warnings(cli, "--recipes=site")
    assert said.startswith("warning: site/ucx/recipe.yaml:") and ": null`" in said


def test_an_empty_key_keeps_what_a_distro_inherits(cli):
    write("site/distros/mine.yaml", "like: el9\nbuild_repositories:\n#  - epel\n")
    result = cli("render", "openmpi", "--stdout", "--recipes=site", "--distro=mine")
    assert "crb" in result.out and "mine.yaml:2: `build_repositories` is empty" in result.err


@pytest.mark.parametrize("null", ["null", "~"])
def test_a_written_null_removes_in_silence(cli, null):
    write("site/ucx/recipe.yaml", f"flags: {null}\n")
    packages, said = explain(cli, "ucx", "--recipes=site")
    assert "--enable-mt" not in packages["ucx"]["flags"] and said == ""


def test_null_removes_one_variable(cli):
    write("site/cuda/recipe.yaml", "image_env: {NVIDIA_VISIBLE_DEVICES: null}\n")
    text = rendered(cli, "ucx", "--gpu=cuda", "--recipes=site")
    assert "NVIDIA_VISIBLE_DEVICES" not in text and "NVIDIA_DRIVER_CAPABILITIES" in text


def test_an_unknown_part_of_an_sdk_is_an_error(cli):
    write("site/ucx/recipe.yaml", "needs: [{name: cuda, parts: [nonsense]}]\n")
    assert 'recipe.yaml:1: cuda has no part "nonsense"' in refusal(cli, "ucx", "--recipes=site")


@pytest.mark.parametrize("step", ["! grep -q x /etc/hosts", "!include steps.yaml"])
def test_a_yaml_tag_is_not_dropped(cli, step):
    write("stack.yaml", f"target: ucx\nimage:\n  steps:\n    - {step}\n")
    assert "stack.yaml:4: YAML takes !" in refusal(cli, "stack.yaml")
