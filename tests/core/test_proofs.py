"""Each proof passes on a good installation and fails, with its message, on a spoilt one."""

import subprocess
from pathlib import Path

import pytest

from stackgen.model.recipe import Proof
from stackgen.shell.proofs import shell_test
from tests.core.helpers import make_archive, rendered, run_instructions, shell, spec_section, write


@pytest.mark.parametrize(
    ("proof", "file", "good", "bad"),
    [
        (Proof(define="HAVE_X"), "config.h", "#define HAVE_X 1", "#define HAVE_X 0\n#define HAVE_XY 1"),
        (Proof(define="HAVE_X", header="a/b.h"), "a/b.h", "#define HAVE_X 1", "/* #undef HAVE_X */"),
        (Proof(file="lib/a $b.so"), "lib/a $b.so", "", None),
        (Proof(file="share/x/*.txt"), "share/x/y.txt", "", None),
        (Proof(file="lib/a.so", contains="-libcudart.so"), "lib/a.so", "\0-libcudart.so\0", "-libcudart_so"),
        (Proof(run="cat info", shows="cuda:value:true"), "info", "x:cuda:value:true", "cuda:value:false"),
        (Proof(run="sh info"), "info", "true", "false"),
    ],
)
def test_each_kind(tmp_path, proof, file, good, bad):
    script = f'root="$PWD"; lib="$root/lib"; {shell_test(proof)}'
    if bad is not None:
        write(tmp_path / file, bad)
    assert shell(script, cwd=tmp_path).returncode != 0
    write(tmp_path / file, good)
    assert shell(script, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("kind", ["rpm", "dockerfile"])
def test_a_configure_that_loses_the_gpu_silently_stops_the_build(cli, kind):
    text = rendered(cli, "ucx", "--gpu", "rocm", "--format", kind)
    if kind == "rpm":
        script = spec_section(text, "build")
    else:
        script = next(line for line in run_instructions(text) if "./configure" in line).split(
            "--no-same-owner;"
        )[1]
    write("configure", "#!/bin/sh\necho '#define HAVE_IB 1' > config.h\n").chmod(0o755)
    done = shell(script)
    assert done.returncode == 1
    assert done.stderr.startswith(
        "stackgen: ucx: rocm is missing: configure did not define HAVE_ROCM. Likely cause: no usable hsa.h"
    )


class Toy:
    """A package with a core library and a GPU plugin, laid out by hand under its prefix."""

    def __init__(self, cli, folder):
        self.prefix = folder / "prefix"
        self.lib = self.prefix / "lib"
        self.sdk = folder / "cuda/lib64"
        recipe = {
            "libraries": ["libtoy[a-z]*"],
            "features": {"cuda": {"needs": ["cuda"], "plugins": ["lib/toy/cuda.so"]}},
        }
        write("site/toy/recipe.yaml", recipe)
        archive = make_archive("toy.tar.gz", {})
        packages = {
            "toy": {"version": "1", "source": {"path": str(archive)}},
            "cuda": {"from": str(self.sdk.parent)},
        }
        write(
            "stack.yaml",
            {
                "target": "toy",
                "gpu": "cuda",
                "recipes": "site",
                "prefix": str(self.prefix),
                "packages": packages,
            },
        )
        self.check = spec_section(rendered(cli, "stack.yaml", "--format", "rpm"), "check").replace(
            "%{buildroot}", ""
        )
        self.final = run_instructions(rendered(cli, "stack.yaml"))[-1].split("ldconfig;")[1]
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


@pytest.mark.tools
@pytest.mark.parametrize(
    ("spoil", "script", "said"),
    [
        (stubs_in_rpath, "check", "would load GPU stubs"),
        (stubs_in_rpath, "final", "GPU stubs would be loaded"),
        (core_needs_gpu, "check", "would not start without GPU libraries"),
        (core_needs_gpu, "final", "would not start without GPU libraries"),
        (stubs_in_pkgconfig, "check", "would get the GPU stubs"),
        (rpath_for_runpath, "check", "has no RUNPATH"),
        (system_copy, "check", "the system's copy"),
        (system_copy, "final", "the system's copy"),
        (runtime_missing, "final", "missing from the image"),
        (dangling_link, "final", "missing from the image"),
    ],
)
def test_checks_on_real_libraries(cli, spoil, script, said):
    toy = Toy(cli, Path.cwd())
    assert shell(getattr(toy, script)).returncode == 0
    spoil(toy)
    done = shell(getattr(toy, script))
    assert done.returncode == 1
    assert said in done.stderr
