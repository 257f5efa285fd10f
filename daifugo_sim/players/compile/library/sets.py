"""Sets as lists that are searched from the start, as dicts are."""

from collections.abc import Iterator
from typing import Any

from daifugo_sim.players.compile.kernels import bits_for, lowest_of, position
from daifugo_sim.players.compile.library.dicts import add_key
from daifugo_sim.players.compile.library.registry import is_variable, stands_for
from daifugo_sim.players.compile.obstacles import NeedsPython


@stands_for(set, takes_tuples=True)
class Set:
    def __init__(self, items: Any = ()) -> None:
        self.members: list[Any] = []
        self.update(items)

    def __len__(self) -> int:
        return len(self.members)

    def __contains__(self, item: Any) -> bool:
        return position(self.members, item) >= 0

    def __iter__(self) -> Iterator[Any]:
        """The members in Python's order, where that is known.

        Python goes by hash, in a hash table of at least 8. So only small numbers are sure to rise.
        """
        bits = bits_for(self.members)
        if len(self) > 1 and not bits:
            raise NeedsPython("the order of a set is Python's secret; loop over sorted() of it")
        for _ in range(len(self)):
            yield lowest_of(self.members, bits)
            bits &= bits - 1

    def add(self, item: Any) -> None:
        if item not in self:
            add_key(self.members, item)

    def discard(self, item: Any) -> None:
        if (index := position(self.members, item)) >= 0:
            self.members.pop(index)

    def remove(self, item: Any) -> None:
        if item not in self:
            raise KeyError
        self.discard(item)

    def clear(self) -> None:
        self.members.clear()

    def copy(self) -> "Set":
        return Set(self)

    def update(self, *others: Any) -> None:
        for other in others:
            for item in unordered(other):
                self.add(item)

    def union(self, *others: Any) -> "Set":
        result = Set(self)
        result.update(*others)
        return result

    def intersection(self, other: Any) -> "Set":
        return Set(item for item in unordered(other) if item in self)

    def difference(self, other: Any) -> "Set":
        gone = other if is_set(other) else Set(other)
        return Set(item for item in self.members if item not in gone)

    def symmetric_difference(self, other: Any) -> "Set":
        return (self - (others := Set(other))) | (others - self)

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in unordered(other))

    def issuperset(self, other: Any) -> bool:
        return all(item in self for item in unordered(other))

    def issubset(self, other: Any) -> bool:
        return not self - other

    def __eq__(self, other: Any) -> bool:
        return is_set(other) and len(self) == len(other) and self >= other

    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and self <= other

    def __gt__(self, other: Any) -> bool:
        return len(self) > len(other) and self >= other

    __or__, __and__, __sub__, __xor__ = union, intersection, difference, symmetric_difference
    __le__, __ge__ = issubset, issuperset

    def _become(self, other: "Set") -> "Set":
        self.members = other.members
        return self

    def __ior__(self, other: Any) -> "Set":  # type: ignore[misc]
        return self._become(self | other)

    def __iand__(self, other: Any) -> "Set":  # type: ignore[misc]
        return self._become(self & other)

    def __isub__(self, other: Any) -> "Set":  # type: ignore[misc]
        return self._become(self - other)

    def __ixor__(self, other: Any) -> "Set":  # type: ignore[misc]
        return self._become(self ^ other)


@stands_for(frozenset, takes_tuples=True)
class FrozenSet(Set):
    """A `frozenset`: `a |= b` makes a new one, and leaves other names for the old one alone."""

    def _become(self, other: Set) -> Set:
        return FrozenSet(other)


class ConstantSet(Set):
    """A set from outside the function, whose members are listed in Python's own order."""

    def __iter__(self) -> Iterator[Any]:
        yield from self.members


def is_set(value: Any) -> bool:
    """Whether a value is a set or a frozenset."""
    return not is_variable(value) and isinstance(value, (set, frozenset))


def unordered(items: Any) -> Any:
    """What to loop over where the order makes no difference: a set's members, or else `items`."""
    return items.members if is_set(items) else items
