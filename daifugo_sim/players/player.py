"""A strategy made ready to play. This is where its code and values are read."""

import contextlib
import contextvars
import copy
import functools
import inspect
import os
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from daifugo_sim.core.calling import reads_of
from daifugo_sim.core.deciding import GREEDY, OUTSIDE
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.errors import InputError
from daifugo_sim.jit import tiers
from daifugo_sim.jit.ahead import compile_ahead
from daifugo_sim.jit.alone import Alone, units_behind
from daifugo_sim.jit.cache import Slot
from daifugo_sim.jit.compiling import JIT, JITABLE
from daifugo_sim.jit.units import Unit
from daifugo_sim.players import chance, compiler, sources
from daifugo_sim.players.compile_errors import calls_itself
from daifugo_sim.players.definition import IN_THE_ENGINE, Definition, Function, first_move
from daifugo_sim.players.fingerprint import Fingerprint, fingerprint_of
from daifugo_sim.players.keeping import key_for
from daifugo_sim.players.parameters import name_of
from daifugo_sim.players.view import View, widest

_ENTRIES: dict[tuple[Any, ...], tuple[Unit, Any]] = {}  # by all that goes into the compiled code
_CLONERS: dict[bool, tuple[Any, compiler.Cloner]] = {}  # the last for our code, and for a user's
_UNDER_WAY = contextvars.ContextVar[tuple[Any, ...]]("entries that are being compiled", default=())
_LIGHT = {"first_move", "greedy", "random", "tips"}  # quick enough uncompiled, and exactly alike


