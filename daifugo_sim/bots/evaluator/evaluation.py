"""The policy network: a logit for each of a decision's moves.

It has one hidden layer, after Stockfish's NNUE. Each active feature picks a row of 16-bit weights,
and the rows are summed in an accumulator. The position's rows are summed once, and each move adds
its own to a copy. The move's logit is the dot product of the ReLU of that copy and the *gates*:
output weights that are themselves a sum of rows, and so depend on the position.
"""

import numba
import numpy as np
from numba import types

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import REAL, cleanest, revolts
from daifugo_sim.bots.evaluator.counting import (
    Threats,
    by_strength,
    hand_shape,
    jokers_in,
    threats_in,
)
from daifugo_sim.bots.evaluator.features import GATES, NOTHING
from daifugo_sim.bots.evaluator.hands import hand_rows
from daifugo_sim.bots.evaluator.plays import (
    PLAY_WORDS,
    SPADE_THREE,
    load_plays,
    play_rows,
    store_play,
)
from daifugo_sim.bots.evaluator.position import Rivals, append_card_rows, list_position_rows
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.core.plays import subtract_suits
from daifugo_sim.helpers.consequences import can_foul, has_own_rules
from daifugo_sim.jit.accumulator import UNITS, Shorts, accumulate, gated_sum
from daifugo_sim.jit.bits import lanes_where, lowest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import store, width_of
from daifugo_sim.jit.records import Record, record_type
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX

MOST_MOVES = 128  # two jokers in a freak hand can make more, and then the longest runs go unseen
UNIT_SCALE, GATE_SCALE = 128, 256  # what stands for 1 in the quantised weights

_COLUMNS = MOST_MOVES + 32  # the last moves' lanes may reach past them
_MOVE_ROWS = 19  # the last two count only under rules with suit locks or fouls
_SINGLES = np.array([ds.parse_move(ds.format_cards(1 << bit)) for bit in range(53)])
_NEVER_GIVEN = 4  # the strongest cards

EVALUATION = record_type(
    "position_length",  # how many of `position_rows` are in use
    "rows_per_move",  # and of each column of `move_rows`
    moves=(np.int64, MOST_MOVES),  # the candidates
    logits=(np.float64, MOST_MOVES),  # or their probabilities, after `softmax`
    passes=(np.int64, 6),  # by seat: what it has passed on
    position_accumulator=(np.int16, UNITS),
    gates=(np.int16, UNITS),
    move_accumulator=(np.int16, UNITS),  # of the move that `logit_of` last took
    position_rows=(np.int16, 160),  # the gates' rows come first
    plays=(np.int16, (PLAY_WORDS, _COLUMNS)),  # a column for each candidate, unpacked
    move_rows=(np.int16, (_MOVE_ROWS, _COLUMNS)),  # a column for each candidate
)
"""A decision's candidate moves and logits, with the active features that training needs."""


@jitable
def _cards_whose_suits_matter(view: ds.View, hand: int) -> int:
    """A mask of the bits of a move that can make it differ from another of its rank and size.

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
    return in_runs | ~REAL | (SPADE_THREE * is_special)


@jitable
def _add_candidates(
    view: ds.View,
    moves: ds.Moves,
    revolutions: bool,
    suits_matter: int,
    rivals: Rivals,
    evaluation: Record,
    count: int,
) -> tuple[int, bool]:
    """Add to `count` candidates the moves that are `revolutions`, or else those that are not.

    A move is left out if it differs from the one before only outside the mask `suits_matter`.
    Gives the new count, and whether any of `moves` is a revolution.
    """
    inverted = view.revolution ^ revolutions
    previous = ds.PASS
    has_revolution = False
    for move in moves:
        is_repeat = (ds.size(move) == ds.size(previous)) & (ds.rank(move) == ds.rank(previous))
        is_repeat &= (previous != ds.PASS) & (((move ^ previous) & suits_matter) == 0)
        is_revolution = revolts(view, move)
        has_revolution |= is_revolution
        if (is_revolution == revolutions) & (not is_repeat) & (count < MOST_MOVES):
            store_play(view, move, inverted, rivals, evaluation.plays, count)
            evaluation.moves[count] = previous = move
            count += 1
    return count, has_revolution


@jitable
def _store_move_rows(
    view: ds.View, hand: int, threats: Threats, rivals: Rivals, evaluation: Record, first: int
) -> int:
    """Find the feature rows of the candidates from `first` on, one in each lane.

    Gives a bit for each lane whose move forces a finish: it keeps the lead, and so do all but one
    of the plays that it leaves.
    """
    play = load_plays(evaluation.plays, first)
    real = by_strength(hand, threats.inverted)
    rows_of_play, suited_row, keeps_lead = play_rows(view, play, real, threats, rivals.next_cards)
    shape = hand_shape(view, subtract_suits(real, play.real), threats)
    size = ds.size(hand) - where(play.shape, play.size, 0)
    jokers = jokers_in(hand) - play.jokers
    rows_of_rest, fouls_row, risky = hand_rows(view, shape, size, jokers, threats, keeps_lead)
    for index, row in enumerate(rows_of_play + rows_of_rest + (suited_row, fouls_row)):
        store(evaluation.move_rows[index, first:], row)
    return 0 if can_foul(view) | has_own_rules(view) else lanes_where(keeps_lead & (risky <= 1))


@jitable
def accumulate_position(evaluation: Record, weights: Shorts) -> None:
    """Sum the rows that all of a decision's moves share, into the gates and an accumulator."""
    accumulate(evaluation.gates, weights[NOTHING], weights, evaluation.position_rows[:GATES])
    rows = evaluation.position_rows[GATES : evaluation.position_length]
    accumulate(evaluation.position_accumulator, weights[NOTHING], weights, rows)


