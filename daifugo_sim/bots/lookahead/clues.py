"""What the rivals' turns suggest about the cards that they still hold.

A *clue* is a fact about a seat and a card, such as that the seat passed when that card would have
covered. As in naive Bayes, each multiplies the odds that the seat holds the card by a fixed ratio.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import REAL, ranks_holding, union
from daifugo_sim.core.effects import effects_at
from daifugo_sim.core.legality import beyond
from daifugo_sim.core.match.exchange import tribute_to
from daifugo_sim.core.moves import PASS, cards, is_group, size
from daifugo_sim.core.table import cleared, plays_so_far, read_table
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record

(
    PASSED_ONCE,  # the seat passed on a weaker single card
    PASSED_TWICE,  # it did so more than once
    PASSED_LATE,  # it did so when it held at most four cards
    PASSED_GROUP,  # it passed on a weaker group
    SKIPPED,  # it covered a weaker single card with a stronger one than this
    NOT_LED,  # it led something stronger
    SAME_RANK,  # it has played this rank, below the ace
    SAME_HIGH_RANK,  # it has played this rank, an ace or a 2
    GIVEN,  # a weak card, and the seat was given some back in the exchange
    GIVEN_AWAY,  # a weak card, and the seat gave some back
    CLUES,  # how many clues there are
) = range(11)

LIKELIHOOD_RATIOS = np.array([0.78, 0.71, 1.12, 0.75, 0.93, 0.73, 0.09, 0.47, 1.20, 0.76])
"""What each clue multiplies a card's odds by, as scripts/fit_clues.py finds in self-play."""

_WEAK = (1 << 4 * 5) - 1  # 3s to 7s
_HIGH = REAL & (-1 << 4 * 11)  # aces and 2s


@jitable
def played_by_seat(seen: Record) -> NDArray[np.int64]:
    """The cards that each seat has played in this hand, or has put out of play."""
    played: NDArray[np.int64] = seen.discarded[: seen.rules.players].copy()
    for turn in range(plays_so_far(read_table(seen.table))):
        seat = seen.turns[turn, 0]
        played[seat] = union(int(played[seat]), cards(seen.turns[turn, 1]))
    return played


@jitable
def read_clues(seen: Record, played: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each seat and clue, the cards that it bears on.

    Clues only shift the odds, so this reading of the turns is rough: it ignores jack-back, locks
    and lost turns.
    """
    table = read_table(seen.table)
    clues = np.zeros((len(played), CLUES), np.int64)
    cards_left = np.zeros(len(played), np.int64)  # by seat, as the turns are replayed
    for seat in range(len(played)):
        cards_left[seat] = seen.counts[seat] + size(played[seat])
        ranks = 15 * ranks_holding(played[seat] & REAL, 1)  # all four cards of each
        clues[seat, SAME_RANK] = ranks & ~_HIGH
        clues[seat, SAME_HIGH_RANK] = ranks & _HIGH
        tribute = tribute_to(seen.last_titles, seat, seen.rules)
        if tribute:
            clues[seat, GIVEN if tribute < 0 else GIVEN_AWAY] = _WEAK

    inverted = table.revolution ^ (table.revolutions & 1)  # as the hand began
    top = PASS
    answered = 0  # the seats that have made the top play, or passed on it
    for turn in range(plays_so_far(table)):
        seat, move = seen.turns[turn, 0], int(seen.turns[turn, 1])
        own = clues[seat]
        top = where((answered >> seat) & 1, PASS, top)  # the turn came round, so the table cleared
        covers = (beyond(top, 0, inverted) >> 4) & REAL
        weaker = (beyond(move, 0, 1 - inverted) >> 4) & REAL
        if move == PASS and size(top) == 1:
            own[PASSED_TWICE] |= own[PASSED_ONCE] & covers
            own[PASSED_ONCE] |= covers
            own[PASSED_LATE] |= where(cards_left[seat] <= 4, covers, 0)
        elif move == PASS:
            own[PASSED_GROUP] |= where(is_group(top), covers, 0)
        elif top == PASS:
            own[NOT_LED] |= weaker
        elif size(top) == 1:
            own[SKIPPED] |= covers & weaker
        answered = where(move, 0, answered) | (1 << seat)
        effects = effects_at(cleared(table, 0), move, 0, seen.rules)
        top = where(effects.stops, PASS, where(move, move, top))
        cards_left[seat] -= size(move)
        inverted ^= effects.is_revolution
    return clues