class Player:
    """A strategy with its helpers and constants as they are just now.

    Only a caller that `has_host` can play a program.
    """

    def __init__(self, strategy: Definition, has_host: bool = False) -> None:
        self.program = strategy._program
        if self.program and not has_host:
            self.program.refuse()
        self.in_python, self.is_batched = not (strategy._jit and JIT), strategy._batch
        functions = strategy._plays, strategy._gives
        given = 1 if self.is_batched else 2
        self._names = [list(inspect.signature(each).parameters)[given:] for each in functions]
        self._entries: dict[tuple[bool, int], Unit] = {}
        self._take_values(strategy)
        roots, package = [*functions, strategy._jit], sources.package_of(strategy._plays)
        self.reached = [] if strategy._built_in else sources.reached(roots, package)
        self.seeds_generators = chance.uses_shared_generators(self.reached)
        self._warn_of_chance()

    def _warn_of_chance(self) -> None:
        name = self.strategy.name
        fix = (
            "Use batch.random" if self.is_batched else "Call view.random() or view.random_below(n)"
        )
        if chance.uses_own_generator(self.reached):
            why = "a generator of its own, so the seed will not fix its matches"
        elif self.is_batched and self.seeds_generators:
            why = "random or np.random, so to be repeatable it gets one decision at a time"
        else:
            return
        warnings.warn(f"{name} draws from {why}. {fix} instead.", stacklevel=1)

    def _take_values(self, strategy: Definition) -> None:
        self.strategy, values = strategy, strategy.parameters
        self._values = np.array([*values.values(), 0], np.float64)
        self._arguments = [
            {name: value for name, value in values.items() if name in names}
            for names in self._names
        ]

    def with_values_of(self, strategy: Definition, seats: int) -> "Player":
        """The same code with other parameters."""
        self.check(seats)  # here, so that what it reads is kept for the next twin
        twin = copy.copy(self)
        twin._take_values(strategy)
        return twin

    @functools.cached_property
    def fingerprint(self) -> Fingerprint:
        """What it read. It is taken when first needed, which is before the player's first move."""
        if built_in := self.strategy._built_in:
            return Fingerprint(built_in, built_in, ())
        return fingerprint_of(self.strategy)

    def is_still(self, strategy: Definition) -> bool:
        """Whether a new player of this strategy would be no different."""
        own = self.strategy
        if own._identity != strategy._identity or own._changed != strategy._changed:
            return False
        is_live = self.in_python or own._built_in  # plain Python reads its values as it goes
        return bool(is_live or self.fingerprint.key == fingerprint_of(own).key)

    def entry(self, gives: bool, seats: int) -> Unit:
        """Its code for turns or for gifts, at so many seats. It may compile."""
        if (gives, seats) not in self._entries:
            self._entries[gives, seats] = self._find_entry(gives, seats)
        return self._entries[gives, seats]

    def _function(self, gives: bool) -> tuple[Function, str | None]:
        """Its function for turns or for gifts, and a name for that if it is ours."""
        function = self.strategy._gives if gives else self.strategy._plays
        return function, "first_move" if function is first_move else self.strategy._built_in

    def _slot(self, gives: bool, form: object = None) -> Slot | None:
        function, name = self._function(gives)
        if name:
            return Slot(function.__module__, name, gives)
        kept = key_for(self.strategy, self.fingerprint)
        return Slot("daifugo_sim", "user", (kept, form), quiet=True) if kept else None

    def is_sooner_uncompiled(self, gives: bool) -> bool:
        """Whether a few decisions are better made by plain Python than waited for."""
        if self._function(gives)[1] not in _LIGHT or not tiers.has_time():
            return False
        return not ((slot := self._slot(gives)) and slot.is_filled())

    def _find_entry(self, gives: bool, seats: int) -> Unit:
        strategy, arguments = self.strategy, tuple(self._arguments[gives])
        function, name = self._function(gives)
        seats = MAX_SEATS if name else seats  # our own code serves every table
        form = gives, arguments, repr(strategy._defaults), seats
        if (self.fingerprint.key, form) not in _ENTRIES:
            del self.fingerprint  # what is compiled now must be filed under the values of now
        if (key := (self.fingerprint.key, form)) not in _ENTRIES:
            seeds, defaults = self.seeds_generators and not name, strategy._defaults
            slot, fingerprint = self._slot(gives, form), None if name else self.fingerprint
            compile_ahead(_units_for(function))
            with _only_once(key, function), _cloner_for(function, fingerprint, seats) as cloner:
                unit = compiler.compile_entry(
                    function, arguments, defaults, seeds, cloner, seats, slot
                )
            _ENTRIES[key] = unit, self.fingerprint.unknown
        return _ENTRIES[key][0]

    @property
    def units(self) -> list[Alone]:
        """Those of ours that its compiled code will call, as far as can be seen."""
        return [] if self.in_python else [*_units_for(self.strategy._plays)]

    def for_engine(self, seats: int) -> tuple[int, int, int, int]:
        """The fields of a `PLAYER` record. They are good for as long as this object lives."""
        if (decider := IN_THE_ENGINE.get(self.strategy._built_in or "")) is not None:
            return decider, decider, 0, 0
        plays = gives = OUTSIDE
        marks, has_gifts = set[str](), self.strategy._gives is not first_move or self.is_batched
        if not self.in_python:
            units = [self.entry(each, seats) for each in (False, True)[: 1 + has_gifts]]
            plays, gives = units[0].address, units[-1].address
            marks = marks.union(*(each.marks for each in units))
        return plays, gives if has_gifts else GREEDY, self._values.ctypes.data, reads_of(marks)

    def check(self, seats: int) -> None:
        """Raise any error that compiling it would."""
        if not self.strategy._built_in:
            self.for_engine(seats)

    def get_ready(self, seats: int) -> None:
        """Compile all that `choose` will need."""
        for gives in () if self.in_python else (False, True):
            self.entry(gives, seats)

    def choose(self, view: View, moves: Moves) -> Move:
        """Its choice, not yet checked against the rules."""
        if self.in_python:
            return self.choose_in_python(view, moves, view.to_give > 0)
        gives = view.to_give > 0
        if (gives, view._seats) not in self._entries and self.is_sooner_uncompiled(gives):
            function = self._function(gives)[0]
            return int(tiers.uncompiled(function, view, moves, **self._arguments[gives]))
        entry = self.entry(gives, view._seats).address
        return compiler.call_entry(entry, widest(view), moves, self._values.ctypes.data)

    def choose_in_python(self, view: View, moves: Moves, gives: bool) -> Move:
        """The same, from the plain Python function."""
        if self.seeds_generators:
            chance.seed_shared_generators(view)
        if self.is_batched:
            from daifugo_sim.players.encoding.batches import choose_alone  # it is slow to import

            return choose_alone(self.policy, view, moves)
        move: Move = self._function(gives)[0](view, moves, **self._arguments[gives])
        return move

    def policy(self, batch: Any) -> Any:
        """A batched strategy's answer, not yet read."""
        return self.strategy._plays(batch, **self._arguments[0])

    def rehearse(self, view: View, moves: Moves) -> None:
        """Run a compiled strategy as plain Python, whose exceptions have tracebacks."""
        gives = view.to_give > 0
        with chance.borrowed_generators():
            compiler.uncompiled(self._function(gives)[0])(view, moves, **self._arguments[gives])

    @property
    def typed_name(self) -> str | None:
        """The name that a command would take for it, if a command can load it."""
        own, plays = self.strategy, self.strategy._plays
        if own._typed or own._built_in:
            return f"./{own.name}" if own.name.startswith("-") else own.name  # or it is an option
        if not inspect.isfunction(plays):
            return None
        module, file = plays.__module__ or "", plays.__code__.co_filename
        if module == "__main__" or not os.path.isfile(file):  # loading a script would run it again
            return None
        found = plays.__globals__.get(plays.__name__)
        if found is plays:
            is_same = own._gives is first_move and own._jit
        else:
            same = ("_plays", "_gives", "_jit", "_batch")
            is_same = all(getattr(found, part, None) is getattr(own, part) for part in same)
        return f"{module if '.' in module else file}:{own.name}" if is_same else None

    @property
    def expression(self) -> str:
        """What to write for it in Python."""
        if self.typed_name:
            return repr(self.typed_name)
        name = name_of(self.strategy._plays)
        values = ", ".join(f"{key}={value}" for key, value in self.strategy._changed.items())
        return f"ds.get_strategy({name}).with_parameters({values})" if values else name


