"""The evaluator's opinion of every move, as log odds against the move that `expert` makes."""

import numpy as np
from numba import types

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.choices import is_choosing
from daifugo_sim.bots.evaluator.candidates import cards_whose_suits_matter, spare_cards
from daifugo_sim.bots.evaluator.choosing import argmax, count_costs
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, Floats, judge_alone
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.bits import lowest_bit
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import on_stack
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX
from daifugo_sim.view.calls import separate_view_kernel
from daifugo_sim.view.view import widest

RULED_OUT = -1000.0
"""The score of a move that `expert` does not consider. Its `exp` is 0, and it makes no NaN."""

_TIE = 1e-9  # how far behind a move is that ties with `expert`'s own

_MOVES, _FLOATS = types.int64[::1], types.float64[::1]


@separate_jitable(VIEW, _MOVES, types.int64, WEIGHT_MATRIX, types.boolean, _FLOATS)
def _score_candidates(
    view: ds.View, moves: ds.Moves, given: int, weights: Shorts, distinct: bool, scores: Floats
) -> int:
    """Score plays or choices, or the single cards that may follow those `given` in the exchange."""
    evaluation = on_stack(EVALUATION)
    candidates, logits = judge_alone(evaluation, view, moves, given, weights)
    if is_choosing(view):
        count_costs(evaluation, 0, view)
    best = argmax(logits)
    telling = -1 if distinct else cards_whose_suits_matter(view, view.hand ^ given)
    for index, move in enumerate(moves):
        scores[index] = RULED_OUT
        for place, candidate in enumerate(candidates):
            if ds.size(move) == ds.size(candidate) and not (move ^ candidate) & telling:
                score = 0.0 if place == best else min(logits[place] - logits[best], -_TIE)
                scores[index] = max(scores[index], score)
    return 0


@jitable
def _score_gifts(
    view: ds.View, gifts: ds.Moves, weights: Shorts, distinct: bool, scores: Floats
) -> None:
    """Score each gift as the sum of its cards' scores, with the likeliest card given first."""
    workspace, card_scores = np.empty(64, np.int64), np.empty(64)
    for index in range(len(gifts)):
        scores[index] = 0
    given = np.zeros(len(gifts), np.int64)  # the cards of each gift that have been scored
    for _ in range(view.to_give):
        cards, judged_after = workspace[:0], -1
        for index, gift in enumerate(gifts):
            if given[index] != judged_after:  # neighbours often begin with the same cards
                judged_after = int(given[index])
                cards = spare_cards(view.hand ^ judged_after, workspace)
                _score_candidates(view, cards, judged_after, weights, distinct, card_scores)
            telling = -1 if distinct else cards_whose_suits_matter(view, view.hand ^ judged_after)
            likeliest, highest = 0, RULED_OUT
            for place, card in enumerate(cards):
                of_its_rank = (15 << 4 * ds.rank(card)) & ~telling
                alike = ds.cards(card) if ds.cards(card) & telling else of_its_rank
                if alike & (gift ^ judged_after) and card_scores[place] > highest:
                    likeliest = lowest_bit(alike & (gift ^ judged_after))
                    highest = card_scores[place]
            given[index] |= likeliest
            scores[index] = max(scores[index] + highest, RULED_OUT)


@separate_view_kernel(_MOVES, WEIGHT_MATRIX, types.boolean, _FLOATS)
def score_moves(
    view: ds.View, moves: ds.Moves, weights: Shorts, distinct: bool, scores: Floats
) -> int:
    """Fill in the `scores` of one or more legal moves, gifts or choices."""
    if view.to_give and not is_choosing(view):
        _score_gifts(view, moves, weights, distinct, scores)
    else:
        _score_candidates(view, moves, 0, weights, distinct, scores)
    highest = scores[argmax(scores)]
    for index in range(len(scores)):
        if scores[index] != RULED_OUT or highest == RULED_OUT:
            scores[index] -= highest
    return 0


@jitable
def scores_by(view: ds.View, moves: ds.Moves, weights: Shorts, distinct: bool) -> Floats:
    """The score of each of `moves` under these weights. The highest is 0.

    Plays or gifts that differ only in suits that do not matter score alike, unless they must be
    `distinct`. Then the first stands for all, and the rest are `RULED_OUT`.
    """
    scores = np.empty(len(moves))
    if len(moves):
        score_moves(widest(view), moves, weights, distinct, scores)
    return scores
