"""How release aca86c0 knew a strategy's code, so that the runs which it began can resume."""

import hashlib
import logging
from types import GenericAlias, GetSetDescriptorType, ModuleType, UnionType
from typing import Any

import numpy as np

from daifugo_sim.players.chance import is_shared_generator
from daifugo_sim.players.player import Player
from daifugo_sim.players.sources import is_own, is_own_module, package_of, parts_in_sight

_WHOLE = (type(None), int, float, complex, str, bytes, range, np.generic, GetSetDescriptorType)
_CONTAINERS = (dict, list, tuple, set, frozenset)
_HARMLESS = (GenericAlias, UnionType, logging.Logger)  # they have no bearing on play
_BOOKKEEPERS = ("dataclasses", "typing", "_abc")


def fingerprint(values: list[Any]) -> str:
    """Its hash of all that `sources.reached` finds. Much counts by its name alone."""
    digest = hashlib.sha256()
    for value in values:
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            digest.update(repr((value.dtype, value.shape)).encode() + value.tobytes())
        elif isinstance(value, int | float | complex | str | bytes | range | np.generic):
            digest.update(repr(value).encode())
        elif isinstance(value, _CONTAINERS):
            digest.update(str(len(value)).encode())
        else:
            digest.update(str(getattr(value, "__name__", type(value).__name__)).encode())
        digest.update(b"\0")
    return digest.hexdigest()


def _was_seen(value: Any, package: str) -> bool:
    kind = type(value)
    if isinstance(value, np.ndarray):
        return kind is np.ndarray and not value.dtype.hasobject
    if isinstance(value, ModuleType):
        return not is_own_module(value.__name__, package)
    if isinstance(value, type):
        return not any(is_own(base, package) for base in value.__mro__[1:])
    if is_own(kind, package):
        has_more = hasattr(kind, "__slots__") or isinstance(value, _CONTAINERS)
        return isinstance(value, tuple) or not has_more
    if isinstance(value, _WHOLE + _CONTAINERS + _HARMLESS) or kind.__module__ in _BOOKKEEPERS:
        return True
    is_named = callable(value) and hasattr(value, "__name__")
    return is_shared_generator(value) or is_named or bool(parts_in_sight(value, package))


def blind_spots(player: Player) -> list[Any]:
    """The values to which an edit would have left that hash as it was."""
    package = package_of(player.strategy._plays)
    return [value for value in player.reached if not _was_seen(value, package)]
