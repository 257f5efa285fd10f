"""Finding a strategy by the name that a user types."""

import os
import re
import shlex
import sys
from types import ModuleType
from typing import Any

from daifugo_sim.errors import InputError, WrongType, unknown
from daifugo_sim.files import PathLike, expanded
from daifugo_sim.loading.places import function_in, is_file_name, load
from daifugo_sim.notation.commands import HOW_TO_NAME_A_BOT, typed_words
from daifugo_sim.players.definition import Function
from daifugo_sim.players.parameters import Handle
from daifugo_sim.players.program import BOT, CLIENT, PREFIXES, Program
from daifugo_sim.players.strategy import Strategy, built_in, redefined, strategy

StrategyLike = Strategy | str | Function

BUILT_INS = ("random", "greedy", "tips", "expert", "search")

LAST_FOUND: dict[str, ModuleType] = {}
"""By its whole path or its dotted name, the module in which a strategy was last looked up."""

# A path may hold commas and colons, so the function's name is what ends it.
_NAME = re.compile(
    r"(?P<name>(?P<place>.+):(?P<function>\w+)|[^,]*)\s*(?:,(?P<parameters>.*))?", re.S
)


def _from_module(place: str, function: str) -> Strategy:
    """The strategy for `place:function`, with the name by which it was found."""
    module = load(place)
    value = function_in(module, place, function, "strategy", "view, moves")
    whole = os.path.abspath(expanded(place)) if is_file_name(place) else place
    found = get_strategy(value)
    LAST_FOUND[whole] = module
    return redefined(found, typed_name=f"{place}:{function}", location=f"{whole}:{function}")


def looked_up_again(old: Strategy) -> Strategy:
    """A strategy that was found by its name, as its files now stand, if those are still there."""
    definition = old.definition
    place, _, function = (definition.location or "").rpartition(":")
    is_there = os.path.isfile(place) if is_file_name(place) else place in sys.modules
    new = _from_module(place, function) if is_there else old
    values = dict(definition.overrides)
    for name, value in definition.overrides.items():
        if isinstance(value, Handle) and (reloaded := value.again()) is not None:
            values[name] = reloaded
    return redefined(new.with_parameters(**values), typed_name=definition.typed_name)


def _outsider(command: PathLike, prefix: str) -> Strategy:
    """The strategy that stands for a program, in plays and in gifts."""
    if not isinstance(command, str | os.PathLike):
        raise WrongType(f"A command is text such as './client', or a path, not {command!r}.")
    text = command.strip() if isinstance(command, str) else shlex.quote(os.path.abspath(command))
    plays = Program(text, prefix)
    return redefined(strategy(jit=False, give_back=plays)(plays), typed_name=plays.name)


def program(command: PathLike) -> Strategy:
    """A client of the UECda contest, as a player for `simulate`, `compare` and `tournament`.

    Text is split into words, with quotes as in a shell, but no shell runs it. For each match it is
    started with `-h 127.0.0.1 -p PORT` added, in its own folder unless it is on the PATH.
    """
    return _outsider(command, CLIENT)


def bot(command: PathLike) -> Strategy:
    """A program in any language, as a player at any table. It goes wherever a `program` does.

    For each decision it reads a line of JSON, and writes its move as a JSON string. The command is
    split as for `program`, and is started in the current folder.
    """
    return _outsider(command, BOT)


def is_built_in(name: str) -> bool:
    """Whether a name is one of ours, with any parameters. Looking it up then runs no other code."""
    parts = _NAME.fullmatch(name.strip())
    return parts is not None and parts["name"].strip() in BUILT_INS


def get_strategy(name: StrategyLike) -> Strategy:
    """The strategy for a name such as `tips,eights=off` or `mine.py:f`, or for a bare function."""
    if isinstance(name, Strategy):
        return name
    if name is None:  # `strategy` would take that for a decorator with no arguments
        raise WrongType("A strategy is a name or a function of (view, moves), not None.")
    if not isinstance(name, str):
        return strategy(name)
    for prefix in PREFIXES:
        if name.lstrip().startswith(prefix):
            return _outsider(name.lstrip().removeprefix(prefix), prefix)
    parts = _NAME.fullmatch(name.strip())
    assert parts is not None
    if parts["place"]:
        found = _from_module(parts["place"], parts["function"])
    elif (word := parts["name"].strip()) in BUILT_INS:
        found = built_in(word, {})
    elif word.endswith(".py"):
        raise InputError(f"Name the function too: {word}:function.")
    elif re.search(r"\.\w+$", word):
        raise InputError(f"Unknown strategy {word!r}. {HOW_TO_NAME_A_BOT}")
    else:
        raise unknown("strategy", word, BUILT_INS, ", or path/to/file.py:function")

    values: dict[str, Any] = {}
    for setting in filter(str.strip, (parts["parameters"] or "").split(",")):
        key, equals, value = map(str.strip, setting.partition("="))
        if not equals or key in values:
            apart = "list strategies one by one"
            if typed_words:
                apart = "put spaces between strategies, or --field before each opponent"
            raise InputError(
                f"Cannot read {setting!r} in {name!r}. Set each parameter once, as name=value, "
                f"and {apart}."
            )
        values[key] = value
    return found.with_parameters(**values) if values else found
