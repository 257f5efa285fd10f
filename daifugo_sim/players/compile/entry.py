"""Compiling a strategy's function into an entry that the engine can call."""

import contextlib
import dis
import functools
import math
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numba
from numba.core import ir, types
from numba.extending import intrinsic

import daifugo_sim.helpers.cards  # noqa: F401  (teaches numba the card text functions)
from daifugo_sim.core.match.calling import (
    ENTRY,
    ViewType,
    call_at,
    moves_in,
    question_at,
    viewer_for,
)
from daifugo_sim.core.match.memory import MEMORIES
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.addresses import address_of, value_at
from daifugo_sim.jit.backend.short_pipeline import ShortForInlining
from daifugo_sim.jit.cache import CacheEntry
from daifugo_sim.jit.compiling import INLINED, LINKED
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.object_code import ObjectCode, finder_of, load_or_compile
from daifugo_sim.players.compile import cloning
from daifugo_sim.players.compile.fallback import attempt_of
from daifugo_sim.players.compile.obstacles import Obstacle, Uncompilable
from daifugo_sim.players.compile.passes.pipeline import pipeline_for
from daifugo_sim.players.compile.reasons import reason_for
from daifugo_sim.players.compile.translate.flow import Lesson
from daifugo_sim.players.compile.translate.statements import translate
from daifugo_sim.players.definition import NO_MOVES, BaseStrategy
from daifugo_sim.players.identity.ownership import package_of
from daifugo_sim.players.identity.randomness import uses_shared_generators
from daifugo_sim.players.identity.references import codes_of, files_of
from daifugo_sim.players.rng import seed_shared_generators
from daifugo_sim.view.calls import as_moves

_PLACE = re.compile(r'File "(.+?)", line (\d+)|\b(?:at|from) (\S+) \((\d+)\)')
_WRITERS = {"STORE_SUBSCR", "STORE_SLICE", "sort", "shuffle", "fill", "put"}


class Task(NamedTuple):
    """A function to compile, and what the compiler must know of the strategy that has it."""

    function: Callable[..., Any]
    parameters: Mapping[str, tuple[int, type]]  # those that it takes: each one's place and type
    reached: list[Any]  # all that the strategy reads
    caller_of: Callable[[BaseStrategy], Any]  # what to call for another strategy
    place: tuple[str, int]  # the file and line to name, where there is no better


def _define(source: str, name: str, **scope: Any) -> Any:
    """A function made from text, since numba needs every parameter spelt out."""
    scope["__name__"] = __name__
    exec(source, scope)
    scope["function"].__qualname__ = name
    return scope["function"]


@intrinsic
def _as_move(typing_context: Any, returned: Any) -> Any:
    """Refuse what numba would otherwise turn into an integer without a word."""
    if not isinstance(getattr(returned, "type", returned), types.Integer):
        what = "nothing" if returned == types.none else str(returned)
        raise numba.TypingError(f"it returns {what}, but must return one of `moves`")
    return types.int64(types.int64), lambda context, builder, signature, args: args[0]


@functools.cache
def _our_cloner(caller_of: Callable[[BaseStrategy], Any]) -> cloning.Cloner:
    """The one cloner for all the built-ins, so that they share their helpers."""
    return cloning.for_numba("daifugo_sim", caller_of, lambda as_python: ShortForInlining)


def _entry_for(decide: Any, seats: int, draws: bool = False) -> Callable[[int, int], int]:
    """The entry that answers each question with `decide(view, moves, values)`.

    If that `draws` from the shared generators, they are seeded for each decision.
    """
    view_at = viewer_for(seats)

    def entry(questions: int, asked: int) -> int:
        for index in members_of(asked):
            question = question_at(questions, index)
            view = view_at(question.seen, question.scratch)
            if draws:
                seed_shared_generators(view)
            question.answer = decide(view, moves_in(question), question.values)
        return 0

    return entry


def compile_built_in(task: Task, cache_entry: CacheEntry | None) -> ObjectCode:
    """The entry of a function of ours, which is written for numba as it is."""
    passed = "".join(
        f", {name}={kind.__name__}(value_at(values, {place}))"
        for name, (place, kind) in task.parameters.items()
    )
    decide = _define(
        f"def function(view, moves, values): return strategy(view, moves{passed})",
        "decision",
        strategy=_our_cloner(task.caller_of).value(task.function),
        value_at=value_at,
    )
    entry = _entry_for(numba.njit(**INLINED)(decide), MAX_SEATS)
    return load_or_compile(numba.njit(**LINKED)(entry), ENTRY, cache_entry)


def compile_own_entry(task: Task, cache_entry: CacheEntry | None) -> ObjectCode:
    """One of the entries that are written by hand."""
    entry = _our_cloner(task.caller_of).value(task.function).py_func
    return load_or_compile(numba.njit(**INLINED)(entry), ENTRY, cache_entry)


