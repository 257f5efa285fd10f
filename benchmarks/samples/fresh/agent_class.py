"""An agent object that leads and follows with separate methods."""

from functools import cached_property

import daifugo_sim as ds


class Agent:
    def __init__(self, view, moves):
        self.view = view
        self.plays = [m for m in moves if m != ds.PASS]

    @cached_property
    def turns_needed(self):
        return ds.fewest_plays(self.view, self.view.hand)

    def progress(self, move):
        rest = self.view.hand & ~ds.cards(move)
        return self.turns_needed - ds.fewest_plays(self.view, rest)

    def power(self, move):
        return ds.strength(move, self.view.inverted)

    def lead(self):
        return max(self.plays, key=lambda m: (self.progress(m), -self.power(m)))

    def follow(self):
        for move in sorted(self.plays, key=self.power):
            gain = self.progress(move)
            if gain > 0 or (gain == 0 and ds.stops(self.view, move)):
                return move
        if self.turns_needed <= 2:
            return max(self.plays, key=self.power)
        return ds.PASS

    def act(self):
        return self.lead() if self.view.table == ds.PASS else self.follow()


def play(view, moves):
    return Agent(view, moves).act()
