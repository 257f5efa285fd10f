"""A tracked game as a match of our engine: for a strategy's decision, or for a record.

The engine needs every seat's cards, so the rivals hold stand-ins: the right number of unseen cards
each. A view shows none of that.
"""

import functools
import itertools
from collections.abc import Sequence

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import cards, size
from daifugo_sim.core.table import MAX_PLAYS, pushed
from daifugo_sim.external.uecda.dialects import PLAYERS
from daifugo_sim.external.uecda.tracker import Tracker
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record


def _hands(tracker: Tracker) -> list[Cards]:
    """Our hand, and stand-ins. If a server's counts are too high, played cards serve again."""
    pools = tracker.unseen, tracker.played & ~tracker.hand
    spare = (1 << index for pool in pools for index in members_of(pool))
    return [
        tracker.hand if seat == tracker.start.seat else sum(itertools.islice(spare, count))
        for seat, count in enumerate(tracker.counts)
    ]


def _own(tracker: Tracker, value: Cards) -> list[Cards]:
    return [value * (seat == tracker.start.seat) for seat in range(PLAYERS)]


def set_decision(state: MatchState, tracker: Tracker, to_give: int) -> bool:
    """Put a match at our turn, or at our gift of so many cards. It says if there can be one."""
    hands, draw_after = _hands(tracker), state.rules.draw_after
    if not all(hand for hand, count in zip(hands, tracker.counts, strict=True) if count):
        return False
    # A playout needs room for its turns, of which each card may bring a draw's worth.
    idle = min(tracker.passes, draw_after - 1)
    room = max(0, MAX_PLAYS - draw_after * (sum(map(size, hands)) - 1)) + idle
    turns = tracker.turns[max(0, len(tracker.turns) - room) :]
    state.edit(
        last_titles=tracker.start.titles,
        phase=Phase.GIFT if to_give else Phase.PLAY,
        owed=to_give,
        table=tracker.table._replace(turn=len(turns), idle=idle),
        turns=turns,
        hands=hands,
        gave=_own(tracker, tracker.gave),
        received=_own(tracker, tracker.received),
    )
    return size(tracker.hand) > to_give and tracker.is_top_known and not tracker.is_over


def log_of(state: MatchState, tracker: Tracker, finish: Sequence[int]) -> Record | None:
    """A finished game from its first turn, if it was regular and all its hands came to light."""
    rivals_left = PLAYERS - len({*tracker.out, tracker.start.seat})
    if rivals_left > 1 or not tracker.is_regular:  # one alone holds all that is unseen
        return None
    dealt = _hands(tracker)
    for seat, move in tracker.turns:
        dealt[seat] |= cards(move)
    risen, known = functools.reduce(pushed, finish, 0), state.copy()
    known.edit(
        last_titles=tracker.start.titles,
        table=tracker.table._replace(turn=len(tracker.turns), alive=0, risen=risen),
        turns=tracker.turns,
        dealt=dealt,
        gave=[0] * PLAYERS,
    )
    return known.log()
