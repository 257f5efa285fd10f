"""Finding a strategy by the name that a user types."""

import inspect
import os
import re
import shlex
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from daifugo_sim.errors import InputError, unknown
from daifugo_sim.files import PathLike, expanded
from daifugo_sim.players.compile.obstacles import quote_line
from daifugo_sim.players.definition import Function
from daifugo_sim.players.identity import modules
from daifugo_sim.players.parameters import Handle
from daifugo_sim.players.program import PREFIX, Program
from daifugo_sim.players.strategy import Strategy, built_in, redefined, strategy

StrategyLike = Strategy | str | Function

BUILT_INS = ("random", "greedy", "tips", "expert", "search")

LAST_FOUND: dict[str, ModuleType] = {}
"""By its whole path or its dotted name, the module in which a strategy was last looked up."""

# A path may hold commas and colons, so the function's name is what ends it.
_NAME = re.compile(
    r"(?P<name>(?P<place>.+):(?P<function>\w+)|[^,]*)\s*(?:,(?P<parameters>.*))?", re.S
)


def _is_file(place: str) -> bool:
    """Whether what stands before the colon of a name is a path, and not a dotted module name."""
    return place.endswith(".py") or not all(map(str.isidentifier, place.split(".")))


def _load(place: str) -> ModuleType:
    """The module of a path or a dotted name. A failure is an `InputError` that quotes its line."""
    path = Path(expanded(place))
    if _is_file(place) and not path.is_file():
        raise InputError(f"There is no file {place}. Write path/to/file.py:function.")
    try:
        return modules.run_file(path) if _is_file(place) else modules.import_module(place)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
            raise InputError(f"There is no module {place}. For a file, end it in .py.") from None
        frames = traceback.extract_tb(error.__traceback__)
        ours = str(Path(__file__).parents[1])
        places = [(f.filename, f.lineno) for f in frames if not f.filename.startswith((ours, "<"))]
        if isinstance(error, SyntaxError):
            places = [(error.filename or place, error.lineno)]
        lines = [f"Cannot load {place}: {type(error).__name__}: {error}"]
        lines += [quote_line(file, line or 0) for file, line in places[:1]]
        raise InputError("\n".join(lines)) from error


def _is_candidate(value: Any, module: ModuleType) -> bool:
    """Whether a member of a module is worth suggesting as a strategy."""
    is_function = inspect.isfunction(getattr(value, "py_func", value))
    return isinstance(value, Strategy) or (is_function and value.__module__ == module.__name__)


def _from_module(place: str, function: str) -> Strategy:
    """The strategy for `place:function`, with the name by which it was found."""
    module = _load(place)
    value = getattr(module, function, None)
    if not callable(value) or isinstance(value, type):
        known = [name for name, value in vars(module).items() if _is_candidate(value, module)]
        if not known:
            raise InputError(f"{place} defines no strategy. Add def {function}(view, moves).")
        raise unknown(f"function in {place}:", function, known)
    whole = os.path.abspath(expanded(place)) if _is_file(place) else place
    found = get_strategy(value)
    LAST_FOUND[whole] = module
    return redefined(found, typed_name=f"{place}:{function}", location=f"{whole}:{function}")


def looked_up_again(old: Strategy) -> Strategy:
    """A strategy that was found by its name, as its files now stand, if those are still there."""
    definition = old.definition
    place, _, function = (definition.location or "").rpartition(":")
    is_there = os.path.isfile(place) if _is_file(place) else place in sys.modules
    new = _from_module(place, function) if is_there else old
    values = dict(definition.overrides)
    for name, value in definition.overrides.items():
        if isinstance(value, Handle) and (reloaded := value.again()) is not None:
            values[name] = reloaded
    return redefined(new.with_parameters(**values), typed_name=definition.typed_name)


def program(command: PathLike) -> Strategy:
    """A client of the UECda contest, as a player for `simulate`, `compare` and `tournament`.

    Text is split into words, with quotes as in a shell, but no shell runs it. For each match it is
    started with `-h 127.0.0.1 -p PORT` added, in its own folder unless it is on the PATH.
    """
    if not isinstance(command, str | os.PathLike):
        raise TypeError(f"A command is text such as './client', or a path, not {command!r}.")
    plays = Program(
        command.strip() if isinstance(command, str) else shlex.quote(os.path.abspath(command))
    )
    return redefined(strategy(jit=False)(plays), typed_name=plays.name)


def is_built_in(name: str) -> bool:
    """Whether a name is one of ours, with any parameters. Looking it up then runs no other code."""
    parts = _NAME.fullmatch(name.strip())
    return parts is not None and parts["name"].strip() in BUILT_INS


def get_strategy(name: StrategyLike) -> Strategy:
    """The strategy for a name such as `tips,eights=off` or `mine.py:f`, or for a bare function."""
    if isinstance(name, Strategy):
        return name
    if name is None:  # `strategy` would take that for a decorator with no arguments
        raise TypeError("A strategy is a name or a function of (view, moves), not None.")
    if not isinstance(name, str):
        return strategy(name)
    if name.lstrip().startswith(PREFIX):
        return program(name.lstrip().removeprefix(PREFIX))
    parts = _NAME.fullmatch(name.strip())
    assert parts is not None
    if parts["place"]:
        found = _from_module(parts["place"], parts["function"])
    elif (word := parts["name"].strip()) in BUILT_INS:
        found = built_in(word, {})
    elif word.endswith(".py"):
        raise InputError(f"Name the function too: {word}:function.")
    else:
        raise unknown("strategy", word, BUILT_INS, ", or path/to/file.py:function")

    values: dict[str, Any] = {}
    for setting in filter(str.strip, (parts["parameters"] or "").split(",")):
        key, equals, value = map(str.strip, setting.partition("="))
        if not equals or key in values:
            raise InputError(
                f"Cannot read {setting!r} in {name!r}. Set each parameter once, as name=value, "
                "and put spaces between strategies, or --field before each opponent."
            )
        values[key] = value
    return found.with_parameters(**values) if values else found
