"""Finds the layers of a stack and their files."""

import glob
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from stackgen.base.errors import Place, StackgenError
from stackgen.base.programs import Answer, capture
from stackgen.cluster.verify.elf import Elf, read_elves
from stackgen.cluster.verify.guide import LayerGuide, guide
from stackgen.cluster.verify.version import find_version
from stackgen.load.catalog import Catalog
from stackgen.model.recipe import Recipe

_LIBDIRS = ("lib", "lib64", "lib/*-linux-gnu")
# A prefix with more files than this holds much besides the stack.
MAX_OWN_FILES = 20_000


class Layer(Struct, kw_only=True):
    """One package. `root` is the prefix, unless the stack takes this package from elsewhere."""

    recipe: Recipe
    guide: LayerGuide
    root: str
    libdir: str
    library: str | None
    core: list[str]
    plugins: list[str]
    programs: list[str]
    version: str | None = None

    def ask(self, command: str, env: dict[str, str]) -> Answer | None:
        """Runs one of this layer's programs. None if it is not installed."""
        program, *arguments = shlex.split(command)
        path = os.path.join(self.root, "bin", program)
        return capture([path, *arguments], env=env) if os.path.exists(path) else None


class Installation(Struct, kw_only=True):
    """`env` is empty unless the stack finds its own libraries only through LD_LIBRARY_PATH."""

    prefix: str
    layers: dict[str, Layer]
    sdks: dict[str, Recipe]
    elves: dict[str, Elf]
    env: dict[str, str]

    def gpu_of(self, library: str, *, driver_only: bool = False) -> str | None:
        """The GPU whose SDK or driver has this library."""
        for gpu, sdk in self.sdks.items():
            if is_named(library, sdk.driver_libraries + (() if driver_only else sdk.libraries)):
                return gpu
        return None

    def is_stub(self, path: str) -> bool:
        names = {os.path.basename(sdk.stubs) for sdk in self.sdks.values() if sdk.stubs}
        return any(names & {*spelling.split(os.sep)[-2:]} for spelling in (path, os.path.realpath(path)))


def is_named(library: str, stems: tuple[str, ...]) -> bool:
    return any(re.fullmatch(rf"(?:{stem})\.so[.\d]*", library) for stem in stems)


def inspect(prefix: str, catalog: Catalog) -> Installation:
    if not os.path.isdir(prefix):
        raise StackgenError(
            "there is no such folder", Place(prefix), "Name the folder that holds bin/ and lib/."
        )
    root = os.path.realpath(prefix)
    libdirs = [folder for pattern in _LIBDIRS for folder in _glob(root, pattern)]
    installation = _inspect(root, libdirs, catalog, {})
    if not installation.layers:
        titles = ", ".join(catalog.recipe(name).title for name in guide().layers)
        hint = f"Name the folder that holds bin/ and lib/. verify knows {titles}."
        raise StackgenError("there is no MPI stack here", Place(prefix), hint)
    missing = {name for elf in installation.elves.values() for name in elf.missing}
    own = [
        folder for folder in libdirs if any(os.path.exists(os.path.join(folder, name)) for name in missing)
    ]
    if own:
        path = os.pathsep.join(filter(None, [os.environ.get("LD_LIBRARY_PATH"), *own]))
        installation = _inspect(root, libdirs, catalog, {"LD_LIBRARY_PATH": path})
    for layer in installation.layers.values():
        answer = layer.ask(layer.guide.version.run, installation.env) if layer.guide.version.run else None
        layer.version = find_version(layer.guide.version, answer, layer.library, installation.env)
    return installation


def _inspect(root: str, libdirs: list[str], catalog: Catalog, env: dict[str, str]) -> Installation:
    layers: dict[str, Layer] = {}
    elves: dict[str, Elf] = {}
    on_disk = [path for folder in libdirs for path in _libraries(folder)]
    for name, how in guide().layers.items():
        # The copy that the layers above really load comes before one that only lies in the prefix.
        in_use = [path for elf in elves.values() for path in elf.loads.values() if path]
        library = next((p for p in in_use + on_disk if re.fullmatch(how.library, os.path.basename(p))), None)
        if library or _programs(root, [how.version.run.partition(" ")[0]]):
            layer = layers[name] = _layer(root, catalog.recipe(name), how, library)
            elves |= read_elves([*layer.core, *layer.plugins, *layer.programs], env)
    elves |= read_elves([path for path in _other_files(root) if path not in elves], env) if layers else {}
    sdks = {gpu: catalog.recipe(gpu) for gpu in guide().gpus}
    return Installation(prefix=root, layers=layers, sdks=sdks, elves=elves, env=env)


def _layer(prefix: str, recipe: Recipe, how: LayerGuide, library: str | None) -> Layer:
    libdir = os.path.dirname(library) if library else os.path.join(prefix, "lib")
    root = re.sub(r"/lib(64)?(/[^/]+-linux-gnu)?$", "", libdir)
    core = [path for path in _libraries(libdir) if is_named(os.path.basename(path), recipe.libraries)]
    return Layer(
        recipe=recipe,
        guide=how,
        root=root,
        libdir=libdir,
        library=library,
        core=list(dict.fromkeys(filter(None, [library, *core]))),
        plugins=_real(path for pattern in how.plugins for path in _glob(libdir, pattern)),
        programs=_programs(root, how.programs),
    )


def _glob(folder: str, pattern: str) -> list[str]:
    return sorted(glob.glob(os.path.join(glob.escape(folder), pattern)))


def _real(paths: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(os.path.realpath(path) for path in paths if os.path.isfile(path)))


def _libraries(folder: str) -> list[str]:
    return _real(_glob(folder, "lib*.so*"))


def _programs(root: str, names: Iterable[str]) -> list[str]:
    return _real(os.path.join(root, "bin", name) for name in names)


def _other_files(root: str) -> list[str]:
    """The rest of a prefix that is the stack's own. The system's and conda's hold unrelated software."""
    if root in ("/", "/usr", "/usr/local") or os.path.isdir(os.path.join(root, "conda-meta")):
        return []
    paths = list(islice(_walk(root), MAX_OWN_FILES + 1))
    is_own = len(paths) <= MAX_OWN_FILES
    return _real(path for path in paths if is_own and (".so" in path or os.access(path, os.X_OK)))


def _walk(root: str) -> Iterator[str]:
    for folder, _, names in os.walk(root):
        paths = (os.path.join(folder, name) for name in sorted(names))
        yield from (path for path in paths if not os.path.islink(path))
