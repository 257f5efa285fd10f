"""A strategy's code and values as they are just now, and the machine code that is made of them."""

import contextlib
import contextvars
import functools
import importlib
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any, cast

from numba.extending import is_jitted

from daifugo_sim.core.match.memory import MEMORIES
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.background import compile_in_background
from daifugo_sim.jit.cache import CacheEntry
from daifugo_sim.jit.call_graph import separate_parts
from daifugo_sim.jit.compiling import JITABLE
from daifugo_sim.jit.object_code import ObjectCode
from daifugo_sim.jit.separate import SeparatelyCompiled
from daifugo_sim.players import rng
from daifugo_sim.players.compile import entry
from daifugo_sim.players.compile.cloning import for_python
from daifugo_sim.players.compile.obstacles import Obstacle, Uncompilable
from daifugo_sim.players.compile.reasons import RECURSION
from daifugo_sim.players.definition import BUILT_IN_PACKAGE, BaseStrategy, Function, first_move
from daifugo_sim.players.identity.cache_key import key_for
from daifugo_sim.players.identity.fingerprint import Fingerprint, all_read_by, fingerprint_of
from daifugo_sim.players.identity.ownership import is_own
from daifugo_sim.players.identity.randomness import uses_shared_generators
from daifugo_sim.players.identity.references import codes_of, references
from daifugo_sim.players.parameters import Handle, Value, inside

_WITH_OWN_ENTRIES = "tips", "expert"

# By all that goes into them. Each keeps alive the unknown values whose ids are in its key.
_ENTRIES: dict[tuple[Any, ...], tuple[ObjectCode | Uncompilable, Any]] = {}
_UNDER_WAY = contextvars.ContextVar[tuple[Any, ...]]("entries that are being compiled", default=())


