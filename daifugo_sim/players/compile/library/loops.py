"""What takes or makes an iterator: the built-in functions, and those of `itertools`."""

import functools
import itertools
import operator
from collections.abc import Iterator
from typing import Any

from daifugo_sim.players.compile import kernels
from daifugo_sim.players.compile.library.lists import Comparison, indexable
from daifugo_sim.players.compile.library.registry import (
    each_of,
    is_lazy,
    is_missing,
    is_tuple,
    is_variable,
    native,
    stands_for,
)
from daifugo_sim.players.compile.library.sets import unordered
from daifugo_sim.players.compile.obstacles import NeedsPython, Unsupported


def _best(beats: Any, first: Any, *others: Any, key: Any = None, default: Any = ...) -> Any:
    """`min` or `max`: the first item whose key no other's `beats`."""
    items = (first, *others) if others else first
    if not is_variable(key) and isinstance(key, Comparison):
        compare = key.compare
        return _best(lambda a, b: beats(compare(a, b), 0), iter(items), default=default)
    is_found = False
    for item in unordered(items) if key is None else items:
        value = item if key is None else key(item)
        if not is_found or beats(value, record):  # type: ignore[has-type]  # noqa: F821
            best, record, is_found = item, value, True  # noqa: F841
    if is_found:
        return best
    if is_missing(default):
        raise ValueError("min or max of no items")
    return default


stands_for(min, takes_tuples=True)(functools.partial(_best, operator.lt))
stands_for(max, takes_tuples=True)(functools.partial(_best, operator.gt))


@stands_for(sum, takes_tuples=True)
def _sum(items: Any, start: Any = 0) -> Any:
    for item in unordered(items):
        start = start + item
    return kernels.rounded(start)


@stands_for(any, takes_tuples=True)
def _any(items: Any) -> bool:
    for item in unordered(items):
        if item:
            return True
    return False


@stands_for(all, takes_tuples=True)
def _all(items: Any) -> bool:
    return not any(not item for item in unordered(items))


def is_among(item: Any, items: Any) -> bool:
    """`item in items`"""
    return any(each == item for each in items)


@stands_for(iter)
def _iter(items: Any) -> Any:
    if is_variable(items):
        return native(iter)(items)
    return items if is_lazy(items) else chain(items)


@stands_for(next)
def _next(items: Any, default: Any = ...) -> Any:
    for item in items:
        return item
    if is_missing(default):
        raise StopIteration
    return default


@stands_for(map)
def _map(function: Any, first: Any, *others: Any) -> Iterator[Any]:
    if others:
        return (function(*row) for row in zip(first, *others, strict=False))
    return (function(item) for item in first)


@stands_for(filter)
def _filter(test: Any, items: Any) -> Iterator[Any]:
    return (item for item in items if (item if test is None else test(item)))


@stands_for(itertools.filterfalse)
def _filter_false(test: Any, items: Any) -> Iterator[Any]:
    return (item for item in items if not (item if test is None else test(item)))


@stands_for(enumerate, takes_tuples=True)
def _enumerate(items: Any, start: int = 0) -> Iterator[Any]:
    for item in items:
        yield start, item
        start += 1


@stands_for(reversed)
def _reversed(items: Any) -> Any:
    if is_tuple(items):
        return chain(items[::-1])
    listed = indexable(items)
    return (listed[index] for index in range(len(listed) - 1, -1, -1))


@stands_for(zip, takes_tuples=True)
def _zip(first: Any, *others: Any, strict: bool = False) -> Iterator[Any]:
    """`zip`. One iterator's loop drives it, so each of the other arguments must have an index."""
    if not others:
        return ((item,) for item in first)
    rows = zip(first, *others[:-1], strict=strict)
    if not is_lazy(others[-1]):
        return ((*row, item) for row, item in _beside(rows, indexable(others[-1]), strict))
    if is_lazy(first) or others[1:]:
        raise Unsupported("zip takes one iterator, beside lists; put list() round the others")
    return ((item, other) for other, item in _beside(others[0], indexable(first), strict, True))


def _beside(items: Any, listed: Any, strict: bool, is_second: bool = False) -> Iterator[Any]:
    """Each of `items`, paired with the item of `listed` at its place.

    If `items` came second in the `zip`, it is not asked for one that would have no partner.
    """
    count = 0
    if is_second and not strict and not len(listed):
        return
    for item in items:
        if count == len(listed):
            if strict:
                raise ValueError("zip() was given arguments of different lengths")
            return
        yield item, listed[count]
        count += 1
        if is_second and not strict and count == len(listed):
            return
    if strict and count < len(listed):
        raise ValueError("zip() was given arguments of different lengths")


class Columns:
    """`zip(*rows)`, which can be compiled where it is unpacked into so many names."""

    def __init__(self, rows: Any) -> None:
        self.rows = list(rows)

    def __unpack__(self, places: tuple[int, ...]) -> Any:
        if not self.rows or any(len(row) != len(places) for row in self.rows):
            raise NeedsPython("these rows are of other lengths than there are names")
        return each_of(lambda place: tuple(row[place] for row in self.rows), places)


@stands_for(functools.reduce, takes_tuples=True)
def _reduce(function: Any, items: Any, initial: Any = ...) -> Any:
    is_found = False
    for result in _accumulated(items, function, initial):  # noqa: B007
        is_found = True
    if not is_found:
        raise TypeError("reduce() of empty iterable with no initial value")
    return result


