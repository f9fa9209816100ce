"""Faults of a recipe that its types cannot express."""

from collections.abc import Collection

from stackgen.base.errors import Place, StackgenError, place_of, raise_all, suggest
from stackgen.model.recipe import Condition, Piece, Proof, Recipe


def check_recipe(recipe: Recipe, folder: str, packages: Collection[str], place: Place) -> None:
    errors = []
    if recipe.name != folder:
        errors.append(
            StackgenError(f'this recipe is in the folder "{folder}"', recipe.name, "Rename one of them.")
        )
    if recipe.build == "script" and not recipe.install_steps:
        errors.append(StackgenError("`build: script` installs nothing", place, "Add `install_steps`."))
    pieces: list[Piece] = [recipe, *recipe.features.values()]
    conditions: list[Condition] = [*recipe.constraints]
    names = [*recipe.bundles]
    for feature in recipe.features.values():
        conditions += [*feature.unavailable, *feature.otherwise, *feature.conflicts, *feature.plugins]
        names += feature.adds
    for piece in pieces:
        conditions += [*piece.needs, *piece.system, *piece.flags, *piece.ldflags, *piece.params, *piece.proof]
        names += [need.name for need in piece.needs]
        errors += [_malformed(proof, place) for proof in piece.proof if not _is_whole(proof)]
    for condition in conditions:
        names += [*condition.using, *condition.origin]
        for name in (*condition.with_, *condition.with_any, *condition.without):
            if "." not in name and name not in recipe.features:
                errors.append(
                    StackgenError(f'{folder} has no feature "{name}"', name, suggest(name, recipe.features))
                )
    errors += [
        StackgenError(f'unknown package "{name}"', name, suggest(name, packages))
        for name in names
        if name not in packages
    ]
    raise_all(errors)


def _is_whole(proof: Proof) -> bool:
    kinds = [kind for kind in (proof.define, proof.file, proof.run) if kind]
    details_fit = (proof.file or not (proof.links or proof.contains)) and (proof.run or not proof.shows)
    return len(kinds) == 1 and bool(details_fit) and not (proof.links and proof.contains)


def _malformed(proof: Proof, place: Place) -> StackgenError:
    text = proof.define or proof.file or proof.run or proof.shows or proof.links or proof.contains
    hint = "Give `define`; or `file`, perhaps with `links` or `contains`; or `run`, perhaps with `shows`."
    return StackgenError("a proof must be of one kind", place_of(text) or place, hint)
