"""The files that are compared as one: an image's file, or the specs of a stack."""

from collections import Counter
from functools import cached_property

from stackgen.review.read.builds import Build, Builds, Subpackage
from stackgen.review.read.knowledge import Knowledge
from stackgen.review.read.meaning import base_image, sdk_versions


class View:
    def __init__(self, knowledge: Knowledge, files: list[Builds]) -> None:
        self.knowledge = knowledge
        self.files = files

    @property
    def is_rpm(self) -> bool:
        return any(file.rpm for file in self.files)

    @cached_property
    def builds(self) -> dict[tuple[str, int], Build]:
        """By package, and a count for a package that is built more than once."""
        seen: Counter[str] = Counter()
        builds = {}
        for build in (build for file in self.files for build in file.builds):
            builds[build.package, seen[build.package]] = build
            seen[build.package] += 1
        return builds

    @cached_property
    def subpackages(self) -> dict[str, Subpackage]:
        return {name: sub for file in self.files if file.rpm for name, sub in file.rpm.subpackages.items()}

    @cached_property
    def bases(self) -> list[str]:
        stages = (stage for file in self.files for stage in file.stages)
        return sorted(
            {base_image(stage).removeprefix("docker.io/").removeprefix("library/") for stage in stages} - {""}
        )

    @cached_property
    def sdks(self) -> dict[str, str]:
        versions: dict[str, str] = {}
        for file in self.files:
            for stage in file.stages:
                versions = sdk_versions(self.knowledge, stage, ()) | versions
            if file.stages:
                versions |= sdk_versions(self.knowledge, file.stages[-1], file.builds)
        return versions
