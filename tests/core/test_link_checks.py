"""Each link check passes on real libraries and fails, with its message, once they are spoilt."""

import subprocess
from pathlib import Path

import pytest

from tests.core.helpers import definition_step, image_step, make_archive, shell, spec_section, write

pytestmark = pytest.mark.tools


class Toy:
    """A package with a core library and a GPU plugin, laid out by hand under its prefix."""

    def __init__(self, cli, folder, target="toy"):
        self.prefix = folder / "prefix"
        self.lib = self.prefix / "lib"
        self.sdk = folder / "cuda/lib64"
        recipe = {
            "build": "make",
            "libraries": ["libtoy[a-z]*"],
            "features": {"cuda": {"needs": ["cuda"], "plugins": ["lib/toy/cuda.so"]}},
        }
        write("site/toy/recipe.yaml", recipe)
        write("site/solver/recipe.yaml", {"build": "make", "needs": ["cuda"]})
        write("site/both/recipe.yaml", {"build": "make", "needs": ["solver", "toy"]})
        archive = make_archive("toy.tar.gz", {})
        source = {"version": "1", "source": {"path": str(archive)}}
        packages = {"cuda": {"from": str(self.sdk.parent)}} | dict.fromkeys(("toy", "solver", "both"), source)
        stack = {"name": "s", "target": target, "gpu": "cuda", "recipes": "site", "prefix": str(self.prefix)}
        write("stack.yaml", stack | {"packages": packages})
        assert (
            cli("render", "stack.yaml", "--format=rpm", "--format=dockerfile", "--format=apptainer").status
            == 0
        )
        write("Makefile", "all install:\n\ttrue\n")
        self.check = spec_section("s/s-toy.spec", "check")
        self.stage = image_step("s", "/toy.proofs.sh; prove_links")
        self.final = image_step("s", "prove_loading")
        self.runpath = f"-Wl,--enable-new-dtags,-rpath,{self.lib}:{self.sdk}"
        self.link(self.sdk / "stubs/libcuda.so.1")
        self.link(self.sdk / "libcudart.so.12")
        self.link(self.lib / "libtoybase.so")
        self.link(self.lib / "libtoy.so", self.runpath, self.lib / "libtoybase.so")
        self.link(
            self.lib / "toy/cuda.so",
            self.runpath,
            self.sdk / "stubs/libcuda.so.1",
            self.sdk / "libcudart.so.12",
        )

    def link(self, path, *options):
        path.parent.mkdir(parents=True, exist_ok=True)
        command = [
            "cc",
            "-shared",
            f"-Wl,--no-as-needed,-soname,{path.name}",
            "-o",
            path,
            *options,
            "-xc",
            "/dev/null",
        ]
        subprocess.run(command, check=True)


def stubs_in_rpath(toy):
    toy.link(toy.lib / "toy/cuda.so", f"-Wl,-rpath,{toy.sdk}/stubs", toy.sdk / "stubs/libcuda.so.1")


def core_needs_gpu(toy):
    toy.link(toy.lib / "libtoy.so", toy.runpath, toy.sdk / "stubs/libcuda.so.1")


def core_needs_gpu_through_another(toy):
    toy.link(toy.lib / "toy/inner.so", toy.runpath, toy.sdk / "libcudart.so.12")
    toy.link(toy.lib / "libtoy.so", f"{toy.runpath}:{toy.lib}/toy", toy.lib / "toy/inner.so")


def stubs_in_pkgconfig(toy):
    write(toy.lib / "pkgconfig/toy.pc", f"Libs.private: -L{toy.sdk}/stubs -lcuda\n")


def rpath_for_runpath(toy):
    toy.link(toy.lib / "libtoy.so", f"-Wl,--disable-new-dtags,-rpath,{toy.lib}", toy.lib / "libtoybase.so")


def system_copy(toy):
    toy.link(toy.sdk / "libtoyold.so")
    toy.link(toy.lib / "libtoy.so", toy.runpath, toy.sdk / "libtoyold.so")


def runtime_missing(toy):
    (toy.sdk / "libcudart.so.12").unlink()


def dangling_link(toy):
    (toy.lib / "toy/libcudart.so").symlink_to("/nowhere")


@pytest.mark.parametrize(
    ("spoil", "scripts", "said"),
    [
        (stubs_in_rpath, "check stage", "would load GPU stubs"),
        (stubs_in_rpath, "final", "GPU stubs would be loaded"),
        (core_needs_gpu, "check stage final", "would not start without GPU libraries"),
        (core_needs_gpu_through_another, "check stage final", "would not start without GPU libraries"),
        (stubs_in_pkgconfig, "check stage", "would get the GPU stubs"),
        (rpath_for_runpath, "check stage", "has no RUNPATH"),
        (system_copy, "check stage final", "the system's copy"),
        (runtime_missing, "final", "missing from the image"),
        (dangling_link, "final", "missing from the image"),
    ],
)
def test_checks_on_real_libraries(cli, spoil, scripts, said):
    toy = Toy(cli, Path.cwd())
    scripts = [getattr(toy, name) for name in scripts.split()]
    assert [shell(script).stderr for script in scripts] == [""] * len(scripts)
    spoil(toy)
    for script in scripts:
        done = shell(script)
        assert (done.returncode, said in done.stderr) == (1, True), done.stderr


def test_a_package_that_links_an_sdk_takes_no_check_from_the_others(cli):
    toy = Toy(cli, Path.cwd(), target="both")
    in_shared_prefix = definition_step("s", "toy")
    assert shell(toy.stage).returncode == 0
    toy.link(toy.lib / "libsolver.so", toy.runpath, toy.sdk / "libcudart.so.12")
    for script in (image_step("s", "/solver.proofs.sh; prove_links"), toy.final, in_shared_prefix):
        assert shell(script).returncode == 0
    core_needs_gpu(toy)
    write("Makefile", f"all:\n\ttrue\ninstall:\n\tcp {toy.lib}/libtoy.so {toy.lib}/libtoynew.so\n")
    for script in (in_shared_prefix, toy.final):
        assert "stackgen: toy: a core library would not start without GPU libraries" in shell(script).stderr
