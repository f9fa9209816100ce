"""A sequence whose items are made when they are asked for."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")


class OnDemand(Sequence[Item]):
    """It holds the first item alone, so that its memory does not grow with its length.

    Each pass calls `make_all` again, so a loop is much cheaper than an index.
    """

    def __init__(self, first: Item, length: int, make_all: Callable[[], Iterator[Item]]) -> None:
        self._first, self._length, self._make_all = first, length, make_all

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return self._make_all() if self._length > 1 else iter([self._first])

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        position = range(self._length)[index]
        return next(islice(self, position, None)) if position else self._first
