"""Reads what the recipes know of base images, and recognises one by its name."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from stackgen.base.errors import Place, StackgenError
from stackgen.load.catalog import Catalog
from stackgen.load.distros import find_distro
from stackgen.load.patterns import checked_regex
from stackgen.load.typed import convert
from stackgen.model.distro import plain_name
from stackgen.model.images import ImageLibrary, ImagesFile, ImageSystem, KnownImage

_FILE = "images.yaml"
_COMMON = "common"


class RecognisedImage(Struct, frozen=True, kw_only=True):
    """`system` is as the name spells it, and `distro` is ours for it, if we have one."""

    entry: KnownImage
    system: str
    distro: str | None
    variant: ImageSystem | None
    sdk: str | None
    version: str | None
    libraries: dict[str, ImageLibrary]


@lru_cache(4)
def image_files(catalog: Catalog) -> dict[str, ImagesFile]:
    """By folder."""
    files = {}
    for folder in catalog.folders_with(_FILE):
        place = Place(catalog.files(folder, _FILE)[-1], 1)
        if folder != _COMMON and folder not in catalog.package_names:
            hint = f"Move it beside the recipe of the images' SDK, or to {_COMMON}/ if they have none."
            raise StackgenError(f'there is no package "{folder}"', place, hint)
        files[folder] = convert(catalog.overlaid(folder, _FILE), ImagesFile, place)
        for entry in files[folder].images:
            _check(entry, folder, catalog)
    return files


def _check(entry: KnownImage, folder: str, catalog: Catalog) -> None:
    groups = checked_regex(entry.name).groupindex
    if entry.distro:
        catalog.distro(entry.distro)
    elif "system" not in groups:
        hint = "Add `distro:`, or put (?P<system>…) around the part of the name that tells it."
        raise StackgenError("nothing tells the distro of this image", entry.name, hint)
    if "version" in groups and folder == _COMMON:
        hint = f"Move the image to the {_FILE} beside its SDK's recipe."
        raise StackgenError("this image has a version, but no SDK", entry.name, hint)
    if (entry.root or entry.has or entry.brings) and "version" not in groups:
        hint = "Put (?P<version>…) around the part of the name that tells it."
        raise StackgenError("nothing tells the version of this image's SDK", entry.name, hint)
    for name in entry.brings:
        catalog.require_package(name)


@lru_cache(64)
def recognise(image: str, catalog: Catalog) -> RecognisedImage | None:
    """A registry or a mirror's path in front of the name makes no difference, nor does a digest."""
    for folder, entry, groups in _matches(image.partition("@")[0], catalog):
        files, version = image_files(catalog), groups.get("version")
        if version and not re.fullmatch(r"\d{1,9}(\.\d{1,9}){0,2}", version):
            raise StackgenError(f'"{version}" is not a version', entry.name, "Correct the group `version`.")
        system = entry.distro or plain_name(groups.get("system") or "")
        variants = {name: variant for file in files.values() for name, variant in file.systems.items()}
        variant = variants.get(system)
        return RecognisedImage(
            entry=entry,
            system=system,
            distro=entry.distro or _distro_for(variant.distro if variant else system, catalog),
            variant=variant,
            sdk=folder if version else None,
            version=version,
            libraries=files[folder].libraries,
        )
    return None


def _matches(name: str, catalog: Catalog) -> Iterator[tuple[str, KnownImage, dict[str, str | None]]]:
    """The later entry first, so that a site's beats ours."""
    parts = name.split("/")
    for start in range(len(parts)):
        for folder, file in image_files(catalog).items():
            for entry in reversed(file.images):
                if found := re.fullmatch(entry.name, "/".join(parts[start:])):
                    yield folder, entry, found.groupdict()


def _distro_for(system: str, catalog: Catalog) -> str | None:
    """A rebuild such as alma9 only names another base, so its images count as its parent's."""
    name = find_distro(system, catalog.distro_names, catalog.files)
    if name is None:
        return None
    distro = catalog.distro(name)
    if distro.like and distro.os_release and distro.os_release == catalog.distro(distro.like).os_release:
        return catalog.lineage(name)[1]
    return name