def _units_for(function: Function) -> Iterator[Alone]:
    """Those behind the functions of ours that it calls."""
    for value in sources.reached([function], sources.package_of(function)):
        if inspect.isfunction(value) and value in JITABLE:
            yield from units_behind(inspect.unwrap(value))


@contextlib.contextmanager
def _only_once(key: object, function: Function) -> Iterator[None]:
    """Refuse a strategy that calls itself. An overflow of Python's stack can leave LLVM locked."""
    if key in _UNDER_WAY.get():
        raise calls_itself(function)
    token = _UNDER_WAY.set((*_UNDER_WAY.get(), key))
    try:
        yield
    finally:
        _UNDER_WAY.reset(token)


@contextlib.contextmanager
def _cloner_for(
    function: Function, fingerprint: Fingerprint | None, seats: int
) -> Iterator[compiler.Cloner]:
    """The last cloner if it copied the same values, so that entries share their helpers.

    Our own code has no fingerprint, as it never changes.
    """
    package = sources.package_of(function)
    wanted, is_ours = (fingerprint and fingerprint.key, seats, package), fingerprint is None
    last, cloner = _CLONERS.pop(is_ours, (None, None))
    if cloner is None or last != wanted:
        stand_in = functools.partial(_stand_in, seats=seats)
        cloner = compiler.Cloner(package, stand_in)
    yield cloner
    _CLONERS[is_ours] = wanted, cloner  # only now, since one that was interrupted is half done


def _stand_in(strategy: Definition, seats: int) -> Any:
    """What compiled code calls in the place of another strategy."""
    if not strategy._jit:
        needs = "is batched, so a strategy that calls it needs jit=False"
        needs = (
            needs if strategy._batch else "has jit=False, so a strategy that calls it needs it too"
        )
        raise InputError(f"{strategy.name} {needs}.")
    player = Player(strategy)
    plays, gives = player.entry(False, seats), player.entry(True, seats)
    return compiler.caller_of(plays, gives, strategy.parameters)