@jitable
def logit_of(evaluation: Record, index: int, weights: Shorts) -> float:
    """The forward pass for one candidate, after `accumulate_position`."""
    rows = evaluation.move_rows[: evaluation.rows_per_move, index]
    accumulate(evaluation.move_accumulator, evaluation.position_accumulator, weights, rows)
    return gated_sum(evaluation.move_accumulator, evaluation.gates) / (UNIT_SCALE * GATE_SCALE)


@jitable
def _only_candidate(move: int, evaluation: Record) -> int:
    """Make `move` the one candidate. Gives their count, which is 1."""
    evaluation.moves[0] = move
    evaluation.logits[0] = 0
    return 1


@separate_jitable(VIEW, types.int64[::1], types.int64, WEIGHT_MATRIX, numba.from_dtype(EVALUATION))
def evaluate(
    view: ds.View, moves: ds.Moves, given: int, weights: Shorts, evaluation: Record
) -> int:
    """Put the candidates among `moves`, and their logits, in `evaluation`. Gives their count.

    In the exchange, `moves` are single cards, one of which is to follow those already `given`. Of
    groups that differ only in suits that do not matter, the first stands for all. A move that goes
    out, or leaves no rival a way to stop the player from going out, is the only candidate.
    """
    hand = view.hand ^ given
    to_give = view.to_give - ds.size(given)
    moves = moves if to_give else cleanest(view, moves)
    suits_matter = _cards_whose_suits_matter(view, hand)
    for move in moves:
        if ds.cards(move) == hand:
            return _only_candidate(move, evaluation)
    length, rivals = list_position_rows(view, to_give, evaluation.passes, evaluation.position_rows)

    # A move's features are in the order of strength that it leaves, so revolutions go separately.
    count = 0
    width = width_of(evaluation.plays)
    for revolutions in (False, True):
        threats = threats_in(view, view.unseen, view.revolution ^ revolutions, rivals.longest)
        first = count
        count, has_revolution = _add_candidates(
            view, moves, revolutions, suits_matter, rivals, evaluation, count
        )
        for start in range(first, count, width):
            finishing_lanes = _store_move_rows(view, hand, threats, rivals, evaluation, start)
            finisher = start + lowest_index(finishing_lanes)
            if finisher < min(count, start + width):  # lanes past the last candidate hold rubbish
                return _only_candidate(evaluation.moves[finisher], evaluation)
        if not revolutions:
            length = append_card_rows(view, hand, threats, evaluation.position_rows, length)
            evaluation.position_length = length
        if not has_revolution:
            break

    needs_all_rows = view.rules.suit_lock | can_foul(view)
    evaluation.rows_per_move = _MOVE_ROWS if needs_all_rows else _MOVE_ROWS - 2
    accumulate_position(evaluation, weights)
    for index in range(count):
        evaluation.logits[index] = logit_of(evaluation, index, weights)
    return count


@jitable
def argmax(evaluation: Record, count: int) -> int:
    """The index of the first of `count` candidates that has the highest logit."""
    best, highest = 0, evaluation.logits[0]
    for index in range(1, count):
        best = where(evaluation.logits[index] > highest, index, best)
        highest = max(highest, evaluation.logits[index])
    return best


@jitable
def softmax(evaluation: Record, count: int, temperature: float) -> None:
    """Replace the logits by probabilities: those of `expert` with a `noise` of `temperature`."""
    highest = evaluation.logits[argmax(evaluation, count)]
    total = 0.0
    for index in range(count):
        evaluation.logits[index] = np.exp((evaluation.logits[index] - highest) / temperature)
        total += evaluation.logits[index]
    for index in range(count):
        evaluation.logits[index] /= total


@jitable
def spare_cards(cards: int, out: ds.Moves) -> ds.Moves:
    """The cards that might be given back, which are all but the strongest, as singles in `out`."""
    count = max(1, ds.size(cards) - _NEVER_GIVEN)
    for index in range(count):
        out[index] = _SINGLES[min(52, lowest_index(cards))]  # either joker is the lone joker
        cards &= cards - 1
    return out[:count]


@jitable
def best_gift(view: ds.View, gifts: ds.Moves, weights: Shorts, evaluation: Record) -> int:
    """One of `gifts`, chosen a card at a time: the one that will be missed least, then the next."""
    given = 0
    workspace = np.empty(64, np.int64)
    for _ in range(view.to_give):
        offered = 0  # the cards that some gift has beside those given so far
        for gift in gifts:
            offered |= where((gift & given) == given, ds.cards(gift) ^ given, 0)
        count = evaluate(view, spare_cards(offered, workspace), given, weights, evaluation)
        card = ds.cards(evaluation.moves[argmax(evaluation, count)])
        given |= card if card & offered else offered & -offered  # the second joker
    for gift in gifts:
        if ds.cards(gift) == given:
            return int(gift)
    return int(gifts[0])
