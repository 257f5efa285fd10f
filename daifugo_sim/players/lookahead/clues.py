"""What the rivals' turns suggest about the cards that they still hold."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import REAL, Cards, ranks_holding
from daifugo_sim.core.dealing import NO_TITLES
from daifugo_sim.core.legality import beyond
from daifugo_sim.core.moves import PASS, cards, has_eight, is_group, is_revolution, size
from daifugo_sim.core.seats import of_seat
from daifugo_sim.core.state import Record, read_table
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable

(
    PASSED_ONCE,  # the seat passed on a weaker single card
    PASSED_TWICE,
    PASSED_LATE,  # and held at most four cards then
    PASSED_GROUP,  # it passed on a weaker group
    SKIPPED,  # it covered a weaker single card with a stronger one than this
    NOT_LED,  # it led something stronger
    SAME_RANK,  # it has played this rank, below the ace
    SAME_HIGH_RANK,
    GIVEN,  # a weak card, and the seat was given some back in the exchange
    GIVEN_AWAY,
    CLUES,
) = range(11)

_WEAK, _HIGH = (1 << 4 * 5) - 1, REAL & -1 << 4 * 11


@jitable
def has_traded(seen: Record) -> bool:
    """Whether this hand began with an exchange."""
    return bool(seen.last_titles != NO_TITLES and not seen.rules.no_exchange)


@jitable
def played_by(seen: Record, seat: int) -> Cards:
    """The cards that a seat has played in this hand."""
    played = 0
    for turn in range(read_table(seen.table).turn):
        played |= where(seen.turns[turn, 0] == seat, cards(seen.turns[turn, 1]), 0)
    return played


@jitable
def read_clues(seen: Record) -> NDArray[np.int64]:
    """For each seat and clue, the cards that it bears on.

    Clues only tilt the odds, so this reading of the turns is rough: it ignores jack-back and locks.
    """
    clues, table = np.zeros((4, CLUES), np.int64), read_table(seen.table)
    left, inverted = np.zeros(4, np.int64), table.revolution ^ table.revolutions & 1
    for seat in range(4):
        played = played_by(seen, seat)
        left[seat], ranks = seen.counts[seat] + size(played), 15 * ranks_holding(played & REAL, 1)
        clues[seat, SAME_RANK], clues[seat, SAME_HIGH_RANK] = ranks & ~_HIGH, ranks & _HIGH
        if has_traded(seen):
            clues[seat, GIVEN if of_seat(seen.last_titles, seat) >= 2 else GIVEN_AWAY] = _WEAK

    top = passed = 0  # the seats that have made the top play, or passed on it
    for turn in range(table.turn):
        seat, move = seen.turns[turn, 0], int(seen.turns[turn, 1])
        top, mine = where(passed >> seat & 1, PASS, top), clues[seat]
        covers, weaker = beyond(top, inverted), beyond(move, 1 - inverted)
        if move == PASS and size(top) == 1:
            mine[PASSED_TWICE] |= mine[PASSED_ONCE] & covers
            mine[PASSED_ONCE] |= covers
            mine[PASSED_LATE] |= where(left[seat] <= 4, covers, 0)
        elif move == PASS:
            mine[PASSED_GROUP] |= where(is_group(top), covers, 0)
        elif top == PASS:
            mine[NOT_LED] |= weaker
        elif size(top) == 1:
            mine[SKIPPED] |= covers & weaker
        passed = where(move, 0, passed) | 1 << seat
        top = where(has_eight(move), PASS, where(move, move, top))
        left[seat] -= size(move)
        inverted ^= is_revolution(move)
    return clues
