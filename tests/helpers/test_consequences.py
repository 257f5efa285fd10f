"""The rule-aware helpers, held to the reference."""

import collections
import random

import numba
import pytest

import daifugo_sim as ds
from daifugo_sim.testing import reference
from daifugo_sim.view.view import widest

pytestmark = pytest.mark.usefixtures("plain_helpers")

RULE_SETS = [
    "jack-back+spade-three+fallen-millionaire",
    "japanese+players=5+jack-back+sequence-revolution=3",
    "president+players=3+stop=2T+reverse=9+skip=5+foul-two",
    "players=6+jokers=2+pass-lock+reverse=4J+skip=67+foul-eight+foul-two+foul-spade-three",
]


def told(view, move):
    return (
        ds.stops(view, move),
        ds.flips(view, move),
        ds.fouls(view, move),
        ds.leaves_foul(view, move),
        ds.next_seat(view, move),
        ds.stop_cards(view),
    )


compiled = numba.njit(told)


def in_both(view, move):
    plain = told(view, move)
    assert compiled(widest(view), move) == plain
    return plain


def by_the_reference(match, move):
    """Make a move, and tell the same facts. The order and the turn are None if the hand ends."""
    now, rules, seat = match.position(), match.options, match.seat
    is_play = move != "pass"
    rest = reference.without(match.held[seat], reference.cards_of(move) if is_play else [])
    match.play(move)
    after = match.position()
    turned = now["revolution"] ^ (is_play and reference.is_revolution(move, rules))
    last_plays = reference.legal_moves(" ".join(rest), rules=rules) if len(rest) < 7 else rest
    orders = [reference.is_inverted(at["table"], at["revolution"], rules) for at in (now, after)]
    return (
        is_play and reference.clears(move, now["table"], rules),
        None if match.over else orders[0] != orders[1],
        not rest and reference.is_foul(move, now["revolution"], rules),
        bool(rest)
        and all(play != "pass" and reference.is_foul(play, turned, rules) for play in last_plays),
        None if match.over else match.seat,
        ds.parse_cards(" ".join(rank + suit for rank in rules.stop for suit in "cdhs")),
    )


def test_they_tell_what_the_reference_does():
    rng, held = random.Random(1), collections.Counter()
    for seed, rules in enumerate([*RULE_SETS * 2, "uecda", "uecda"]):
        game = ds.Game(seed, rules=rules, hands=1)
        match = reference.Match([game.held], rules)
        while not game.over:
            move = rng.choice([game.ask("greedy")] * 8 + game.legal_moves()[-2:])
            found = in_both(game.view(), ds.parse_move(move, rules))
            for index, expected in enumerate(by_the_reference(match, move)):
                assert expected in (None, found[index]), (index, rules, move, game)
                held[index] += bool(expected)
            game.play(move)
    assert min(held.values()) >= 3


@pytest.mark.parametrize(
    ("hand", "move", "rules", "fouls", "leaves_foul"),
    [
        ("2c 2d", "2c 2d", "foul-two", True, False),
        ("5c 5d 5h 5s 3c", "5c 5d 5h 5s", "foul-two", False, True),
        ("5c 5d 5h 5s 2c", "5c 5d 5h 5s", "foul-two", False, False),
        ("2c 2d 2h 2s", "2c 2d 2h 2s", "foul-two", True, False),
        ("5c 2c JK", "5c", "foul-two", False, False),
        ("5c JK JK", "5c JK", "japanese", False, True),
        ("3c 3s", "3c", "foul-spade-three", False, True),
        ("3c 3s", "3c 3s", "foul-spade-three", False, False),
    ],
)
def test_fouls_at_their_edges(hand, move, rules, fouls, leaves_foul):
    view = ds.Game.from_position([hand, "4d", "6d", "7d"], rules=rules).view()
    assert in_both(view, ds.parse_move(move))[2:4] == (fouls, leaves_foul)


@pytest.mark.parametrize(("move", "count"), [("3c", 1), ("7c 7d", 4), ("Qc", 4), ("pass", 0)])
def test_a_play_sheds_its_cards_and_the_most_that_its_choices_can(move, count):
    hands = ["3c 5c 5d 5h 7c 7d Qc", "4d", "6d"]
    view = ds.Game.from_position(hands, rules="give=7+bomb=Q").view()
    assert ds.sheds(view, ds.parse_move(move)) == count


def test_a_place_is_worth_the_points_of_this_hand():
    for hands, points in [(2, [6, 1, -2]), (1, [9, 0, 0])]:
        view = ds.Game(1, rules="players=3+points=6,1,-2+final-points=9,0,0", hands=hands).view()
        assert [ds.points_for(view, place) for place in range(3)] == points
    with pytest.raises(ValueError, match="a place is from 0"):
        ds.points_for(view, 3)
