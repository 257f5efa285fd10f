"""Drop the dominated moves, then pick at random among the rest."""

from typing import NamedTuple

import daifugo_sim as ds


class Option(NamedTuple):
    move: int
    plays_left: int
    strength: int


def dominates(a: Option, b: Option) -> bool:
    return a[1:] != b[1:] and a.plays_left <= b.plays_left and a.strength <= b.strength


def play(view, moves):
    options = [
        Option(m, ds.fewest_plays(view, view.hand & ~ds.cards(m)), ds.strength(m, view.inverted))
        for m in moves.tolist()
        if m != ds.PASS
    ]
    front = [o for o in options if not any(dominates(other, o) for other in options)]
    return front[view.random_below(len(front))].move
