"""Weighing a decision's moves.

The position's rows are summed once, and each move adds its own. Of that sum, the units that are
positive count, each times its gate. The result is the log of the move's odds of being made.
"""

import numba
import numpy as np
from numba import types

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import REAL, cleanest, revolts
from daifugo_sim.bots.evaluator.counting import Threats, facing, jokers_in, shape_of, threats_in
from daifugo_sim.bots.evaluator.features import GATES, NOTHING
from daifugo_sim.bots.evaluator.hands import hand_rows
from daifugo_sim.bots.evaluator.plays import SPADE_THREE, WORDS, play_rows, plays_at, put_play
from daifugo_sim.bots.evaluator.position import note_position, note_ranks
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.core.plays import subtract_suits
from daifugo_sim.helpers.consequences import can_foul
from daifugo_sim.jit.accumulator import UNITS, Shorts, add_rows, gated
from daifugo_sim.jit.bits import lanes_where, lowest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import store, width_of
from daifugo_sim.jit.records import Record, record_type
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX

MOST_MOVES = 128  # two jokers in a freak hand can make more, and then the longest runs go unseen
UNIT_SCALE, GATE_SCALE = 128, 256  # what stands for 1 in the table's integers

_COLUMNS, _MOVE_ROWS = MOST_MOVES + 32, 19  # with room for the last lanes
_SINGLES = np.array([ds.parse_move(ds.format_cards(1 << bit)) for bit in range(53)])
_NEVER_GIVEN = 4  # the strongest cards

EVALUATION = record_type(
    *("noted", "each"),  # rows for the position, and for each move
    moves=(np.int64, MOST_MOVES),
    logits=(np.float64, MOST_MOVES),
    passes=(np.int64, 6),
    shared=(np.int16, UNITS),
    gates=(np.int16, UNITS),
    units=(np.int16, UNITS),
    position=(np.int16, 160),  # the gates' rows come first
    words=(np.int16, (WORDS, _COLUMNS)),
    rows=(np.int16, (_MOVE_ROWS, _COLUMNS)),
)
"""The moves that were worth a look, their worths, and how those came about."""


@jitable
def _telling(view: ds.View, hand: int) -> int:
    """The cards whose suits matter."""
    if view.rules.suit_lock:
        return -1
    one, two, three = hand & REAL, (hand & REAL) >> 4, (hand & REAL) >> 8
    starts = where(ds.has_joker(hand), one & (two | three) | two & three, one & two & three)
    starts = where(view.rules.no_sequences, 0, starts)
    is_special = view.rules.spade_three | view.rules.foul_spade_three
    return starts | starts << 4 | starts << 8 | ~REAL | SPADE_THREE * is_special


@jitable
def _note_moves(
    view: ds.View, hand: int, threats: Threats, nearest: int, evaluation: Record, first: int
) -> int:
    """Find the rows of the plays from a column on. Gives the lanes that are sure to go out."""
    play, real = plays_at(evaluation.words, first), facing(hand, threats.inverted)
    own, suited, keeps_lead = play_rows(view, play, real, threats, nearest)
    shape = shape_of(view, subtract_suits(real, play.real), threats)
    size, jokers = ds.size(hand) - where(play.shape, play.size, 0), jokers_in(hand) - play.jokers
    left, fouls, risky = hand_rows(view, shape, size, jokers, threats, keeps_lead)
    for index, row in enumerate(own + left + (suited, fouls)):
        store(evaluation.rows[index, first:], row)
    return 0 if can_foul(view) else lanes_where(keeps_lead & (risky <= 1))


@jitable
def sum_position(evaluation: Record, table: Shorts) -> None:
    """Add up the rows that all of a thought's moves share."""
    add_rows(evaluation.gates, table[NOTHING], table, evaluation.position[:GATES])
    add_rows(
        evaluation.shared, table[NOTHING], table, evaluation.position[GATES : evaluation.noted]
    )


@jitable
def logit_of(evaluation: Record, index: int, table: Shorts) -> float:
    """The worth of a move whose rows have been found."""
    add_rows(evaluation.units, evaluation.shared, table, evaluation.rows[: evaluation.each, index])
    return gated(evaluation.units, evaluation.gates) / (UNIT_SCALE * GATE_SCALE)


