"""The strongest player. `expert` proposes moves, and playouts judge between the close ones."""

import itertools

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.players import kit as ds
from daifugo_sim.players.builtin.expert import give_back, weigh
from daifugo_sim.players.lookahead.interface import play_out, sample_worlds, solve

Floats = NDArray[np.float64]

MOST_MOVES, WIDEST_GAP = 5, 7.0  # of those that get playouts; the gap is in `expert`'s log odds
FIRST_ROUND, LONGEST_ROUND = 24, 5000  # worlds
NERVE = 1.5  # standard errors behind the leader at which a move drops out
DOUBT = 30  # worlds after which `expert`'s word counts only twice its due
NODES = 10  # of the endgame solver, for each playout in the budget
RESULTS = np.array(list(itertools.permutations(range(4))))  # a hand's points, by seat


def win_chance(view: ds.View, gained: ds.Moves) -> float:
    """Roughly, the chance to win the match after a hand with these points."""
    hands_left = view.hand_count - view.hand_number
    carry = 1.4 if hands_left and not view.rules.no_exchange else 1.0  # a title brings good cards
    spread, total = max(0.1, 1.2 * np.sqrt(hands_left)), 0.0
    for seat in range(4):
        lead = (
            view.points[seat] - view.points[view.seat] + carry * (gained[seat] - gained[view.seat])
        )
        total += np.exp(min(50.0, lead / spread))
    return 1 / total


def stakes(view: ds.View, ambition: float) -> Floats:
    """What a result is worth, by the points of seats 0, 1 and 2. The range is that of points."""
    chances = np.array([win_chance(view, gained) for gained in RESULTS])
    scale, worths = 3 / max(0.02, chances.max() - chances.min()), np.zeros((4, 4, 4))
    for index, gained in enumerate(RESULTS):
        worth = ambition * scale * chances[index] + (1 - ambition) * gained[view.seat]
        worths[gained[0], gained[1], gained[2]] = worth
    return worths


def race(view: ds.View, moves: ds.Moves, priors: Floats, worths: Floats, playouts: int) -> int:
    """The best of the moves. All meet the same worlds, and those clearly behind drop out."""
    running, best, seen = list(range(len(moves))), 0, 0
    totals, squares = np.zeros(len(moves)), np.zeros((len(moves), len(moves)))
    got = np.zeros(len(moves))
    while len(running) > 1 and playouts >= len(running):
        count = min(max(FIRST_ROUND, seen // 2), LONGEST_ROUND, playouts // len(running))
        tried = np.array([moves[index] for index in running])
        for points in play_out(view, sample_worlds(view, count), tried):
            for column, index in enumerate(running):
                got[index] = worths[points[column, 0], points[column, 1], points[column, 2]]
                totals[index] += got[index]
            for index in running:
                for other in running:
                    squares[index, other] += (got[index] - got[other]) ** 2
        seen, playouts, best = seen + count, playouts - count * len(running), running[0]
        for index in running:
            got[index] = totals[index] + priors[index] * (seen + DOUBT)
            best = index if got[index] > got[best] else best
        running = [
            index
            for index in running
            if got[best] - got[index] <= NERVE * np.sqrt(squares[best, index] + 1)
        ]
    return int(moves[best])


@ds.strategy(
    give_back=give_back, ranges={"playouts": (0, 10**8), "trust": (0, 1), "ambition": (0, 1)}
)
def search(
    view: ds.View,
    moves: ds.Moves,
    playouts: int = 1000,
    trust: float = 0.012,
    ambition: float = 0.8,
) -> int:
    """Plays the hand out from each likely move, over guesses at the hidden cards.

    `playouts` is the most that one decision may spend. `trust` is the worth in points of one unit
    of `expert`'s log odds. An `ambition` of 0 plays for this hand's points, and 1 for the match.
    """
    moves, odds = weigh(view, view.hand, moves)
    ranked, priors = np.empty(len(moves), np.int64), np.empty(len(moves))
    close, top = 0, odds.max()
    for place in range(len(moves)):
        index = np.argmax(odds)
        ranked[place], priors[place] = moves[index], trust * (odds[index] - top)
        close += place < MOST_MOVES and top - odds[index] <= WIDEST_GAP
        odds[index] = -np.inf

    at_stake = 2 if 3 in view.finished else 1  # for the better of the last two players
    for move in ranked:
        if len(moves) == 1 or solve(view, int(move), NODES * playouts // len(moves)) == at_stake:
            return int(move)
    return race(view, ranked[:close], priors, stakes(view, ambition), playouts)
