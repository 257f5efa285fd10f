"""The strongest player. The evaluator proposes moves, and playouts judge between the close ones."""

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.choices import choice_cost, is_choosing
from daifugo_sim.bots.evaluator.candidates import spare_cards
from daifugo_sim.bots.evaluator.choosing import argmax, best_gift
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, Floats, judge_alone
from daifugo_sim.bots.evaluator.weights import SHIPPED, weights_for
from daifugo_sim.bots.lookahead.interface import solve
from daifugo_sim.bots.lookahead.race import race
from daifugo_sim.jit.records import on_stack

REACH = 3.5  # how much further behind, in logits, a move may be for each doubling of the playouts
NODES = 10  # of the endgame solver, for each playout in the budget
FULL_SHARE = 5  # cards in play. With more, playouts are longer, and a decision gets fewer


def candidates(view: ds.View, moves: ds.Moves, given: int, weights: int) -> tuple[ds.Moves, Floats]:
    """The evaluator's candidates among `moves`, and their gaps: each logit's from the highest."""
    evaluation = on_stack(EVALUATION)
    found, logits = judge_alone(evaluation, view, moves, given, weights_for(view, weights))
    kept, gaps = np.empty(len(found), np.int64), np.empty(len(found))
    highest = logits[argmax(logits)]
    for index, move in enumerate(found):
        kept[index], gaps[index] = move, highest - logits[index]
    return kept, gaps


def sort_by_gap(moves: ds.Moves, gaps: Floats) -> None:
    """Sort `moves` and their `gaps` in place, smallest gap first. Ties keep their order."""
    for end in range(1, len(moves)):
        for at in range(end, 0, -1):
            if gaps[at] < gaps[at - 1]:
                moves[at - 1], moves[at] = moves[at], moves[at - 1]
                gaps[at - 1], gaps[at] = gaps[at], gaps[at - 1]


def race_the_best(
    view: ds.View,
    moves: ds.Moves,
    gaps: Floats,
    playouts: int,
    trust: float,
    ambition: float,
    weights: int,
) -> int:
    """The winner of a race between the first few `moves`: five for 128 playouts, ten for 4,096.

    The moves must be sorted by their `gaps`, which are overwritten.
    """
    cards = 0
    for count in view.counts:
        cards += count
    playouts = playouts * FULL_SHARE // max(FULL_SHARE, cards)
    doublings = np.log2(playouts + 1)
    close = 1
    while close < min(int(doublings) - 2, len(moves)) and gaps[close] <= REACH * doublings:
        close += 1
    for index in range(close):
        gaps[index] *= -trust  # now the move's prior, in points
    return race(view, moves[:close], gaps[:close], playouts, ambition, weights_for(view, weights))


def best_points_left(view: ds.View) -> int:
    """The points for the best place that nobody has taken yet."""
    taken = 0
    for title in view.finished:
        taken |= 1 << (title + 1)  # bit 0 is for those still in
    unbroken = taken & ~(taken + 1)  # the bits from 0 up to the first free place
    return ds.points_for(view, ds.size(unbroken) - 1)


def gift_gaps(view: ds.View, gifts: ds.Moves, weights: int) -> Floats:
    """How far each gift is behind `expert`'s own, in logits.

    The evaluator takes a card at a time, so a gift's gap is the sum of two cards', in the order
    that makes it smaller. A gift of three keeps one card of `expert`'s.
    """
    experts_gift = best_gift(view, gifts, weights_for(view, weights))
    gaps = np.empty(len(gifts))
    for index, gift in enumerate(gifts):
        gaps[index] = -1e-9 if gift == experts_gift else np.inf
    kept = experts_gift & -experts_gift if view.to_give == 3 else 0
    workspace = np.empty(64, np.int64)
    firsts, first_gaps = candidates(view, spare_cards(view.hand ^ kept, workspace), kept, weights)
    for one, first in enumerate(firsts):
        given = kept | ds.cards(first)
        seconds, second_gaps = firsts[one : one + 1], np.zeros(1)  # a lone card is its own second
        if view.to_give >= 2:
            rest = spare_cards(view.hand ^ given, workspace)
            seconds, second_gaps = candidates(view, rest, given, weights)
        for other, second in enumerate(seconds):
            for index, gift in enumerate(gifts):
                if ds.cards(gift) == (given | ds.cards(second)):
                    gaps[index] = min(gaps[index], first_gaps[one] + second_gaps[other])
    return gaps


def give_back(
    view: ds.View,
    gifts: ds.Moves,
    playouts: int = 1000,
    trust: float = 0.001,
    ambition: float = 0.8,
    weights: int = SHIPPED,
) -> int:
    """The gift or the choice that wins a race between the likeliest, from `expert`'s own on."""
    ranked = gifts.copy()
    if is_choosing(view):
        gaps, least = np.empty(len(gifts)), np.inf
        for index, gift in enumerate(gifts):
            gaps[index] = choice_cost(view, gift)
            least = min(least, gaps[index])
        for index in range(len(gaps)):
            gaps[index] -= least
    else:
        gaps = gift_gaps(view, gifts, weights)
    sort_by_gap(ranked, gaps)
    return race_the_best(view, ranked, gaps, playouts, trust, ambition, weights)


@ds.strategy(
    give_back=give_back, ranges={"playouts": (0, 10**8), "trust": (0, 1), "ambition": (0, 1)}
)
def search(
    view: ds.View,
    moves: ds.Moves,
    playouts: int = 1000,
    trust: float = 0.001,
    ambition: float = 0.8,
    weights: int = SHIPPED,
) -> int:
    """Plays the hand out from each likely move, over guesses at the hidden cards.

    `playouts` is the most that one decision may spend. `trust` is the worth in points of one unit
    of `expert`'s log odds. An `ambition` of 0 plays for this hand's points, and 1 for the match.
    `weights` is as for `expert`.
    """
    moves, gaps = candidates(view, moves, 0, weights)
    sort_by_gap(moves, gaps)
    most = best_points_left(view)
    for move in moves:  # one that is proved to win the endgame needs no playouts
        if len(moves) == 1 or solve(view, int(move), NODES * playouts // len(moves)) == most:
            return int(move)
    return race_the_best(view, moves, gaps, playouts, trust, ambition, weights)
