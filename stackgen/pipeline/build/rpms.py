"""A stack's RPMs in dependency order, and the record of what is already built."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

import msgspec

from stackgen.base.digests import sha256_of
from stackgen.base.errors import EXIT_FAILED, StackgenError
from stackgen.model.plan import Package
from stackgen.pipeline.build.workspace import RPM_TREE, Workspace
from stackgen.render.formats import spec_name


class RpmBuilder(Protocol):
    def identity(self) -> str:
        """Whatever besides the spec and its sources shapes the RPMs."""

    def prepare(self, pending: Sequence[Package]) -> None:
        """Raises now what would otherwise stop the build halfway."""

    def build(self, package: Package, scratch: Path, built: Mapping[str, Sequence[Path]]) -> Path:
        """Returns the folder below `scratch` that holds RPMS and SRPMS."""

    def deliver(self, package: Package, rpms: Sequence[Path]) -> None:
        """Follows each package, whether it was built now or before."""

    def conclude(self) -> None: ...


class _Record(msgspec.Struct):
    """`files` are relative to the RPM tree, each with its checksum."""

    inputs: str = ""
    files: dict[str, str] = {}


def build_rpms(
    space: Workspace, builder: RpmBuilder, packages: Sequence[Package], rebuild: bool
) -> list[Path]:
    """Returns every binary and source RPM of `packages`, which are in build order."""
    tree = space.folder / RPM_TREE
    inputs = _input_digests(space, packages, builder.identity())
    records = {package.name: _read_record(tree, package) for package in packages}
    pending = [
        item for item in packages if rebuild or not _is_current(tree, records[item.name], inputs[item.name])
    ]
    builder.prepare(pending)
    built: dict[str, list[Path]] = {}
    for package in packages:
        record = records[package.name]
        if package in pending:
            # It is kept after a failure, for config.log and the like.
            scratch = tree / "work" / package.name
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir(parents=True)
            files = _collect(package, builder.build(package, scratch, built), tree, record)
            record = _Record(inputs[package.name], files)
            _record_path(tree, package).write_bytes(msgspec.json.encode(record))
            shutil.rmtree(scratch, ignore_errors=True)
        space.watcher.finished(package.name, "built" if package in pending else "already built")
        built[package.name] = [tree / name for name in record.files]
        builder.deliver(package, [path for path in built[package.name] if path.parent.name != "SRPMS"])
    builder.conclude()
    return [path for paths in built.values() for path in paths]


def _input_digests(space: Workspace, packages: Sequence[Package], identity: str) -> dict[str, str]:
    """The spec holds the archive's checksum. A change to a package reaches all that need it."""
    digests: dict[str, str] = {}
    for package in packages:
        files = [
            str(space.folder / spec_name(space.plan, package.name)),
            *(item.path for item in package.patches),
        ]
        needs = [digests[name] for name in package.all_needs if name in digests]
        parts = [identity, *map(sha256_of, files), *needs]
        digests[package.name] = hashlib.sha256(ascii(parts).encode()).hexdigest()
    return digests


def _record_path(tree: Path, package: Package) -> Path:
    return tree / f".{package.name}.json"


def _read_record(tree: Path, package: Package) -> _Record:
    try:
        return msgspec.json.decode(_record_path(tree, package).read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        return _Record()


def _is_current(tree: Path, record: _Record, inputs: str) -> bool:
    return record.inputs == inputs and _intact(tree, record) == list(record.files)


def _intact(tree: Path, record: _Record) -> list[str]:
    return [
        name
        for name, digest in record.files.items()
        if (tree / name).is_file() and sha256_of(str(tree / name)) == digest
    ]


def _collect(package: Package, results: Path, tree: Path, earlier: _Record) -> dict[str, str]:
    """Moves finished RPMs into the tree, in place of the package's earlier ones."""
    found = sorted([*results.glob("RPMS/*/*.rpm"), *results.glob("SRPMS/*.rpm")])
    if not found:
        hint = "Check that no --engine-option changes the builder's stage or output."
        raise StackgenError(f"{package.name}: the builder made no RPM", None, hint, EXIT_FAILED)
    for name in _intact(tree, earlier):
        if tree.resolve() in (tree / name).resolve().parents:
            (tree / name).unlink()
    files = {}
    for path in found:
        name = str(path.relative_to(results))
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        files[name] = sha256_of(str(path.replace(tree / name)))
    return files
