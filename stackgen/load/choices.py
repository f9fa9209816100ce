"""The small languages of stack values: GPU lists and PACKAGE@VERSION pins."""

from collections.abc import Iterable

from msgspec.structs import replace

from stackgen.base.errors import Place, StackgenError, located, place_of, suggest
from stackgen.base.versions import in_series
from stackgen.load.catalog import Catalog
from stackgen.load.typed import convert_text
from stackgen.model.scalars import VersionText
from stackgen.model.stack import PackageChoice, Stack

NO_GPU = ("none", "cpu")


def split_words(values: Iterable[str]) -> list[str]:
    return [located(word, place_of(value)) for value in values for word in value.replace(",", " ").split()]


def parse_gpus(values: Iterable[str], catalog: Catalog) -> tuple[str, ...]:
    """The GPUs as they were written, in the catalog's order."""
    words = split_words(values)
    for word in words:
        if word not in (*NO_GPU, *catalog.gpus):
            raise _unknown_gpu(word, catalog)
    gpus = tuple(words[words.index(gpu)] for gpu in catalog.gpus if gpu in words)
    if gpus and len(gpus) < len(set(words)):
        raise StackgenError("none cannot be combined with a GPU", words[0], "Use a matrix to render both.")
    return gpus


def _unknown_gpu(word: str, catalog: Catalog) -> StackgenError:
    if word in catalog.package_names:
        catalog.recipe(word)  # If a fault in its recipe hides that it is a GPU, this reports the fault.
    meant = next((gpu for gpu in catalog.gpus if word in catalog.outlines[gpu].also_called), word)
    choices = f"Choose none, {', '.join(catalog.gpus)} or {','.join(catalog.gpus)}."
    return StackgenError(f'unknown GPU "{word}"', word, suggest(meant, ("none", *catalog.gpus), choices))


def split_pin(text: str, version_required: bool = True) -> tuple[str, str | None]:
    name, at, version = text.partition("@")
    place = place_of(text)
    if not name or (not version and (at or version_required)):
        raise StackgenError(f'"{text}" is not PACKAGE@VERSION', text, "Write it as ucx@1.18.")
    if not at:
        return located(name, place), None
    return located(name, place), convert_text(version, VersionText, "the version", place or Place("STACK"))


def with_pin(stack: Stack, pin: str) -> Stack:
    """An archive chosen for another version does not outlive the pin."""
    name, version = split_pin(pin)
    assert version is not None
    target, written = split_pin(stack.target, version_required=False)
    choice = stack.packages.get(name, PackageChoice())
    before = choice.version or (written if name == target else None)
    if before and not in_series(before, version):
        choice = replace(choice, source=None, sha256=None)
    elif before and (choice.source or choice.sha256):
        version = before
    packages = {**stack.packages, name: replace(choice, version=version)}
    return replace(stack, packages=packages, target=target if name == target else stack.target)