def _accumulated(items: Any, function: Any, initial: Any) -> Iterator[Any]:
    """The running results of `function` over some items. An `initial` of `...` is none."""
    if is_started := not is_missing(initial):
        yield (total := initial)
    for item in items:
        total, is_started = function(total, item) if is_started else item, True
        yield total


@stands_for(itertools.accumulate)
def _accumulate(items: Any, func: Any = operator.add, *, initial: Any = None) -> Iterator[Any]:
    return _accumulated(items, func, ... if initial is None else initial)


@stands_for(itertools.chain, takes_tuples=True)
def chain(*parts: Any) -> Iterator[Any]:
    """The items of one part after another."""
    if parts:
        yield from parts[0]
        yield from chain(*parts[1:])


@stands_for(itertools.chain.from_iterable, takes_tuples=True)
def _flatten(parts: Any) -> Iterator[Any]:
    return (item for part in parts for item in part)


@stands_for(itertools.starmap, takes_tuples=True)
def _starmap(function: Any, rows: Any) -> Iterator[Any]:
    return (function(*row) for row in rows)


@stands_for(itertools.compress)
def _compress(items: Any, flags: Any) -> Iterator[Any]:
    return (item for item, flag in zip(items, flags, strict=False) if flag)


@stands_for(itertools.takewhile)
def _take_while(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


@stands_for(itertools.dropwhile)
def _drop_while(test: Any, items: Any) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        if not (is_dropping := is_dropping and bool(test(item))):
            yield item


@stands_for(itertools.islice)
def _slice(items: Any, *bounds: Any) -> Iterator[Any]:
    start, stop, step = (None, bounds[0], None) if len(bounds) == 1 else (*bounds, None)[:3]
    start, step = start or 0, step or 1
    if start < 0 or step < 0 or (stop is not None and stop < 0):
        raise ValueError("the bounds of islice() must not be negative")
    if stop is not None and max(start, stop) == 0:
        return
    for index, item in enumerate(items):
        if index >= start and (index - start) % step == 0 and (stop is None or index < stop):
            yield item
        if stop is not None and index + 1 >= max(start, stop):
            return


@stands_for(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


@stands_for(itertools.repeat)
def _repeat(item: Any, times: int | None = None) -> Iterator[Any]:
    for _ in itertools.count() if times is None else range(times):
        yield item


@stands_for(itertools.cycle)
def _cycle(items: Any) -> Iterator[Any]:
    if is_lazy(items):
        raise Unsupported("cycle takes a list; put list() round this iterator")
    listed = list(items)
    while listed:
        yield from listed


@stands_for(itertools.pairwise)
def _pairwise(items: Any) -> Iterator[Any]:
    is_started = False
    for item in items:
        if is_started:
            yield last, item  # type: ignore[has-type]  # noqa: F821
        last, is_started = item, True  # noqa: F841


@stands_for(itertools.groupby)
def _group_by(items: Any, key: Any = None) -> Iterator[Any]:
    """`itertools.groupby`, except that it reads a whole group before it gives it."""
    group: list[Any] = []
    for item in items:
        value = item if key is None else key(item)
        if group and value != shared:  # type: ignore[has-type]  # noqa: F821
            yield shared, iter(group)  # type: ignore[has-type]  # noqa: F821
            group = []
        if not group:
            shared = value
        group.append(item)
    if group:
        yield shared, iter(group)


@stands_for(itertools.product, takes_tuples=True)
def _product(*pools: Any, repeat: int = 1) -> Any:
    return _rows(each_of(tuple, pools) * repeat)


def _rows(pools: Any) -> Any:
    """Every tuple with one item from each pool."""
    return ((item, *rest) for item in pools[0] for rest in _rows(pools[1:])) if pools else ((),)


def _picks(pool: Any, size: int, follows: Any, places: Any = ()) -> Iterator[Any]:
    """Every way to pick so many items, each from a place that `follows` those before it."""
    if is_variable(size) or size > 4:
        yield from _picks_by_counting(pool, size, follows)
    elif len(places) == size:
        yield each_of(lambda place: pool[place], places)
    else:
        for place in range(len(pool)):
            if follows(places, place):
                yield from _picks(pool, size, follows, (*places, place))


def _picks_by_counting(pool: Any, size: int, follows: Any) -> Iterator[Any]:
    """Every way to pick `size` items, each from a place that `follows` those before it.

    It keeps a stack of places, for when the number of nested loops is large or not known.
    """
    places: list[int] = []
    place = 0
    while True:
        if is_whole := len(places) == size:
            yield tuple(pool[each] for each in places)
        if is_whole or place == len(pool):
            if not places:
                return
            place = places.pop() + 1
        elif follows(places, place):
            places.append(place)
            place = 0
        else:
            place += 1


@stands_for(itertools.combinations)
def _combinations(items: Any, r: int) -> Iterator[Any]:
    return _picks(list(items), r, lambda places, place: not places or place > places[-1])


@stands_for(itertools.combinations_with_replacement)
def _multisets(items: Any, r: int) -> Iterator[Any]:
    return _picks(list(items), r, lambda places, place: not places or place >= places[-1])


@stands_for(itertools.permutations)
def _permutations(items: Any, r: int | None = None) -> Iterator[Any]:
    pool = list(items)
    return _picks(pool, len(pool) if r is None else r, lambda places, place: place not in places)


@stands_for("join")
def _join(separator: str, parts: Any) -> str:
    return kernels.joined(separator, list(parts))
