"""What other recipes must know of a recipe, so that a render need not read them all."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from stackgen.model.recipe import MPI, Extension, Feature, Recipe


class Outline(Struct, frozen=True):
    gpu: bool = False
    also_called: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    provides: tuple[str, ...] = ()
    default_for: tuple[str, ...] = ()
    extends: tuple[Extension, ...] = ()


def outline_of(recipe: Recipe) -> Outline:
    rows = [row for packaged in (recipe.vendor, recipe.distro) if packaged for row in packaged.packages]
    extends = recipe.extends
    if not extends and any(need.name == MPI for need in recipe.needs):
        extends = (Extension(name=MPI),)
    return Outline(
        gpu=recipe.gpu,
        also_called=recipe.also_called,
        parts=tuple(dict.fromkeys(part for row in rows for part in row.part)),
        provides=recipe.provides,
        default_for=recipe.default_for,
        extends=tuple(replace(item, summary=item.summary or recipe.summary) for item in extends),
    )


def with_add_ons(recipe: Recipe, outlines: Mapping[str, Outline]) -> Recipe:
    """Each package that extends this one becomes a feature of it. A site may say more of that feature."""
    features = dict(recipe.features)
    for name, outline in outlines.items():
        for extension in outline.extends:
            if name != recipe.name and extension.name in (recipe.name, *recipe.provides):
                written = features.get(name, Feature())
                features[name] = replace(
                    written,
                    summary=written.summary or extension.summary,
                    unavailable=extension.unavailable + written.unavailable,
                    adds=tuple(dict.fromkeys((name, *written.adds))),
                )
    return replace(recipe, features=features)
