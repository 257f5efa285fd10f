"""The `strategy` decorator, and what it makes."""

import dataclasses
import functools
import inspect
import os
import warnings
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, overload

import numpy as np

from daifugo_sim.core.deciding import GREEDY, OUTSIDE, RANDOM
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.errors import InputError, unknown
from daifugo_sim.jit.cache import source_digest
from daifugo_sim.jit.compiling import JIT
from daifugo_sim.players import chance, compiler, sources
from daifugo_sim.players.parameters import Ranges, Value, checked, defaults_of, format_parameters
from daifugo_sim.players.view import View

Function = Callable[..., Any]

BUILT_IN_PACKAGE = "daifugo_sim.players.builtin"
_IN_THE_ENGINE = {"greedy": GREEDY, "random": RANDOM}
_ENTRIES: dict[tuple[Any, ...], int] = {}  # by all that goes into the compiled code


def first_move(view: View, moves: Moves) -> Move:
    """The default gift: the earliest cards in written order."""
    first: Move = moves[0]
    return first


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Strategy:
    """A way to play, with values for its parameters. `@strategy` makes one.

    Calling it with a view and some moves, in compiled code or outside it, gives its choice.
    """

    _plays: Function
    _gives: Function
    _jit: bool
    _ranges: Ranges
    _defaults: Mapping[str, Value]
    _changed: Mapping[str, Value] = dataclasses.field(default_factory=dict)
    _typed: str | None = None  # the name by which it was looked up

    @property
    def name(self) -> str:
        """What tables call it: its name, and any parameters that were set."""
        return ",".join([self._typed or self._plays.__name__, *format_parameters(self._changed)])

    @property
    def description(self) -> str:
        """The first line of its docstring."""
        return (inspect.getdoc(self._plays) or "").partition("\n")[0]

    @property
    def parameters(self) -> Mapping[str, Value]:
        """Every parameter, with its value."""
        return MappingProxyType({**self._defaults, **self._changed})

    def with_parameters(self, /, **values: Value | str) -> "Strategy":
        """The same strategy with other values. It needs no new compiling."""
        changed = dict(self._changed)
        for name, value in values.items():
            if not self._defaults:
                raise InputError(f"{self.name} has no parameters, so {name} cannot be set.")
            if name not in self._defaults:
                raise unknown("parameter", name, self._defaults)
            changed[name] = checked(name, value, self._defaults[name], self._ranges)
        return dataclasses.replace(self, _changed=changed)

    def __call__(self, view: View, moves: Moves, /, **values: Value) -> Move:
        player = self.with_parameters(**values)._player if values else self._player
        return player.choose(view, compiler.as_moves(moves))

    def __repr__(self) -> str:
        return f"<Strategy {self.name}>"

    @functools.cached_property
    def _player(self) -> "Player":
        return Player(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_player"}

    @property
    def _built_in(self) -> str | None:
        package, _, name = (self._plays.__module__ or "").rpartition(".")
        return name if package == BUILT_IN_PACKAGE else None

    def _parts(self) -> list[Any]:
        """What `sources` follows from one strategy into another."""
        code = _built_in_version(self._built_in) if self._built_in else [self._plays, self._gives]
        return [code, self._jit, dict(self.parameters)]

    def _callable_when_compiled(self) -> Any:
        if not self._jit:
            raise InputError(
                f"{self.name} has jit=False, so a strategy that calls it needs it too."
            )
        player = Player(self)
        return compiler.caller_of(player.entry(False), player.entry(True), self.parameters)


class Player:
    """A strategy made ready to play, with its helpers and constants as they are just now."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy
        self.in_python = not (strategy._jit and JIT)
        self._values = np.array([*strategy.parameters.values(), 0], np.float64)
        self._arguments = [
            {name: value for name, value in strategy.parameters.items() if name in names}
            for names in map(_argument_names, (strategy._plays, strategy._gives))
        ]
        roots = [strategy._plays, strategy._gives, strategy._jit]
        package = sources.package_of(strategy._plays)
        self.reached = [] if strategy._built_in else sources.reached(roots, package)
        self.seeds_generators = chance.uses_shared_generators(self.reached)
        if chance.uses_own_generator(self.reached):
            warnings.warn(
                f"{strategy.name} draws from a generator of its own, so the seed will not fix its "
                "matches. Call view.random() or view.random_below(n) instead.",
                stacklevel=1,
            )

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of the strategy's code and constants, but not of its parameters' values."""
        if self.strategy._built_in:
            return _built_in_version(self.strategy._built_in)
        return sources.fingerprint(self.reached)

    def entry(self, gives: bool) -> int:
        """The address of its compiled code for turns or for gifts. The first call compiles it."""
        strategy, arguments = self.strategy, tuple(self._arguments[gives])
        key = (self.fingerprint, gives, arguments, repr(strategy._defaults))
        if key not in _ENTRIES:
            function = strategy._gives if gives else strategy._plays
            name = "first_move" if function is first_move else strategy._built_in
            kept_as = name and f"{name}-{'gives' if gives else 'plays'}"
            seeds = self.seeds_generators and not kept_as
            _ENTRIES[key] = compiler.compile_entry(
                function, arguments, strategy._defaults, seeds, kept_as
            )
        return _ENTRIES[key]

    def for_engine(self) -> tuple[int, int, int]:
        """The fields of a `PLAYER` record. They are good for as long as this object lives."""
        if (decider := _IN_THE_ENGINE.get(self.strategy._built_in or "")) is not None:
            return decider, decider, 0
        plays = OUTSIDE if self.in_python else self.entry(False)
        if self.strategy._gives is first_move:
            return plays, GREEDY, self._values.ctypes.data
        return plays, OUTSIDE if self.in_python else self.entry(True), self._values.ctypes.data

    def choose(self, view: View, moves: Moves) -> Move:
        """Its choice, not yet checked against the rules."""
        if self.in_python:
            return self.choose_in_python(view, moves, view.to_give > 0)
        return compiler.call_entry(
            self.entry(view.to_give > 0), view, moves, self._values.ctypes.data
        )

    def choose_in_python(self, view: View, moves: Moves, gives: bool) -> Move:
        """The same, from the plain Python function."""
        if self.seeds_generators:
            chance.seed_shared_generators(view)
        function = self.strategy._gives if gives else self.strategy._plays
        move: Move = function(view, moves, **self._arguments[gives])
        return move

    def rehearse(self, view: View, moves: Moves) -> None:
        """Run a compiled strategy as plain Python, whose exceptions have tracebacks."""
        gives = view.to_give > 0
        function = self.strategy._gives if gives else self.strategy._plays
        with chance.borrowed_generators():
            compiler.uncompiled(function)(view, moves, **self._arguments[gives])

    @property
    def typed_name(self) -> str | None:
        """The name that a command would take for it, if a command can load it."""
        own, plays = self.strategy, self.strategy._plays
        if own._typed or own._built_in:
            return own.name
        module, file = plays.__module__ or "", plays.__code__.co_filename
        if module == "__main__" or not os.path.isfile(file):  # loading a script would run it again
            return None
        found = plays.__globals__.get(plays.__name__)
        if found is plays:
            is_same = own._gives is first_move and own._jit
        else:
            same = ("_plays", "_gives", "_jit")
            is_same = all(getattr(found, part, None) is getattr(own, part) for part in same)
        return f"{module if '.' in module else file}:{own.name}" if is_same else None

    @property
    def expression(self) -> str:
        """What to write for it in Python."""
        if self.typed_name:
            return repr(self.typed_name)
        name = self.strategy._plays.__name__
        values = ", ".join(f"{key}={value}" for key, value in self.strategy._changed.items())
        return f"ds.get_strategy({name}).with_parameters({values})" if values else name


def _built_in_version(name: str) -> str:
    """A yardstick never changes. Any other built-in may, with any source that it imports."""
    return (
        name if name in _IN_THE_ENGINE else f"{name} {source_digest(f'{BUILT_IN_PACKAGE}.{name}')}"
    )


def _argument_names(function: Function) -> list[str]:
    return list(inspect.signature(function).parameters)[2:]


@overload
def strategy(function: Function, /) -> Strategy: ...
@overload
def strategy(
    *, jit: bool = True, give_back: Function | None = None, ranges: Ranges | None = None
) -> Callable[[Function], Strategy]: ...
def strategy(
    function: Function | None = None,
    /,
    *,
    jit: bool = True,
    give_back: Function | None = None,
    ranges: Ranges | None = None,
) -> Strategy | Callable[[Function], Strategy]:
    """Make a strategy of `function(view, moves)`, which returns one of `moves`.

    Further arguments with numeric or on/off defaults are its parameters, and `ranges` may bound
    them by name. `give_back` chooses the gift in the exchange: another strategy, or a function of
    the same form whose `moves` are the possible gifts. With `jit=False` nothing is compiled.
    """
    if function is None:
        return functools.partial(strategy, jit=jit, give_back=give_back, ranges=ranges)
    function = getattr(function, "py_func", function)  # the user's own @njit
    if isinstance(give_back, Strategy):
        give_back = _asking(give_back)
    give_back = getattr(give_back, "py_func", give_back) or first_move
    for each in (function, give_back):
        if not (inspect.isfunction(each) or (inspect.ismethod(each) and not jit)):
            raise TypeError(f"A strategy is a function of (view, moves), not {each!r}.")
    assert function is not None
    defaults = defaults_of(function)
    defaults |= {name: v for name, v in defaults_of(give_back).items() if name not in defaults}
    for name in ranges or {}:
        if name not in defaults:
            raise InputError(
                f"ranges names {name!r}, which is no parameter of {function.__name__}."
            )
        checked(name, defaults[name], defaults[name], ranges or {})
    return Strategy(function, give_back, bool(jit), dict(ranges or {}), defaults)


def _asking(other: Strategy) -> Function:
    def give_back(view: View, moves: Moves) -> Move:
        return other(view, moves)

    give_back.__wrapped__ = other  # type: ignore[attr-defined]  # for `sources` to follow
    give_back.__signature__ = inspect.signature(first_move)  # type: ignore[attr-defined]
    return give_back
