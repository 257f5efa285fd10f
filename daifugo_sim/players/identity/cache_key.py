"""Whether a user's compiled strategy may be kept on disk, and under what key.

Stale code is far worse than a wait, so any doubt means compiling again. A fingerprint knows a
library's code only by its name. That will do for the libraries whose versions are in every key.
"""

import sys
from types import CodeType, ModuleType
from typing import Any

from numba import types
from numba.extending import is_jitted

from daifugo_sim.jit.introspection import extensions
from daifugo_sim.players.definition import BaseStrategy
from daifugo_sim.players.identity.fingerprint import Fingerprint, all_read_by
from daifugo_sim.players.identity.ownership import is_own_module, package_of

_VERSIONED = {"daifugo_sim", "numba", "numpy", *sys.stdlib_module_names}


def _home(value: Any) -> str:
    """The module that a value is, or that defines it or its class."""
    if isinstance(value, ModuleType):
        return value.__name__
    return getattr(value, "__module__", None) or type(value).__module__


def _is_versioned(module: str) -> bool:
    """Whether a module belongs to a library whose version is in every cache key."""
    return module.partition(".")[0] in _VERSIONED


def _is_plain(value: Any, package: str) -> bool:
    """Whether a value's fingerprint says all that the compiler will make of it.

    A `jitclass`, `vectorize` or `cfunc` brings code of its own, made from the values of that time.
    """
    if type(value).__module__.partition(".")[0] == "numba":
        return is_jitted(value) or isinstance(value, types.Type)
    return _is_versioned(_home(value)) or is_own_module(_home(value), package)


def key_for(strategy: BaseStrategy, fingerprint: Fingerprint) -> object | None:
    """The cache key of a strategy's code, or None if something in it was not hashed whole.

    An extension of numba can change any strategy, and shows in no fingerprint. The key has the
    lines as well, since compiled code names the one on which it raises an exception.
    """
    package = package_of(strategy.definition.plays)
    read = all_read_by(strategy)
    if fingerprint.unknown or not all(_is_plain(value, package) for value in read):
        return None
    if not all(_is_versioned(_home(each)) for each in extensions()):
        return None
    codes = (each for each in read if type(each) is CodeType)
    places = [(each.co_filename, each.co_firstlineno, each.co_linetable) for each in codes]
    return fingerprint.whole, package, places
