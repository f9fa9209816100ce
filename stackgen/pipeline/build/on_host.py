"""rpmbuild on this machine."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from stackgen.base.errors import EXIT_FAILED, Place, StackgenError
from stackgen.base.programs import capture
from stackgen.model.plan import Package, Plan
from stackgen.pipeline.build.engines import host_arch
from stackgen.pipeline.build.folder import BuildFolder
from stackgen.pipeline.build.host_state import dependency_state, toolchain_state

_IN_CONTAINER = "build in a container with --engine docker, podman or buildah"
_QUERY = "--queryformat=rpm: %{NAME} %{VERSION}-%{RELEASE} %{SHA256HEADER}\\n"


class _Header(NamedTuple):
    """`version` is VERSION-RELEASE, and `digest` tells two builds of it apart."""

    name: str
    version: str
    digest: str

    def is_version(self, version: str) -> bool:
        """With or without a %{dist} such as .el9."""
        return self.version == version or self.version.startswith(f"{version}.")


def check_host(plan: Plan, folder: Path, install: bool) -> None:
    if plan.arch != host_arch():
        message = f"the stack is for {plan.arch}, and this machine is {host_arch()}"
        raise StackgenError(message, None, f"Change --arch, or {_IN_CONTAINER}.")
    if not re.fullmatch(r"[\w./+@=,-]+", str(folder.resolve())):
        message = "rpmbuild and libtool cannot work in a path with spaces or special characters"
        raise StackgenError(message, Place(str(folder.resolve())), f"Choose another -o, or {_IN_CONTAINER}.")
    existing = next(path for path in (Path(plan.prefix), *Path(plan.prefix).parents) if path.exists())
    if install and not os.access(existing, os.W_OK):
        raise StackgenError(
            f"--install cannot write to {existing}", None, f"Run as root, or {_IN_CONTAINER}."
        )


class HostBuilder:
    def __init__(self, folder: BuildFolder, options: Sequence[str], install: bool, nodeps: bool) -> None:
        self._folder, self._install, self._nodeps = folder, install, nodeps
        self._options = ["--nodeps", *options] if nodeps else list(options)
        self._toolchain = toolchain_state(folder.plan)
        self._delivered: list[str] = []

    def identity(self, package: Package) -> list[str]:
        plan = self._folder.plan
        parts = ["host", *self._options, *self._toolchain, *dependency_state(plan, package)]
        if not self._install:
            # The installed siblings may be other builds than this folder's.
            parts += [str(_installed(plan.package(need).binary.name)) for need in package.built_needs]
        return parts

    def prepare(self, pending: Sequence[Package]) -> None:
        if self._install:
            return
        plan = self._folder.plan
        for package in pending:
            for need in map(plan.package, package.built_needs):
                name, version = need.binary.name, f"{need.binary.version}-{plan.release}"
                installed = _installed(name)
                if installed is None or not installed.is_version(version):
                    raise StackgenError(
                        f"building {package.name} on this machine needs {name}-{version} installed",
                        None,
                        f"Add --install, or {_IN_CONTAINER}. `--only {need.name}` builds that alone.",
                    )

    def build(self, package: Package, scratch: Path, built: Mapping[str, Sequence[Path]]) -> Path:
        rendered, top = self._folder.path.resolve(), scratch.resolve()
        # Each is named, as ~/.rpmmacros may send it elsewhere.
        macros = {
            "_topdir": top,
            "_sourcedir": rendered / "sources",
            "_rpmdir": top / "RPMS",
            "_srcrpmdir": top / "SRPMS",
            "_rpmfilename": "%%{ARCH}/%%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm",
        }
        defines = [f"--define={name} {value}" for name, value in macros.items()]
        spec = rendered / self._folder.spec(package).name
        self._folder.run(package.name, ["rpmbuild", "-ba", *defines, *self._options, str(spec)])
        return scratch

    def deliver(self, package: Package, rpms: Sequence[Path]) -> None:
        if not self._install:
            return
        new, rebuilt = [], []
        for rpm in rpms:
            path = str(rpm.resolve())
            header = _header_of(path)
            self._delivered.append(header.name)
            installed = _installed(header.name)
            if installed is None or installed.version != header.version:
                new.append(path)
            elif installed != header:
                rebuilt.append(path)
        # Halfway through a stack, exact requirements between siblings cannot hold. conclude() checks them.
        subject = f"{package.name}-install"
        for mode, paths in ((["--reinstall"], rebuilt), (["--upgrade", "--oldpackage"], new)):
            if paths:
                self._folder.run(subject, ["rpm", *mode, "--verbose", "--nodeps", *paths])
        if new or rebuilt:
            self._folder.watcher.finished(package.name, "installed")

    def conclude(self) -> None:
        if self._delivered and not self._nodeps:
            self._folder.run(
                "requirements", ["rpm", "--verify", "--nofiles", "--noscripts", *self._delivered]
            )


def _query(*what: str) -> tuple[_Header | None, str]:
    """Also returns all that rpm said."""
    output = capture(["rpm", "--query", _QUERY, *what]).output
    found = re.search(r"^rpm: (\S+) (\S+) (\S+)$", output, re.MULTILINE)
    return (_Header(*found.groups()) if found else None), output.strip()


def _installed(name: str) -> _Header | None:
    header, _ = _query(name)
    return header


def _header_of(path: str) -> _Header:
    header, output = _query("--package", path)
    if header is None:
        raise StackgenError(f"rpm cannot read it: {output}", Place(path), "Try --rebuild.", EXIT_FAILED)
    return header
