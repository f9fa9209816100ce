"""hwloc's spec for EL 8, built by other versions of rpm with EL 8's GCC and glibc, all from conda-forge."""

import re
from pathlib import Path

import pytest

from tests.real import host, stacks
from tests.real.host import CACHE, run

pytestmark = [pytest.mark.real, pytest.mark.long]

GCC, GLIBC = "8.5.0", "2.28"


def conda_environment(name, program, *packages):
    prefix = CACHE / name
    if not (prefix / "bin" / program).exists():
        host.install_from_conda_forge(prefix, *packages)
    return prefix / "bin" / program


def compiler():
    packages = (f"gcc_impl_linux-64={GCC}", f"gxx_impl_linux-64={GCC}", f"sysroot_linux-64={GLIBC}")
    return conda_environment(f"gcc-{GCC}", "x86_64-conda-linux-gnu-gcc", *packages)


def borrowed_libraries(folder):
    """The compiler sees only its own system root. It gets the host's udev and pciaccess, and no more."""
    (folder / "include").mkdir(parents=True)
    (folder / "lib").mkdir()
    for name, header in (("udev", "libudev.h"), ("pciaccess", "pciaccess.h")):
        (folder / "include" / header).symlink_to(f"/usr/include/{header}")
        (folder / f"lib/lib{name}.so").symlink_to(f"/usr/lib/x86_64-linux-gnu/lib{name}.so")
    # They were linked with a newer glibc.
    return {"cflags": f"-I{folder}/include", "ldflags": f"-L{folder}/lib -Wl,--allow-shlib-undefined"}


@pytest.mark.parametrize("rpm_version", ["4.17.1", "4.20.1"])
def test_an_el8_spec_builds_with_gcc_8(tmp_path, rpm_version):
    rpmbuild = conda_environment(f"rpm-{rpm_version}", "rpmbuild", f"rpm-tools={rpm_version}")
    prefix, gcc = tmp_path / "prefix", compiler()
    toolchain = {"cc": str(gcc), "cxx": str(gcc.with_name("x86_64-conda-linux-gnu-g++"))}
    stack = {
        "name": "el8",
        "target": "hwloc",
        "distro": "el8",
        "gpu": "cuda",
        "prefix": str(prefix),
        "toolchain": toolchain | borrowed_libraries(tmp_path / "system"),
        "packages": {"hwloc": stacks.source("hwloc-current"), "cuda": {"from": str(host.cuda_root())}},
    }
    rendered = stacks.render(stack, tmp_path, "--format", "rpm")
    macros = {
        "_topdir": tmp_path / "rpmbuild",
        "_sourcedir": rendered / "sources",
        "optflags": host.QUICK_FLAGS,
        "dist": ".el8",
        # conda-forge's rpm remembers where its own builder had this.
        "__make": "make",
    }
    defines = [f"--define={name} {value}" for name, value in macros.items()]
    environment = host.build_environment(tmp_path)
    options = ["-bb", "--nodeps", "--noclean", *defines]
    log = run(rpmbuild, *options, rendered / "el8-hwloc.spec", env=environment).stdout
    assert "unrecognized options" not in log
    assert "+ prove_links" in log
    (config_log,) = tmp_path.rglob("config.log")
    assert f"gcc version {GCC} " in config_log.read_text(errors="replace")

    rpms = {path.name.split("-2.14.0-1.el8.")[0]: path for path in tmp_path.rglob("*.x86_64.rpm")}
    # From 4.20, rpm makes a debug package by itself.
    assert set(rpms) - {"el8-hwloc-debuginfo"} == {"el8", "el8-hwloc", "el8-hwloc-cuda"}

    def query(name, *options):
        return run("rpm", "--query", "--package", *options, rpms[name], env=environment).stdout

    assert query("el8-hwloc", "--queryformat", "%{RPMVERSION}") == rpm_version
    assert {Path(file).name for file in query("el8-hwloc-cuda", "--list").split()} == {
        "hwloc_cuda.so",
        "hwloc_nvml.so",
    }
    requires = "".join(query(name, "--requires") for name in rpms)
    assert not re.search("libcuda|libnvidia|libhwloc", requires)
    assert "libhwloc" not in query("el8-hwloc", "--provides")
    assert 0 < max(map(int, re.findall(r"GLIBC_2\.(\d+)", requires))) <= int(GLIBC.split(".")[1])

    run("rpm", "--install", "--nodeps", rpms["el8-hwloc"], env=environment)
    library = (prefix / "lib/libhwloc.so").resolve()
    assert "(RUNPATH)" in run("readelf", "-d", library).stdout
    assert int(run(prefix / "bin/hwloc-calc", "--number-of", "pu", "all", env={}).stdout) >= 1
