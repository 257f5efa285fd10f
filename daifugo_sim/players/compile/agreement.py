"""Comparing a compiled strategy with its own Python, on a fixed sample of real decisions.

It is the net for any difference that the compiler does not know of.
"""

import contextlib
import functools
import random
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TextIO, cast

import numpy as np

from daifugo_sim.core.match.memory import SCRATCH
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import PASS
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.table import in_play
from daifugo_sim.jit import tiers
from daifugo_sim.jit.records import Record, blank, copy_of
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.players import rng
from daifugo_sim.players.compile.obstacles import NeedsPython, Obstacle
from daifugo_sim.players.compile.snapshot import Snapshot
from daifugo_sim.players.compile.work import OutOfWork, WorkMeter
from daifugo_sim.players.definition import BaseStrategy
from daifugo_sim.players.parameters import Value
from daifugo_sim.view.calls import as_values, call_entry
from daifugo_sim.view.view import View

MATCHES, HANDS = 2, 5
MOST_WORK = 120_000  # in lines of Python
_NUDGED_TRIES = 24


class Decision(NamedTuple):
    """One decision of the sample. A `sitting` is one seat's part in one match."""

    sitting: int
    seen: bytes
    stream: int
    moves: Moves


class Findings(NamedTuple):
    """A difference, if one was found, or else why and how often compiled code gave up."""

    difference: Obstacle | None = None
    gave_up: tuple[Obstacle, ...] = ()
    share: float = 0.0


@functools.lru_cache(maxsize=16)
def sample(rules: Rules) -> list[Decision]:
    """The decisions of a few matches, seat by seat, between players who mostly play low."""
    found = []
    dice = random.Random(0)
    for number in range(MATCHES):
        state = MatchState(Setup(0, rules, HANDS, "fixed"), number)
        state.start_hand()
        while in_play(table := state.table):
            if len(moves := state.legal()) > 1:
                seen, scratch = state.look(table.seat)
                sitting = number * rules.players + table.seat
                found.append(Decision(sitting, seen, int(scratch["stream"]), moves))
            lowest = int(len(moves) > 1 and moves[0] == PASS)
            any_other = int(dice.random() * len(moves))
            state.advance(int(moves[lowest if dice.random() < 0.5 else any_other]))
    return sorted(found, key=lambda each: each.sitting)


def _varied(strategy: BaseStrategy) -> dict[str, Value]:
    """A strategy's defaults with each switch turned and each 0 made 1, to reach what they guard."""
    values = dict(strategy.definition.defaults)
    for name, default in values.items():
        low, high = strategy.definition.ranges.get(name, (0, 1))
        if isinstance(default, bool):
            values[name] = not default
        elif type(default) in (int, float) and default == 0 and low <= 1 <= high:
            values[name] = type(default)(1)
    return values


def _outcome(choose: Callable[[View, Moves], Any], decision: Decision, scratch: Record) -> Any:
    """The move and what it leaves in the scratch, or else the exception."""
    try:
        move = choose(View(decision.seen, scratch), decision.moves.copy())
    except (Exception, SystemExit) as error:
        return error
    is_move = isinstance(move, int | np.integer)
    return int(move) if is_move else repr(move), int(scratch["draws"]), scratch["memory"].tobytes()


class _Comparison:
    """Each way to make a decision, with one set of values for the parameters."""

    def __init__(self, snapshot: Snapshot, seats: int, values: dict[str, Value]) -> None:
        self._snapshot, self._seats, self._values = snapshot, seats, values
        self._packed = as_values(values)
        self._function = functools.cache(snapshot.python_function)
        self._entry = functools.cache(snapshot.entry)

    def python(self, view: View, moves: Moves, keeps_njit: bool = False) -> Any:
        if self._snapshot.seeds_generators:
            rng.seed_shared_generators(view)
        gives = view.to_give > 0
        arguments = self._snapshot.arguments(gives, self._values)
        return self._function(gives, keeps_njit)(view, moves, **arguments)

    def compiled(self, view: View, moves: Moves, nudges: bool = False) -> int:
        entry = self._entry(view.to_give > 0, self._seats, nudges)
        return call_entry(entry.address, view, moves, self._packed.ctypes.data)

    def is_excused(self, decision: Decision, before: Record, python: Any, compiled: Any) -> bool:
        """Whether a difference comes from what only numba means, or from a near tie."""
        if isinstance(python, AttributeError) and "numpy.void" in str(python):  # `record.field`
            return True
        with_njit = functools.partial(self.python, keeps_njit=True)
        if self._snapshot.has_njit and _outcome(with_njit, decision, copy_of(before)) == compiled:
            return True
        nudged = functools.partial(self.compiled, nudges=True)
        tries = (_outcome(nudged, decision, copy_of(before)) for _ in range(_NUDGED_TRIES))
        return any(each != compiled for each in tries)


