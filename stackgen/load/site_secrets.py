"""The copy of a site's file that a rendered folder may hold, and the warnings about copied files."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import yaml

from stackgen.base.errors import StackgenError
from stackgen.base.text import read_text
from stackgen.base.urls import seems_secret, without_credentials, without_evident_credentials
from stackgen.load.local_files import PACKAGE_FILES
from stackgen.load.secrets import DOWNLOAD_KEYS, LEFT_OUT, STEP_KEYS, WRITTEN
from stackgen.model.plan import LocalFile, Notice

_LONGEST_LINE = 10_000
_MOST_PER_FILE = 5


def public_copy(file: LocalFile) -> str | None:
    """The file's text without credentials, or None where it is copied as it is."""
    text = _text_of(file.path) if _is_data(file.name) else ""
    public = _public_text(file.name, text)
    return None if public == text else public


def copy_warnings(files: Iterable[LocalFile]) -> tuple[Notice, ...]:
    """Scripts, templates and patches are programs, so like steps they are copied as they are."""
    notices = []
    for file in files:
        text = _text_of(file.path)
        public = _public_text(file.name, text) if _is_data(file.name) else text
        found = []
        for number, (line, copy) in enumerate(zip(text.split("\n"), public.split("\n"), strict=True), 1):
            if line != copy:
                found.append(f"{file.path}:{number}: {LEFT_OUT}")
            if seems_secret(copy[:_LONGEST_LINE]):
                found.append(f"{file.path}:{number}: {WRITTEN}")
        notices += [Notice(message=message) for message in found[:_MOST_PER_FILE]]
    return tuple(notices)


def _is_data(name: str) -> bool:
    in_distros = name.split("/")[2:3] == ["distros"]
    return name.startswith("site/recipes") and (in_distros or os.path.basename(name) in PACKAGE_FILES)


def _text_of(path: str) -> str:
    try:
        return read_text(path, megabytes=5, errors="replace")
    except StackgenError:
        return ""  # Whatever reads or copies it tells of it.


# Each entry of a matrix asks again.
@lru_cache(256)
def _public_text(name: str, text: str) -> str:
    """It has the same lines as `text`."""
    if name.endswith(".tsv"):
        return "\n".join(map(_public_row, text.split("\n")))
    pieces, end = [], 0
    try:
        for key, event in _scalars(text):
            start = event.start_mark.index
            pieces.append(_public_comments(text[end:start]))
            end = event.end_mark.index
            pieces.append(_public_scalar(text[start:end], event.value, key))
    except yaml.YAMLError:
        return _public_comments(without_credentials(text))
    return "".join(pieces) + _public_comments(text[end:])


def _public_row(line: str) -> str:
    if line.startswith("#"):
        return _public_comments(line)
    return "\t".join(
        without_credentials(cell)
        if re.fullmatch(r"\s*\w+://\S+\s*", cell)
        else without_evident_credentials(cell)
        for cell in line.split("\t")
    )


def _public_comments(text: str) -> str:
    def public(found: re.Match[str]) -> str:
        comment = without_credentials(found[0])
        return "#" if seems_secret(comment[:_LONGEST_LINE]) else comment

    return re.sub(r"#[^\r\n]*", public, text)


def _public_scalar(written: str, value: str, key: str) -> str:
    if key in STEP_KEYS:
        return written
    public = without_credentials(value) if key in DOWNLOAD_KEYS else without_evident_credentials(value)
    if public == value:
        return written
    if value in written:
        return written.replace(value, public)
    # It was written with escapes, or over several lines.
    anchor = re.match(r"(&\S+ )?", written)
    return (anchor[0] if anchor else "") + json.dumps(public, ensure_ascii=False) + "\n" * written.count("\n")


def _scalars(text: str) -> Iterator[tuple[str, Any]]:
    """Each scalar's event, with the nearest key above it."""
    # For each open collection: its latest key, and in a mapping the number of nodes so far.
    keys, counts = [""], [-1]
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            del keys[-1], counts[-1]
        elif isinstance(event, yaml.NodeEvent):
            is_key = counts[-1] % 2 == 0
            if counts[-1] >= 0:
                counts[-1] += 1
            if isinstance(event, yaml.ScalarEvent):
                if is_key:
                    keys[-1] = event.value.lower()
                yield "" if is_key else keys[-1], event
            elif isinstance(event, yaml.CollectionStartEvent):
                keys.append(keys[-1])
                counts.append(0 if isinstance(event, yaml.MappingStartEvent) else -1)