class Snapshot:
    """A strategy with all that it reads at one moment, and the way to its object code.

    `reached` is every value that a user's strategy reads. In each method, `gives` picks the
    function for gifts in place of the one for turns.
    """

    def __init__(self, strategy: BaseStrategy) -> None:
        self.strategy = strategy
        self.definition = definition = strategy.definition
        self.reached = [] if definition.built_in else all_read_by(strategy)
        self.seeds_generators = uses_shared_generators(self.reached)
        given = 1 if definition.is_batched else 2  # the arguments before the parameters
        functions = definition.plays, definition.gives
        self._names = [list(inspect.signature(each).parameters)[given:] for each in functions]

    @functools.cached_property
    def fingerprint(self) -> Fingerprint:
        """The strategy's fingerprint, taken when first needed: before its first move."""
        if built_in := self.definition.built_in:
            return Fingerprint(built_in, built_in, ())
        return fingerprint_of(self.strategy)

    @property
    def has_gifts(self) -> bool:
        """Whether the strategy chooses its own gifts."""
        return self.definition.gives is not first_move or self.definition.is_batched

    def borrowing_generators(self) -> contextlib.AbstractContextManager[None]:
        """A context that borrows the shared generators, if the strategy draws from them.

        Otherwise it leaves them alone, since another thread may have them for a run.
        """
        return rng.borrowed_generators() if self.seeds_generators else contextlib.nullcontext()

    def function(self, gives: bool) -> Function:
        """The strategy's function for turns or for gifts."""
        return self.definition.gives if gives else self.definition.plays

    def _source(self, gives: bool) -> Function:
        """What is compiled for that function: itself, or an entry that is written by hand."""
        if gives or (name := self.definition.built_in) not in _WITH_OWN_ENTRIES:
            return self.function(gives)
        return cast(Function, importlib.import_module(f"{BUILT_IN_PACKAGE}.entries.{name}").entry)

    @functools.cached_property
    def has_njit(self) -> bool:
        """Whether any of the strategy's helpers has `@njit`."""
        return any(map(is_jitted, self.reached))

    @functools.cached_property
    def keeps_notes(self) -> bool:
        """Whether any of the strategy's code names the view's memory."""
        return any(name in MEMORIES for code in codes_of(self.reached) for name in code.co_names)

    @property
    def uses_shipped_weights(self) -> bool:
        """Whether it is, or is seen to call, a player that has the package's weights by default."""
        values = (*self.strategy.parameters.values(), *self.reached)
        names = (getattr(each, "__name__", "") for each in values if inspect.isfunction(each))
        has_default = any(isinstance(each, Handle) and not each for each in values)
        return has_default or not {"play_out", "move_scores"}.isdisjoint(names)

    def python_function(self, gives: bool, keeps_njit: bool) -> Function:
        """The function for Python to run beside its compiled code, with safe `@njit` helpers."""
        function = self.function(gives)
        return for_python(function, keeps_njit) if self.has_njit else function

    def place(self, gives: bool) -> tuple[str, int]:
        """The file and line at which the function starts, or else some code that it reads."""
        own = getattr(inside(self.function(gives)), "__code__", None)
        codes = (each for each in (own, *self.reached) if type(each) is CodeType)
        return next(((code.co_filename, code.co_firstlineno) for code in codes), ("", 0))

    def built_in_name(self, gives: bool) -> str | None:
        """The name of the function for turns or for gifts, if it is one of the package's."""
        return "first_move" if self.function(gives) is first_move else self.definition.built_in

    def arguments(self, gives: bool, values: Any) -> dict[str, Value]:
        """The parameters, among `values`, that the function for turns or for gifts takes."""
        return {name: value for name, value in values.items() if name in self._names[gives]}

    def cache_entry(self, gives: bool, form: object = None) -> CacheEntry | None:
        """The cache entry for something made of the function, or None if it is uncacheable.

        `form` tells apart the things that are made of one user's strategy.
        """
        if name := self.built_in_name(gives):
            return CacheEntry(self._source(gives).__module__, name, gives)
        key = key_for(self.strategy, self.fingerprint)
        return CacheEntry("daifugo_sim", "user", (key, form), quiet=True) if key else None

    def entry(self, gives: bool, seats: int, nudges: bool = False) -> ObjectCode:
        """The function's object code for so many seats. It may compile, or raise `Uncompilable`."""
        seats = MAX_SEATS if self.built_in_name(gives) else seats  # our code serves any number
        form = gives, tuple(self._names[gives]), repr(self.definition.defaults), seats, nudges
        if (self.fingerprint.key, form) not in _ENTRIES:
            del self.fingerprint  # what is compiled now must be filed under the values of now
        if (key := (self.fingerprint.key, form)) not in _ENTRIES:
            with _only_once(key):
                try:
                    outcome: ObjectCode | Uncompilable = self._compile(gives, seats, nudges, form)
                except Uncompilable as error:
                    outcome = error
            _ENTRIES[key] = outcome, self.fingerprint.unknown
        if isinstance(outcome := _ENTRIES[key][0], Uncompilable):
            raise outcome.with_traceback(None)
        return outcome

    def _compile(self, gives: bool, seats: int, nudges: bool, form: object) -> ObjectCode:
        function = self._source(gives)
        cache_entry = self.cache_entry(gives, form)
        parameters = {
            name: (place, next(kind for kind in (bool, int, float) if isinstance(default, kind)))
            for place, (name, default) in enumerate(self.definition.defaults.items())
            if name in self._names[gives]
        }
        compile_in_background(self.separate_callees_of(gives))
        task = entry.Task(function, parameters, self.reached, _caller_at(seats), self.place(gives))
        if function is not self.function(gives):
            return entry.compile_own_entry(task, cache_entry)
        if self.built_in_name(gives):
            return entry.compile_built_in(task, cache_entry)
        return entry.compile_entry(task, seats, cache_entry, nudges)

    def separate_callees_of(self, gives: bool) -> list[SeparatelyCompiled]:
        """The package's separately compiled functions that the function is seen to call."""
        values = _named_by(self._source(gives)) if self.built_in_name(gives) else self.reached
        ours = (each for each in values if inspect.isfunction(each) and each in JITABLE)
        return [callee for each in ours for callee in separate_parts(inspect.unwrap(each))]


def _named_by(function: Any) -> Iterator[Any]:
    """What a built-in names, and what its helpers do. None of them calls itself."""
    for value in references(function).values():
        is_helper = inspect.isfunction(value) and is_own(value, "daifugo_sim")
        yield from _named_by(value) if is_helper else [value]


@contextlib.contextmanager
def _only_once(key: object) -> Iterator[None]:
    """Refuse a strategy that calls itself. An overflow of Python's stack can leave LLVM locked."""
    if key in _UNDER_WAY.get():
        raise Uncompilable(Obstacle(RECURSION))
    token = _UNDER_WAY.set((*_UNDER_WAY.get(), key))
    try:
        yield
    finally:
        _UNDER_WAY.reset(token)


@functools.cache
def _caller_at(seats: int) -> Any:
    """A function from a strategy to what compiled code calls in its place, at so many seats."""

    def caller_of(strategy: BaseStrategy) -> Any:
        """What compiled code calls in the place of another strategy."""
        if not strategy.definition.may_compile:
            what = "is batched" if strategy.definition.is_batched else "has jit=False"
            raise Uncompilable(Obstacle(f"it calls {strategy.name}, which {what}"))
        snapshot = Snapshot(strategy)
        plays, gives = snapshot.entry(False, seats), snapshot.entry(True, seats)
        return entry.caller_of(strategy, plays, gives)

    return caller_of
