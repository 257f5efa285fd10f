"""Noting in an answer the call that gave it, so that a saved one can be run again."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np

from daifugo_sim.core.rules import Rules
from daifugo_sim.display.answers import Answer
from daifugo_sim.notation.commands import WITHOUT_EFFECT
from daifugo_sim.players.strategy import Strategy

P = ParamSpec("P")
A = TypeVar("A", bound=Answer)


def _written(value: object) -> str:
    """An argument as Python. What no literal can give, such as a `Game`, is left to fill in."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, np.generic):
        return repr(value.item())
    if isinstance(value, Strategy):
        return repr(value.name)
    if isinstance(value, Rules | os.PathLike):
        return repr(str(value))
    if isinstance(value, str | int | float | None):
        return repr(value)
    return getattr(value, "__name__", f"<{type(value).__name__}>")


def noting_its_call(question: Callable[P, A]) -> Callable[P, A]:
    """Have a question's answer keep the call, with its seed even if that was drawn."""
    has_seed = "seed" in inspect.signature(question).parameters

    @functools.wraps(question)
    def ask(*arguments: P.args, **keywords: P.kwargs) -> A:
        answer = question(*arguments, **keywords)
        named = keywords | ({"seed": answer.seed} if has_seed else {})
        words = [*map(_written, arguments)]
        words += (f"{name}={_written(named[name])}" for name in named if name not in WITHOUT_EFFECT)
        answer._command = f"ds.{question.__name__}({', '.join(words)})"
        return answer

    return ask
