"""No proof passes without looking: with a tool gone or broken, it fails or does not need the tool."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from stackgen.shell.proofs import shell_test
from tests.core import test_link_checks as toys
from tests.core.helpers import definition_step, image_step, make_archive, refusal, shell, spec_section, write
from tests.core.test_proofs import KINDS
from tests.support import ROOT

TOOLS = ["cat", "find", "grep", "ldd", "ls", "readelf", "rm", "sed", "sort", "strip", "tr"]
SPOILERS = [
    (toys.stubs_in_rpath, "check final"),
    (toys.core_needs_gpu_through_another, "stage final"),
    (toys.stubs_in_pkgconfig, "stage"),
    (toys.rpath_for_runpath, "stage"),
    (toys.system_copy, "stage final"),
    (toys.runtime_missing, "final"),
    (toys.dangling_link, "final"),
]


@pytest.fixture(scope="module")
def without(tmp_path_factory):
    """For each tool, an environment that lacks it, and one where it only fails."""
    environments = {}
    for tool in TOOLS:
        for state in ("missing", "broken"):
            folder = tmp_path_factory.mktemp(f"{tool}-{state}")
            for name in {*TOOLS, "sh"} - {tool}:
                (folder / name).symlink_to(shutil.which(name))
            if state == "broken":
                write(folder / tool, "#!/bin/sh\nexit 1\n").chmod(0o755)
            environments[tool, state] = {"PATH": str(folder)}
    return environments


def passing(script, without, **options):
    return [key for key, env in without.items() if shell(script, env=env, **options).returncode == 0]


@pytest.mark.parametrize(("proof", "file", "good", "bad"), KINDS, ids=range(len(KINDS)))
def test_a_proof_of_a_spoilt_feature_fails_whatever_tool_is_gone(tmp_path, without, proof, file, good, bad):
    if bad is not None:
        write(tmp_path / file, bad)
    assert passing(f'root="$PWD"; lib="$root/lib"; {shell_test(proof)}', without, cwd=tmp_path) == []


@pytest.mark.tools
@pytest.mark.parametrize(("spoil", "scripts"), SPOILERS)
def test_a_link_check_of_spoilt_libraries_fails_whatever_tool_is_gone(cli, without, spoil, scripts):
    toy = toys.Toy(cli, Path.cwd())
    spoil(toy)
    # The others are not named in these checks, so taking them away would only take time.
    used = {key: env for key, env in without.items() if key[0] in ("grep", "ldd", "readelf", "sed", "sort")}
    used["find", "missing"] = without["find", "missing"]
    for name in scripts.split():
        assert passing(getattr(toy, name), used) == [], name


@pytest.mark.tools
def test_the_final_stage_names_a_tool_that_it_lacks_and_needs_few(cli, without):
    toy = toys.Toy(cli, Path.cwd())
    needed = {tool for tool, _ in without.keys() - set(passing(toy.final, without))}
    assert needed == {"grep", "ldd", "sed", "sort"}
    assert "without a working ldd" in shell(toy.final, env=without["ldd", "missing"]).stderr


@pytest.mark.tools
@pytest.mark.parametrize("program", ["dash", "bash"])
def test_rpms_trace_of_the_commands_is_not_taken_for_a_find(cli, program):
    toy = toys.Toy(cli, Path.cwd())
    done = subprocess.run([program, "-exc", toy.check], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.mark.tools
def test_a_prefix_that_is_empty_or_lacks_the_named_libraries_fails(cli):
    toy = toys.Toy(cli, Path.cwd())
    for library in toy.lib.glob("libtoy*"):
        library.rename(toy.lib / "toy" / library.name)
    for script in (toy.check, toy.stage, toy.final):
        assert re.search("no library in .* is named libtoy", shell(script).stderr)
    shutil.rmtree(toy.lib)
    for script in (toy.check, toy.stage, toy.final):
        done = shell(script)
        assert (done.returncode, "nothing is installed" in done.stderr) == (1, True)


@pytest.mark.tools
def test_a_prefix_that_is_a_link_and_a_lib64_are_looked_into(cli):
    toy = toys.Toy(cli, Path.cwd())
    toy.link(toy.prefix / "lib64/libtoynew.so", toy.runpath, toy.sdk / "libcudart.so.12")
    toy.prefix.symlink_to(toy.prefix.rename("elsewhere"))
    for script in (toy.check, toy.stage, toy.final):
        assert "would not start without GPU libraries" in shell(script).stderr


@pytest.mark.tools
def test_a_pattern_that_grep_cannot_read_fails(cli):
    write("site/cuda/recipe.yaml", {"libraries": ["libcu(fft"]})
    toy = toys.Toy(cli, Path.cwd())
    assert [shell(script).returncode for script in (toy.check, toy.stage, toy.final)] == [1, 1, 1]


@pytest.mark.parametrize("proof", [{"run": "true", "shows": ""}, {"file": "a", "contains": "{given_libdir}"}])
def test_a_proof_that_looks_for_nothing_is_refused(cli, proof):
    write("site/hwloc/recipe.yaml", {"proof": [proof]})
    assert re.search(r"recipe.yaml:3: .*look for nothing", refusal(cli, "hwloc", "--recipes", "site"))


@pytest.mark.tools
def test_trimming_fails_or_does_all_its_work(tmp_path, without):
    subprocess.run(["cc", "-g", "-shared", "-o", tmp_path / "whole.so", "-xc", "/dev/null"], check=True)
    whole = (tmp_path / "whole.so").read_bytes()
    for (tool, state), env in without.items():
        prefix = tmp_path / f"{tool}-{state}"
        files = [write(prefix / name, whole) for name in ("lib/a.so", "lib/a.a", "my docs/a", "docs/kept")]
        done = shell(f"sh {ROOT}/templates/files/trim.sh {prefix} 'my docs'", env=env)
        assert (done.returncode != 0) == (tool in ("find", "readelf", "rm", "strip")), tool
        if done.returncode == 0:
            assert [file.exists() for file in files] == [True, False, False, True]
            assert files[0].stat().st_size < len(whole)


def test_a_spec_does_not_go_on_with_an_empty_list_of_files(cli, without):
    write("site/toy/recipe.yaml", {"build": "script", "install_steps": ["true"]})
    choice = {"version": "1", "source": {"path": str(make_archive("toy.tar.gz", {}))}}
    write("prefix/etc/a", "")
    stack = {"name": "s", "target": "toy", "recipes": "site", "prefix": str(Path("prefix").resolve())}
    assert cli("render", write("stack.yaml", stack | {"packages": {"toy": choice}})).status == 0
    script = re.sub("(?m)^install .*", "", spec_section("s/s-toy.spec", "install"))
    assert {tool for tool, _ in without.keys() - set(passing(script, without))} == {"find", "sed"}


@pytest.mark.tools
def test_the_solver_of_the_manual_takes_no_gpu_proof_from_the_mpi(cli):
    manual = (ROOT / "docs/recipes.md").read_text()
    write("site/solver/recipe.yaml", re.search(r"(?s)# site/solver/recipe.yaml\n(.*?)```", manual)[1])
    prefix = Path("prefix").resolve()
    options = ["--gpu=cuda", "--recipes=site", f"--prefix={prefix}", "--name=s"]
    options += ["--format=dockerfile", "--format=apptainer", "--format=rpm"]
    assert cli("render", "openmpi", *options, "-o", "alone").status == 0
    assert cli("render", "openmpi", "--with=solver", *options, "-o", "s").status == 0
    cores = {"hwloc": "libhwloc", "ucx": "libucp", "libfabric": "libfabric", "openmpi": "libmpi"}
    for name in cores:
        assert (
            Path(f"s/helpers/{name}.proofs.sh").read_text()
            == Path(f"alone/helpers/{name}.proofs.sh").read_text()
        )
        assert "prove_links" in definition_step("s", name)
    link = toys.Toy.link
    link(None, Path("sdk/libcudart.so.12").resolve())
    for library in (*cores.values(), "libsolver"):
        link(None, prefix / f"lib/{library}.so", f"-Wl,-rpath,{Path.cwd()}/sdk", "sdk/libcudart.so.12")
    fault = r"stackgen: (\S+): a core library would not start without GPU"
    assert re.findall(fault, shell(image_step("s", "prove_loading")).stderr) == list(cores)
    for name in (*cores, "solver"):
        for script in (
            image_step("s", f"/{name}.proofs.sh; prove_links"),
            spec_section(f"s/s-{name}.spec", "check"),
        ):
            assert re.findall(fault, shell(script).stderr) == ([name] if name in cores else [])
