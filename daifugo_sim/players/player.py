"""A strategy made ready to play under one rule set, compiled or in Python."""

import contextlib
import contextvars
import copy
import functools
import warnings
from collections.abc import Iterator
from typing import Any

from daifugo_sim.core.match.calling import reads_of
from daifugo_sim.core.match.deciding import GREEDY, OUTSIDE
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.core.rules import Rules
from daifugo_sim.errors import InputError
from daifugo_sim.jit import tiers
from daifugo_sim.jit.compiling import JIT
from daifugo_sim.jit.object_code import ObjectCode
from daifugo_sim.jit.separate import SeparatelyCompiled
from daifugo_sim.players import rng
from daifugo_sim.players.compile.cloning import for_python
from daifugo_sim.players.compile.fallback import ANSWERERS
from daifugo_sim.players.compile.obstacles import Obstacle, listed
from daifugo_sim.players.compile.snapshot import Snapshot
from daifugo_sim.players.compile.verdicts import Verdict, obstacles_to, verdict_on
from daifugo_sim.players.definition import IN_THE_ENGINE, BaseStrategy, Function
from daifugo_sim.players.identity import numba_helpers
from daifugo_sim.players.identity.fingerprint import fingerprint_of
from daifugo_sim.players.identity.ownership import package_of
from daifugo_sim.players.identity.randomness import uses_own_generator
from daifugo_sim.players.parameters import name_of
from daifugo_sim.view.calls import as_values, call_entry
from daifugo_sim.view.view import View, is_imagined

Callees = dict[tuple[Any, ...], "Player"]

CALLEES = contextvars.ContextVar[Callees | None]("callees", default=None)

_LIGHT = {"first_move", "greedy", "random", "tips"}  # quick enough uncompiled, and exactly alike


@contextlib.contextmanager
def reusing_callees(callees: Callees) -> Iterator[None]:
    """Within a run, a strategy that plain Python calls is read at its first call, not at each."""
    token = CALLEES.set(callees)
    try:
        yield
    finally:
        CALLEES.reset(token)


