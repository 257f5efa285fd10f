"""Noting in an answer the call that gave it, so that a saved one can be run again."""

import functools
import inspect
import os
from collections.abc import Callable
from typing import ParamSpec, Protocol, TypeVar

import numpy as np

from daifugo_sim.core.rules import Rules
from daifugo_sim.errors import WrongType, unknown
from daifugo_sim.notation.commands import WITHOUT_EFFECT
from daifugo_sim.notation.setup import rules_expression
from daifugo_sim.players.naming import expression
from daifugo_sim.players.strategy import Strategy


class _Repeatable(Protocol):
    """An `Answer`, or `Results`."""

    _command: str

    @property
    def seed(self) -> int: ...


P = ParamSpec("P")
A = TypeVar("A", bound=_Repeatable)


def _written(value: object) -> str:
    """An argument as Python. What no literal can give, such as a `Game`, is left to fill in."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, np.generic):
        return repr(value.item())
    if isinstance(value, Strategy):
        return expression(value)
    if isinstance(value, Rules):
        return rules_expression(value)
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if isinstance(value, str | int | float | None):
        return repr(value)
    its_own_call = getattr(value, "_command", "")
    return its_own_call or str(getattr(value, "__name__", f"<{type(value).__name__}>"))


def noting_its_call(question: Callable[P, A]) -> Callable[P, A]:
    """Have a question's answer keep the call, with its seed even if that was drawn."""
    known = inspect.signature(question).parameters

    @functools.wraps(question)
    def ask(*arguments: P.args, **keywords: P.kwargs) -> A:
        if strange := sorted(keywords.keys() - known):
            raise WrongType(str(unknown(f"argument of {question.__name__},", strange[0], known)))
        answer = question(*arguments, **keywords)
        named = keywords | ({"seed": answer.seed} if "seed" in known else {})
        words = [*map(_written, arguments)]
        words += (f"{name}={_written(named[name])}" for name in named if name not in WITHOUT_EFFECT)
        answer._command = f"ds.{question.__name__}({', '.join(words)})"
        return answer

    return ask
