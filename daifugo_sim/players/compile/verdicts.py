"""Whether a strategy plays compiled under a rule set: found and told once for each version."""

import functools
import logging
import pickle
import textwrap
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from daifugo_sim.core.rules import Rules
from daifugo_sim.players.compile import agreement
from daifugo_sim.players.compile.obstacles import Obstacle, Uncompilable, listed
from daifugo_sim.players.compile.reasons import CHANGES_A_GLOBAL
from daifugo_sim.players.compile.snapshot import Snapshot
from daifugo_sim.players.parameters import name_of

_WORTH_TELLING, _NOT_WORTH_COMPILING = 0.02, 0.5  # as shares of decisions that go to Python
_JUDGING = threading.RLock()
_VERDICTS: dict[tuple[Any, ...], tuple["Verdict", Any]] = {}
_STATEFUL: dict[tuple[str, tuple[str, int]], "Verdict"] = {}  # by the code alone, and its place


class Verdict(NamedTuple):
    """What is in the way, if anything, and what share of its decisions Python has to make."""

    obstacles: tuple[Obstacle, ...] = ()
    share: float = 0.0

    @property
    def is_compiled(self) -> bool:
        """Whether compiled code is to be asked first."""
        return self.share <= _NOT_WORTH_COMPILING


def obstacles_to(snapshot: Snapshot, seats: int) -> Uncompilable | None:
    """Compile a strategy's functions, and give all that stopped them, if anything did."""
    failures = []
    for gives in (False, True) if snapshot.has_gifts else (False,):
        try:
            snapshot.entry(gives, seats)
        except Uncompilable as failure:
            failures.append(failure)
    whole = Uncompilable(*(each for failure in failures for each in failure.obstacles))
    whole.lacks_source = any(failure.lacks_source for failure in failures)
    return whole if failures else None


def verdict_on(
    snapshot: Snapshot, rules: Rules, calling_python: Callable[[], AbstractContextManager[Any]]
) -> Verdict:
    """Whether a strategy plays compiled under these rules. The author is told what is in the way.

    `calling_python` gives a context in which the strategies that it calls play as Python too.
    """
    definition = snapshot.definition
    form = "verdict", "+".join(rules.names), repr(definition.defaults), repr(definition.ranges)
    # The key is read afresh each time, since compiling takes the fingerprint again.
    if (snapshot.fingerprint.key, form) not in _VERDICTS:
        with snapshot.borrowing_generators(), _JUDGING:
            if (snapshot.fingerprint.key, form) not in _VERDICTS:
                verdict = _cached_or_found(snapshot, rules, calling_python, form)
                _VERDICTS[snapshot.fingerprint.key, form] = verdict, snapshot.fingerprint.unknown
    verdict = _VERDICTS[snapshot.fingerprint.key, form][0]
    if verdict.share >= _WORTH_TELLING:
        _tell(definition.typed_name or name_of(definition.plays), verdict)
    return verdict


def _cached_or_found(
    snapshot: Snapshot, rules: Rules, calling_python: Any, form: object
) -> Verdict:
    """The verdict from the disk, or else from compiling the strategy and comparing it."""
    # A strategy that changes its own data is a new version after every run, to no purpose.
    code = snapshot.fingerprint.code, snapshot.place(False)
    if verdict := _STATEFUL.get(code):
        return verdict
    cache_entry = snapshot.cache_entry(False, form)
    cached = cache_entry.read() if cache_entry else None
    verdict = pickle.loads(cached) if cached else None
    is_known_to_fail = verdict and not verdict.is_compiled
    failure = None if is_known_to_fail else obstacles_to(snapshot, rules.players)
    if failure or not verdict:
        if failure:
            verdict = Verdict(tuple(failure.obstacles), 1.0)
        else:
            verdict = _compared(snapshot, rules, calling_python)
        cache_entry = snapshot.cache_entry(
            False, form
        )  # compiling may have changed the fingerprint
        if cache_entry and not (failure and failure.lacks_source):
            cache_entry.write(pickle.dumps(verdict))
    if any(obstacle.reason == CHANGES_A_GLOBAL for obstacle in verdict.obstacles):
        _STATEFUL[code] = verdict
    return verdict


def _compared(snapshot: Snapshot, rules: Rules, calling_python: Any) -> Verdict:
    """The verdict on a strategy that compiles, from comparing it with its own Python."""
    with calling_python():
        difference, gave_up, share = agreement.compare(snapshot, rules)
    return Verdict((difference,), 1.0) if difference else Verdict(gave_up, share)


@functools.cache
def _tell(name: str, verdict: Verdict) -> None:
    """Log why a strategy plays as Python, once for each name and verdict."""
    what = f"makes about {verdict.share:.0%} of its decisions" if verdict.is_compiled else "runs"
    head = f"{name} {what} in plain Python, which is far slower. In the way of compiling:"
    head = textwrap.fill(head, 80, break_long_words=False, break_on_hyphens=False)
    logging.getLogger("daifugo_sim").warning(f"{head}\n{listed(verdict.obstacles)}")
