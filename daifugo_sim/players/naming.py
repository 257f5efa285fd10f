"""Names for strategies, in reports and in the commands that we suggest.

A name outlives its meaning: a cell is run again, or a file is edited. So each is checked against
the strategy that it is to stand for.
"""

import inspect
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from daifugo_sim.errors import InputError
from daifugo_sim.loading import modules
from daifugo_sim.loading.code import is_library_file
from daifugo_sim.loading.staleness import code_in, has_other_constants, is_behind
from daifugo_sim.players.definition import first_move
from daifugo_sim.players.identity.fingerprint import fingerprint_of
from daifugo_sim.players.lookup import LAST_FOUND
from daifugo_sim.players.parameters import Handle, name_of
from daifugo_sim.players.strategy import Strategy, redefined


def _is_made_of(strategy: Strategy, value: Any) -> bool:
    """Whether a value is this strategy, but for any parameters, or is its bare function."""
    definition = strategy.definition
    if isinstance(value, Strategy):
        return value.definition.identity == definition.identity
    return value is definition.plays and definition.gives is first_move


def _overrides_in(value: Any) -> Mapping[str, Any]:
    return value.definition.overrides if isinstance(value, Strategy) else {}


def _users_names(strategy: Strategy) -> dict[str, Any]:
    """The variables where the user called us, or on a thread of ours those beside its function."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("daifugo_sim"):
        frame = frame.f_back
    if frame and not is_library_file(frame.f_code.co_filename):
        return frame.f_globals | dict(frame.f_locals)
    definition = strategy.definition
    return {} if definition.typed_name else dict(getattr(definition.plays, "__globals__", {}))


def _variable_for(strategy: Strategy) -> str | None:
    """The name of a user's variable that holds a strategy, with the same parameters or with none.

    One with the same parameters is preferred, and then one that has the function's own name.
    """
    own = name_of(strategy.definition.plays)
    overrides = strategy.definition.overrides
    ranked = [
        (changed != overrides, name != own, name)
        for name, value in _users_names(strategy).items()
        if name.isidentifier() and (name == own or name[0] != "_") and _is_made_of(strategy, value)
        if (changed := _overrides_in(value)) in ({}, overrides)
    ]
    return min(ranked)[-1] if ranked else None


def _are_alike(one: Strategy, other: Strategy) -> bool:
    """Whether two strategies are the same code on the same values, with equal parameters."""
    if one.parameters != other.parameters:
        return False
    return (
        one.definition.identity == other.definition.identity
        or fingerprint_of(one).key == fingerprint_of(other).key
    )


def _tags(namesakes: list[Strategy]) -> dict[Strategy, str | None]:
    """A tag for each strategy of one name: its variable, or else a number. Alike ones share it."""
    tags: dict[Strategy, str | None] = {}
    numbered = 0
    for one in namesakes:
        if alike := [other for other in tags if _are_alike(one, other)]:
            tags[one] = tags[alike[0]]
        elif (variable := _variable_for(one)) not in (None, name_of(one.definition.plays)):
            tags[one] = variable
        else:
            numbered += 1
            tags[one] = str(numbered) if numbered > 1 else None
    return tags


def told_apart(strategies: Sequence[Strategy]) -> tuple[Strategy, ...]:
    """These strategies, with a tag on each that shares its name with a different one."""
    tagged = dict[Strategy, Strategy]()
    for name in {each.name for each in strategies}:
        namesakes = [each for each in dict.fromkeys(strategies) if each.name == name]
        if not all(_are_alike(namesakes[0], each) for each in namesakes[1:]):
            tags = _tags(namesakes).items()
            tagged |= {each: redefined(each, tag=tag) for each, tag in tags}
    return tuple(tagged.get(each, each) for each in strategies)


def _has_the_same_files(strategy: Strategy) -> bool:
    """Whether each file that a strategy's parameters name still holds what was loaded."""
    files = [each for each in strategy.definition.overrides.values() if isinstance(each, Handle)]
    try:
        return all(each.again() == each for each in files)
    except InputError:
        return False


def _imported_name(strategy: Strategy) -> str | None:
    """The name of a function that the user imported, if its file would give the same."""
    definition = strategy.definition
    plays = definition.plays
    module = sys.modules.get(plays.__module__) if inspect.isfunction(plays) else None
    if module is None or module.__name__ == "__main__":  # loading a script would run it again
        return None
    file = plays.__code__.co_filename
    found = getattr(module, plays.__name__, None)
    # If the file has the bare function, then a `jit=` given elsewhere would be lost.
    has_options = found is plays and (definition.must_compile or not definition.may_compile)
    if has_options or not (os.path.isfile(file) and _is_made_of(strategy, found)):
        return None
    if not (code := code_in(file)) or is_behind(module, code) or has_other_constants(module, code):
        return None
    place = module.__name__ if "." in module.__name__ else file
    return f"{place}:{definition.untagged_name}"


def typed_name(strategy: Strategy) -> str | None:
    """The name that a command would take for a strategy, if a command can still load it."""
    definition = strategy.definition
    place, _, function = (definition.location or "").rpartition(":")
    if not _has_the_same_files(strategy):
        return None
    if not (definition.typed_name or definition.built_in):
        return _imported_name(strategy)
    if module := LAST_FOUND.get(place):
        found = getattr(module, function, None)
        found = getattr(found, "py_func", found)  # the user's own @njit
        if not (modules.is_current(module) and _is_made_of(strategy, found)):
            return None
    name = definition.untagged_name
    return f"./{name}" if name.startswith("-") else name  # or it is an option


def expression(strategy: Strategy) -> str:
    """What to write for a strategy in Python. If nothing holds it, that is a blank to fill in."""
    if name := typed_name(strategy):
        return repr(name)
    definition = strategy.definition
    names = _users_names(strategy)
    changed = definition.overrides
    own = name_of(definition.plays)
    # If nothing that we see has the function's name, take it to be defined out of our sight.
    is_free = own not in names and not (definition.typed_name or definition.built_in)
    variable = _variable_for(strategy) or (own if is_free else None)
    if variable and _overrides_in(names.get(variable)) == changed:
        return variable
    if not variable or any(isinstance(each, Handle) for each in changed.values()):
        return f"<the {strategy.name} that played>"
    values = ", ".join(f"{key}={value}" for key, value in changed.items())
    return f"ds.get_strategy({variable}).with_parameters({values})"
