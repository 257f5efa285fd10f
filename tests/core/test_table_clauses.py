"""Each clause of the other tables, by a position made for it.

The clauses on which plays are legal have their positions in tests/data/table-moves.jsonl.
"""

from collections import Counter

import pytest

import daifugo_sim as ds
from daifugo_sim.core.baselines import greedy_move
from daifugo_sim.core.masks import masks_of
from daifugo_sim.notation.positions import table_after

pytestmark = pytest.mark.usefixtures("each_tier")

OTHERS = ["4d 6d Kd", "4h 6h Kh", "4s 6s Ks"]


def after(moves, hand, rules, others=OTHERS, **position):
    game = ds.Game.from_position([hand, *others], rules=rules, **position)
    for move in filter(None, moves.split(", ")):
        game.play(move)
    return game


def second_hand(rules, seed=1):
    """A game at the start of hand 2, and the seats from Millionaire to Beggar."""
    game = ds.Game(seed, rules=rules)
    while game.view().hand_number == 1:
        game.play(game.ask("greedy"))
    return game, game.to_record()["hands"][0]["finish"]


@pytest.mark.parametrize(
    ("rules", "sizes"),
    [
        ("players=3", "18 18 17"),
        ("players=5+jokers=0", "11 11 10 10 10"),
        ("jokers=2", "14 14 13 13"),
    ],
)
def test_v1_the_cards_go_round_from_any_seat(rules, sizes):
    sizes = tuple(map(int, sizes.split()))
    seen = Counter(ds.Game(seed, rules=rules).view().counts for seed in range(40))
    assert set(seen) == {sizes[first:] + sizes[:first] for first in range(len(sizes))}


@pytest.mark.parametrize(
    ("players", "trades"), [(3, [(2, 0)]), (5, [(4, 0), (3, 1)]), (6, [(5, 0), (4, 1)])]
)
def test_v1_places_have_their_points_and_commoners_trade_nothing(players, trades):
    game, finish = second_hand(f"players={players}")
    assert [game.points[seat] for seat in finish] == list(range(players))[::-1]
    while game.view().to_give:
        game.play(game.legal_moves()[0])
    exchange = game.to_record()["hands"][1]["exchange"]
    ways = [(finish.index(each["from"]), finish.index(each["to"])) for each in exchange]
    assert ways == trades + [way[::-1] for way in trades]


def test_v2_two_jokers_are_alike():
    game = after("JK, pass, pass, pass", "5c JK JK", "jokers=2")
    assert (game.view().hand, game.view(1).unseen & ds.JOKER) == (ds.parse_cards("5c JK"), ds.JOKER)
    assert game.legal_moves() == ["5c", "JK", "5c JK"]
    apart = after("", "5c", "jokers=2", ["JK", "JK", "6s"]).view()
    assert apart.unseen == ds.parse_cards("6s JK JK")


def test_v2_spade_three_is_for_a_lone_joker_only():
    game = after("5c JK, Kd JK", "5c 9c JK", "jokers=2+spade-three", ["4d Kd JK", *OTHERS[1:]])
    assert (game.seat, game.view().table) == (2, ds.parse_move("Kd JK"))


def test_v2_greedy_cannot_cover_one_joker_with_the_other():
    rules = masks_of(ds.Rules(jokers=2))
    table = table_after("JK", False, rules, 0)[0]
    assert greedy_move(ds.parse_cards("2s JK"), table, rules) == ds.PASS


def test_v2_both_jokers_may_be_a_tribute_and_a_gift():
    cards = [rank + suit for rank in "3456789TJQKA2" for suit in "cdhs"] + ["JK", "JK"]
    hand = {"deal": [" ".join(cards[n : n + 18]) for n in (0, 18, 36)], "turns": []}
    hand["exchange"] = [{"from": 2, "to": 0, "cards": "JK JK"}]
    record = {"format": 2, "rules": ["players=3", "jokers=2"], "titles": [0, 1, 2], "hands": [hand]}
    game = ds.Game.from_record(record)
    assert len(game.legal_moves()) == len({*game.legal_moves()}) == 19 * 18 // 2 + 1
    (other := game.copy()).play("3c JK")
    game.play("JK JK")
    assert [[hand.count("JK") for hand in each.held] for each in (game, other)] == [
        [0, 0, 2],
        [1, 0, 1],
    ]


@pytest.mark.parametrize(
    ("rules", "play", "flips"),
    [
        ("big-groups", "5c 5d 5h 5s JK", True),
        ("big-groups+no-revolution", "5c 5d 5h 5s JK", False),
        ("sequence-revolution=4", "3c 4c 5c JK", True),
        ("sequence-revolution=4", "3c 4c 5c", False),
        ("sequence-revolution=3+no-revolution+quiet-sequences", "3c 4c 5c JK", True),
    ],
)
def test_v4_v5_what_causes_a_revolution(rules, play, flips):
    assert after(play, "3c 4c 5c 5d 5h 5s 9c JK", rules).view().revolution == flips


