"""A user's strategies. Saved runs beside this file were begun with it, so leave it as it is."""

import random
from types import SimpleNamespace

import numpy as np

import daifugo_sim as ds

WORTH = np.arange(14) * 2.0
STYLE = SimpleNamespace(place=-1)


def cost(move, inverted):
    return WORTH[ds.strength(move, inverted)] - 3 * ds.size(move)


def last_gift(view, moves):
    return moves[-1]


@ds.strategy(give_back=last_gift, ranges={"risk": (0, 1)})
def careful(view, moves, risk=0.75, late=False):
    """Plays its cheapest move, or now and then greedy's."""
    view.memory[0] += 1
    view.float_memory[5] += view.random()
    if view.float_memory[5] % 1 > risk or (late and view.memory[0] > 30):
        return ds.greedy(view, moves)
    best = moves[-1]
    for move in moves:
        if move != ds.PASS and cost(move, view.inverted) < cost(best, view.inverted):
            best = move
    return best


@ds.strategy(jit=False, give_back=ds.random)
def plain(view, moves):
    return careful(view, moves, risk=0.25) if view.hand_number % 2 else random.choice(moves)


@ds.strategy(jit=False)
def styled(view, moves):
    return moves[STYLE.place]


class Dice:
    @property
    def roll(self):
        return random.randrange(6)


DICE = Dice()


@ds.strategy(jit=False)
def dicer(view, moves):
    return moves[DICE.roll % len(moves)]
