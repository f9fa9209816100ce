"""rpmbuild in a container of the target distro, as an image build, which needs no privileges."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from stackgen.base.errors import Place, StackgenError
from stackgen.model.plan import Package
from stackgen.pipeline.build.engines import Engine
from stackgen.pipeline.build.workspace import Workspace
from stackgen.render.engine import fill_template
from stackgen.render.formats import MARKER, spec_name
from stackgen.render.views import rpm_version


def check_container(folder: Path) -> None:
    if set(',="') & set(str(folder.absolute())):
        message = 'an engine cannot export files to a path with , = or "'
        raise StackgenError(message, Place(str(folder.absolute())), "Choose another -o.")


class ContainerBuilder:
    def __init__(self, space: Workspace, engine: Engine, nodeps: bool) -> None:
        self._space, self._engine, self._nodeps = space, engine, nodeps

    def identity(self) -> str:
        plan = self._space.plan
        return ascii([plan.base, [item.repository.url for item in plan.packages if item.repository]])

    def prepare(self, pending: Sequence[Package]) -> None:
        """The container gets all that it needs."""

    def build(self, package: Package, scratch: Path, built: Mapping[str, Sequence[Path]]) -> Path:
        plan, folder = self._space.plan, self._space.folder
        spec = spec_name(plan, package.name)
        sources = [item.name for item in (package.archive, *package.patches) if item]
        # Not the GPU subpackages: building needs none, and they would bring whole run times.
        siblings = [
            path
            for need in plan.built
            if need.name in package.all_needs
            for path in built[need.name]
            if path.name.startswith(f"{plan.name}-{need.name}-{rpm_version(need)}-")
            and path.parent.name != "SRPMS"
        ]
        context, results = scratch / "context", scratch / "results"
        parts = {
            "SPECS": [folder / spec],
            "SOURCES": [folder / "sources" / name for name in sources],
            "siblings": siblings,
        }
        for part, paths in parts.items():
            (context / part).mkdir(parents=True)
            for path in paths:
                shutil.copyfile(path, context / part / path.name)
        dockerfile = fill_template(
            "build/rpms.Dockerfile.j2",
            plan.template_dirs,
            plan=plan,
            package=package,
            spec=spec,
            siblings=[path.name for path in siblings],
            nodeps=self._nodeps,
            marker=MARKER,
        )
        (context / "Dockerfile").write_text(dockerfile, encoding="utf-8")
        self._engine.build(
            self._space, package.name, context, [f"--output=type=local,dest={results.absolute()}"]
        )
        return results

    def deliver(self, package: Package, rpms: Sequence[Path]) -> None:
        """Nothing is installed on the host."""

    def conclude(self) -> None:
        """dnf has checked each requirement on the way."""
