"""Where a hand's sequences start. Its sets are of places, as in `options.every_place`."""

from typing import NamedTuple

from daifugo_sim.core.masks import ANYWHERE, INNER, Masks
from daifugo_sim.core.plays import Play, Suits, any_suit, or_pass, plain_play, sequence_over
from daifugo_sim.core.suited.options import Options, every_place, weakest
from daifugo_sim.jit.bits import any_lane, where
from daifugo_sim.jit.compiling import jitable


class Runs(NamedTuple):
    """The lowest ranks of the runs of one length, by how many cards they may lack."""

    whole: Suits
    nearly: Suits  # at most one
    barely: Suits  # at most two, which is kept up only if the deck has two jokers


@jitable
def in_places(real: Suits, rules: Masks) -> Suits:
    """Each suit's cards, as places."""
    three = rules.beyond_ends
    return real[0] << three, real[1] << three, real[2] << three, real[3] << three


@jitable
def runs_from(ranks: int) -> Runs:
    """Runs of no cards, which start at any of these ranks."""
    each = ranks, ranks, ranks, ranks
    return Runs(each, each, each)


@jitable
def _longer(runs: Suits, held: Suits, tighter: Suits, fits: int) -> Suits:
    """Runs one card longer: that card is `held`, or a run that lacked one fewer may lack it."""
    return (
        runs[0] & held[0] | tighter[0] & fits,
        runs[1] & held[1] | tighter[1] & fits,
        runs[2] & held[2] | tighter[2] & fits,
        runs[3] & held[3] | tighter[3] & fits,
    )


@jitable
def longer_runs(real: Suits, runs: Runs, step: int, done: int, rules: Masks) -> Runs:
    """Runs of `step + 1` cards, from those of `step`. Lanes with -1 in `done` stay as they are."""
    (whole, nearly, barely), fits = runs, every_place(rules) >> step | done
    held = (
        real[0] >> step | done,
        real[1] >> step | done,
        real[2] >> step | done,
        real[3] >> step | done,
    )
    if rules.jokers == 2:
        barely = _longer(barely, held, nearly, fits)
    return Runs(_longer(whole, held, whole, fits & 0), _longer(nearly, held, whole, fits), barely)


@jitable
def reach(runs: Runs, jokers: int, rules: Masks) -> int:
    """The ranks from which so many jokers could make any of these runs."""
    ranks = where(jokers, any_suit(runs.nearly), any_suit(runs.whole))
    if rules.jokers == 2:
        ranks = where(jokers == 2, any_suit(runs.barely), ranks)
    return ranks


@jitable
def starts_in(runs: Runs, suit: int, real: int, jokers: int, length: int, rules: Masks) -> int:
    """Where sequences start in one suit, with cards `real`, that need at most so many jokers."""
    starts = where(jokers, runs.nearly[suit], runs.whole[suit])
    if rules.jokers == 2:  # V2: a sequence needs two real cards
        starts = where((jokers == 2) & (length > 3), runs.barely[suit], starts)
    if rules.sequence_jokers != ANYWHERE:  # V3
        inner = starts & real & real >> (length - 1 & 15)
        starts = where(rules.sequence_jokers == INNER, inner, runs.whole[suit])
    return starts


@jitable
def weakest_covering_run(options: Options, rules: Masks) -> Play:
    """Of the sequences with the fewest jokers that cover the table, the weakest; or the pass."""
    step, places = 0, where(options.size, options.run_starts, 0)
    runs, held, zero = runs_from(places), in_places(options.real, rules), places & 0
    while any_lane(where(step < options.size, places, 0)):
        runs = longer_runs(held, runs, step, where(step < options.size, 0, -1), rules)
        step, places = step + 1, reach(runs, options.jokers, rules)
    if not any_lane(places):
        return plain_play(zero, zero)

    places = needed = real = suit_bit = zero
    for jokers in range(rules.jokers + 1):
        is_open = where(places, 0, options.jokers >= jokers)
        needed = where(is_open, jokers, needed)
        for suit in range(4):
            starts = starts_in(runs, suit, held[suit], jokers, options.size, rules)
            places |= where(is_open, starts, 0)
    first = weakest(places, options.inverted)
    for suit in range(3, -1, -1):
        found = first & starts_in(runs, suit, held[suit], needed, options.size, rules)
        real, suit_bit = where(found, held[suit], real), where(found, 1 << suit, suit_bit)
    run = (first << options.size) - first
    return or_pass(first, sequence_over(run, real, suit_bit, rules.beyond_ends))


@jitable
def may_run(options: Options, rules: Masks) -> int:
    """Whether three places of a legal sequence could be filled. If not, there is none."""
    runs, held = runs_from(options.run_starts), in_places(options.real, rules)
    for step in range(3):
        runs = longer_runs(held, runs, step, 0, rules)
    return reach(runs, options.jokers, rules)
