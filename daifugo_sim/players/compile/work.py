"""Counting the work of a strategy in Python, in a way that no clock and no cache can change.

Each line of the author's counts one. A call of ours counts as about the lines that take as long.
"""

import contextlib
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

import numpy as np

from daifugo_sim.players.definition import BaseStrategy
from daifugo_sim.players.identity.references import files_of

_PLAYOUT, _STEP = 50, 5
_BUILT_INS = {"greedy": 20, "random": 100, "tips": 500, "expert": 30}

# By the name of one of our functions, its cost from its arguments.
_COSTS: dict[str, Callable[[dict[str, Any]], float]] = {
    "play_out": lambda given: _cost_of_playouts(given),
    "move_scores": lambda given: _BUILT_INS["expert"],
    **dict.fromkeys(("imagine", "State.copy", "State.moves", "State.play"), lambda given: _STEP),
    "sample_worlds": lambda given: 5 * given["count"],
    "solve": lambda given: given["nodes"] / 100,
    "Player.choose": lambda given: _cost_of(given["self"].strategy),
}
_HELPER = 60  # one of `view_helper`, which may well be uncompiled


def _cost_of(strategy: Any) -> float:
    """The work of one decision of a built-in. A user's strategy is counted by its lines."""
    built_in = strategy.definition.built_in
    if built_in == "search":
        return float(_PLAYOUT * strategy.parameters["playouts"])
    return _BUILT_INS.get(built_in, 0)


def _cost_of_playouts(given: dict[str, Any]) -> float:
    """The work of `play_out`. A policy that searches makes each playout that much dearer."""
    policy = given.get("policy")
    dearness = _cost_of(policy) / _BUILT_INS["tips"] if isinstance(policy, BaseStrategy) else 0
    return float(_PLAYOUT * len(given["worlds"]) * np.size(given["moves"]) * max(1, dearness))


class OutOfWork(BaseException):
    """The allowance is spent. It is no `Exception`, so that the strategy does not catch it."""


class WorkMeter:
    """An allowance of work, for a strategy that reads these values."""

    def __init__(self, reached: list[Any], allowance: float) -> None:
        self._files, self._left = files_of(reached), allowance

    def _spend(self, work: float) -> None:
        self._left -= work
        if self._left < 0:
            raise OutOfWork

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._spend(1)
        return self._on_line

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        """The trace function: follow the author's code by lines, and charge other calls whole."""
        code, caller = frame.f_code, frame.f_back
        if code.co_filename in self._files:
            return self._on_line
        if code.co_qualname in _COSTS and frame.f_globals["__name__"].startswith("daifugo_sim."):
            self._spend(_COSTS[code.co_qualname](dict(frame.f_locals)))
        elif caller and caller.f_code.co_filename in self._files:
            self._spend(_HELPER if code.co_name == "front" else 1)
        return None

    @contextlib.contextmanager
    def counting(self) -> Iterator[None]:
        """What runs inside is charged, and stopped when the allowance is gone."""
        before = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(before)
