"""rpmbuild on this machine."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from stackgen.base.errors import EXIT_FAILED, Place, StackgenError
from stackgen.base.programs import capture
from stackgen.model.plan import Package, Plan
from stackgen.pipeline.build.engines import host_arch
from stackgen.pipeline.build.workspace import Workspace
from stackgen.render.formats import spec_name
from stackgen.render.views import built_needs, rpm_version

_IN_CONTAINER = "build in a container with --engine docker, podman or buildah"
_QUERY = "--queryformat=rpm: %{NAME} %{VERSION}-%{RELEASE} %{SHA256HEADER}\\n"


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
    def __init__(self, space: Workspace, options: Sequence[str], install: bool, nodeps: bool) -> None:
        self._space, self._options, self._install, self._nodeps = space, options, install, nodeps
        self._delivered: list[str] = []

    def identity(self) -> str:
        return ascii(["host", capture(["rpm", "--eval", "%{optflags} %{?dist}"]).output, *self._options])

    def prepare(self, pending: Sequence[Package]) -> None:
        if self._install:
            return
        plan = self._space.plan
        for package in pending:
            for need in built_needs(plan, package):
                name, version = f"{plan.name}-{need.name}", f"{rpm_version(need)}-{plan.release}"
                installed, _ = _query(name).get(name, ("", ""))
                if not f"{installed}.".startswith(f"{version}."):
                    raise StackgenError(
                        f"building {package.name} on this machine needs {name}-{version} installed",
                        None,
                        f"Add --install, or {_IN_CONTAINER}. `--only {need.name}` builds that alone.",
                    )

    def build(self, package: Package, scratch: Path, built: Mapping[str, Sequence[Path]]) -> Path:
        folder, top = self._space.folder.resolve(), scratch.resolve()
        # Each is named, as ~/.rpmmacros may send it elsewhere.
        macros = {
            "_topdir": top,
            "_sourcedir": folder / "sources",
            "_rpmdir": top / "RPMS",
            "_srcrpmdir": top / "SRPMS",
            "_rpmfilename": "%%{ARCH}/%%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm",
        }
        argv = ["rpmbuild", "-ba", *(f"--define={name} {value}" for name, value in macros.items())]
        argv += ["--nodeps"] if self._nodeps else []
        spec = folder / spec_name(self._space.plan, package.name)
        self._space.run(package.name, [*argv, *self._options, str(spec)])
        return scratch

    def deliver(self, package: Package, rpms: Sequence[Path]) -> None:
        if not self._install:
            return
        new, rebuilt = [], []
        for path in (str(path.resolve()) for path in rpms):
            for name, build in _query("--package", path).items():
                self._delivered.append(name)
                installed = _query(name).get(name)
                if installed is None or installed[0] != build[0]:
                    new.append(path)
                elif installed != build:
                    rebuilt.append(path)
        # Halfway through a stack, exact requirements between siblings cannot hold. conclude() checks them.
        subject = f"{package.name}-install"
        for mode, paths in ((["--reinstall"], rebuilt), (["--upgrade", "--oldpackage"], new)):
            if paths:
                self._space.run(subject, ["rpm", *mode, "--verbose", "--nodeps", *paths])
        if new or rebuilt:
            self._space.watcher.finished(package.name, "installed")

    def conclude(self) -> None:
        if self._delivered and not self._nodeps:
            self._space.run("requirements", ["rpm", "--verify", "--nofiles", "--noscripts", *self._delivered])


def _query(*what: str) -> dict[str, tuple[str, str]]:
    """Each package's version-release, and a digest that tells two builds of it apart."""
    output = capture(["rpm", "--query", _QUERY, *what]).output
    rows = re.findall(r"^rpm: (\S+) (\S+) (\S+)$", output, re.MULTILINE)
    if not rows and "--package" in what:
        raise StackgenError(
            f"rpm cannot read it: {output.strip()}", Place(what[-1]), "Try --rebuild.", EXIT_FAILED
        )
    return {name: (version, digest) for name, version, digest in rows}
