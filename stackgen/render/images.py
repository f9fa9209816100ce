"""How images and their platforms are named, by `build` and by the CI files alike."""

import hashlib
import re

from stackgen.resolve.entries import Entry

_PLATFORMS = {"x86_64": "linux/amd64", "aarch64": "linux/arm64"}
# A tag holds 128 characters; this leaves room for suffixes such as -cache.
_LONGEST_TAG = 100


def platform_of(arch: str) -> str:
    return _PLATFORMS[arch]


def repository_of(entry: Entry) -> str:
    return re.sub(r"[^a-z0-9]{2,}|\+", "-", entry.plan.name.lower()).strip("-_.")


def tag_of(entry: Entry) -> str:
    """The entry's folder, or `latest` without a matrix."""
    tag = entry.folder.replace("+", "_") or "latest"
    if len(tag) > _LONGEST_TAG:
        return f"{tag[: _LONGEST_TAG - 9]}-{hashlib.sha256(tag.encode()).hexdigest()[:8]}"
    return tag
