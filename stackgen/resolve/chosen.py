"""One package while the plan is being made: where it comes from, its version and its features."""

from typing import cast

from stackgen.model.recipe import Feature, Need, OriginKind, Packaged, Piece, Recipe


class ChosenPackage:
    def __init__(self, name: str, recipe: Recipe, where: str) -> None:
        self.name = name
        self.recipe = recipe
        self.where = where
        self.origin = cast(OriginKind, "path" if where.startswith("/") else where)
        self.version: str | None = None
        self.pinned = False
        self.features: dict[str, Feature] = {}
        # Features that cannot be had, each with the reason.
        self.unavailable: dict[str, str] = {}
        # Each names a package, also where the recipe says `mpi`.
        self.needs: list[Need] = []

    @property
    def pieces(self) -> list[tuple[str | None, Piece]]:
        return [(None, self.recipe), *self.features.items()]

    @property
    def label(self) -> str:
        return f"{self.recipe.title} {self.version}" if self.version else self.recipe.title

    @property
    def packaged(self) -> Packaged | None:
        """How it arrives, if from its vendor or from the distro."""
        return {"vendor": self.recipe.vendor, "distro": self.recipe.distro}.get(self.origin)
