"""A sequence whose items are made when they are asked for."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Key = TypeVar("Key")
Item = TypeVar("Item")


class OnDemand(Sequence[Item]):
    """It holds the first item alone, so that its memory hardly grows with its length."""

    def __init__(self, first: Item, keys: Sequence[Key], make: Callable[[Key], Item]) -> None:
        self._first = first
        self._keys: Sequence[Any] = keys
        self._make: Callable[[Any], Item] = make

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[Item]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        return self._first if index == 0 else self._make(self._keys[index])
