"""How release aca86c0 knew a strategy's code, so that the runs which it began can resume."""

import functools
import hashlib
import logging
from types import (
    CodeType,
    FunctionType,
    GenericAlias,
    GetSetDescriptorType,
    MethodType,
    ModuleType,
    UnionType,
)
from typing import Any

import numpy as np

from daifugo_sim.jit.cache import source_digest
from daifugo_sim.players.chance import is_shared_generator
from daifugo_sim.players.definition import Definition
from daifugo_sim.players.fingerprint import LOOKAHEAD
from daifugo_sim.players.ownership import is_own, is_own_module, package_of
from daifugo_sim.players.references import references

_WHOLE = (type(None), int, float, complex, str, bytes, range, np.generic, GetSetDescriptorType)
_CONTAINERS = (dict, list, tuple, set, frozenset)
_HARMLESS = (GenericAlias, UnionType, logging.Logger)  # they have no bearing on play
_BOOKKEEPERS = ("dataclasses", "typing", "_abc")


def _parts(value: Any, package: str) -> list[Any]:
    """What a value plainly holds."""
    value = getattr(value, "py_func", value) if callable(value) else value
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    if isinstance(value, FunctionType) and is_own(value, package):
        outer = [part for _, part in sorted(references(value).items())]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, *outer]
    if isinstance(value, FunctionType) and value.__module__ == LOOKAHEAD:
        return [source_digest(LOOKAHEAD)]  # its fitted numbers may change between versions
    if isinstance(value, MethodType | staticmethod | classmethod):
        return [value.__func__, getattr(value, "__self__", None)]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, type) and is_own(value, package):
        return [part for name, part in vars(value).items() if name != "__firstlineno__"]
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, Definition):  # another strategy
        return value._parts()
    if callable(value) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if is_own(type(value), package):
        return [type(value), getattr(value, "__dict__", None)]
    return []


def _hashed(strategy: Definition) -> list[Any]:
    """The values that went into its hash, in order."""
    found, opened = [strategy._plays, strategy._gives, strategy._jit], set()
    package = package_of(strategy._plays)
    for value in found:  # it grows as we go
        if id(value) not in opened and (parts := _parts(value, package)):
            if not isinstance(value, tuple):  # whether equal tuples are one object is chance
                opened.add(id(value))
            found += parts
    return found


def fingerprint(strategy: Definition) -> str:
    """Its hash of a strategy. Much counts by its name alone."""
    digest = hashlib.sha256()
    for value in _hashed(strategy):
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
    return is_shared_generator(value) or is_named or bool(_parts(value, package))


def blind_spots(strategy: Definition) -> list[Any]:
    """The values to which an edit would have left that hash as it was."""
    package = package_of(strategy._plays)
    return [value for value in _hashed(strategy) if not _was_seen(value, package)]
