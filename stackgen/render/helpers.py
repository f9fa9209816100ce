"""The files that a Dockerfile, a spec or a definition reads beside itself."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from stackgen.base.errors import Place, StackgenError
from stackgen.base.paths import TEMPLATES
from stackgen.base.text import read_text
from stackgen.model.plan import LinkChecks, LocalFile, Package, Plan, PlannedProof
from stackgen.render.engine import Templates
from stackgen.render.spelling import ShellSpelling

FOLDER = "helpers"


class Helper(NamedTuple):
    name: str
    text: str

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.name}"

    @property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")


class Helpers:
    """Hands helpers to one template, and notes which it `used`. If `inline`, the template spells them out."""

    def __init__(self, plan: Plan, templates: Templates, inline: bool) -> None:
        self.inline = inline
        self.used: list[Helper] = []
        self._plan = plan
        self._templates = templates

    def file(self, name: str) -> Helper:
        """One of templates/files."""
        return self._copy(name, self._templates.path(f"files/{name}"))

    def script(self, script: LocalFile) -> Helper:
        if script.path == os.path.join(TEMPLATES, "files", script.name):
            return self.file(script.name)
        return self._copy(script.name, script.path)

    def scripts_of(self, package: Package) -> list[Helper]:
        return [self.script(script) for script in package.scripts]

    def modulefile(self, package: Package) -> Helper:
        context = {"plan": self._plan, "package": package, "recipe": package.recipe}
        text = self._templates.fill("rpm/modulefile.j2", shell=ShellSpelling(self._plan.prefix), **context)
        return self._use(f"{self._plan.name}.module", text)

    def proofs_of(self, package: Package) -> Helper:
        """A file for each package, so that a change to one rebuilds no other."""
        proofs = package.configure_proofs + package.install_proofs
        text = self._proofs(package.name, [package], package.links, proofs, whole_image=False)
        return self._use(f"{package.name}.proofs.sh", text)

    def proofs_of_image(self) -> Helper:
        plan = self._plan
        packages = [
            package for package in plan.packages if package.origin == "source" or package.install_proofs
        ]
        proofs = [proof for package in packages for proof in package.install_proofs]
        return self._use(
            "image-proofs.sh", self._proofs(plan.name, packages, plan.image.links, proofs, whole_image=True)
        )

    def repository(self, vendor: Package) -> list[tuple[str, Helper]]:
        """The package manager's files for a vendor's repository, each with the path that it goes to."""
        files = []

        def add(path: str, caller: Callable[[], str]) -> str:
            files.append((path, self._use(os.path.basename(path), caller())))
            return ""

        self._templates.call(f"managers/{self._plan.distro.package_manager}.j2", "repository", vendor, add)
        return files

    def _proofs(
        self,
        owner: str,
        packages: list[Package],
        links: LinkChecks,
        proofs: Sequence[PlannedProof],
        whole_image: bool,
    ) -> str:
        one_for_each_feature = {(proof.package, proof.feature): proof for proof in proofs}
        return self._templates.fill(
            "steps/proofs.sh.j2",
            owner=owner,
            packages=packages,
            links=links,
            proofs=list(one_for_each_feature.values()),
            whole_image=whole_image,
            shell=ShellSpelling(self._plan.prefix),
        )

    def _copy(self, name: str, path: str) -> Helper:
        """With plain line ends, since a shell takes a carriage return for part of a word."""
        text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            raise StackgenError("this is a binary file", Place(path), "A script must be text.")
        return self._use(name, text)

    def _use(self, name: str, text: str) -> Helper:
        helper = Helper(name, text)
        if helper not in self.used:
            self.used.append(helper)
        return helper
