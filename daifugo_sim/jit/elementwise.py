"""A compiled function of integers, applied to whole arrays."""

import functools
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from daifugo_sim.arrays import like, words_of
from daifugo_sim.jit.compiling import JIT


@functools.cache
def _ufunc(function: Callable[..., Any]) -> Any:
    return numba.vectorize(function) if JIT else np.vectorize(function)


def for_each(function: Callable[..., Any], *values: Any) -> Any:
    """A function's result for each element, in the form of the values. The first call compiles."""
    return like(values, _ufunc(function)(*map(words_of, values)))
