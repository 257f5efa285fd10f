"""In which hands a rule acts, found without knowing the rule.

A hand from one of two tables is replayed at both, in lockstep. The rule that sets them apart acts
if they ever part: in the decision that is due, its choices, the cards held, the state of the table,
or the result. Until then both offer the same choices, so each move is legal at both.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.log import LOG
from daifugo_sim.core.match.memory import MATCH, OFFER, set_terms
from daifugo_sim.core.match.phases import Phase, pending
from daifugo_sim.core.match.replay import deal_again
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.match.transitions import apply, list_choices, start_match
from daifugo_sim.core.table import Table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Records, record_type
from daifugo_sim.jit.separate import separate_kernel

Counts = NDArray[np.int64]

_SHOWN = ("top", "backward", "revolution", "jack_back", "alive", "risen", "sunk")
_COMPARED = tuple(at for at, name in enumerate(Table._fields) if name in _SHOWN or "lock" in name)
"""What players see of a `Table`. Its other fields only tally, or note what may happen later."""

_SIDE = record_type(match=MATCH, offer=OFFER)


@jitable
def _differ(ours: Counts, theirs: Counts, count: int) -> bool:
    """Whether two arrays differ within their first `count` items."""
    at = 0
    while at < count and ours[at] == theirs[at]:
        at += 1
    return at < count


@jitable
def _have_parted(sides: Records) -> bool:
    """Whether a hand stands otherwise at the two tables. Once it is over, its result counts."""
    ours, theirs = sides[0].match, sides[1].match
    players = ours.seen.rules.players
    if ours.seen.phase == Phase.OVER and theirs.seen.phase == Phase.OVER:
        return ours.titles != theirs.titles or _differ(
            ours.seen.points, theirs.seen.points, players
        )
    if pending(ours.seen) != pending(theirs.seen) or _differ(ours.hands, theirs.hands, players):
        return True
    for field in _COMPARED:
        if ours.seen.table[field] != theirs.seen.table[field]:
            return True
    for side in sides:
        side.offer.count = list_choices(side.match, side.match.seen.rules, side.offer.moves)
    offer, other = sides[0].offer, sides[1].offer
    return offer.count != other.count or _differ(offer.moves, other.moves, offer.count)


_SIDES, _LOGS = numba.from_dtype(_SIDE)[::1], numba.from_dtype(LOG)[:, ::1]


@separate_kernel(_SIDES, *[numba.int64] * 3, _LOGS, numba.int64[::1])
def replay_in_lockstep(
    sides: Records, seed: int, first: int, seat_mode: int, logs: Records, parted: Counts
) -> int:
    """Count in `parted` the hands of each match on which the two sides part."""
    for row in range(len(parted)):
        for hand in range(logs.shape[1]):
            log, at = logs[row, hand], 0
            for side in sides:  # each hand starts level, however the one before it went
                start_match(side.match, seed, first + row, seat_mode, log.players)
                side.match.seen.hand_number = hand
                at = deal_again(side.match, log)
            for action in range(at, log.length + 1):  # one more, to look at the result
                if _have_parted(sides):
                    parted[row] += 1
                    break
                if action < log.length:
                    for side in sides:
                        apply(side.match, int(log.actions[action].move))
    return 0


def _first_deal(setup: Setup) -> list[int]:
    state = MatchState(setup, 0)
    state.start_hand()
    return state.held


def deal_alike(one: Setup, other: Setup) -> bool:
    """Whether two tables have the same deck and seats. If not, they part in every hand."""
    return _first_deal(one) == _first_deal(other)


def hands_that_part(one: Setup, other: Setup, first: int, logs: Records) -> Counts:
    """By match: in how many hands two tables that deal alike part. The logs are from either."""
    sides, parted = np.zeros(2, _SIDE), np.zeros(len(logs), np.int64)
    for side, setup in zip(sides, (one, other), strict=True):
        set_terms(side.match, setup)
    replay_in_lockstep(sides, one.seed, first, one.seat_mode, logs, parted)
    return parted
