"""Comparable candidate objects with lazily computed properties."""

from functools import cached_property, total_ordering

import daifugo_sim as ds


@total_ordering
class Candidate:
    """A legal move seen in the context of the current decision."""

    def __init__(self, view, move):
        self.view = view
        self.move = move

    @cached_property
    def remainder(self):
        return self.view.hand & ~ds.cards(self.move)

    @cached_property
    def retains_stopper(self):
        return bool(self.remainder & ds.stop_cards(self.view)) or bool(ds.has_joker(self.remainder))

    @cached_property
    def priority(self):
        return (
            self.remainder == 0,
            self.move != ds.PASS,
            self.retains_stopper,
            2 * ds.size(self.move) - ds.strength(self.move, self.view.inverted),
        )

    def __eq__(self, other):
        return self.priority == other.priority

    def __lt__(self, other):
        return self.priority < other.priority

    def __repr__(self):
        return f"Candidate({ds.format_move(self.move)!r})"


def play(view, moves):
    return max(Candidate(view, move) for move in moves).move
