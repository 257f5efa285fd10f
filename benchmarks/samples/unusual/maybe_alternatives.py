"""Partial strategies return None, and `first_of` glues them into a total one."""

from collections.abc import Callable
from typing import Optional

import daifugo_sim as ds

Partial = Callable[..., Optional[int]]


def pick(test) -> Partial:
    return lambda view, moves: next((m for m in moves if test(view, m)), None)


def when(condition, strategy: Partial) -> Partial:
    return lambda view, moves: strategy(view, moves) if condition(view) else None


def first_of(*strategies: Partial) -> Partial:
    def run(view, moves):
        return next((m for s in strategies if (m := s(view, moves)) is not None), None)

    return run


policy = first_of(
    pick(lambda v, m: ds.cards(m) == v.hand),
    when(lambda v: v.table == ds.PASS, pick(lambda v, m: ds.size(m) == 3 and not ds.has_joker(m))),
    when(
        lambda v: ds.size(v.table) > 1 and ds.size(v.hand) > 9,
        pick(lambda v, m: ds.strength(m, v.inverted) < 0 and len(v.turns) < 4),
    ),
    lambda view, moves: ds.greedy(view, moves),
)


def play(view, moves):
    return policy(view, moves)
