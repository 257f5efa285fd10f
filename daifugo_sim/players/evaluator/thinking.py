"""Weighing a decision's moves.

The position's rows are summed once, and each move adds its own. Of that sum, the units that are
positive count, each times its gate. The result is the log of the move's odds of being made.
"""

import numba
import numpy as np
from numba.core import types

from daifugo_sim.core.calling import VIEW
from daifugo_sim.core.plays import apart_from
from daifugo_sim.core.state import Record, record_type
from daifugo_sim.jit.alone import apart
from daifugo_sim.jit.bits import lanes_where, lowest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import store, width_of
from daifugo_sim.jit.rows import UNITS, Shorts, add_rows, gated
from daifugo_sim.jit.shelf import TABLE
from daifugo_sim.players import kit as ds
from daifugo_sim.players.consequences import can_foul
from daifugo_sim.players.effects import REAL, cleanest, revolts
from daifugo_sim.players.evaluator.counting import Threats, facing, jokers_in, shape_of, threats_in
from daifugo_sim.players.evaluator.features import GATES, NOTHING
from daifugo_sim.players.evaluator.hands import hand_rows
from daifugo_sim.players.evaluator.plays import SPADE_THREE, WORDS, play_rows, plays_at, put_play
from daifugo_sim.players.evaluator.position import note_position, note_ranks

MOST_MOVES = 128  # two jokers in a freak hand can make more, and then the longest runs go unseen
UNIT_SCALE, GATE_SCALE = 128, 256  # what stands for 1 in the table's integers

_COLUMNS, _MOVE_ROWS = MOST_MOVES + 32, 19  # with room for the last lanes
_SINGLES = np.array([ds.parse_move(ds.format_cards(1 << bit)) for bit in range(53)])
_NEVER_GIVEN = 4  # the strongest cards

THOUGHT = record_type(
    *("noted", "each"),  # rows for the position, and for each move
    moves=(np.int64, MOST_MOVES),
    worths=(np.float64, MOST_MOVES),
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
    view: ds.View, hand: int, threats: Threats, nearest: int, thought: Record, first: int
) -> int:
    """Find the rows of the plays from a column on. Gives the lanes that are sure to go out."""
    play, real = plays_at(thought.words, first), facing(hand, threats.inverted)
    own, suited, keeps_lead = play_rows(view, play, real, threats, nearest)
    shape = shape_of(view, apart_from(real, play.real), threats)
    size, jokers = ds.size(hand) - where(play.shape, play.size, 0), jokers_in(hand) - play.jokers
    left, fouls, risky = hand_rows(view, shape, size, jokers, threats, keeps_lead)
    for index, row in enumerate(own + left + (suited, fouls)):
        store(thought.rows[index, first:], row)
    return 0 if can_foul(view) else lanes_where(keeps_lead & (risky <= 1))


@jitable
def sum_position(thought: Record, table: Shorts) -> None:
    """Add up the rows that all of a thought's moves share."""
    add_rows(thought.gates, table[NOTHING], table, thought.position[:GATES])
    add_rows(thought.shared, table[NOTHING], table, thought.position[GATES : thought.noted])


@jitable
def worth_of(thought: Record, index: int, table: Shorts) -> float:
    """The worth of a move whose rows have been found."""
    add_rows(thought.units, thought.shared, table, thought.rows[: thought.each, index])
    return gated(thought.units, thought.gates) / (UNIT_SCALE * GATE_SCALE)


@jitable
def _only(move: int, thought: Record) -> int:
    thought.moves[0], thought.worths[0] = move, 0
    return 1


@apart(VIEW, types.int64[::1], types.int64, TABLE, numba.from_dtype(THOUGHT))
def think(view: ds.View, moves: ds.Moves, given: int, table: Shorts, thought: Record) -> int:
    """Weigh moves, or in the exchange the next card after those `given`. Says how many it kept.

    Of groups that differ only in suits that do not matter, the first stands for all. A move that
    leaves no rival a way to stop the player from going out is the only one.
    """
    hand, to_give = view.hand ^ given, view.to_give - ds.size(given)
    moves, telling = moves if to_give else cleanest(view, moves), _telling(view, hand)
    for move in moves:
        if ds.cards(move) == hand:
            return _only(move, thought)
    noted, rivals = note_position(view, to_give, thought.passes, thought.position)
    count, has_more = 0, False
    for turned in (False, True):  # revolutions are weighed in the order that they bring
        threats = threats_in(view, view.unseen, view.revolution ^ turned, rivals.longest)
        first, last = count, ds.PASS
        for move in moves:
            is_like = (ds.size(move) == ds.size(last)) & (ds.rank(move) == ds.rank(last))
            is_like &= (last != ds.PASS) & ((move ^ last) & telling == 0)
            has_more |= revolts(view, move)
            if (revolts(view, move) == turned) & (not is_like) & (count < MOST_MOVES):
                put_play(view, move, threats.inverted, rivals, thought.words, count)
                thought.moves[count], count, last = move, count + 1, move
        for start in range(first, count, width_of(thought.words)):
            winner = start + lowest_index(
                _note_moves(view, hand, threats, rivals.nearest, thought, start)
            )
            if winner < min(count, start + width_of(thought.words)):
                return _only(thought.moves[winner], thought)
        if not turned:
            thought.noted = note_ranks(view, hand, threats, thought.position, noted)
        if not has_more:
            break

    thought.each = _MOVE_ROWS if view.rules.suit_lock | can_foul(view) else _MOVE_ROWS - 2
    sum_position(thought, table)
    for index in range(count):
        thought.worths[index] = worth_of(thought, index, table)
    return count


@jitable
def best_of(thought: Record, count: int) -> int:
    """The place of the move that is worth most."""
    best, most = 0, thought.worths[0]
    for index in range(1, count):
        best, most = (
            where(thought.worths[index] > most, index, best),
            max(most, thought.worths[index]),
        )
    return best


@jitable
def to_odds(thought: Record, count: int, noise: float) -> None:
    """Turn the worths into each move's chance of being made by `expert` with this noise."""
    top, total = thought.worths[best_of(thought, count)], 0.0
    for index in range(count):
        thought.worths[index] = np.exp((thought.worths[index] - top) / noise)
        total += thought.worths[index]
    for index in range(count):
        thought.worths[index] /= total


@jitable
def spare_cards(cards: int, out: ds.Moves) -> ds.Moves:
    """As singles, those of some cards that might be given back."""
    count = max(1, ds.size(cards) - _NEVER_GIVEN)
    for index in range(count):
        out[index], cards = _SINGLES[min(52, lowest_index(cards))], cards & (cards - 1)
    return out[:count]


@jitable
def best_gift(view: ds.View, gifts: ds.Moves, table: Shorts, thought: Record) -> int:
    """The card that will be missed least, and then the next."""
    given, room = 0, np.empty(64, np.int64)
    for _ in range(view.to_give):
        offered = 0
        for gift in gifts:
            offered |= where(gift & given == given, ds.cards(gift) ^ given, 0)
        count = think(view, spare_cards(offered, room), given, table, thought)
        card = ds.cards(thought.moves[best_of(thought, count)])
        given |= card if card & offered else offered & -offered  # the second joker
    for gift in gifts:
        if ds.cards(gift) == given:
            return int(gift)
    return int(gifts[0])
