"""What makes functions out of functions, and the helpers of dataclasses and enums."""

import dataclasses
import functools
import operator
from typing import Any

from daifugo_sim.players.compile.library.registry import asked_now, each_of, stands_for
from daifugo_sim.players.compile.values import as_record


@stands_for(functools.cache)
def _unchanged(function: Any) -> Any:
    """A function as it is, in place of its cached or wrapped form, which gives the same results."""
    return function


@stands_for(functools.lru_cache)
def _cache(maxsize: Any = None) -> Any:
    return maxsize if _is_function(maxsize) else _unchanged


@stands_for(functools.wraps)
def _wraps(function: Any) -> Any:
    return _unchanged


@asked_now
def _is_function(value: Any) -> bool:
    return callable(value)


def pick(get: Any, keys: Any, value: Any) -> Any:
    """What an `itemgetter` or an `attrgetter` gives."""
    found = each_of(lambda key: get(value, key), keys)
    return found if keys[1:] else found[0]


@stands_for(operator.itemgetter)
def _item_getter(*keys: Any) -> Any:
    return functools.partial(pick, operator.getitem, keys)


@stands_for(operator.attrgetter)
def _attribute_getter(*names: str) -> Any:
    return functools.partial(pick, getattr, names)


def member_of(enumeration: Any, value: Any) -> Any:
    """`enumeration(value)`"""
    for member in enumeration:
        if member.value == value:
            return member
    raise ValueError("no member has this value")


@stands_for(dataclasses.replace)
@asked_now
def replace(record: Any, /, **changes: Any) -> Any:
    """A record with other values."""
    return as_record(record)._replace(**changes)