def test_v8_a_pass_bars_until_the_table_clears():
    game = after("3c, pass, 4h, pass, 5c", "3c 5c 7c 9c", "pass-lock")
    assert (game.seat, game.view().passed) == (2, (False, True, False, True))
    game = after("3c, pass, 4h, pass, 5c, pass, 7c", "3c 5c 7c 9c", "pass-lock")
    assert (game.seat, game.view().waiting) == (1, (False, True, True, True))


@pytest.mark.parametrize(
    ("rules", "play", "seat"),
    [("stop=none", "8c", 1), ("stop=2", "8c", 1), ("stop=28", "8c", 0), ("stop=28", "2c", 0)],
)
def test_v9_the_ranks_that_stop(rules, play, seat):
    assert after(play, "3c 8c 2c", rules).seat == seat


@pytest.mark.parametrize(
    ("moves", "seat"),
    [
        ("5c", 3),
        ("5c 5d", 3),
        ("5c, 6s", 2),
        ("5c, pass, pass, pass, 3c", 3),
        ("5c, pass, pass, pass, 5d", 1),
        ("3c, pass, pass, pass, 5c 5d, pass, pass, pass", 3),
    ],
)
def test_v10_a_reverse_lasts_until_the_next(moves, seat):
    assert after(moves, "3c 5c 5d", "reverse=5").seat == seat


@pytest.mark.parametrize(
    ("rules", "moves", "seat"),
    [
        ("skip=5", "5c", 2),
        ("skip=5", "5c 5d", 3),
        ("skip=5", "5c JK", 2),
        ("skip=5", "5c 5d 5h", 0),
        ("skip=35", "3c JK 5c", 3),
        ("skip=5+reverse=5", "5c", 2),
        ("skip=5+reverse=5", "5c, pass", 1),
        ("skip=5+pass-lock", "5c, 6h, pass, pass", 1),
        ("skip=5+quiet-sequences", "3c JK 5c", 1),
    ],
)
def test_v11_each_card_skips_one_more_and_bars_nobody(rules, moves, seat):
    assert after(moves, "3c 5c 5d 5h JK", rules).seat == seat


def test_v12_a_quiet_sequence_has_no_effects_but_can_foul():
    rules = "quiet-sequences+jack-back+reverse=9+skip=T+foul-eight"
    view = after("8c 9c Tc Jc", "8c 9c Tc Jc", rules).view()
    assert (view.seat, view.inverted, view.direction, view.finished[0]) == (1, False, 1, 3)
    assert view.table == ds.parse_move("8c 9c Tc Jc")


def test_v13_who_leads():
    for seed in range(8):
        first = ds.Game(seed, rules="opener=2s")
        assert "2s" in first.held[first.seat]
        game, finish = second_hand("leader=millionaire+no-exchange", seed)
        assert game.seat == finish[0]
        game, _ = second_hand("leader=opener+opener=2s", seed)
        while game.view().to_give:
            game.play(game.legal_moves()[-1])
        assert "2s" in game.held[game.seat]


@pytest.mark.parametrize(
    ("rule", "last", "revolution", "fouls"),
    [
        ("foul-joker", "5c JK", False, True),
        ("foul-joker", "2c", False, False),
        ("foul-eight", "7c 8c 9c", True, True),
        ("foul-eight", "7c JK 9c", False, False),
        ("foul-spade-three", "3s", False, True),
        ("foul-spade-three", "3c 3s", False, False),
        ("foul-two", "2c", False, True),
        ("foul-two", "2c", True, False),
        ("foul-two", "3c", True, True),
        ("foul-two", "3c 3d 3h 3s", False, False),
    ],
)
def test_v14_which_last_plays_are_fouls(rule, last, revolution, fouls):
    assert after(last, last, rule, revolution=revolution).view().finished[0] == 3 * fouls


def test_v14_jack_back_is_no_revolution():
    assert after("3c", "3c", "foul-two+jack-back", table="Jd").view().finished[0] == 0


def test_v14_each_foul_and_the_fall_take_the_lowest_place_still_free():
    hands, rules = ["8d", "5h", "9s", "6c", "7c"], "foul-eight+fallen-millionaire"
    game = after("8c, 8d", "8c", rules, hands, titles=[1, 2, 3, 0, 4, 5])
    assert game.view().finished == (5, 4, -1, -1, -1, -1)
    game.play("5h")
    assert game.view().finished == (5, 4, 0, 3, -1, -1)
