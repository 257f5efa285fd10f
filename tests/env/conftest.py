import pytest

import daifugo_sim as ds
from daifugo_sim.core.match.dealing import deal, deals_for
from daifugo_sim.core.seats import packed_by_seat
from daifugo_sim.env import Spaces
from daifugo_sim.game.game import history_of
from daifugo_sim.testing import reference


class Deals(list):
    """A seed's deals. Under uecda each later one starts with the winner of the hand before."""

    match = None

    def __init__(self, game):
        super().__init__(hand["deal"] for hand in game.to_record()["hands"])
        self.state = history_of(game).state

    def __getitem__(self, index):
        if not (index and self.state.setup.rules.uecda):
            return super().__getitem__(index)
        finish, hands = self.match.record()["hands"][-1]["finish"], [0] * 5
        titles = packed_by_seat(map(finish.index, range(5)))
        setup = self.state.setup
        deals = deals_for(setup.seed, self.state.number, setup.seat_mode, 5)
        deal(deals, index + 1, titles, self.state.rules, hands)
        return [*map(ds.format_cards, hands)]


class Referee:
    """The reference's match, taking a gift of two a card at a time as the environments do."""

    def __init__(self, deals, rules):
        self.match, self.chosen = reference.Match(deals, rules), []
        deals.match = self.match
        self.text = Spaces(rules).format_action

    def legal(self):
        match = self.match
        if match.to_give:
            return sorted(set(reference.without(match.held[match.seat], self.chosen)))
        if match.task == "play":
            return match.legal_moves()
        cards = [choice.split()[1] for choice in match.legal_moves()]
        return [card + "c" * (match.task == "bomb") for card in cards]

    def check(self, mask):
        assert sorted(map(self.text, mask.nonzero()[0])) == self.legal()

    def act(self, action):
        self.chosen.append(self.text(action))
        if (task := self.match.task) in ("bomb", "give", "discard"):
            self.match.play(f"{task} {self.chosen.pop().removesuffix('c' * (task == 'bomb'))}")
        elif len(self.chosen) >= self.match.to_give:
            is_gift = self.match.to_give
            self.match.play(reference.written(self.chosen) if is_gift else self.chosen[0])
            self.chosen = []

    def earned(self, seat, reward):
        points = self.match.points
        if reward == "points":
            return points[seat]
        return (self.match.over and points[seat] == max(points)) / points.count(max(points))


@pytest.fixture
def referee_of():
    """A referee with the deals of one match of a seed, as `simulate` has them with fixed seats."""

    def make(seed, match, rules, hands):
        players = ["greedy"] * rules.players
        game = ds.replay(players, seed=seed, match=match, seats="fixed", rules=rules, hands=hands)
        return Referee(Deals(game), rules.names)

    return make
