"""Ask a list of rule objects in turn; the first with an opinion decides."""

from abc import ABC, abstractmethod

import daifugo_sim as ds


class Rule(ABC):
    @abstractmethod
    def choose(self, view, plays):
        """Return a move, or None to defer to the next rule."""


class GoOut(Rule):
    def choose(self, view, plays):
        for move in plays:
            if ds.cards(move) == view.hand:
                return move
        return None


class BlockNextPlayer(Rule):
    def __init__(self, threshold):
        self.threshold = threshold

    def choose(self, view, plays):
        seat = (view.seat + 1) % 4
        if 0 < view.counts[seat] <= self.threshold:
            return max(
                plays, key=lambda m: (ds.size(m) > view.counts[seat], ds.strength(m, view.inverted))
            )
        return None


class SaveJoker(Rule):
    def choose(self, view, plays):
        if view.table != ds.PASS and ds.size(view.hand) > 4 and all(map(ds.has_joker, plays)):
            return ds.PASS
        return None


class PlayLow(Rule):
    def choose(self, view, plays):
        return min(
            plays, key=lambda m: (ds.has_joker(m), ds.strength(m, view.inverted), -ds.size(m))
        )


RULES = [GoOut(), BlockNextPlayer(threshold=2), SaveJoker(), PlayLow()]


def play(view, moves):
    plays = [m for m in moves if m != ds.PASS]
    for rule in RULES:
        move = rule.choose(view, plays)
        if move is not None:
            return move
    raise RuntimeError("no rule produced a move")
