"""The strongest player. `expert` proposes moves, and playouts judge between the close ones."""

import itertools

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.players import kit as ds
from daifugo_sim.players.builtin.effects import cleanest
from daifugo_sim.players.builtin.expert import give_back, weigh
from daifugo_sim.players.lookahead.interface import play_out, sample_worlds, solve

Floats = NDArray[np.float64]

MOST_MOVES, WIDEST_GAP = 5, 7.0  # of those that get playouts; the gap is in `expert`'s log odds
FIRST_ROUND, LONGEST_ROUND = 24, 5000  # worlds
NERVE = 1.5  # standard errors behind the leader at which a move drops out
DOUBT = 30  # worlds after which `expert`'s word counts only twice its due
NODES = 10  # of the endgame solver, for each playout in the budget
# A hand's points, by seat. With n players, they are the first n columns of the first n! rows.
RESULTS = np.array([[5 - each for each in row[::-1]] for row in itertools.permutations(range(6))])


def win_chance(view: ds.View, gained: ds.Moves) -> float:
    """Roughly, the chance to win the match after a hand with these points."""
    hands_left = view.hand_count - view.hand_number
    carry = 1.4 if hands_left and not view.rules.no_exchange else 1.0  # a title brings good cards
    spread, total = max(0.1, 1.2 * np.sqrt(hands_left)), 0.0
    for seat in range(view.rules.players):
        lead = (
            view.points[seat] - view.points[view.seat] + carry * (gained[seat] - gained[view.seat])
        )
        total += np.exp(min(50.0, lead / spread))
    return 1 / total


def number_of(results: ds.Moves, row: int, players: int, least: int) -> int:
    """A number for each result of a hand. A digit is a seat's points above the `least`."""
    number = 0
    for seat in range(players - 1):
        number = number * players + results[row, seat] - least
    return number


def stakes(view: ds.View, ambition: float) -> Floats:
    """What each result is worth, by its number. The range is that of points."""
    players, results, numbers = view.rules.players, 1, 1
    for count in range(2, players + 1):
        results, numbers = results * count, numbers * players
    chances, worths, least, most = np.empty(results), np.empty(numbers), 1.0, 0.0
    for index in range(results):
        chances[index] = win_chance(view, RESULTS[index])
        least, most = min(least, chances[index]), max(most, chances[index])
    scale = (players - 1) / max(0.02, most - least)
    for index in range(results):
        worth = ambition * scale * chances[index] + (1 - ambition) * RESULTS[index, view.seat]
        worths[number_of(RESULTS, index, players, 0)] = worth
    return worths


def race(view: ds.View, moves: ds.Moves, priors: Floats, worths: Floats, playouts: int) -> int:
    """The best of the moves. All meet the same worlds, and those clearly behind drop out."""
    running, best, seen = list(range(len(moves))), 0, 0
    totals, squares = np.zeros(len(moves)), np.zeros((len(moves), len(moves)))
    got, players = np.zeros(len(moves)), view.rules.players
    while len(running) > 1 and playouts >= len(running):
        count = min(max(FIRST_ROUND, seen // 2), LONGEST_ROUND, playouts // len(running))
        tried = np.array([moves[index] for index in running])
        for points in play_out(view, sample_worlds(view, count), tried):
            for column, index in enumerate(running):
                got[index] = worths[number_of(points, column, players, int(view.rules.uecda))]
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
    moves, odds = weigh(view, view.hand, cleanest(view, moves))
    ranked, priors = np.empty(len(moves), np.int64), np.empty(len(moves))
    close, top = 0, odds.max()
    for place in range(len(moves)):
        index = np.argmax(odds)
        ranked[place], priors[place] = moves[index], trust * (odds[index] - top)
        close += place < MOST_MOVES and top - odds[index] <= WIDEST_GAP
        odds[index] = -np.inf

    taken = 0
    for title in view.finished:
        taken |= 1 << title + 1  # bit 0 is for those still in
    at_stake = view.rules.players - ds.size(taken & ~(taken + 1))  # for the best place still free
    at_stake += view.rules.uecda
    for move in ranked:
        if len(moves) == 1 or solve(view, int(move), NODES * playouts // len(moves)) == at_stake:
            return int(move)
    if close == 1:  # the stakes would be wasted work
        return int(ranked[0])
    return race(view, ranked[:close], priors, stakes(view, ambition), playouts)
