"""Both tools' images of one CPU stack: the bytes that each adds, and a rebuild after a change to hwloc.

It needs what the real tests need: root on Debian 12, with Buildah. Both sides compile through ccache.
"""

import json
import re
import subprocess
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from benchmarks import HPCCM, STACKGEN, Row
from benchmarks.hpccm_recipe import hpccm_recipe
from stackgen.base.digests import sha256_of
from stackgen.load.catalog import Catalog
from stackgen.load.stackfile import load_stack
from stackgen.resolve.entries import plan_stack
from tests.pipeline.server import Server, send
from tests.real import host, stacks

WORK = host.CACHE / "benchmark"
MOST_SHARE = 0.5
_SOURCES = {"hwloc": "hwloc", "ucx": "ucx", "libfabric": "libfabric", "openmpi": "openmpi5"}
_OURS, _THEIRS = "localhost/stackgen-benchmark:stackgen", "localhost/stackgen-benchmark:hpccm"
_BASE = "localhost/stackgen-benchmark:base"
_NO_APT_CACHE = 'Dir::Cache::pkgcache ""; Dir::Cache::srcpkgcache ""; APT::Keep-Downloaded-Packages "false";'


class Times(NamedTuple):
    ours: float
    theirs: float


def measure(hwloc_only: bool = False) -> list[Row]:
    archives = {name: _release_archive(name) for name in (["hwloc"] if hwloc_only else _SOURCES)}
    _make_base()
    with Server() as server:
        server.answers = {path.name: [send(path.read_bytes())] for path in archives.values()}
        _build_both(_stack(archives, server.url, []))
        base = _layer_bytes(_BASE)
        ours, theirs = (_layer_bytes(image) - base for image in (_OURS, _THEIRS))
        # The first changes the library. The second keeps an earlier run's layers from answering.
        flags = ["--disable-cpuid", f"BENCHMARK_RUN={uuid.uuid4().hex}"]
        times = _build_both(_stack(archives, server.url, flags))
    stages = rebuilt_stages((WORK / "stackgen/logs/image-runtime.log").read_text())
    rebuilt = [name for name in archives if f"build-{name}" in stages]
    cached = [name for name in archives if name not in rebuilt]
    return [
        (
            f"bytes that the final image adds to its base ({', '.join(archives)})",
            f"{ours / 1e6:.1f} MB; hpccm {theirs / 1e6:.1f} MB; {ours / theirs:.0%}",
            f"at most {MOST_SHARE:.0%}",
            ours <= MOST_SHARE * theirs,
        ),
        (
            "rebuild after a change to hwloc's flags (both with ccache)",
            f"{times.ours:.0f} s; hpccm {times.theirs:.0f} s; cached here: {', '.join(cached) or 'none'}",
            "UCX and libfabric come from the layer cache",
            None if hwloc_only else "hwloc" in rebuilt and {"ucx", "libfabric"} <= set(cached),
        ),
    ]


def rebuilt_stages(log: str) -> set[str]:
    """The stages of a Buildah log with a RUN that did not come from the cache."""
    names = dict(re.findall(r"^(\[\d+/\d+\]) STEP 1/\d+: FROM \S+ AS (\S+)", log, re.MULTILINE))
    missed = re.findall(r"^(\[\d+/\d+\]) STEP \d+/\d+: RUN .*\n(?!--> Using cache )", log, re.MULTILINE)
    return {names[number] for number in missed}


def _make_base() -> None:
    """Like Debian's official image, it keeps no apt cache, which would swell each layer that runs apt."""
    context = WORK / "base"
    context.mkdir(exist_ok=True)
    (context / "no-cache").write_text(f"{_NO_APT_CACHE}\n")
    (context / "Dockerfile").write_text(f"FROM {host.base_image()}\nCOPY no-cache /etc/apt/apt.conf.d/\n")
    host.run("buildah", "build", "--layers", *host.buildah_options(), f"--tag={_BASE}", context)


def _release_archive(name: str) -> Path:
    """With a configure script, as upstream ships it: hpccm's `ucx` block cannot make one for an archive."""
    label = f"{name}-{host.VERSIONS[_SOURCES[name]]}"
    path = WORK / f"{label}.tar.gz"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=WORK) as folder:
            tree = Path(folder, label)
            tree.mkdir()
            host.run("tar", "-xf", host.archive(_SOURCES[name]), "-C", tree, "--strip-components=1")
            if not (tree / "configure").exists():
                host.run("sh", "-c", Catalog().recipe(name).autogen, cwd=tree)
            host.run("tar", "--exclude=autom4te.cache", "-czf", path.name, label, cwd=folder)
            Path(folder, path.name).rename(path)
    return path


def _stack(archives: dict[str, Path], url: str, hwloc_flags: list[str]) -> dict[str, Any]:
    packages: dict[str, dict[str, Any]] = {
        name: {
            "version": host.VERSIONS[_SOURCES[name]],
            "source": {"url": f"{url}/{path.name}", "sha256": sha256_of(str(path))},
        }
        for name, path in archives.items()
    }
    packages["hwloc"]["flags"] = hwloc_flags
    return {
        "name": "benchmark",
        "target": list(archives)[-1],
        "distro": "debian12",
        "without": ["fortran", "oshmem", "romio"] if "openmpi" in archives else [],
        "toolchain": {"cflags": "-O2", "cxxflags": "-O2"},
        "image": {"base": _BASE},
        "packages": packages,
    }


def _build_both(stack: dict[str, Any]) -> Times:
    """Each time covers writing the Dockerfile and building it."""
    stack_file, recipe, context = WORK / "stack.yaml", WORK / "recipe.py", WORK / "hpccm"
    stack_file.write_text(yaml.safe_dump(stack))
    recipe.write_text(hpccm_recipe(plan_stack(load_stack(str(stack_file))).entries[0].plan))
    context.mkdir(exist_ok=True)
    options = [f"--engine-option={option}" for option in host.buildah_options()]
    options += ["--format=dockerfile", "--engine=buildah", f"--tag={_OURS}", "--force"]
    start = time.perf_counter()
    host.run(STACKGEN, "build", stack_file, "-o", WORK / "stackgen", *options)
    middle = time.perf_counter()
    (context / "Dockerfile").write_bytes(subprocess.check_output([HPCCM, "--recipe", recipe]))
    if stacks.buildah(context, _THEIRS, WORK / "hpccm.log"):
        raise RuntimeError(f"hpccm's image failed:\n{stacks.tail(WORK / 'hpccm.log')}")
    return Times(middle - start, time.perf_counter() - middle)


def _layer_bytes(image: str) -> int:
    """Uncompressed, as Buildah stores them."""
    details = json.loads(subprocess.check_output(["buildah", "inspect", "--type=image", image]))
    return sum(layer["size"] for layer in json.loads(details["Manifest"])["layers"])
