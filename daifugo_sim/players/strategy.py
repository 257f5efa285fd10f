"""The `strategy` decorator, and what it makes."""

import copy
import dataclasses
import functools
import importlib
import inspect
import pickle
from collections.abc import Callable, Mapping
from typing import Any, SupportsIndex, cast, overload

from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.errors import InputError, WrongType, unknown
from daifugo_sim.files import PathLike
from daifugo_sim.loading.texts import texts_of
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.players.definition import (
    BUILT_IN_PACKAGE,
    NO_MOVES,
    BaseStrategy,
    Definition,
    Function,
    first_move,
)
from daifugo_sim.players.identity import pickling
from daifugo_sim.players.parameters import Ranges, Value, checked, defaults_of, name_of
from daifugo_sim.players.player import CALLEES, Player
from daifugo_sim.view.calls import as_moves
from daifugo_sim.view.view import View


class Strategy(BaseStrategy):
    """A way to play, with values for its parameters. `@strategy` makes one.

    Calling it with a view and some moves, in compiled code or outside it, gives its choice.
    """

    def with_parameters(self, /, **values: Value | PathLike) -> "Strategy":
        """This strategy with other values for some parameters. It needs no new compiling."""
        definition = self.definition
        changed = dict(definition.overrides)
        for name, value in values.items():
            if not definition.defaults:
                raise InputError(f"{self.name} has no parameters, so {name} cannot be set.")
            if name not in definition.defaults:
                raise unknown("parameter", name, definition.defaults)
            changed[name] = checked(name, value, definition.defaults[name], definition.ranges)
        return redefined(self, overrides=changed)

    def __call__(self, view: View, moves: Moves, /, **values: Value) -> Move:
        if not isinstance(view, View):
            kind = type(view).__name__
            raise WrongType(f"{self.name} needs a view, as from game.view(), not {kind}.")
        offered = as_moves(moves)
        if self.definition.built_in and not offered.size:
            raise ValueError(NO_MOVES)
        return player_for(self, view, **values).choose(view, offered)

    def _callee(self, view: View) -> Player:
        """This strategy's player for calls from Python: the last one, if nothing has changed."""
        rules, last = vars(self).get("_last_callee", (None, None))
        if not (rules == view.rules and last.is_still(self)):
            last = Player(self, rules_from(view.rules))
            if last.seeds_generators and not self.definition.must_compile:
                last.in_python = True  # to share its caller's generators, as compiled callees do
            vars(self)["_last_callee"] = view.rules, last
        return cast(Player, last)

    def __repr__(self) -> str:
        return f"<Strategy {self.name}>"

    def __getstate__(self) -> dict[str, Any]:
        names = (field.name for field in dataclasses.fields(Definition))
        fields = {name: getattr(self.definition, name) for name in names}
        return fields | {"gives": _asked_by(fields["gives"])}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        fields["gives"] = _asking(fields["gives"])
        self.definition = Definition(**fields)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        own = self.definition
        if own.built_in:
            return built_in, (own.built_in, own.overrides, own.tag)
        functions = own.plays, _asked_by(own.gives)
        if all(pickling.has_a_name(each, int(protocol)) for each in functions):
            return object.__reduce_ex__(self, protocol)
        return pickle.loads, (pickling.dumps(self, [self]),)

    def __copy__(self) -> "Strategy":
        return Strategy(self.definition)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Strategy":
        duplicate = memo[id(self)] = Strategy.__new__(Strategy)  # a function's copy is itself
        duplicate.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return duplicate


def player_for(strategy: Strategy, view: View, /, **values: Value) -> Player:
    """The player that answers when Python calls a strategy, with any other values, at a view."""
    callees, definition = CALLEES.get(), strategy.definition
    if callees is None or (player := callees.get(definition.identity)) is None:
        player = strategy._callee(view)
        if callees is not None and definition.may_compile:
            callees[definition.identity] = player
    if values or player.strategy is not strategy:
        player = player.with_values_of(strategy.with_parameters(**values))
    return player


