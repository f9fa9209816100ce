"""A package's patches, and how each is decompressed."""

import os

from stackgen.base.errors import StackgenError
from stackgen.model.plan import Notice, Patch
from stackgen.resolve.chosen import ChosenPackage
from stackgen.resolve.request import Request
from stackgen.resolve.sources import file_name

# rpm goes by a file's first bytes, not by its name, so the images do too.
_COMPRESSORS = {
    b"\x1f\x8b": "gzip",
    b"\x1f\x9d": "gzip",
    b"BZh": "bzip2",
    b"\xfd7zXZ\0": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
}
_OTHER_ARCHIVES = (b"PK\3\4", b"PK00", b"7z\xbc\xaf", b"LZIP", b"LRZI")
# rpm refuses a shorter file.
_SHORTEST = 13


def choose_patches(package: ChosenPackage, request: Request) -> tuple[Patch, ...]:
    patches: dict[str, Patch] = {}
    for path in request.choice(package.name).patches:
        name = file_name(path, package.name)
        if name in patches:
            raise StackgenError(
                f"two patches of {package.name} are called {name}", path, "Rename one of them."
            )
        patches[name] = Patch(name=name, path=path, compressor=_compressor(path))
    return tuple(patches.values())


def packages_to_apply(patches: tuple[Patch, ...]) -> list[str]:
    """Every toolchain has the other compressors."""
    return ["zstd"] if any(patch.compressor == "zstd" for patch in patches) else []


def patch_warnings(patches: tuple[Patch, ...]) -> list[Notice]:
    return [
        Notice(message=f'"{patch.path}" is too short to be a patch, and rpm stops at it.', at=patch.path)
        for patch in patches
        if os.path.getsize(patch.path) < _SHORTEST
    ]


def _compressor(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            start = file.read(_SHORTEST)
    except OSError as error:
        raise StackgenError(f'cannot read "{path}": {error.strerror}', path, "Check the file.") from None
    if start.startswith(_OTHER_ARCHIVES):
        hint = "Unpack it. A patch may be plain, or compressed with gzip, bzip2, xz or zstd."
        raise StackgenError(f'"{path}" is an archive that not every builder can read', path, hint)
    by_name = "xz" if path.endswith(".lzma") else None
    return next((program for magic, program in _COMPRESSORS.items() if start.startswith(magic)), by_name)
