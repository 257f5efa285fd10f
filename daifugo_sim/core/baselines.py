"""The choices of `greedy` and `random` in a single game. They are the lanes' own, so both agree."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import JOKERS, REAL, SECOND_JOKER, Cards, jokers_in
from daifugo_sim.core.choices import as_listed, kind_due
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.moves import PASS, Move, size, strength
from daifugo_sim.core.plays import by_suit, move_of, play_of
from daifugo_sim.core.specialising import fits_specialisation, specialised
from daifugo_sim.core.streams import FRACTION_BITS, below, draw, quick_below
from daifugo_sim.core.suited.greedy import greedy_play
from daifugo_sim.core.suited.options import options_for, with_every_bomb
from daifugo_sim.core.suited.uniform import count_plays, nth_play
from daifugo_sim.core.table import Table, inverted
from daifugo_sim.jit.bits import highest_index, lowest_bit, nth_bit, popcount, where
from daifugo_sim.jit.compiling import jitable


@jitable
def _greedy_play(hand: Cards, table: Table, rules: Masks) -> Move:
    options = options_for(by_suit(hand), play_of(table.top).code, table, rules)
    return move_of(greedy_play(options, rules))


@jitable
def greedy_move(hand: Cards, table: Table, rules: Masks) -> Move:
    """The move or the choice that `greedy` makes, unless the position `is_exceptional`."""
    if fits_specialisation(rules):
        return _greedy_play(hand, table, specialised(rules))
    if table.owed:
        return greedy_choice(hand, kind_due(table.owed), inverted(table))
    return _greedy_play(hand, table, rules)


@jitable
def greedy_among(moves: NDArray[np.int64], is_inverted: int) -> Move:
    """The move that `greedy` makes in any position, from the list of them."""
    best, lowest_cost = moves[0], 1 << 20
    for move in moves:
        cost = 1000 * jokers_in(move) + 20 * strength(move, is_inverted) - size(move)
        if move != PASS and cost < lowest_cost:  # the order of `moves` breaks ties
            best, lowest_cost = move, cost
    return int(best)


@jitable
def greedy_choice(hand: Cards, kind: int, is_inverted: int) -> Move:
    """The choice that `greedy` makes in mid-hand: its weakest card, or that card's rank."""
    real = hand & REAL
    of_weakest_rank = real & (15 << (highest_index(real) & 60)) if is_inverted else real
    return as_listed(lowest_bit(of_weakest_rank or hand), kind)


@jitable
def random_move(hand: Cards, table: Table, rules: Masks, stream: int) -> Move:
    """The move or the choice that `random` makes, unless the position `is_exceptional`."""
    options = options_for(by_suit(hand), play_of(table.top).code, table, rules)
    options = with_every_bomb(options, table, rules)
    return move_of(nth_play(options, quick_below(stream, count_plays(options, rules)), rules))


@jitable
def random_among(moves: NDArray[np.int64], stream: int) -> Move:
    """The move that `random` makes in a position that `is_exceptional`, from the list of them."""
    return int(moves[quick_below(stream, len(moves))])


@jitable
def random_gift(hand: Cards, count: int, stream: int) -> Cards:
    """The `count` cards that `random` gives back. Gifts that differ only in a joker are one."""
    gift, different = 0, hand & ~SECOND_JOKER
    if different != hand and count >= 2:
        kinds = popcount(different)
        with_both = where(count == 2, 1, kinds - 1)
        others = kinds * (kinds - 1) * where(count == 2, 3, kinds - 2) // 6  # `count` of the kinds
        if draw(stream, -1) / (1 << FRACTION_BITS) * (others + with_both) < with_both:
            gift, different, count = JOKERS, hand, count - 2
    for number in range(count):
        rest = different ^ gift
        gift |= nth_bit(rest, below(draw(stream, number), popcount(rest)), 1)[0]
    return gift
