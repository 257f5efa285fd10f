"""Which random generators are among the values that a strategy reads."""

import os
import random
import secrets
from types import CodeType
from typing import Any

import numpy as np

from daifugo_sim.loading.code import codes_in
from daifugo_sim.players.rng import is_shared_generator

_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
_MAKERS = (*_GENERATORS, random.SystemRandom, np.random.default_rng, os.urandom)
_MAKER_NAMES = ("default_rng", "SystemRandom", "urandom")  # all that shows of a local import


def _is_shared(value: Any) -> bool:
    """Whether a value is the module `random` or `np.random`, or one of their functions."""
    owner = getattr(value, "__self__", None)
    return is_shared_generator(owner) or value is random or value is np.random


def _is_unseeded(value: Any) -> bool:
    """Whether a value is, makes or draws from a generator other than the shared ones."""
    if isinstance(value, CodeType):
        return any(name in _MAKER_NAMES for code in codes_in(value) for name in code.co_names)
    if any(value is maker for maker in _MAKERS):
        return True
    owner = getattr(value, "__self__", value)
    is_own = isinstance(owner, _GENERATORS) and not is_shared_generator(owner)
    return is_own or getattr(value, "__module__", None) == secrets.__name__


def uses_shared_generators(values: list[Any]) -> bool:
    """Whether any of a strategy's values is a function of `random` or `np.random`."""
    return any(map(_is_shared, values))


def uses_own_generator(values: list[Any]) -> bool:
    """Whether any of a strategy's values is, or makes, a generator that we do not seed."""
    return any(map(_is_unseeded, values))
