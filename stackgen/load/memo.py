"""Keeps what was read from the built-in recipes on disk, since reading them is a third of a render."""

import contextlib
import io
import os
import pickle
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar, cast

from stackgen.base.errors import Text
from stackgen.base.paths import RECIPES, own_cache_dir

Value = TypeVar("Value")


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # Messages point at a user's files, never at ours.
        return (str, (str(value),)) if type(value) is Text else NotImplemented


def _stamp(paths: Sequence[str]) -> list[tuple[str, int, int]]:
    return [(path, status.st_mtime_ns, status.st_size) for path in paths for status in [os.stat(path)]]


@cache
def _code_stamp() -> list[tuple[str, int, int]]:
    names = (
        "catalog.py",
        "typed.py",
        "yamlfile.py",
        "../model/recipe.py",
        "../model/scalars.py",
        "../model/stack.py",
    )
    return _stamp([os.path.join(os.path.dirname(__file__), name) for name in names])


def remembered(name: str, paths: Sequence[str], read: Callable[[], Value]) -> Value:
    """`read()`, or its earlier result if `paths` are all built in and unchanged."""
    if not all(path.startswith(RECIPES + os.sep) for path in paths):
        return read()
    stamp = pickle.dumps(repr(_code_stamp() + _stamp(paths)))
    path = os.path.join(own_cache_dir(), f"recipes-{zlib.crc32(RECIPES.encode()):08x}", name)
    with contextlib.suppress(Exception), open(path, "rb") as stored:
        if stored.read(len(stamp)) == stamp:
            return cast(Value, pickle.load(stored))
    buffer = io.BytesIO()
    _Pickler(buffer).dump(read())
    # A read-only home must not stop a render.
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(f"{path}.{os.getpid()}", "wb") as file:
            file.write(stamp + buffer.getvalue())
        os.replace(file.name, path)
    return cast(Value, pickle.loads(buffer.getvalue()))
