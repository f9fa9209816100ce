"""A change that lies only in a file beside the Dockerfile or spec is still a change."""

import json
import shutil
import subprocess

import pytest

REPOSITORY = "helpers/rocm.repo"


@pytest.fixture
def rendered(cli, tmp_path):
    """`old` and `new` hold the same stack. Gives a function that edits a file of `new`."""
    assert cli("render", "openmpi", "--gpu", "rocm", "-o", "old").status == 0
    shutil.copytree(tmp_path / "old", tmp_path / "new")

    def edit(name, old, new):
        path = tmp_path / "new" / name
        text = path.read_text()
        path.write_text(text.replace(old, new, 1))
        line = text.count("\n", 0, text.index(old)) + 1
        return f"new/{name}:{line}"

    return edit


def changes(cli, old, new):
    result = cli("diff", old, new, "--json")
    assert result.status == 0, result.err
    return [(change["kind"], change["note"]) for change in json.loads(result.out)["changes"]]


def test_a_repositorys_new_address(cli, rendered):
    place = rendered(REPOSITORY, "baseurl=https://repo.radeon.com", "baseurl=https://example.org")
    expected = [("other", f"read them as text: {place}")]
    for old, new in (("old", "new"), ("old/stack.yaml", "new"), ("old/Dockerfile", "new/Dockerfile")):
        assert changes(cli, old, new) == expected
    assert changes(cli, "old/openmpi5-rocm-ucx.spec", "new/openmpi5-rocm-ucx.spec") == []


def test_render_check_names_the_helper_and_its_line(cli, rendered):
    place = rendered(REPOSITORY, "baseurl=https://repo.radeon.com", "baseurl=https://example.org")
    result = cli("render", "new/stack.yaml", "-o", "new", "--check")
    assert result.status == 1
    assert f"differs: new/{REPOSITORY}" in result.out and f"read them as text: {place}" in result.out


@pytest.mark.parametrize("folder", ["helpers", "sources"])
def test_a_specs_helper_calls_for_a_new_release(cli, rendered, folder):
    place = rendered(f"{folder}/openmpi5-rocm.module", "conflict mpi", "conflict everything")
    (release, other) = changes(cli, "old", "new")
    assert release[0] == "release"
    assert other == ("other", f"read them as text: {place}")


def test_each_stack_of_a_matrix_tells_its_own_helper(cli, tmp_path):
    (tmp_path / "stack.yaml").write_text("target: hwloc\ndistro: debian12\nmatrix: {gpu: [none, cuda]}\n")
    for side in ("old", "new"):
        cli("render", "stack.yaml", "-o", side)
    edited = sorted(path.relative_to(tmp_path) for path in tmp_path.glob("new/*/helpers/prove.sh"))
    for path in edited:
        path.write_text("exit 0\n" + path.read_text())
    assert len(edited) == 2
    assert sorted(changes(cli, "old", "new")) == [
        ("other", f"read them as text: {path}:1") for path in edited
    ]


def test_a_helper_that_is_inside_the_file_is_not_gone(cli, rendered, tmp_path):
    (tmp_path / "alone").mkdir()
    (tmp_path / "alone/Dockerfile").write_text(cli("render", "old/stack.yaml", "--stdout").out)
    ((kind, note),) = changes(cli, "old/stack.yaml", "alone")
    assert kind == "other" and "is gone" not in note


def test_a_helper_that_is_named_and_gone(cli, rendered, tmp_path):
    (tmp_path / "new" / REPOSITORY).unlink()
    assert changes(cli, "old", "new") == [("other", f"read them as text: {REPOSITORY} is gone")]
    assert changes(cli, "new", "old") == [("other", f"read them as text: old/{REPOSITORY}")]


def test_a_file_away_from_its_helpers_is_compared_alone(cli, rendered, tmp_path):
    shutil.copy(tmp_path / "old/Dockerfile", tmp_path / "alone")
    assert changes(cli, "alone", "new/Dockerfile") == []


def test_a_side_from_git_brings_its_helpers(cli, rendered):
    for command in (
        "init -q",
        "add .",
        "-c user.name=a -c user.email=a@b -c commit.gpgsign=false commit -qm a",
    ):
        subprocess.run(["git", *command.split()], check=True)
    assert changes(cli, "HEAD:new", "new") == []
    place = rendered(REPOSITORY, "baseurl=https://repo.radeon.com", "baseurl=https://example.org")
    for path in ("new", "new/Dockerfile"):
        assert changes(cli, f"HEAD:{path}", path) == [("other", f"read them as text: {place}")]
