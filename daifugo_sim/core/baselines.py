"""The choices of `greedy` and `random` in a single game. They are the lanes' own, so both agree."""

from daifugo_sim.core.cards import JOKERS, SECOND_JOKER, Cards
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.moves import Move
from daifugo_sim.core.plays import by_suit, move_of, play_of
from daifugo_sim.core.streams import below, draw, quick_below
from daifugo_sim.core.suited.greedy import greedy_play
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.suited.uniform import count_plays, nth_play
from daifugo_sim.core.table import Table
from daifugo_sim.jit.bits import nth_bit, popcount
from daifugo_sim.jit.compiling import jitable


@jitable
def greedy_move(hand: Cards, table: Table, rules: Masks) -> Move:
    """The move that `greedy` makes."""
    options = options_for(by_suit(hand), play_of(table.top).code, table, rules)
    return move_of(greedy_play(options, rules))


@jitable
def random_move(hand: Cards, table: Table, rules: Masks, stream: int) -> Move:
    """The move that `random` makes."""
    options = options_for(by_suit(hand), play_of(table.top).code, table, rules)
    return move_of(nth_play(options, quick_below(stream, count_plays(options, rules)), rules))


@jitable
def random_gift(hand: Cards, count: int, stream: int) -> Cards:
    """The `count` cards that `random` gives back. Gifts that differ only in a joker are one."""
    gift, different = 0, hand & ~SECOND_JOKER
    if different != hand and count == 2:
        others = popcount(different) * (popcount(different) - 1) // 2
        if below(draw(stream, -1), others + 1) == 0:
            return JOKERS
    for number in range(count):
        rest = different ^ gift
        gift |= nth_bit(rest, below(draw(stream, number), popcount(rest)), 1)[0]
    return gift
