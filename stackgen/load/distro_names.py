"""Gives each distro that a stack names its own name, so that aliases render the same files."""

from msgspec.structs import replace

from stackgen.load.catalog import Catalog
from stackgen.load.distros import find_distro
from stackgen.model.stack import Stack


def with_distro_names(stack: Stack, catalog: Catalog) -> Stack:
    """A word that names no distro stays, for the plan to refuse."""

    def named(word: str) -> str:
        return find_distro(word, catalog.distro_names, catalog.files) or word

    matrix = stack.matrix
    if matrix:
        exclude = tuple(replace(item, distro=item.distro and named(item.distro)) for item in matrix.exclude)
        matrix = replace(matrix, distro=tuple(map(named, matrix.distro)), exclude=exclude)
    return replace(stack, distro=stack.distro and named(stack.distro), matrix=matrix)
