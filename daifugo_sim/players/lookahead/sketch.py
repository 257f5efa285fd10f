"""What the playout policy notices. It is a rough cousin of `expert`'s facts that fits in lanes."""

from typing import NamedTuple

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.plays import (
    EVERY_RANK,
    Suits,
    any_suit,
    apart_from,
    multiples,
    rank_in,
    real_of,
)
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.suited.options import Options, by_size, group_places, weakest
from daifugo_sim.core.table import Table
from daifugo_sim.jit.bits import highest_bit, lowest_bit, popcount, where
from daifugo_sim.jit.compiling import jitable

Sizes = tuple[int, int, int]
"""The cards of the seat in turn, of the table's owner, and of the shortest rival, up to `FAR`."""

FACTS, TRAITS = 20, 10
FAR = 14

_LOWEST_FIVE = (1 << 5) - 1  # ranks
_HIGHEST_FIVE = _LOWEST_FIVE << RANKS - 5


class Sketch(NamedTuple):
    """A decision, in small numbers and sets of ranks."""

    facts: tuple[int, ...]  # of the position, each from 0 to about 14
    playable: int  # the ranks at which there is a group to play
    traits: tuple[int, ...]  # the ranks at which that group has each trait
    in_runs: Suits  # the cards of the sequences that are worth keeping
    loose: Suits  # the other real cards
    cards: int  # how many are held


@jitable
def _runs_from(suit: int, worthwhile: int) -> int:
    starts = suit & suit >> 1 & suit >> 2 & worthwhile
    return starts | starts << 1 | starts << 2


@jitable
def _kept_runs(real: Suits, rules: Masks) -> Suits:
    """The runs of three in which at least two cards would otherwise be singles."""
    held = multiples(real)
    alone = held[0] ^ held[1]
    worthwhile = alone & (alone >> 1 | alone >> 2) | alone >> 1 & alone >> 2
    worthwhile &= where(rules.longest_sequence, -1, 0)
    clubs, diamonds = _runs_from(real[0], worthwhile), _runs_from(real[1], worthwhile)
    return clubs, diamonds, _runs_from(real[2], worthwhile), _runs_from(real[3], worthwhile)


@jitable
def _unbeaten(ranks: int, inverted: int) -> int:
    """The ranks that none of these is stronger than."""
    safe = where(inverted, (lowest_bit(ranks) << 1) - 1, -highest_bit(ranks))
    return where(ranks, safe, -1) & EVERY_RANK


@jitable
def sketch_of(
    hand: Suits, unseen: Suits, sizes: Sizes, table: Table, options: Options, rules: Masks
) -> Sketch:
    """The decision of the seat in turn."""
    inverted, size, in_runs = options.inverted, options.size, _kept_runs(real_of(hand), rules)
    loose = apart_from(real_of(hand), in_runs)
    held, theirs = multiples(loose), multiples(real_of(unseen))

    top = _unbeaten(theirs[0], inverted)
    high = _unbeaten(theirs[0] & ~top, inverted)
    safe_pairs, safe_triples = _unbeaten(theirs[1], inverted), _unbeaten(theirs[2], inverted)
    safe = held[0] & top | held[1] & safe_pairs | held[2] & safe_triples
    weak = held[0] & ~(safe | rules.stop)

    plain, wild = group_places(options, 0, rules), group_places(options, 1, rules)
    if rules.jokers == 2:
        wild |= group_places(options, 2, rules)
    enough = by_size(size, held)
    too_many = where(size, by_size(size, (held[1], held[2], held[3], size & 0)), 0)
    fits = plain & enough & ~too_many
    traits = (
        fits,
        wild & ~plain,
        plain & ~enough,  # it breaks a sequence
        plain & rules.stop,
        where(size, by_size(size, (top, safe_pairs, safe_triples, safe_triples)), safe),
        high,
        weakest(held[0], inverted),
        weakest(fits, inverted),
        held[1],
        held[3],
    )

    cards, owners_cards, shortest = sizes
    weak_count, top_rank = popcount(weak), rank_in(table.top)
    facts = (
        4 * (size == 0),
        4 * (size > 1),
        4 * (size == cards),
        cards,
        weak_count,
        4 * (weak_count <= 1),
        4 * (weak_count == 0),
        2 * popcount(held[0] ^ weak),
        2 * popcount(held[1] & top),
        2 * popcount(weak & high),
        2 * popcount(weak & ~held[1] & where(inverted, _HIGHEST_FIVE, _LOWEST_FIVE)),
        4 * (options.jokers != 0),
        4 * (any_suit(in_runs) != 0),
        4 * (unseen[0] > EVERY_RANK),
        shortest,
        4 * (shortest == 1),
        2 * popcount(table.alive),
        4 * (table.waiting == seat_bit(table.seat)),  # a pass would clear the table
        where(size, owners_cards, 0),
        where(size, where(inverted, RANKS - top_rank, top_rank), 0),
    )
    return Sketch(facts, plain | wild, traits, in_runs, loose, cards)
