"""Whether a strategy plays compiled at a table: found once for each version, and told once."""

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
    """Compile its functions, and give all that stopped them."""
    failures = []
    for gives in (False, True)[: 1 + snapshot.has_gifts]:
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
    """`calling_python` makes the strategies that it calls play as Python too."""
    form = (
        "verdict",
        str(rules),
        repr(snapshot.definition.defaults),
        repr(snapshot.definition.ranges),
    )
    if (snapshot.fingerprint.key, form) not in _VERDICTS:
        with snapshot.borrowing_generators(), _JUDGING:
            if (snapshot.fingerprint.key, form) not in _VERDICTS:
                verdict = _kept_or_found(snapshot, rules, calling_python, form)
                _VERDICTS[snapshot.fingerprint.key, form] = verdict, snapshot.fingerprint.unknown
    verdict = _VERDICTS[snapshot.fingerprint.key, form][0]
    if verdict.share >= _WORTH_TELLING:
        _tell(snapshot.definition.typed_name or name_of(snapshot.definition.plays), verdict)
    return verdict


def _kept_or_found(snapshot: Snapshot, rules: Rules, calling_python: Any, form: object) -> Verdict:
    # A strategy that changes its own data is a new version after every run, to no purpose.
    if verdict := _STATEFUL.get(code := (snapshot.fingerprint.code, snapshot.place(False))):
        return verdict
    slot = snapshot.slot(False, form)
    verdict = pickle.loads(kept) if slot and (kept := slot.read()) else None
    failure = None if verdict and not verdict.is_compiled else obstacles_to(snapshot, rules.players)
    if failure or not verdict:
        verdict = (
            Verdict(tuple(failure.obstacles), 1.0)
            if failure
            else _compared(snapshot, rules, calling_python)
        )
        if (slot := snapshot.slot(False, form)) and not (failure and failure.lacks_source):
            slot.write(pickle.dumps(verdict))
    if any(obstacle.reason == CHANGES_A_GLOBAL for obstacle in verdict.obstacles):
        _STATEFUL[code] = verdict
    return verdict


def _compared(snapshot: Snapshot, rules: Rules, calling_python: Any) -> Verdict:
    with calling_python():
        difference, gave_up, share = agreement.compare(snapshot, rules)
    return Verdict((difference,), 1.0) if difference else Verdict(gave_up, share)


@functools.cache
def _tell(name: str, verdict: Verdict) -> None:
    what = f"makes about {verdict.share:.0%} of its decisions" if verdict.is_compiled else "runs"
    head = f"{name} {what} in plain Python, which is far slower. In the way of compiling:"
    head = textwrap.fill(head, 80, break_long_words=False, break_on_hyphens=False)
    logging.getLogger("daifugo_sim").warning(f"{head}\n{listed(verdict.obstacles)}")
