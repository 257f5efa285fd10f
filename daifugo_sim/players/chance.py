"""Keeping a run repeatable when a strategy draws from `random` or `np.random`.

Their shared generators are seeded from the strategy's own stream at its first decision in each
match. Python's are also seeded as each match starts, for the sake of libraries that use them
out of our sight. A generator of the strategy's own is beyond our reach, so its author is told.
"""

import contextlib
import os
import random
import secrets
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.extending import overload

from daifugo_sim.jit.compiling import implemented_by, jitable
from daifugo_sim.players.view import View, scratch_of

SHARED_GENERATORS = (random.random.__self__, np.random.rand.__self__)  # type: ignore[attr-defined]
_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
_MAKERS = (*_GENERATORS, random.SystemRandom, np.random.default_rng, os.urandom)
_MAKER_NAMES = ("default_rng", "SystemRandom", "urandom")  # all that shows of a local import
_PYTHON_PLAYS = threading.RLock()
_WORD = 2**32 - 1  # NumPy takes no larger seed


def is_shared_generator(value: Any) -> bool:
    """Whether this is the generator behind the functions of `random`, or of `np.random`."""
    return any(value is generator for generator in SHARED_GENERATORS)


def _is_shared(value: Any) -> bool:
    owner = getattr(value, "__self__", None)
    return is_shared_generator(owner) or value is random or value is np.random


def _is_unseeded(value: Any) -> bool:
    if isinstance(value, str):
        return value in _MAKER_NAMES
    if any(value is maker for maker in _MAKERS):
        return True
    owner = getattr(value, "__self__", value)
    is_own = isinstance(owner, _GENERATORS) and not is_shared_generator(owner)
    return is_own or getattr(value, "__module__", None) == secrets.__name__


def uses_shared_generators(values: list[Any]) -> bool:
    """Whether any of these is a function of `random` or `np.random`."""
    return any(map(_is_shared, values))


def uses_own_generator(values: list[Any]) -> bool:
    """Whether any of these is, or makes, a source of chance that no seed of ours controls."""
    return any(map(_is_unseeded, values))


def seed_generators(stream: int) -> None:
    """Seed the shared generators from one of our streams."""
    random.seed(stream & _WORD)
    np.random.seed(stream >> 32 & _WORD)


def _seed_alike(stream: int) -> None:
    """The same, but so that `random` gives what it gives in compiled code, which seeds as NumPy."""
    np.random.seed(stream & _WORD)
    words = np.random.get_state(legacy=False)["state"]["key"].tolist()
    random.setstate((random.Random.VERSION, (*words, len(words)), None))
    np.random.seed(stream >> 32 & _WORD)


overload(_seed_alike, strict=False)(implemented_by(seed_generators))


@jitable
def seed_shared_generators(view: View) -> None:
    """Seed them, if this is the seat's first decision of the match."""
    if scratch_of(view).decisions == 1:
        _seed_alike(int(scratch_of(view).stream))


@contextlib.contextmanager
def borrowed_generators() -> Iterator[None]:
    """Have Python's shared generators to ourselves, and leave them as they were."""
    with _PYTHON_PLAYS:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)
