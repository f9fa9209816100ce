"""Whether a spec's version and release moved as its content did."""

from collections.abc import Iterator
from typing import NamedTuple

from stackgen.review.diff.changes import Change
from stackgen.review.read.buildfile import BuildFile
from stackgen.review.read.unknown import shown


class RpmLabel(NamedTuple):
    """What dnf tells one RPM from another by. All are empty for a file that is no spec."""

    name: str
    epoch: str
    version: str
    release: str

    def full_version(self) -> str:
        return f"{self.epoch}:{self.version}-{self.release}".lstrip(":")


def rpm_label(file: BuildFile) -> RpmLabel:
    tags = file.rpm.tags if file.rpm else {}
    return RpmLabel(*(tags[tag].text if tag in tags else "" for tag in RpmLabel._fields))


def compare_releases(old: BuildFile, new: BuildFile, changed: bool) -> Iterator[Change]:
    if not new.rpm:
        return
    package = new.packages[0].name if new.packages else None
    before, after = rpm_label(old), rpm_label(new)
    was, now = before.full_version(), after.full_version()
    if changed and before == after and "autorelease" not in shown(now):
        note = "the spec changed but its version and release did not, so dnf sees no upgrade; raise Release"
        line = new.rpm.tags["release"].line if "release" in new.rpm.tags else None
        yield Change(package, "release", after.name, was, now, note, new.path, line)
        return
    # A new version of the package itself is reported with the package.
    is_own_bump = before.version != after.version and any(p.version == after.version for p in new.packages)
    if was != now and not is_own_bump:
        yield Change(package, "version", f"RPM {after.name}", was, now)
