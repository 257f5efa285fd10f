"""Which of a decision's moves are worth a logit."""

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import REAL, revolts
from daifugo_sim.helpers.consequences import has_own_rules
from daifugo_sim.jit.bits import lowest_index, where
from daifugo_sim.jit.compiling import jitable

MOST_MOVES = 128  # two jokers in a freak hand can make more, and then the longest runs go unseen

_SPADE_THREE = ds.parse_cards("3s")
_SINGLES = np.array([ds.parse_move(ds.format_cards(1 << bit)) for bit in range(53)])
_NEVER_GIVEN = 4  # the strongest cards


@jitable
def cards_whose_suits_matter(view: ds.View, hand: int) -> int:
    """A mask of the bits of a move that can make it differ from another of its size.

    Under suit locks and own rules that is every bit. Otherwise it is the cards that could be in a
    run, any 3 of spades that a rule singles out, and all the bits above the real cards.
    """
    if view.rules.suit_lock | view.rules.partial_lock | has_own_rules(view):
        return -1
    first, second, third = hand & REAL, (hand & REAL) >> 4, (hand & REAL) >> 8
    two_of_three = (first & (second | third)) | (second & third)
    starts = where(ds.has_joker(hand), two_of_three, first & second & third)
    starts = where(view.rules.no_sequences, 0, starts)
    in_runs = starts | (starts << 4) | (starts << 8)
    is_special = view.rules.spade_three | view.rules.foul_spade_three
    return in_runs | ~REAL | (_SPADE_THREE * is_special)


@jitable
def list_candidates(view: ds.View, moves: ds.Moves, hand: int, out: ds.Moves) -> tuple[int, int]:
    """Write the candidates in `out`. Gives how many they are, and how many are no revolution.

    Revolutions come last. Of moves that differ only in suits that do not matter, the first stands
    for all. A move that empties the `hand` is the only candidate.
    """
    suits_matter = cards_whose_suits_matter(view, hand)
    may_revolt = 0 if has_own_rules(view) else min(4, view.rules.sequence_revolution or 4)  # a size
    count = others = 0
    for revolutions in (False, True):
        last_size, last_bits, has_revolution = -1, 0, False
        for move in moves:
            if ds.cards(move) == hand:
                out[0] = move
                return 1, 1
            size, bits = ds.size(move), move & suits_matter
            is_revolution = size >= may_revolt and revolts(view, move)
            has_revolution |= is_revolution
            if is_revolution == revolutions:
                is_new = (size != last_size) | (bits != last_bits)
                last_size, last_bits = size, bits
                # To spare a branch it is always written, and is kept only if `count` moves on.
                out[count & 255] = move
                count = min(count + is_new, MOST_MOVES)
        others = others if revolutions else count
        if not has_revolution:
            break
    return count, others


@jitable
def spare_cards(cards: int, out: ds.Moves) -> ds.Moves:
    """The cards that might be given back, which are all but the strongest, as singles in `out`."""
    count = max(1, ds.size(cards) - _NEVER_GIVEN)
    for index in range(count):
        out[index] = _SINGLES[min(52, lowest_index(cards))]  # either joker is the lone joker
        cards &= cards - 1
    return out[:count]
