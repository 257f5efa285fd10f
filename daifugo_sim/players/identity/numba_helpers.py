"""Helpers that a user has given to numba, which fixes the values that they read as it compiles.

An `@njit` function is compiled again when one of those has changed. numba has no way to do that for
a `vectorize`, a `cfunc` or a `jitclass`, so a stale one is refused.
"""

import weakref
from collections.abc import Iterable
from typing import Any

from numba.extending import is_jitted

from daifugo_sim.errors import InputError
from daifugo_sim.jit.introspection import COMPILER_LOCK, is_compiled_once
from daifugo_sim.players.identity.fingerprint import hash_and_size
from daifugo_sim.players.identity.ownership import is_own_module, package_of

_COMPILED_WITH = weakref.WeakKeyDictionary[Any, str]()  # the hash of all that each read


def among(reached: Iterable[Any], package: str) -> list[Any]:
    """The author's own numba helpers, among all the values that a strategy reads."""
    found = (each for each in reached if is_jitted(each) or is_compiled_once(each))
    return [each for each in dict.fromkeys(found) if is_own_module(_home(each), package)]


def _home(helper: Any) -> str:
    """The package that defines the function or the class behind a numba helper."""
    return package_of(getattr(helper, "__wrapped__", None) or helper.__bases__[0])


def refuse_stale(helpers: Iterable[Any], package: str) -> None:
    """Raise if a helper that cannot be compiled again reads other values than it first did."""
    for helper in (each for each in helpers if not is_jitted(each)):
        now = hash_and_size(helper, package)[0]
        if _COMPILED_WITH.setdefault(helper, now) != now:
            raise InputError(
                f"A value that {helper.__name__} reads has changed, and numba would keep the old "
                f"one. Define {helper.__name__} again, or give it that value as an argument."
            )


def refresh(helpers: Iterable[Any], package: str) -> None:
    """Compile again each `@njit` function that is not known to have today's values.

    A caller takes in its callee's code, so that goes first. It always reads the fewer values.
    """
    found = [(*hash_and_size(each, package), each) for each in helpers if is_jitted(each)]
    with COMPILER_LOCK:
        for now, _, helper in sorted(found, key=lambda row: row[1]):
            if _COMPILED_WITH.get(helper) != now:
                helper.recompile()
                _COMPILED_WITH[helper] = now