def redefined(original: Strategy, **changes: Any) -> Strategy:
    """A strategy like another, with some fields of its `Definition` changed."""
    return Strategy(dataclasses.replace(original.definition, **changes))


def built_in(name: str, values: Mapping[str, Value], tag: str | None = None) -> Strategy:
    """A built-in strategy. Pickles name this function."""
    found: Strategy = getattr(importlib.import_module(f"{BUILT_IN_PACKAGE}.{name}"), name)
    found = found.with_parameters(**values) if values else found
    return redefined(found, tag=tag) if tag else found


@overload
def strategy(function: Function, /) -> Strategy: ...
@overload
def strategy(
    *,
    jit: bool | None = None,
    give_back: Function | None = None,
    ranges: Ranges | None = None,
    batch: bool = False,
) -> Callable[[Function], Strategy]: ...
def strategy(
    function: Function | None = None,
    /,
    *,
    jit: bool | None = None,
    give_back: Function | None = None,
    ranges: Ranges | None = None,
    batch: bool = False,
) -> Strategy | Callable[[Function], Strategy]:
    """Make a strategy of `function(view, moves)`, which returns one of `moves`.

    Further arguments with numeric or on/off defaults are its parameters, and `ranges` may bound
    them by name. `give_back` makes the gift in the exchange, and any choice in mid-hand: another
    strategy, or a function of the same form whose `moves` are the possible gifts or choices.

    It plays compiled where that gives Python's moves, and otherwise as Python. `jit=True` insists
    on compiled code, and `jit=False` never compiles. Nor does `batch=True`, where `function(batch)`
    gets many decisions as arrays, and returns an action for each.
    """
    if function is None:
        return functools.partial(strategy, jit=jit, give_back=give_back, ranges=ranges, batch=batch)
    if batch and give_back is not None:
        raise InputError(
            "A batched strategy makes its own gifts, a card at a time, where the observation's "
            "to_give is above 0. Leave out give_back."
        )
    may_compile = (jit is None or bool(jit)) and not batch
    function = getattr(function, "py_func", function)  # the user's own @njit
    give_back = getattr(give_back, "py_func", give_back)
    give_back = first_move if give_back is None else _asking(give_back)
    for each in (function, give_back):
        if not callable(each) or isinstance(each, type | Strategy):
            raise WrongType(f"A strategy is a function of (view, moves), not {each!r}.")
        if may_compile and inspect.isfunction(each):
            texts_of(each.__code__.co_filename)  # before the file can be edited
    assert function is not None
    defaults = defaults_of(function, bool(batch))
    defaults |= {name: v for name, v in defaults_of(give_back).items() if name not in defaults}
    for name in ranges or {}:
        if name not in defaults:
            raise InputError(
                f"ranges names {name!r}, which is no parameter of {name_of(function)}."
            )
        checked(name, defaults[name], defaults[name], ranges or {})
    definition = Definition(
        function,
        give_back,
        dict(ranges or {}),
        defaults,
        may_compile=may_compile,
        must_compile=may_compile and jit is not None,
        is_batched=bool(batch),
    )
    return Strategy(definition)


def _asking(other: Function) -> Function:
    """A function for gifts, from a function or from another strategy."""
    if not isinstance(other, Strategy):
        return other

    def give_back(view: View, moves: Moves) -> Move:
        return other(view, moves)

    give_back.__wrapped__ = other  # type: ignore[attr-defined]  # for the fingerprint to follow
    give_back.__signature__ = inspect.signature(first_move)  # type: ignore[attr-defined]
    return give_back


def _asked_by(gives: Function) -> Function:
    """The strategy behind a function from `_asking`. Any other function is itself."""
    other = getattr(gives, "__wrapped__", None)
    return other if isinstance(other, Strategy) and gives.__module__ == __name__ else gives
