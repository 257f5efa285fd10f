"""Keeping the player of the playouts from needless fouls (V14)."""

from daifugo_sim.core.effects import is_foul
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.plays import (
    EVERY_RANK,
    WILD,
    Play,
    Suits,
    any_suit,
    either,
    group_at,
    multiples,
    or_pass,
    suits_at,
    without,
)
from daifugo_sim.core.suited.greedy import first_suits
from daifugo_sim.core.suited.options import Options, by_size, trump_play, weakest
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable


@jitable
def _among(cards: Suits, some: Suits) -> Suits:
    return cards[0] & some[0], cards[1] & some[1], cards[2] & some[2], cards[3] & some[3]


@jitable
def unless_foul(play: Play, hand: Suits, options: Options, revolution: int, rules: Masks) -> Play:
    """The play, unless it fouls or leaves only cards that do. Then it sheds those, or passes."""
    ranks = where(revolution, rules.foul_inverted, rules.foul)
    fouling = ranks | ~EVERY_RANK * rules.foul_joker, ranks, ranks, ranks | rules.foul_spade_three
    clean, rest = (~fouling[0], ~ranks, ~ranks, ~fouling[3]), without(hand, play)
    is_fine = where(
        any_suit(rest), any_suit(_among(rest, clean)), is_foul(play, revolution, rules) == 0
    )

    spare, size = _among(options.real, fouling), options.size
    places = where(size <= 4, by_size(size, multiples(spare)) & options.group_ranks, 0)
    rank_bit = weakest(places, options.inverted)
    group = group_at(rank_bit, first_suits(suits_at(spare, rank_bit), size), 0, 0)
    jokers = or_pass(options.trump & WILD * rules.foul_joker, trump_play(options))
    shed = or_pass(any_suit(_among(hand, clean)) | (size == 0), either(rank_bit, group, jokers))
    return either(is_fine, play, shed)
