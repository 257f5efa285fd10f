"""Weight matrices in the registry, where compiled code finds each by its number."""

from collections.abc import Callable

import numpy as np
from numba.core import types

from daifugo_sim.jit.accumulator import UNITS, Shorts
from daifugo_sim.jit.records import CACHE_LINE
from daifugo_sim.jit.registry import finder_for, register

WEIGHT_MATRIX = types.int16[:, ::1]

registered_weights: Callable[[int], Shorts] = finder_for(WEIGHT_MATRIX, UNITS)
"""Gives the weight matrix that was registered under a number."""


def aligned(rows: int) -> Shorts:
    """A weight matrix of zeros that starts a cache line."""
    memory = np.zeros(2 * rows * UNITS + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return np.frombuffer(memory, np.int16, rows * UNITS, start).reshape(rows, UNITS)


def register_weights(number: int, weights: Shorts) -> None:
    """Keep a copy of `weights` for as long as the process lives, unless the number is taken."""
    copy = aligned(len(weights))
    copy[:] = weights
    register(number, copy)
