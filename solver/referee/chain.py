"""An immutable list that shares its items with the shorter lists that it grew from."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar, overload

Item = TypeVar("Item")


class Chain(Sequence[Item]):
    """A linked list, which is cheap to add to and to read near its end.

    A round keeps all its earlier states. With tuples, each would hold its own copy of the past.
    """

    __slots__ = ("_last", "_length")

    def __init__(self, last: "tuple[Item, Any] | None" = None, length: int = 0) -> None:
        self._last, self._length = last, length

    def plus(self, item: Item) -> "Chain[Item]":
        return Chain((item, self._last), self._length + 1)

    def __len__(self) -> int:
        return self._length

    def __reversed__(self) -> Iterator[Item]:
        link = self._last
        while link:
            item, link = link
            yield item

    def __iter__(self) -> Iterator[Item]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Item, ...]: ...
    def __getitem__(self, index: int | slice) -> Item | tuple[Item, ...]:
        wanted = range(self._length)[index]
        if isinstance(wanted, int):
            return next(islice(reversed(self), self._length - 1 - wanted, None))
        backwards = [*islice(reversed(self), self._length - min(wanted, default=self._length))]
        return tuple(backwards[self._length - 1 - each] for each in wanted)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Chain) and self[:] == other[:])

    def __repr__(self) -> str:
        return f"Chain{self[:]}"
