"""A strategy's parameters: the arguments after `view` and `moves`, each with a default."""

import functools
import inspect
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from daifugo_sim.core.rules import Rules
from daifugo_sim.errors import InputError

Value = bool | int | float
Ranges = Mapping[str, tuple[float, float]]

_SWITCH_WORDS = {"on": True, "true": True, "yes": True, "1": True}
_SWITCH_WORDS |= {"off": False, "false": False, "no": False, "0": False}
_ANY_ARGUMENTS = [inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD]
_LARGEST = 2**53  # values travel as floats


class Handle(int):
    """A parameter that stands for something loaded. Code gets its number, and users its name."""

    __repr__ = int.__repr__

    def read(self, given: Any) -> "Handle":
        """A handle of this class, for the name or the path that a user has given."""
        raise NotImplementedError

    def again(self) -> "Handle | None":
        """A handle for what this one's name means now, if it still means anything."""
        raise NotImplementedError

    def doubt(self, rule_sets: Sequence[Rules]) -> str | None:
        """Why what was loaded may not suit the rule sets of a run, or None if it does."""
        raise NotImplementedError


def inside(function: Any) -> Any:
    """What a `partial` calls in the end. Anything else is itself."""
    return inside(function.func) if isinstance(function, functools.partial) else function


def name_of(function: Any) -> str:
    """The name of a function, or else of a callable object's class."""
    name = getattr(inside(function), "__name__", None)
    return name if isinstance(name, str) else type(inside(function)).__name__


def defaults_of(function: Callable[..., Any], batch: bool = False) -> dict[str, Value]:
    """A function's parameters. The type of each default is the parameter's."""
    name = name_of(function)
    arguments = list(inspect.signature(function).parameters.values())
    if not inspect.isfunction(function) and [each.kind for each in arguments] == _ANY_ARGUMENTS:
        return {}  # an object that hands its call on, as a network does
    needed = 1 if batch else 2  # the batch, or else the view and the moves
    given, rest = arguments[:needed], arguments[needed:]
    is_short = len(given) < needed or any(each.kind > each.POSITIONAL_OR_KEYWORD for each in given)
    if batch and (is_short or any(each.name == "moves" for each in rest)):
        raise InputError(f"A batched strategy takes one batch of decisions: def {name}(batch).")
    if is_short:
        more = " For a batch, use @ds.strategy(batch=True)." * (len(given) == 1)
        raise InputError(
            f"A strategy takes the view and the legal moves: def {name}(view, moves).{more}"
        )
    defaults: dict[str, Value] = {}
    bound = function.keywords if isinstance(function, functools.partial) else {}
    for argument in rest:
        value = argument.default
        value = value.item() if isinstance(value, np.generic) else value
        if argument.name in bound and not isinstance(value, Value):
            continue
        if not isinstance(value, Value):
            raise InputError(
                f"Parameter {argument.name} of {name} needs a default that is a number, True or "
                "False. Keep other data in a constant outside the function."
            )
        is_float = argument.annotation in (float, "float")
        defaults[argument.name] = float(value) if is_float else value
    return defaults


def checked(name: str, value: Any, default: Value, ranges: Ranges) -> Value:
    """A value for a parameter, from a number or from text."""
    if isinstance(default, Handle):
        return default.read(value)
    if isinstance(default, bool):
        if (switch := _SWITCH_WORDS.get(str(value).lower())) is None:
            raise InputError(f"Parameter {name} is on or off, not {value!r}.")
        return switch
    try:
        number = float(value) if isinstance(value, str | numbers.Real) else math.nan
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"Parameter {name} is a number, not {value!r}.")
    if isinstance(default, int) and not (number.is_integer() and abs(number) < _LARGEST):
        raise InputError(
            f"Parameter {name} is a whole number of at most 15 digits, as its default is, "
            f"not {value!r}. A default of {default}.0 would allow any number."
        )
    low, high = ranges.get(name, (-math.inf, math.inf))
    if not low <= number <= high:
        raise InputError(f"Parameter {name} must be from {low:g} to {high:g}, not {value}.")
    return type(default)(number)


def format_parameters(values: Mapping[str, Value]) -> list[str]:
    """Parameters as they are typed after a strategy's name."""
    return [
        f"{name}={('on' if value else 'off') if isinstance(value, bool) else value}"
        for name, value in values.items()
    ]
