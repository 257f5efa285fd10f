"""Dicts as lists that are searched from the start, which suits a few dozen entries."""

import collections
from collections.abc import Iterator
from typing import Any

from daifugo_sim.players.compile.kernels import position
from daifugo_sim.players.compile.library.registry import is_missing, is_variable, stands_for
from daifugo_sim.players.compile.obstacles import NeedsPython

_MOST_KEYS = 1000  # beyond which Python's own hashing is quicker


def _is_mapping(value: Any) -> bool:
    return not is_variable(value) and isinstance(value, dict)


def _pairs(source: Any) -> Any:
    return source.items() if _is_mapping(source) else source


def add_key(keys: list[Any], key: Any) -> None:
    """Append a key that a dict or a set lacks. Too many send the decision to Python."""
    if len(keys) >= _MOST_KEYS:
        raise NeedsPython("a dict or a set has over 1,000 entries; use an array")
    keys.append(key)


@stands_for(dict, collections.OrderedDict)
class Dict:
    def __init__(self, source: Any = (), /, **named: Any) -> None:
        self.key_list: list[Any] = []
        self.value_list: list[Any] = []
        self.update(source, **named)

    def __len__(self) -> int:
        return len(self.key_list)

    def __iter__(self) -> Iterator[Any]:
        yield from self.key_list

    def __contains__(self, key: Any) -> bool:
        return position(self.key_list, key) >= 0

    def __getitem__(self, key: Any) -> Any:
        index = position(self.key_list, key)
        return self.value_list[index] if index >= 0 else self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError

    def __setitem__(self, key: Any, value: Any) -> None:
        if (index := position(self.key_list, key)) >= 0:
            self.value_list[index] = value
        else:
            add_key(self.key_list, key)
            self.value_list.append(value)

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __or__(self, other: Any) -> "Dict":
        return Dict(self).__ior__(other)

    def __ior__(self, other: Any) -> "Dict":
        self.update(other)
        return self

    def get(self, key: Any, default: Any = None) -> Any:
        index = position(self.key_list, key)
        return self.value_list[index] if index >= 0 else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self.value_list[position(self.key_list, key)]

    def pop(self, key: Any, default: Any = ...) -> Any:
        if (index := position(self.key_list, key)) >= 0:
            self.key_list.pop(index)
            return self.value_list.pop(index)
        if is_missing(default):
            raise KeyError
        return default

    def update(self, source: Any = (), /, **named: Any) -> None:
        for key, value in _pairs(source):
            self[key] = value
        for key, value in named.items():
            self[key] = value

    def clear(self) -> None:
        self.key_list.clear()
        self.value_list.clear()

    def copy(self) -> Any:
        return Dict(self)

    def keys(self) -> Any:
        return _Items(self.key_list)

    def values(self) -> Any:
        return _Items(self.value_list)

    def items(self) -> Any:
        return _Items(self.key_list, self.value_list)


class _Items:
    """A view of a dict. It has no index, and can be looped over more than once."""

    def __init__(self, *columns: Any) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns[0])

    def __iter__(self) -> Iterator[Any]:
        yield from zip(*self.columns, strict=False) if self.columns[1:] else self.columns[0]


@stands_for(dict.fromkeys)
def _from_keys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}


@stands_for(collections.defaultdict)
class DefaultDict(Dict):
    def __init__(self, factory: Any, source: Any = ()) -> None:
        self.default_factory = factory
        super().__init__(source)

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self.default_factory()
        return value

    def copy(self) -> Any:
        return DefaultDict(self.default_factory, self)


@stands_for(collections.Counter)
class Counter(Dict):
    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, 0)

    def _count(self, source: Any, sign: int) -> None:
        for key, count in source.items() if _is_mapping(source) else ((key, 1) for key in source):
            self[key] += sign * count

    def update(self, source: Any = (), /) -> None:  # type: ignore[override]
        self._count(source, 1)

    def subtract(self, source: Any) -> None:
        self._count(source, -1)

    def _positive(self, other: Any, combine: Any) -> "Counter":
        """A counter of `combine` on each key's two counts, with only the results above 0."""
        result = Counter()
        for key in (*self, *(key for key in other if key not in self)):
            if (count := combine(self[key], other[key])) > 0:
                result[key] = count
        return result

    def __add__(self, other: Any) -> "Counter":
        return self._positive(other, lambda one, another: one + another)

    def __sub__(self, other: Any) -> "Counter":
        return self._positive(other, lambda one, another: one - another)

    def __pos__(self) -> "Counter":
        return self + Counter()

    def __and__(self, other: Any) -> "Counter":
        return self._positive(other, min)

    def __or__(self, other: Any) -> "Counter":
        return self._positive(other, max)

    def _become(self, other: "Counter") -> "Counter":
        self.key_list, self.value_list = other.key_list, other.value_list
        return self

    def __iadd__(self, other: Any) -> "Counter":
        return self._become(self + other)

    def __isub__(self, other: Any) -> "Counter":
        return self._become(self - other)

    def __iand__(self, other: Any) -> "Counter":
        return self._become(self & other)

    def __ior__(self, other: Any) -> "Counter":
        return self._become(self | other)

    def copy(self) -> Any:
        return Counter(self)

    def total(self) -> Any:
        return sum(self.value_list)

    def most_common(self, count: int | None = None) -> Any:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return ranked if count is None else ranked[: max(count, 0)]

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))
