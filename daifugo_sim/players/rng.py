"""Keeping a run repeatable when a strategy draws from `random` or `np.random`.

Their shared generators are seeded from the strategy's own stream at its first decision in each
match. Python's are also seeded as each match starts, for the sake of libraries that use them
out of our sight. A generator of the strategy's own is beyond our reach, so its author is told.
"""

import contextlib
import contextvars
import random
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.extending import overload

from daifugo_sim.jit.compiling import implemented_by, jitable
from daifugo_sim.jit.introspection import generator_states
from daifugo_sim.view.view import View, scratch_of

SHARED_GENERATORS = (random.random.__self__, np.random.rand.__self__)  # type: ignore[attr-defined]
_NUMPYS_ORDER = "key", "pos", "has_gauss", "gauss"
_PYTHON_PLAYS = threading.RLock()
_ARE_BORROWED = contextvars.ContextVar("the shared generators are borrowed", default=False)
_LEFT_BY_ASKING: list[Any] = []  # their states after the last decision outside any run
_WORD = 2**32 - 1  # NumPy takes no larger seed


def is_shared_generator(value: Any) -> bool:
    """Whether this is the generator behind the functions of `random`, or of `np.random`."""
    return any(value is generator for generator in SHARED_GENERATORS)


def seed_generators(stream: int) -> None:
    """Seed the shared generators from one of our streams."""
    random.seed(stream & _WORD)
    np.random.seed((stream >> 32) & _WORD)


def _seed_alike(stream: int) -> None:
    """Seed the shared generators from a stream, so that Python and compiled code draw alike.

    Compiled code seeds its `random` as NumPy does, so Python's is given the state that NumPy makes.
    """
    np.random.seed(stream & _WORD)
    words = np.random.get_state(legacy=False)["state"]["key"].tolist()
    random.setstate((random.Random.VERSION, (*words, len(words)), None))
    np.random.seed((stream >> 32) & _WORD)


overload(_seed_alike, strict=False)(implemented_by(seed_generators))


@jitable
def seed_shared_generators(view: View) -> None:
    """Seed `random` and `np.random`, if this is the seat's first decision of the match."""
    if scratch_of(view).decisions == 1:
        _seed_alike(int(scratch_of(view).stream))


@contextlib.contextmanager
def keeping_compiled_generators() -> Iterator[None]:
    """Leave compiled code's generators as they were."""
    pairs = [(state, state.copy()) for state in generator_states()]
    try:
        yield
    finally:
        for state, before in pairs:
            state[:] = before


@contextlib.contextmanager
def drawing_for_compiled_code() -> Iterator[None]:
    """Let Python draw on from where compiled code stands, and compiled code from where it stops."""
    plain, numpys = (state[0] for state in generator_states())
    with borrowed_generators():
        random.setstate((random.Random.VERSION, (*plain["key"].tolist(), int(plain["pos"])), None))
        state: Any = "MT19937", *(numpys[name] for name in _NUMPYS_ORDER)
        np.random.set_state(state)
        yield
        *plain["key"], plain["pos"] = random.getstate()[1]
        for name, value in zip(_NUMPYS_ORDER, list(np.random.get_state())[1:], strict=True):
            numpys[name] = value


@contextlib.contextmanager
def borrowed_generators() -> Iterator[None]:
    """Have Python's shared generators to ourselves, and leave them as they were."""
    with _PYTHON_PLAYS:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        token = _ARE_BORROWED.set(True)
        try:
            yield
        finally:
            _ARE_BORROWED.reset(token)
            random.setstate(python_state)
            np.random.set_state(numpy_state)


@contextlib.contextmanager
def outside_a_run() -> Iterator[None]:
    """Outside a run, a decision draws on from the last such one, and not from the user's draws."""
    if _ARE_BORROWED.get():
        yield
        return
    with borrowed_generators():
        if _LEFT_BY_ASKING:
            random.setstate(_LEFT_BY_ASKING[0])
            np.random.set_state(_LEFT_BY_ASKING[1])
        yield
        _LEFT_BY_ASKING[:] = random.getstate(), np.random.get_state()


def seed_for_asking(stream: int) -> None:
    """Seed the generators that decisions outside a run draw from, compiled or not."""
    for context in (outside_a_run, drawing_for_compiled_code):
        with context():
            _seed_alike(stream)
