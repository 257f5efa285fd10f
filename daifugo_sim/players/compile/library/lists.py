"""Making and changing lists. numba's own methods move items in ways that free some twice."""

import bisect
import collections
import copy
import functools
import heapq
import operator
from collections.abc import Iterator
from typing import Any

from daifugo_sim.players.compile import kernels, sequences
from daifugo_sim.players.compile.library.registry import (
    is_lazy,
    is_tuple,
    is_tuple_of_objects,
    is_variable,
    native,
    stands_for,
)
from daifugo_sim.players.compile.library.sets import unordered

stands_for("append")(sequences.append)
stands_for("__getitem__")(operator.getitem)
stands_for("count")(kernels.count_in)


@stands_for(list, "tolist")
def _list(items: Any = ()) -> Any:
    if is_tuple_of_objects(items):
        return items  # which will do for as long as it is only read
    made: list[Any] = []
    for item in items:
        made.append(item)
    return made


@stands_for(tuple, takes_tuples=True)
def _tuple(items: Any = ()) -> Any:
    return items if is_tuple(items) else sequences.freeze(list(items))


def indexable(items: Any) -> Any:
    """The items of anything that can be looped over, in a form that has a length and an index."""
    if is_variable(items) or isinstance(items, range):
        return kernels.indexable(items)
    return items if isinstance(items, (tuple, list, str)) else list(items)


def at_least(items: Any, count: int) -> Any:
    """The `indexable` items for an unpacking with a star, which needs `count` of them or more."""
    items = indexable(items)
    if len(items) < count:
        raise ValueError("not enough values to unpack")
    return items


def repeated(items: Any, times: int) -> list[Any]:
    """`[...] * times`, as a list whose type can still widen, when `[0] * n` is given a float."""
    return [item for _ in range(times) for item in items]


def extended(items: Any, more: Any) -> Any:
    """`items += [...]`"""
    kernels.require_list(items)
    items.extend(more)
    return items


@stands_for("extend")
def _extend(items: list[Any], more: Any) -> None:
    for item in more if is_lazy(more) or is_tuple(more) else list(more):  # it may be itself
        items.append(item)


@stands_for("insert")
def _insert(items: list[Any], index: int, item: Any) -> None:
    place = max(0, index + len(items)) if index < 0 else min(index, len(items))
    items.append(item)
    for later in range(len(items) - 1, place, -1):
        items[later] = items[later - 1]
    items[place] = item


@stands_for("pop")
def _pop(items: list[Any], index: int = -1) -> Any:
    item = items[index]
    for place in range(index % len(items), len(items) - 1):
        items[place] = items[place + 1]
    kernels.drop_last(items)
    return item


@stands_for("remove")
def _remove(items: list[Any], item: Any) -> None:
    if (index := kernels.position(items, item)) < 0:
        raise ValueError("list.remove(x): x not in list")
    items.pop(index)


@stands_for("clear")
def _clear(items: list[Any]) -> None:
    while len(items):
        kernels.drop_last(items)


@stands_for(copy.copy)
def _copy(items: Any) -> Any:
    return items.copy()


@stands_for(copy.deepcopy)
def _deep_copy(state: Any) -> Any:
    return kernels.require_state(state).copy()


@stands_for(functools.cmp_to_key)
class Comparison:
    """A key that compares two items at a time."""

    def __init__(self, compare: Any) -> None:
        self.compare = compare

    def is_less(self, one: Any, other: Any) -> Any:
        return self.compare(one, other) < 0

    def sorted(self, items: list[Any], reverse: bool) -> list[Any]:
        """A stable sort by insertion."""
        ranked: list[Any] = []
        for item in reversed(items) if reverse else items:
            goes_before = functools.partial(self.is_less, item)
            ranked.insert(_bisect(ranked, goes_before, 0, None), item)
        return ranked[::-1] if reverse else ranked


@stands_for(sorted, takes_tuples=True)
def _sorted(items: Any, *, key: Any = None, reverse: bool = False) -> list[Any]:
    listed: list[Any] = list(unordered(items) if key is None else items)
    if not is_variable(key) and isinstance(key, Comparison):
        return key.sorted(listed, reverse)
    keys = listed if key is None else [key(item) for item in listed]
    return [listed[index] for index in kernels.stable_order(keys, bool(reverse))]


@stands_for("sort")
def _sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    kernels.require_flat(items)
    for index, item in enumerate(sorted(items, key=key, reverse=reverse)):
        items[index] = item


@stands_for(heapq.nsmallest)
def _smallest(count: int, items: Any, key: Any = None) -> list[Any]:
    return sorted(items, key=key)[: max(count, 0)]


@stands_for(heapq.nlargest)
def _largest(count: int, items: Any, key: Any = None) -> list[Any]:
    return sorted(items, key=key, reverse=True)[: max(count, 0)]


@stands_for(heapq.heappush)
def _push(heap: list[Any], item: Any) -> None:
    heap.append(item)  # which tells inference what the heap holds
    native(heapq.heappush)(heap, heap.pop())


def _bisect(items: Any, goes_before: Any, low: int, high: int | None) -> int:
    """The first place from `low` to `high` whose item `goes_before` is true of, or else `high`."""
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if goes_before(items[middle]) else (middle + 1, high)
    return low


@stands_for(bisect.bisect_left)
def _bisect_left(items: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(items, lambda item: not (item if key is None else key(item)) < x, lo, hi)


@stands_for(bisect.bisect_right)
def _bisect_right(
    items: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None
) -> int:
    return _bisect(items, lambda item: x < (item if key is None else key(item)), lo, hi)


@stands_for(bisect.insort_right)
def _insort(items: list[Any], x: Any, *, key: Any = None) -> None:
    items.insert(bisect.bisect_right(items, x if key is None else key(x), key=key), x)


@stands_for(collections.deque)
class Deque:
    def __init__(self, items: Any = (), maxlen: int | None = None) -> None:
        self.items: list[Any] = []
        self.maxlen = maxlen
        self.extend(items)

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Any]:
        yield from self.items

    def __getitem__(self, index: int) -> Any:
        return self.items[index]

    def append(self, item: Any) -> None:
        self.items.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.popleft()

    def appendleft(self, item: Any) -> None:
        self.items.insert(0, item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop()

    def extend(self, items: Any) -> None:
        for item in items:
            self.append(item)

    def pop(self) -> Any:
        return self.items.pop()

    def popleft(self) -> Any:
        return self.items.pop(0)