def compile_entry(
    task: Task, seats: int, cache_entry: CacheEntry | None, nudges: bool = False
) -> ObjectCode:
    """The entry of a user's function, for a view of so many seats. It may be `Uncompilable`."""
    codes = codes_of(task.reached)
    names = {
        name for code in codes for name in (*code.co_names, *code.co_consts) if type(name) is str
    }
    names |= {step.opname for code in codes for step in dis.get_instructions(code)}
    decision = _Decision(task, nudges, bool(names & _WRITERS))
    draws = uses_shared_generators(task.reached)
    uses_memory = not names.isdisjoint(MEMORIES)
    attempt = attempt_of(decision.dispatcher, uses_memory, draws, decision.skips_code)
    entry = _entry_for(attempt, seats, draws)
    for other in (each for each in task.reached if isinstance(each, BaseStrategy)):
        with contextlib.suppress(Uncompilable):  # code from the disk needs them loaded
            task.caller_of(other)
    signature = types.int64(ViewType(seats), types.int64[::1], types.int64)
    prepare = functools.partial(decision.compile, signature)
    return load_or_compile(numba.njit(**LINKED)(entry), ENTRY, cache_entry, prepare)


class _Decision:
    """The call of the user's function, with its parameters, as one function of numba's."""

    def __init__(self, task: Task, nudges: bool, may_write: bool) -> None:
        self._task, self._may_write = task, may_write
        self._package = package_of(task.function)
        self._lessons: set[Lesson] = set()
        pipeline = functools.partial(pipeline_for, nudges=nudges)
        self._cloner = cloning.for_numba(self._package, task.caller_of, pipeline)
        self._stub = _define("def function(view, moves, values): pass", "decision")
        options = LINKED | {"pipeline_class": pipeline(True, translate=self._translate)}
        self.dispatcher = numba.njit(boundscheck=True, forceinline=True, **options)(self._stub)

    def _translate(self) -> dict[int, Any]:
        """The IR that takes the place of the stub's empty body."""
        place, compiled = ir.Loc(*self._task.place), self._cloner.value
        return translate(self._stub, self._play, self._package, compiled, place, self._lessons)

    def _play(self, translator: Any, view: Any, moves: Any, values: Any) -> Any:
        """Write the IR that unpacks the parameters, calls the function, and gives its move."""
        named = {
            name: translator.call_numba(kind, [translator.call_numba(value_at, [values, place])])
            for name, (place, kind) in self._task.parameters.items()
        }
        if self._may_write:  # Python may need them as they were
            moves = translator.call(translator.attribute(moves, "copy"), [])
        move = translator.call(self._task.function, [view, moves], named)
        return translator.call_numba(_as_move, [move])

    def skips_code(self) -> bool:
        """Whether Python may run lines that were not compiled, and so read more of the view."""
        return ("skips code",) in self._lessons

    def compile(self, signature: Any) -> None:
        """Compile the decision, or else raise `Uncompilable`.

        If rows such as `[score, move]` were tried as tuples, it first tries again with them as
        lists.
        """
        try:
            with warnings.catch_warnings(action="ignore"):
                self.dispatcher.compile(signature)
        except Exception as error:  # numba's errors have no one base class
            if ("has rows",) in self._lessons:
                self._lessons = {("rows are lists",)}
                return self.compile(signature)
            failure = error if isinstance(error, Uncompilable) else self._explained(error)
            failure.lacks_source = ("lacks source",) in self._lessons
            raise failure from None if failure is error else error

    def _explained(self, error: Exception) -> Uncompilable:
        """An error of numba's as an obstacle, at the first of the user's lines that it names."""
        own = files_of(self._task.reached)
        places = (
            (match[1] or match[3], int(match[2] or match[4]))
            for match in _PLACE.finditer(str(error))
        )
        place = next((each for each in places if each[0] in own), self._task.place)
        reason = reason_for(str(error) or type(error).__name__)
        return Uncompilable(Obstacle(reason or "numba cannot tell the type of a value", *place))


def caller_of(strategy: BaseStrategy, plays: ObjectCode, gives: ObjectCode) -> Any:
    """What stands for a strategy in another's code: a call by address, which compiles at once."""
    values = strategy.parameters
    signature = "".join(f", {name}={value!r}" for name, value in values.items())
    packed = "".join(f"1.0 * {name}, " for name in values)
    source = _define(
        f"def function(_view, _moves{signature}):\n"
        "    if _is_built_in and not len(_moves): raise ValueError(_NO_MOVES)\n"
        "    _entry = _gives() if _view.to_give else _plays()\n"
        f"    return _call_at(_entry, _view, _array(_moves), _address_of(({packed}0.0,)))",
        "another_strategy",
        _is_built_in=bool(strategy.definition.built_in),  # which checks no bounds
        _NO_MOVES=NO_MOVES,
        _plays=finder_of(plays),
        _gives=finder_of(gives),
        _call_at=call_at,
        _address_of=address_of,
        _array=as_moves,
        inf=math.inf,  # as a default's repr may spell them
        nan=math.nan,
    )
    return numba.njit(**LINKED)(source)
