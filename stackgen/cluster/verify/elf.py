"""What an ELF file asks for, and what this host's loader makes of that."""

import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.dynamic import DynamicSegment
from elftools.elf.elffile import ELFFile

from stackgen.base.errors import StackgenError
from stackgen.base.programs import NOT_STARTED, capture

# In a process of its own, as loading a library runs its code.
_LOAD = """
import ctypes, json, os, sys
names, function = json.loads(sys.argv[1])
try:
    libraries = [ctypes.CDLL(name, os.RTLD_GLOBAL) for name in names]
    call = function and getattr(libraries[0], function)
    if call:
        call.restype = ctypes.c_char_p
    said = [True, call().decode() if call else open("/proc/self/maps", errors="replace").read()]
except (OSError, AttributeError) as error:
    said = [False, str(error)]
print("\\n@" + json.dumps(said), flush=True)
os._exit(0)
"""


class Elf(NamedTuple):
    """`loads` maps every library that comes with it to its real path, or to None if there is none."""

    path: str
    needed: tuple[str, ...]
    search_path: tuple[str, ...]
    loads: dict[str, str | None]

    @property
    def missing(self) -> list[str]:
        return [name for name, path in self.loads.items() if path is None]


class Loaded(NamedTuple):
    """`text` is the error, or else the function's answer, or else the process's memory map."""

    works: bool
    text: str


def read_elves(paths: Sequence[str], env: Mapping[str, str]) -> dict[str, Elf]:
    """Those of `paths` that are dynamically linked ELF files."""
    elves = {path: elf for path in paths if (elf := _read_dynamic(path))}
    if not elves:
        return elves
    # ldd puts each file's name above its list only when it has several.
    answer = capture(["ldd", *elves, os.devnull], env=env, timeout=120)
    if answer.status in (None, NOT_STARTED):
        raise StackgenError(f"ldd does not work: {answer.output[:200]}", hint="It comes with the C library.")
    loads: dict[str, str | None] = {}
    for line in answer.output.splitlines():
        if found := re.fullmatch(r"\t(\S+) => (?:not found|(.*) \(0x\w+\))", line):
            loads[found[1]] = found[2] and os.path.realpath(found[2])
        elif line[:-1] in elves:
            loads = elves[line[:-1]].loads
    return elves


def _read_dynamic(path: str) -> Elf | None:
    needed: list[str] = []
    folders: list[str] = []
    try:
        with open(path, "rb") as file:
            segments = [part for part in ELFFile(file).iter_segments() if isinstance(part, DynamicSegment)]
            for tag in segments[0].iter_tags() if segments else ():
                needed += [tag.needed] if hasattr(tag, "needed") else []
                folders += (getattr(tag, "runpath", "") or getattr(tag, "rpath", "")).split(":")
    except (ELFError, OSError, ValueError):
        return None
    origin = os.path.dirname(path)
    search_path = (re.sub(r"\$ORIGIN|\$\{ORIGIN\}", lambda _: origin, folder) for folder in folders if folder)
    return Elf(path, tuple(needed), tuple(search_path), {}) if segments else None


def load(names: Sequence[str], env: Mapping[str, str], function: str = "") -> Loaded:
    """Opens each library in turn, binding every symbol, then calls `function` of the first for a string."""
    answer = capture([sys.executable, "-I", "-S", "-c", _LOAD, json.dumps([names, function])], env=env)
    said = re.search(r"^@(\[.*\])$", answer.output, re.MULTILINE)
    return Loaded(*json.loads(said[1])) if said else Loaded(False, "loading it crashes or hangs")
