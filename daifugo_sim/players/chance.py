"""Keeping a run repeatable when a strategy draws from `random` or `np.random`.

Their shared generators are seeded from the strategy's own stream at its first decision in each
match. A generator of the strategy's own making is beyond our reach, so its author is told.
"""

import contextlib
import os
import random
import secrets
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from daifugo_sim.core.compiling import jitable
from daifugo_sim.players.view import View, scratch_of

_SHARED = (random.random.__self__, np.random.rand.__self__)  # type: ignore[attr-defined]
_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
_MAKERS = (*_GENERATORS, random.SystemRandom, np.random.default_rng, os.urandom)
_PYTHON_PLAYS = threading.RLock()


def _is_shared(value: Any) -> bool:
    owner = getattr(value, "__self__", None)
    return any(owner is generator for generator in _SHARED) or value is random or value is np.random


def uses_shared_generators(values: list[Any]) -> bool:
    """Whether any of these is a function of `random` or `np.random`."""
    return any(map(_is_shared, values))


def uses_own_generator(values: list[Any]) -> bool:
    """Whether any of these is, or makes, a source of chance that no seed of ours controls."""
    return any(
        any(value is maker for maker in _MAKERS)
        or getattr(value, "__module__", None) == secrets.__name__
        or (
            isinstance(getattr(value, "__self__", value), _GENERATORS)
            and not _is_shared(value)
            and not any(value is generator for generator in _SHARED)
        )
        for value in values
    )


@jitable
def seed_shared_generators(view: View) -> None:
    """Seed them, if this is the seat's first decision of the match."""
    if scratch_of(view).decisions == 1:
        stream = int(scratch_of(view).stream)
        random.seed(stream & 0xFFFFFFFF)
        np.random.seed(stream >> 32 & 0xFFFFFFFF)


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
