"""`tips`, with one of a decision's moves in each lane."""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import cleanest, revolts_by_options
from daifugo_sim.bots.shapes import layouts_of
from daifugo_sim.bots.tips import Advice, outlook_of, score_of
from daifugo_sim.core.match.calling import moves_in, question_at, view_for
from daifugo_sim.helpers.consequences import has_own_rules, overturns_revolution
from daifugo_sim.helpers.layouts import fewest_in_lanes
from daifugo_sim.jit.addresses import value_at
from daifugo_sim.jit.bits import least, where
from daifugo_sim.jit.lanes import LANE_NUMBERS, load, load_first, width_of
from daifugo_sim.jit.members import members_of

_INDEX_BITS = 16
_NO_MOVE = 1 << 40


def _revolutions(view: ds.View, moves: ds.Moves) -> int:
    """Whether each of the first `moves` is a revolution, in lanes."""
    overturned = 0  # by own rules
    for lane in range(min(len(moves), width_of(moves)) if has_own_rules(view) else 0):
        overturned |= overturns_revolution(view, int(moves[lane])) << lane
    return revolts_by_options(view, load_first(moves)) ^ ((overturned >> load(LANE_NUMBERS)) & 1)


def _best_move(view: ds.View, moves: ds.Moves, advice: Advice) -> int:
    """The first move with the highest score. That has the least of its index less its score."""
    layouts = layouts_of(view.hand, view.rules.no_sequences)
    outlook = outlook_of(view, layouts, advice)
    moves, best = cleanest(view, moves), _NO_MOVE
    for first in range(0, len(moves), width_of(moves)):
        move, index = load_first(moves[first:]), first + load(LANE_NUMBERS)
        plays = fewest_in_lanes(view.hand ^ ds.cards(move), layouts, 6)
        score = score_of(view, move, plays, _revolutions(view, moves[first:]), outlook, advice)
        score = where(move | index, score, 0)  # 0 for the pass, which comes first
        best = min(best, least(where(index < len(moves), index - (score << _INDEX_BITS), _NO_MOVE)))
    return int(moves[best & ((1 << _INDEX_BITS) - 1)])


def _is_on(values: int, place: int) -> bool:
    return bool(value_at(values, place))


def entry(questions: int, asked: int) -> int:
    """Answer each question in turn."""
    for index in members_of(asked):
        question = question_at(questions, index)
        at = question.values
        advice = Advice(_is_on(at, 0), _is_on(at, 1), _is_on(at, 2), _is_on(at, 3), _is_on(at, 4))
        question.answer = _best_move(view_for(question), moves_in(question), advice)
    return 0
