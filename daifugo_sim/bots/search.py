"""The strongest player. The evaluator proposes moves, and playouts judge between the close ones."""

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, best_gift, evaluate, spare_cards
from daifugo_sim.bots.evaluator.weights import SHIPPED, table_for
from daifugo_sim.bots.lookahead.interface import solve
from daifugo_sim.bots.lookahead.race import Floats, race

REACH = 3.5  # how much further behind, in log odds, a move may be for each doubling of the playouts
NODES = 10  # of the endgame solver, for each playout in the budget
FULL_SHARE = 5  # cards in play. With more, playouts are longer, and a decision gets fewer


def gaps_of(view: ds.View, moves: ds.Moves, given: int, weights: int) -> tuple[ds.Moves, Floats]:
    """The moves worth a look, and how far each is behind the best in the log of its odds."""
    for evaluation in np.empty(1, EVALUATION):
        count, top = evaluate(view, moves, given, table_for(view, weights), evaluation), -np.inf
        kept, gaps = np.empty(count, np.int64), np.empty(count)
        for index in range(count):
            top = max(top, evaluation.logits[index])
        for index in range(count):
            kept[index], gaps[index] = evaluation.moves[index], top - evaluation.logits[index]
    return kept, gaps


def best_first(moves: ds.Moves, gaps: Floats) -> None:
    """Put both in the order of the gaps."""
    for end in range(1, len(moves)):
        for at in range(end, 0, -1):
            if gaps[at] < gaps[at - 1]:
                moves[at - 1], moves[at] = moves[at], moves[at - 1]
                gaps[at - 1], gaps[at] = gaps[at], gaps[at - 1]


def judged(
    view: ds.View,
    moves: ds.Moves,
    gaps: Floats,
    playouts: int,
    trust: float,
    ambition: float,
    weights: int,
) -> int:
    """The winner of a race between the first few: five for 128 playouts, and ten for 4,096."""
    close, cards = 1, 0
    for count in view.counts:
        cards += count
    playouts = playouts * FULL_SHARE // max(FULL_SHARE, cards)
    doublings = np.log2(playouts + 1)
    while close < min(int(doublings) - 2, len(moves)) and gaps[close] <= REACH * doublings:
        close += 1
    for index in range(close):
        gaps[index] *= -trust
    return race(view, moves[:close], gaps[:close], playouts, ambition, table_for(view, weights))


def give_back(
    view: ds.View,
    gifts: ds.Moves,
    playouts: int = 1000,
    trust: float = 0.001,
    ambition: float = 0.8,
    weights: int = SHIPPED,
) -> int:
    """A gift is as far behind as its cards are together, in the better order."""
    for evaluation in np.empty(1, EVALUATION):
        usual = best_gift(view, gifts, table_for(view, weights), evaluation)
    ranked, gaps, room = np.empty_like(gifts), np.empty(len(gifts)), np.empty(64, np.int64)
    for index, gift in enumerate(gifts):
        ranked[index], gaps[index] = gift, -1e-9 if gift == usual else np.inf
    firsts, behind = gaps_of(view, spare_cards(view.hand, room), 0, weights)
    for one, first in enumerate(firsts):
        given, seconds, more = ds.cards(first), firsts[one : one + 1], np.zeros(1)
        if view.to_give == 2:
            seconds, more = gaps_of(view, spare_cards(view.hand ^ given, room), given, weights)
        for other, second in enumerate(seconds):
            for index, gift in enumerate(gifts):
                if ds.cards(gift) == given | ds.cards(second):
                    gaps[index] = min(gaps[index], behind[one] + more[other])
    best_first(ranked, gaps)
    return judged(view, ranked, gaps, playouts, trust, ambition, weights)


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
    moves, gaps = gaps_of(view, moves, 0, weights)
    best_first(moves, gaps)
    taken = 0
    for title in view.finished:
        taken |= 1 << title + 1  # bit 0 is for those still in
    at_stake = view.rules.players - ds.size(taken & ~(taken + 1))  # for the best place still free
    at_stake += view.rules.uecda
    for move in moves:
        if len(moves) == 1 or solve(view, int(move), NODES * playouts // len(moves)) == at_stake:
            return int(move)
    return judged(view, moves, gaps, playouts, trust, ambition, weights)
