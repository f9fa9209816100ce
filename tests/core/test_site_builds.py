"""Packages that exist only in a site's recipes, built by rpmbuild with each kind of build."""

import subprocess
from pathlib import Path

import pytest

from tests.core.helpers import make_archive, rendered, write

pytestmark = pytest.mark.tools

PROGRAM = '#include <stdio.h>\nint main(void) {\n#ifdef LOUD\nputs("HELLO");\n#endif\nreturn 0; }\n'
KINDS = {
    "autotools": (
        "--enable-loud",
        {
            "configure.ac": "AC_INIT([hello],[1.0])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\n"
            "AC_ARG_ENABLE([loud],[],[AC_DEFINE([LOUD])])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
            "Makefile.am": "bin_PROGRAMS = hello\n",
        },
    ),
    "cmake": (
        "-DLOUD=ON",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.15)\nproject(hello C)\nadd_executable(hello hello.c)\n"
            "if(LOUD)\nadd_compile_definitions(LOUD)\nendif()\ninstall(TARGETS hello)\n"
        },
    ),
    "make": (
        "CPPFLAGS=-DLOUD",
        {"Makefile": "hello: hello.c\ninstall:\n\tinstall -D hello $(DESTDIR)$(PREFIX)/bin/hello\n"},
    ),
}


def build(cli, kind, flags):
    archive = make_archive("hello.tar.gz", {"hello.c": PROGRAM, **KINDS[kind][1]})
    feature = {
        "default": True,
        "flags": flags,
        "cause": "a typo",
        "proof": [{"run": "hello", "shows": "HELLO"}],
    }
    write("site/hello/recipe.yaml", {"build": kind, "license": "MIT", "features": {"loud": feature}})
    choice = {"version": "1.0", "source": {"path": str(archive)}}
    write("stack.yaml", {"name": "s", "target": "hello", "recipes": "site", "packages": {"hello": choice}})
    assert cli("render", "stack.yaml").status == 0
    return rpmbuild()


def rpmbuild(*options):
    places = ["--define", f"_topdir {Path.cwd()}/rpm", "--define", f"_sourcedir {Path.cwd()}/s/sources"]
    return subprocess.run(
        ["rpmbuild", "-bb", "--nodeps", *places, *options, "s/s-hello.spec"], capture_output=True, text=True
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_sites_package_builds(cli, kind):
    done = build(cli, kind, [KINDS[kind][0]])
    assert done.returncode == 0, done.stderr[-2000:]
    subprocess.run("rpm2cpio rpm/RPMS/*/s-hello-1.0-*.rpm | cpio -id", shell=True, check=True)
    assert subprocess.run(["opt/s/bin/hello"], capture_output=True, text=True).stdout == "HELLO\n"


def test_a_printed_spec_builds_and_proves_with_its_archive_alone(cli):
    for flag, passes in ((KINDS["make"][0], True), ("CPPFLAGS=-DLOUT", False)):
        build(cli, "make", [flag])
        write("s/s-hello.spec", rendered(cli, "stack.yaml", "--format", "rpm"))
        for path in Path("s/sources").iterdir():
            if path.name != "hello.tar.gz":
                path.unlink()
        done = rpmbuild()
        assert (done.returncode == 0, "\nstackgen: hello: loud is missing" not in done.stderr) == (
            passes,
            passes,
        )
        Path("s/s-hello.spec").unlink()


def test_a_feature_that_did_not_take_fails_the_check(cli):
    done = build(cli, "make", ["CPPFLAGS=-DLOUT"])
    assert done.returncode != 0
    assert (
        "\nstackgen: hello: loud is missing: hello does not show HELLO. Likely cause: a typo\n" in done.stderr
    )


def test_another_archive_fails_in_prep(cli):
    build(cli, "make", [KINDS["make"][0]])
    make_archive("s/sources/hello.tar.gz", {"other": ""})
    done = rpmbuild()
    assert (done.returncode != 0, "hello.tar.gz: FAILED" in done.stdout) == (True, True)


def test_a_package_that_compiles_nothing_builds_with_els_debug_packages(cli):
    write(
        "site/hello/recipe.yaml", {"build": "script", "install_steps": ['install -D hello "$root/bin/hello"']}
    )
    choice = {
        "version": "1.0",
        "source": {"path": str(make_archive("hello.tar.gz", {"hello": "#!/bin/sh\n"}))},
    }
    write("stack.yaml", {"name": "s", "target": "hello", "recipes": "site", "packages": {"hello": choice}})
    assert cli("render", "stack.yaml").status == 0
    # Red Hat's macros put the debug packages before %install.
    spec = Path("s/s-hello.spec")
    spec.write_text(spec.read_text().replace("\n%install\n", "\n%debug_package\n%install\n"))
    done = rpmbuild("--define", "_debugsource_packages 1")
    assert "Processing files: s-hello-debugsource" in done.stdout
    assert done.returncode == 0, done.stderr[-2000:]


def test_a_failed_cmake_shows_the_linkers_error(cli, monkeypatch):
    checks = (
        'include(CheckLibraryExists)\ncheck_library_exists(nofabric f "" FOUND)\nmessage(FATAL_ERROR no)\n'
    )
    project = KINDS["cmake"][1]
    monkeypatch.setitem(project, "CMakeLists.txt", project["CMakeLists.txt"] + checks)
    done = build(cli, "cmake", [])
    assert done.returncode != 0
    assert "ld: cannot find -lnofabric" in done.stderr
