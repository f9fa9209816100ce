"""Which package stands for a name such as mpi. A stack has one for each name."""

from collections.abc import Iterable

from stackgen.base.errors import StackgenError, Unsupported, place_of, raise_all
from stackgen.resolve.chosen import ChosenPackage
from stackgen.resolve.request import Request


def named_provider(virtual: str, request: Request) -> str | None:
    """The provider that the stack names: as its target, with `with`, or else by saying anything of it."""
    providers = request.catalog.providers(virtual)
    for words in ([request.target, *request.stack.with_], list(request.choices)):
        named = [word for word in dict.fromkeys(words) if word in providers]
        if len(named) > 1:
            raise _two_providers(virtual, named[0], named[1], "Keep one of them.")
        if named:
            return named[0]
    return None


def default_provider(virtual: str, request: Request) -> str:
    """A site's `default_for` beats ours."""
    catalog = request.catalog
    # A recipe that cannot be read may be the one that claims it.
    raise_all(list(catalog.faults.values()))
    providers = catalog.providers(virtual)
    defaults = [name for name in providers if virtual in catalog.outlines[name].default_for]
    ours = [name for name, outline in catalog.built_in_outlines.items() if virtual in outline.default_for]
    candidates = [name for name in defaults if name not in ours] or defaults or providers
    if len(candidates) > 1:
        hint = f"Choose with --with {candidates[0]}, or give one recipe `default_for: [{virtual}]`."
        raise StackgenError(f"{' and '.join(candidates)} all provide {virtual}", virtual, hint)
    return candidates[0]


def check_one_provider(packages: Iterable[ChosenPackage], request: Request) -> None:
    """Two would install the same programs and libraries into one prefix."""
    found: dict[str, str] = {}
    for package in packages:
        for virtual in package.recipe.provides:
            first = found.setdefault(virtual, package.name)
            if first != package.name:
                hint = f"A recipe that works with either says `needs: [{virtual}]`."
                raise _two_providers(virtual, first, package.name, hint)
    for virtual, provider in found.items():
        for word in request.stack.with_:
            if word != provider and word in request.catalog.providers(virtual):
                raise _two_providers(virtual, provider, word, f"Make {word} the target, or leave it out.")


def _two_providers(virtual: str, first: str, second: str, hint: str) -> Unsupported:
    message = f"{first} and {second} both provide {virtual}, and a stack has room for one"
    return Unsupported(message, place_of(second) or place_of(first), hint)
