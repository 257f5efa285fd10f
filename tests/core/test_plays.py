"""Cards by suit, as plain integers."""

from daifugo_sim.core.cards import CARDS, subtract
from daifugo_sim.core.moves import cards
from daifugo_sim.core.plays import by_suit, cards_in, move_of, play_of, subtract_suits
from tests.core.agreeing import every_move


def test_every_move_has_a_play_that_takes_its_cards():
    for move in every_move().tolist():
        assert move_of(play_of(move)) == move
        assert subtract_suits(by_suit(CARDS), cards_in(play_of(move))) == by_suit(
            subtract(CARDS, cards(move))
        )
