"""A fast, strong player. It notes some facts about each move, and a small network weighs them."""

import numpy as np

from daifugo_sim.players import kit as ds
from daifugo_sim.players.builtin.effects import cleanest
from daifugo_sim.players.builtin.expert_weights import WEIGHTS
from daifugo_sim.players.builtin.facts import (
    MOVE_FACTS,
    POSITION_FACTS,
    Facts,
    describe,
    spare_cards,
)

UNITS = WEIGHTS.shape[1]
BIAS, OUTPUT = -2, -1  # the rows after those of the facts
SHARED, OWN, WORTHS = 0, UNITS, 2 * UNITS  # the parts of one array, which is quicker than three


def weigh(view: ds.View, hand: int, moves: ds.Moves) -> tuple[ds.Moves, Facts]:
    """The moves worth a look, and the log of each one's odds of being the one to make."""
    moves, facts = describe(view, hand, moves)
    room = np.empty(WORTHS + len(moves), np.float32)
    if len(moves) == 1:
        room[WORTHS] = 0
        return moves, room[WORTHS:]
    assert facts.shape[1] == MOVE_FACTS  # with no index left to check, these loops vectorise
    assert len(room) > WORTHS
    for unit in range(UNITS):
        total = WEIGHTS[BIAS, unit]
        for fact in range(POSITION_FACTS):
            total += facts[len(facts) - 1, fact] * WEIGHTS[MOVE_FACTS + fact, unit]
        room[SHARED + unit] = total
    for index in range(len(facts) - 1):  # sums go in parts, so that the additions overlap
        for unit in range(UNITS):
            total = room[SHARED + unit]
            for first in range(0, MOVE_FACTS, 5):
                part = facts[index, first] * WEIGHTS[first, unit]
                for fact in range(first + 1, first + 5):
                    part += facts[index, fact] * WEIGHTS[fact, unit]
                total += part
            room[OWN + unit] = (total + abs(total)) * WEIGHTS[OUTPUT, unit]  # twice, if positive
        total = np.float32(0)
        for unit in range(OWN, WORTHS, 4):
            total += room[unit] + room[unit + 1] + (room[unit + 2] + room[unit + 3])
        room[WORTHS + index] = total / 2
    return moves, room[WORTHS:]


def give_back(view: ds.View, gifts: ds.Moves) -> int:
    """The card that it will miss least, and then the next."""
    gift = 0
    for _ in range(view.to_give):
        cards, worths = weigh(view, view.hand ^ gift, spare_cards(view.hand ^ gift))
        gift |= ds.cards(cards[np.argmax(worths)])
    for offered in gifts:
        if ds.cards(offered) == gift:
            return int(offered)
    return int(gifts[0])  # a caller has ruled that one out


@ds.strategy(give_back=give_back, ranges={"patience": (-10, 10), "noise": (0, 10)})
def expert(view: ds.View, moves: ds.Moves, patience: float = 0.0, noise: float = 0.0) -> int:
    """Counts cards, plans its finish, and weighs the rest as it learnt to in self-play.

    `patience` is added to the worth of the pass. With a `noise` of 1, it draws each move by its
    odds instead of taking the best.
    """
    moves, worths = weigh(view, view.hand, cleanest(view, moves))
    worths[0] += patience * (moves[0] == ds.PASS)
    for index in range(len(moves) if noise else 0):
        worths[index] -= noise * np.log(-np.log(view.random() + 1e-300))
    return int(moves[np.argmax(worths)])
