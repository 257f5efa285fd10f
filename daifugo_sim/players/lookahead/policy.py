"""The player of the playouts: a tiny integer network, taught to imitate `expert`.

From the facts of a position it works out what each trait of a play is worth just now. The choices
are the group at each rank, the trump, one sequence, and the pass, which is worth 0.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import RANKS
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.plays import (
    Play,
    any_suit,
    either,
    group_at,
    or_pass,
    sequence_over,
    suits_at,
)
from daifugo_sim.core.suited.greedy import first_suits, longest_run
from daifugo_sim.core.suited.options import Options, trump_play
from daifugo_sim.core.suited.runs import weakest_covering_run
from daifugo_sim.jit.bits import any_lane, lowest_bit, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.players.lookahead.policy_weights import WEIGHTS
from daifugo_sim.players.lookahead.sketch import FACTS, TRAITS, Sketch

UNITS = 12
ANY_GROUP, TRUMP, SEQUENCE, OUTPUTS = range(TRAITS, TRAITS + 4)
_INPUTS, ROWS = OUTPUTS + UNITS, OUTPUTS + UNITS + FACTS
UNIT_SHIFT = 3  # the bits that a unit drops, so that the outputs fit in 16

# A row for each unit: the facts' weights, its bias, and the outputs' weights. The last row has
# the worth of one rank of strength in place of a bias, and then the outputs' own biases.
_WEIGHTS = np.repeat(WEIGHTS[..., None], WIDTH, axis=-1)
_NEVER = -30_000


@jitable
def sequence_choice(sketch: Sketch, options: Options, rules: Masks) -> Play:
    """The one sequence that the policy considers, or the pass."""
    play, first = weakest_covering_run(options, rules), lowest_bit(any_suit(sketch.in_runs))
    run, suit_bit = longest_run(sketch.in_runs, first)
    return either(where(options.size, 0, run), sequence_over(run, run, suit_bit, 0), play)


@jitable
def _think(sketch: Sketch, words: NDArray[np.int16]) -> None:
    """Put the outputs in the first rows of `words`."""
    for fact in range(FACTS):  # a loop that reads a tuple jumps at every step
        store(words[_INPUTS + fact], sketch.facts[fact])
    for unit in range(UNITS):
        total = load(_WEIGHTS[unit, FACTS])
        for fact in range(FACTS):
            total += load(words[_INPUTS + fact]) * load(_WEIGHTS[unit, fact])
        store(words[OUTPUTS + unit], where(total > 0, total, 0) >> UNIT_SHIFT)
    for output in range(OUTPUTS):
        total = load(_WEIGHTS[UNITS, FACTS + 1 + output])
        for unit in range(UNITS):
            total += load(words[OUTPUTS + unit]) * load(_WEIGHTS[unit, FACTS + 1 + output])
        store(words[output], total)


@jitable
def _best_rank(sketch: Sketch, options: Options, words: NDArray[np.int16]) -> tuple[int, int]:
    """The rank of the best group, as a bit, and its worth."""
    slope = load(_WEIGHTS[UNITS, FACTS])
    base = load(words[ANY_GROUP]) + where(options.inverted, (RANKS - 1) * slope, 0)
    slope, best, highest = where(options.inverted, -slope, slope), base & 0, (base & 0) + _NEVER
    for rank in range(RANKS):
        worth = base + rank * slope
        for trait in range(TRAITS):
            worth += where(sketch.traits[trait] & 1 << rank, load(words[trait]), 0)
        is_better = where(sketch.playable & 1 << rank, worth > highest, 0)
        best, highest = where(is_better, 1 << rank, best), where(is_better, worth, highest)
    return best, highest


@jitable
def policy_play(sketch: Sketch, options: Options, rules: Masks, words: NDArray[np.int16]) -> Play:
    """The policy's move. `words` is room for `ROWS` rows."""
    _think(sketch, words)
    rank_bit, highest = _best_rank(sketch, options, words)
    suits = suits_at(options.real, rank_bit)
    loose = suits & suits_at(sketch.loose, rank_bit)
    count = popcount(loose)
    suits = where(count >= where(options.size, options.size, 1), loose, suits)
    suits = first_suits(suits, options.size)
    goes_out = (sketch.cards == count + options.jokers) & (sketch.cards <= rules.largest_group)
    wild = where(options.size, options.size - popcount(suits), where(goes_out, options.jokers, 0))
    play = group_at(rank_bit, suits, wild, options.open_suits)

    is_better = where(options.trump, load(words[TRUMP]) > highest, 0)
    play = either(is_better, trump_play(options), play)
    highest = where(is_better, load(words[TRUMP]), highest)
    if any_lane(where(options.size, options.run_starts, any_suit(sketch.in_runs))):
        sequence = sequence_choice(sketch, options, rules)
        is_better = where(sequence.code, load(words[SEQUENCE]) > highest, 0)
        play = either(is_better, sequence, play)
        highest = where(is_better, load(words[SEQUENCE]), highest)
    return or_pass(where(options.size, highest > 0, 1), play)