@jitable
def _only(move: int, evaluation: Record) -> int:
    evaluation.moves[0], evaluation.logits[0] = move, 0
    return 1


@separate_jitable(VIEW, types.int64[::1], types.int64, WEIGHT_MATRIX, numba.from_dtype(EVALUATION))
def evaluate(view: ds.View, moves: ds.Moves, given: int, table: Shorts, evaluation: Record) -> int:
    """Weigh moves, or in the exchange the next card after those `given`. Says how many it kept.

    Of groups that differ only in suits that do not matter, the first stands for all. A move that
    leaves no rival a way to stop the player from going out is the only one.
    """
    hand, to_give = view.hand ^ given, view.to_give - ds.size(given)
    moves, telling = moves if to_give else cleanest(view, moves), _telling(view, hand)
    for move in moves:
        if ds.cards(move) == hand:
            return _only(move, evaluation)
    noted, rivals = note_position(view, to_give, evaluation.passes, evaluation.position)
    count, has_more = 0, False
    for turned in (False, True):  # revolutions are weighed in the order that they bring
        threats = threats_in(view, view.unseen, view.revolution ^ turned, rivals.longest)
        first, last = count, ds.PASS
        for move in moves:
            is_like = (ds.size(move) == ds.size(last)) & (ds.rank(move) == ds.rank(last))
            is_like &= (last != ds.PASS) & ((move ^ last) & telling == 0)
            has_more |= revolts(view, move)
            if (revolts(view, move) == turned) & (not is_like) & (count < MOST_MOVES):
                put_play(view, move, threats.inverted, rivals, evaluation.words, count)
                evaluation.moves[count], count, last = move, count + 1, move
        for start in range(first, count, width_of(evaluation.words)):
            winner = start + lowest_index(
                _note_moves(view, hand, threats, rivals.nearest, evaluation, start)
            )
            if winner < min(count, start + width_of(evaluation.words)):
                return _only(evaluation.moves[winner], evaluation)
        if not turned:
            evaluation.noted = note_ranks(view, hand, threats, evaluation.position, noted)
        if not has_more:
            break

    evaluation.each = _MOVE_ROWS if view.rules.suit_lock | can_foul(view) else _MOVE_ROWS - 2
    sum_position(evaluation, table)
    for index in range(count):
        evaluation.logits[index] = logit_of(evaluation, index, table)
    return count


@jitable
def best_of(evaluation: Record, count: int) -> int:
    """The place of the move that is worth most."""
    best, most = 0, evaluation.logits[0]
    for index in range(1, count):
        best, most = (
            where(evaluation.logits[index] > most, index, best),
            max(most, evaluation.logits[index]),
        )
    return best


@jitable
def to_odds(evaluation: Record, count: int, noise: float) -> None:
    """Turn the worths into each move's chance of being made by `expert` with this noise."""
    top, total = evaluation.logits[best_of(evaluation, count)], 0.0
    for index in range(count):
        evaluation.logits[index] = np.exp((evaluation.logits[index] - top) / noise)
        total += evaluation.logits[index]
    for index in range(count):
        evaluation.logits[index] /= total


@jitable
def spare_cards(cards: int, out: ds.Moves) -> ds.Moves:
    """As singles, those of some cards that might be given back."""
    count = max(1, ds.size(cards) - _NEVER_GIVEN)
    for index in range(count):
        out[index], cards = _SINGLES[min(52, lowest_index(cards))], cards & (cards - 1)
    return out[:count]


@jitable
def best_gift(view: ds.View, gifts: ds.Moves, table: Shorts, evaluation: Record) -> int:
    """The card that will be missed least, and then the next."""
    given, room = 0, np.empty(64, np.int64)
    for _ in range(view.to_give):
        offered = 0
        for gift in gifts:
            offered |= where(gift & given == given, ds.cards(gift) ^ given, 0)
        count = evaluate(view, spare_cards(offered, room), given, table, evaluation)
        card = ds.cards(evaluation.moves[best_of(evaluation, count)])
        given |= card if card & offered else offered & -offered  # the second joker
    for gift in gifts:
        if ds.cards(gift) == given:
            return int(gift)
    return int(gifts[0])
