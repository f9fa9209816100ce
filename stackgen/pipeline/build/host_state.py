"""What shapes an RPM that is built on this machine, besides its spec and sources."""

import os
from pathlib import Path

from stackgen.base.programs import capture
from stackgen.model.plan import Package, Plan

_VARIABLES = (
    *("CC", "CXX", "FC", "CFLAGS", "CXXFLAGS", "FFLAGS", "FCFLAGS", "CPPFLAGS", "LDFLAGS", "LIBS"),
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"),
    *("PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH"),
)
# These stand for PATH, which differs between terminals in ways that no build notices.
_PROGRAMS = ("gcc", "g++", "gfortran", "ld", "make", "cmake", "python3")


def toolchain_state(plan: Plan) -> list[str]:
    """rpm's macros, the variables that build systems read, and the versions of the build tools."""
    path = os.pathsep.join([*plan.toolchain.path, os.environ.get("PATH", os.defpath)])
    macros = capture(["rpm", "--showrc"]).output
    variables = [f"{name}={os.environ[name]}" for name in _VARIABLES if name in os.environ]
    versions = [capture([name, "--version"], env={"PATH": path}).output for name in _PROGRAMS]
    return [macros, *variables, *versions]


def dependency_state(plan: Plan, package: Package) -> list[str]:
    """The system packages that `package` builds with, and the files of what it takes from a path."""
    names = [*plan.toolchain.packages, *package.build_packages]
    without_versions = [name.partition("=")[0] for name in names]
    state = [capture(["rpm", "--query", "--whatprovides", *without_versions]).output]
    for need in map(plan.package, package.all_needs):
        if need.origin == "path":
            state += _listing(Path(need.root))
    return state


def _listing(root: Path) -> list[str]:
    """Sizes and times, as an SDK holds gigabytes."""
    lines = []
    for folder in ("include", "lib", "lib64"):
        for path in sorted((root / folder).rglob("*")):
            if os.path.isfile(path):
                status = path.stat()
                lines.append(f"{path} {status.st_size} {status.st_mtime_ns}")
    return lines
