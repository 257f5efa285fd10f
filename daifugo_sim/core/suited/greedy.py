"""`greedy`'s move, found by bit operations with no list of moves."""

from daifugo_sim.core.masks import Masks
from daifugo_sim.core.plays import (
    Play,
    Suits,
    count_cards,
    either,
    group_at,
    sequence_over,
    suits_at,
)
from daifugo_sim.core.suited.options import Options, by_size, group_places, unranked_play, weakest
from daifugo_sim.core.suited.runs import weakest_covering_run
from daifugo_sim.jit.bits import any_lane, popcount, where
from daifugo_sim.jit.compiling import jitable


@jitable
def first_suits(suits: int, count: int) -> int:
    """The first `count` of some suits, or all of them for a count of 0."""
    after_one = suits & (suits - 1)
    after_two = after_one & (after_one - 1)
    left = by_size(count, (after_one, after_two, after_two & (after_two - 1), suits & 0))
    return where(count, suits ^ left, suits)


@jitable
def longest_run(real: Suits, rank_bit: int) -> tuple[int, int]:
    """The longest run of one suit that goes up from a rank, and its suit as a bit."""
    longest = suit_bit = rank_bit & 0
    for suit in range(4):
        run = real[suit] & ~(real[suit] + rank_bit)  # the carry stops at the first gap
        suit_bit = where(run > longest, 1 << suit, suit_bit)
        longest = where(run > longest, run, longest)
    return longest, suit_bit


@jitable
def greedy_play(options: Options, rules: Masks) -> Play:
    """The play that `greedy` makes. It is the pass only if nothing else is legal."""
    places = group_places(options, 0, rules)
    places, jokers = where(places, places, group_places(options, 1, rules)), where(places, 0, 1)
    if rules.jokers == 2:
        places, jokers = (
            where(places, places, group_places(options, 2, rules)),
            where(places, jokers, 2),
        )
    rank_bit = weakest(places, options.inverted)
    suits = first_suits(suits_at(options.real, rank_bit), options.size)
    group = group_at(rank_bit, suits, jokers, options.open_suits)
    play = either(rank_bit, group, unranked_play(options))

    run, suit_bit = longest_run(options.real, where(options.size, 0, rank_bit & options.run_starts))
    if any_lane(run & rank_bit << 2):
        is_longer = where(run & rank_bit << 2, popcount(run) > popcount(suits), 0)
        play = either(is_longer, sequence_over(run, run, suit_bit, 0), play)
    cover = weakest_covering_run(options, rules)
    return either(cover.code, cover, play)


@jitable
def is_forced(hand: Suits, options: Options, greedy: Play) -> int:
    """Whether a hand has only one move, given `greedy`'s: the pass, or the lead of its last card.

    It does not hold for a choice, or where the hand `meets_exception`.
    """
    return (greedy.code == 0) | ((options.may_pass == 0) & (count_cards(hand) == 1))