class Player(Snapshot):
    """A strategy with its helpers and constants as they are just now, and its parameters' values.

    Only a caller that `admits_programs` can play a program.
    """

    def __init__(self, strategy: BaseStrategy, rules: Rules, admits_programs: bool = False) -> None:
        definition = strategy.definition
        self.program = definition.program
        if self.program and not admits_programs:
            self.program.refuse()
        super().__init__(strategy)
        self.rules = rules
        self.is_batched = definition.is_batched
        self.may_compile = definition.may_compile and JIT
        self._entries: dict[bool, ObjectCode] = {}
        self._take_values(strategy)
        self._warn_of_randomness()
        self._package = package_of(definition.plays)
        self._numba_helpers = numba_helpers.among(self.reached, self._package)
        numba_helpers.refuse_stale(self._numba_helpers, self._package)

    def _warn_of_randomness(self) -> None:
        """Warn if the strategy draws in a way that is unrepeatable, or that breaks up batches."""
        name = self.strategy.name
        fix = (
            "Use batch.random" if self.is_batched else "Call view.random() or view.random_below(n)"
        )
        if uses_own_generator(self.reached):
            why = "a generator of its own, so the seed will not fix its matches"
        elif self.is_batched and self.seeds_generators:
            why = "random or np.random, so to be repeatable it gets one decision at a time"
        else:
            return
        warnings.warn(f"{name} draws from {why}. {fix} instead.", stacklevel=1)

    def _take_values(self, strategy: BaseStrategy) -> None:
        """Take a strategy's parameters: as an array for compiled code, and by name for Python."""
        self.strategy = strategy
        self.definition = strategy.definition
        values = strategy.parameters
        self._values = as_values(values)
        self._values_at: int = self._values.ctypes.data
        self._arguments = [self.arguments(gives, values) for gives in (False, True)]
        if not (self.definition.built_in or self.definition.must_compile):
            ANSWERERS[self._values_at] = self

    def with_values_of(self, strategy: BaseStrategy) -> "Player":
        """A copy of this player that shares its code, and has another strategy's parameters."""
        self.check()  # here, so that what it reads is kept for the next copy
        duplicate = copy.copy(self)
        duplicate._take_values(strategy)
        return duplicate

    def answered_by(self, function: Function) -> "Player":
        """A copy of a bot's player, for which this function of `(view, moves)` asks a process."""
        duplicate = copy.copy(self)
        duplicate._own_functions = [function, function]
        return duplicate

    @functools.cached_property
    def _verdict(self) -> Verdict:
        if self.definition.built_in or self.definition.must_compile or not self.may_compile:
            return Verdict()
        return verdict_on(self, self.rules, self._calling_python)

    @functools.cached_property
    def in_python(self) -> bool:
        """Whether it plays as plain Python. To find that out, it may have to be compiled."""
        return not (self.may_compile and self._verdict.is_compiled)

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """What keeps it, or some of its decisions, from being compiled."""
        return self._verdict.obstacles

    def _calling_python(self) -> contextlib.AbstractContextManager[None]:
        """A context in which the strategies that this one calls play as Python, where they can."""
        others = (each for each in self.reached if isinstance(each, BaseStrategy))
        callees = {each.definition.identity: Player(each, self.rules) for each in others}
        for player in callees.values():
            player.in_python = player.definition.built_in in (None, *_LIGHT)
        return reusing_callees(callees)

    def is_still(self, strategy: BaseStrategy) -> bool:
        """Whether a new player of this strategy would be no different."""
        own, other = self.definition, strategy.definition
        if own.identity != other.identity or own.overrides != other.overrides:
            return False
        if self.in_python:  # it reads its values as it goes, but for those that numba has fixed
            return not self._numba_helpers
        return bool(own.built_in) or self.fingerprint.key == fingerprint_of(self.strategy).key

    def _entry(self, gives: bool) -> ObjectCode:
        """The object code for gifts or for turns. Under `jit=True`, an obstacle is an error."""
        if gives not in self._entries:
            if self.definition.must_compile and (failure := obstacles_to(self, self.rules.players)):
                name, obstacles = name_of(self.definition.plays), listed(failure.obstacles)
                raise InputError(
                    f"Cannot compile {name}:\n{obstacles}\n"
                    "Change that, or leave out jit=True to let it play as Python."
                )
            self._entries[gives] = self.entry(gives, self.rules.players)
        return self._entries[gives]

    def is_sooner_uncompiled(self, gives: bool) -> bool:
        """Whether a few decisions are better made by plain Python than waited for."""
        if self.built_in_name(gives) not in _LIGHT or not tiers.has_time():
            return False
        return not ((cached := self.cache_entry(gives)) and cached.is_filled())

    @property
    def separate_callees(self) -> list[SeparatelyCompiled]:
        """The package's separately compiled functions that this player is seen to call."""
        return self.separate_callees_of(False) if self.may_compile else []

    def for_engine(self) -> tuple[int, int, int, int]:
        """The fields of a `PLAYER` record. They are good for as long as this object lives."""
        if (decider := IN_THE_ENGINE.get(self.definition.built_in or "")) is not None:
            return decider, decider, 0, 0
        plays = gives = OUTSIDE
        flags = set[str]()
        if not self.in_python:
            entries = [self._entry(False)]
            if self.has_gifts:
                entries.append(self._entry(True))
            plays, gives = entries[0].address, entries[-1].address
            flags = flags.union(*(each.flags for each in entries))
        return plays, gives if self.has_gifts else GREEDY, self._values_at, reads_of(flags)

    def addresses(self) -> tuple[int, int, int]:
        """Those of its entries for turns and for gifts, and of its parameters' values."""
        return self._entry(False).address, self._entry(True).address, self._values_at

    def check(self) -> None:
        """Give any notice or error that compiling the strategy would."""
        if not self.definition.built_in:
            self.for_engine()

    def get_ready(self) -> None:
        """Compile all that `choose` will need."""
        for gives in () if self.in_python else (False, True):
            self._entry(gives)

    def choose(self, view: View, moves: Moves) -> Move:
        """The player's choice among `moves`, not yet checked against the rules."""
        gives = view.to_give > 0
        # No imagined view seeds compiled code's generators, so there it draws from its caller's.
        if self.in_python or (self.seeds_generators and is_imagined(view)):
            with rng.outside_a_run() if self.seeds_generators else contextlib.nullcontext():
                return self.choose_in_python(view, moves, gives)
        if (entry := self._entries.get(gives)) is None:
            if self.is_sooner_uncompiled(gives):
                function = self.function(gives)
                return int(tiers.uncompiled(function, view, moves, **self._arguments[gives]))
            entry = self._entry(gives)
        return call_entry(entry.address, view, moves, self._values_at)

    @functools.cached_property
    def _own_functions(self) -> list[Function]:
        """The author's functions for turns and for gifts, ready for Python to call."""
        numba_helpers.refresh(self._numba_helpers, self._package)
        return [self.function(gives) for gives in (False, True)]

    def choose_in_python(self, view: View, moves: Moves, gives: bool) -> Move:
        """The choice of the plain Python function, not yet checked against the rules."""
        if self.seeds_generators:
            rng.seed_shared_generators(view)
        if self.is_batched:
            from daifugo_sim.encoding.batches import choose_unbatched  # it is slow to import

            return choose_unbatched(self.policy, view, moves)
        move: Move = self._own_functions[gives](view, moves, **self._arguments[gives])
        return move

    @functools.cached_property
    def _fallbacks(self) -> list[Function]:
        """The functions for turns and for gifts that `fall_back` calls."""
        return [self.python_function(gives, keeps_njit=True) for gives in (False, True)]

    def fall_back(self, view: View, moves: Moves) -> Any:
        """Python's choice, for one decision in which the compiled code has raised an exception."""
        gives = view.to_give > 0
        draws = self.seeds_generators
        with rng.drawing_for_compiled_code() if draws else contextlib.nullcontext():
            return self._fallbacks[gives](view, moves, **self._arguments[gives])

    def policy(self, batch: Any) -> Any:
        """A batched strategy's answer, not yet read."""
        return self._own_functions[0](batch, **self._arguments[0])

    def rehearse(self, view: View, moves: Moves) -> None:
        """Run a compiled strategy as plain Python, whose exceptions have tracebacks."""
        gives = view.to_give > 0
        with self.borrowing_generators():
            function = for_python(self.function(gives), keeps_njit=False)
            function(view, moves, **self._arguments[gives])