def compare(snapshot: Snapshot, rules: Rules) -> Findings:
    """Make each decision of the sample in Python and compiled, until the work is used up.

    Sittings take turns between the default parameters and varied ones. Within a sitting, the memory
    that Python leaves is what both start the next decision with.
    """
    strategy = snapshot.strategy
    settings = dict(strategy.definition.defaults), _varied(strategy)
    ways = [_Comparison(snapshot, rules.players, values) for values in settings]
    meter = WorkMeter(snapshot.reached, MOST_WORK)
    gave_up: list[Obstacle] = []
    count = 0
    scratch = blank(SCRATCH)
    sitting = -1
    with _leaving_no_trace():
        for decision in sample(rules):
            gives = View(decision.seen, scratch).to_give > 0
            if gives and not snapshot.has_gifts:
                continue
            if decision.sitting != sitting:
                scratch = blank(SCRATCH)
                sitting = decision.sitting
            # As a first decision, each has the shared generators seeded for it.
            scratch["decisions"] = 1
            scratch["stream"] = decision.stream
            scratch["draws"] = 0
            way = ways[sitting % 2]
            before = copy_of(scratch)
            try:
                with meter.counting():
                    python = _outcome(way.python, decision, scratch)
            except OutOfWork:
                break
            compiled = _outcome(way.compiled, decision, copy_of(before))
            count += 1
            if isinstance(compiled, Exception):
                if not isinstance(python, BaseException):
                    gave_up.append(_why_it_gave_up(compiled, snapshot.place(gives)))
            elif python != compiled and not way.is_excused(decision, before, python, compiled):
                words = _difference(decision, python, compiled)
                return Findings(Obstacle(words, *snapshot.place(gives)))
    return Findings(None, tuple(dict.fromkeys(gave_up)), len(gave_up) / max(count, 1))


class _Muted:
    """A stream that drops what this thread writes, and passes on what others do."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._thread = stream, threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self._thread else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextlib.contextmanager
def _leaving_no_trace() -> Iterator[None]:
    """No output, no warning, no change to a generator, and no wait for a helper to compile."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(rng.keeping_compiled_generators())
        stack.enter_context(contextlib.redirect_stdout(cast(TextIO, _Muted(sys.stdout))))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(tiers.staying_uncompiled())
        yield


def _why_it_gave_up(error: Exception, place: tuple[str, int]) -> Obstacle:
    """The obstacle for an exception that compiled code raised and Python did not."""
    if isinstance(error, NeedsPython):
        reason, *own_place = error.args
        return Obstacle(reason, *(own_place or place))
    words = f"compiled code raises {type(error).__name__} where Python goes on; test for that case"
    return Obstacle(words, *place)


def _difference(decision: Decision, python: Any, compiled: Any) -> str:
    """Words for how the two outcomes of a decision differ."""

    def told(outcome: Any) -> str:
        if isinstance(outcome, BaseException):
            return f"raises {type(outcome).__name__}"
        is_legal = outcome[0] in decision.moves.tolist()
        return f"plays {format_move(outcome[0])}" if is_legal else f"returns {outcome[0]}"

    words = f"Python {told(python)}, and compiled code {told(compiled)}"
    if told(python) == told(compiled):
        words = "compiled code draws or remembers other numbers than Python"
    return f"holding {format_cards(View(decision.seen, None).hand)}, {words}"
