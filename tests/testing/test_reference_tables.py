"""The clauses of other tables, each in the game's notation."""

import pytest

from daifugo_sim.testing.reference import (
    Match,
    greedy_move,
    is_foul,
    is_revolution,
    legal_moves,
    options_of,
    without,
)


def dealt(rules, *hands, titles=None):
    """A match in which the seats hold these cards, and the rest of the deck as it comes."""
    options = options_of(rules)
    hands = [*map(str.split, hands), *([] for _ in range(options.players - len(hands)))]
    spare = without(options.deck, [card for hand in hands for card in hand])
    for hand, size in zip(hands, options.hand_sizes[0], strict=True):
        hand += [spare.pop(0) for _ in range(size - len(hand))]
    return Match([[" ".join(hand) for hand in hands]], rules, titles)


def played(rules, hands, moves, titles=None):
    """The end of a hand: the seats hold only these cards, and seat 0 leads these moves."""
    match = dealt(f"{rules}+no-exchange+leader=opener", "3d", titles=titles)
    match.held = [hand.split() for hand in hands.split(", ")]
    for move in moves.split(", "):
        match.play(move)
    return match


@pytest.mark.parametrize(
    ("rules", "hand", "table", "covers"),
    [
        ("jokers=2", "7h 8h JK JK", "3c 4c 5c 6c", "7h 8h JK JK, JK 7h 8h JK, JK JK 7h 8h"),
        ("jokers=2", "5h 6h JK JK", "3c 4c 5c", "5h 6h JK, JK 5h 6h"),
        (
            "jokers=2+sequence-jokers=inner",
            "5h 6h 8h JK JK",
            "3c 4c 5c 6c",
            "5h 6h JK 8h, 5h JK JK 8h",
        ),
        ("jokers=2+no-overlap", "8h 9h JK JK", "3c 4c 5c 6c", "8h 9h JK JK, JK 8h 9h JK"),
        ("jokers=2+equal-covers", "2c JK", "JK", ""),
        ("jokers=2+equal-covers", "2c 2d", "JK JK", ""),
        ("jokers=2+equal-covers", "9h JK JK", "9c 9d", "9h JK, JK JK"),
        ("jokers=2+big-groups", "9c 9d 9h 9s JK", "5c 5d 5h 5s JK", "9c 9d 9h 9s JK"),
    ],
)
def test_v2_to_v7_covers(rules, hand, table, covers):
    assert ", ".join(legal_moves(hand, [table], False, rules)[:-1]) == covers


def test_v2_greedy_prefers_the_fewest_jokers():
    assert greedy_move("5c Kc Kd JK JK", ["4c 4d 4h"], False, "jokers=2") == "Kc Kd JK"
    assert greedy_move("JK JK", [], False, "jokers=2") == "JK"


@pytest.mark.parametrize(
    ("rules", "play", "expected"),
    [
        ("jokers=2", "5c 5d JK JK", True),
        ("big-groups", "5c 5d 5h 5s JK", True),
        ("big-groups+no-revolution", "5c 5d 5h 5s JK", False),
        ("sequence-revolution=4", "3c 4c 5c", False),
        ("sequence-revolution=4+no-revolution+quiet-sequences", "3c 4c 5c 6c JK", True),
    ],
)
def test_v4_v5_revolutions(rules, play, expected):
    assert is_revolution(play, rules) == expected


@pytest.mark.parametrize(
    ("rules", "moves", "seat", "waiting", "passed", "direction"),
    [
        ("standard", "5c, pass, 9h", 3, [3, 0, 1], set(), 1),
        ("pass-lock", "5c, pass, 9h", 3, [3, 0], {1}, 1),
        ("pass-lock", "5c, pass, pass, Ts, Jc", 3, [3], {1, 2}, 1),
        ("pass-lock", "5c, pass, pass, Ts, pass", 3, [], set(), 1),
        ("stop=59", "5c", 0, [], set(), 1),
        ("stop=5", "JK 6c 7c", 1, [1, 2, 3], set(), 1),
        ("reverse=5", "5c 5d", 3, [3, 2, 1], set(), -1),
        ("reverse=5", "5c, pass, pass, pass, 6c", 3, [3, 2, 1], set(), -1),
        ("reverse=5T", "5c, Ts", 0, [0, 1, 2], set(), 1),
        ("reverse=5+skip=5", "5c", 2, [2, 1], set(), -1),
        ("skip=5", "5c 5d JK", 3, [3], set(), 1),
        ("skip=5", "5c, pass, pass", 0, [], set(), 1),
        ("skip=567", "5c 6c 7c", 0, [], set(), 1),
        ("skip=5+pass-lock", "5c, 9h", 3, [3, 0, 1], set(), 1),
        ("skip=T+pass-lock", "5c, pass, pass, Ts", 3, [], set(), 1),
        ("skip=J+pass-lock", "5c, pass, 9h, Ts, Jc", 3, [3], {1}, 1),
        ("stop=5+reverse=6+skip=7+quiet-sequences", "5c 6c 7c", 1, [1, 2, 3], set(), 1),
    ],
)
def test_v8_to_v12_turns(rules, moves, seat, waiting, passed, direction):
    match = played(rules, "5c 5d 6c 7c Jc JK, 4d Kd, 9h Kh, Ts Ks", moves)
    assert (match.seat, match.waiting, match.passed) == (seat, waiting, passed)
    assert match.direction == direction
    assert bool(match.position()["table"]) == bool(waiting)


def test_v10_the_next_one_in_follows_the_new_direction():
    assert played("reverse=8", "8c, 4d, 5h, 6s", "8c").seat == 3


@pytest.mark.parametrize(
    ("titles", "exchange"),
    [
        ([2, 1, 0], [(0, 2, 2), (2, 0, 2)]),
        ([3, 0, 2, 4, 1], [(3, 1, 2), (0, 4, 1), (1, 3, 2), (4, 0, 1)]),
    ],
)
def test_v1_commoners_exchange_nothing(titles, exchange):
    match = dealt(f"players={len(titles)}", titles=titles)
    while match.to_give:
        match.play(match.greedy())
    gifts = match.record()["hands"][0]["exchange"]
    assert [(gift["from"], gift["to"], len(gift["cards"].split())) for gift in gifts] == exchange


def test_v2_a_gift_of_either_joker_is_one_gift():
    match = dealt("jokers=2", "", "", "", "JK JK", titles=[0, 1, 2, 3])
    gifts = match.legal_moves()
    assert (gifts.count("3c JK"), gifts.count("JK JK")) == (1, 1)
    match.play("3c JK")
    assert [hand.count("JK") for hand in match.held] == [1, 0, 0, 1]


@pytest.mark.parametrize(("leader", "seat"), [("beggar", 1), ("millionaire", 3), ("opener", 2)])
def test_v13_who_leads_after_the_exchange(leader, seat):
    rules = f"opener=7h+leader={leader}"
    assert dealt(rules, "7h").seat == 0
    match = dealt(rules, "7h", titles=[1, 3, 2, 0])
    match.play(match.greedy())
    match.play("7h")
    assert match.seat == seat


@pytest.mark.parametrize(
    ("rules", "revolution", "fouls", "fair"),
    [
        ("foul-joker", False, "JK, 5c JK, 5c JK 7c", "2c"),
        ("foul-eight+stop=none+quiet-sequences", False, "8c, 6c 7c 8c", "6c 7c JK"),
        ("foul-spade-three", False, "3s", "3h, 3h 3s, 3s JK"),
        ("foul-two", False, "2c, Kc Ac 2c", "3c, Kc Ac JK"),
        ("foul-two", True, "3c, 3c 4c 5c", "2c"),
    ],
)
def test_v14_fouls(rules, revolution, fouls, fair):
    plays = f"{fouls}, {fair}".split(", ")
    assert [play for play in plays if is_foul(play, revolution, rules)] == fouls.split(", ")


@pytest.mark.parametrize(
    ("rules", "hands", "moves", "places"),
    [
        ("foul-two", "2c 2d 2h 2s, 4d, 5h, 6s", "2c 2d 2h 2s", {0: 3}),
        ("foul-two", "3c 3d 3h 3s, 4d, 5h, 6s", "3c 3d 3h 3s", {0: 0}),
        ("foul-two+jack-back", "Jc Qc, 3d, 5h, 6s", "Jc, 3d", {1: 0}),
        ("foul-eight", "8c, 8d, 5h, 6s", "8c, 8d, 5h", {0: 3, 1: 2, 2: 0, 3: 1}),
        ("foul-eight+fallen-millionaire", "8c, 4d, 5h, 6s", "8c", {0: 3}),
        ("foul-eight+fallen-millionaire", "8c, 4d, 5h, 6s", "8c, 4d", {0: 3, 1: 0, 2: 2, 3: 1}),
        ("foul-eight+fallen-millionaire", "4c Kc, 5d Kd, 8h, 6s", "4c, 5d, 8h, 6s", {2: 3, 3: 0}),
    ],
)
def test_v14_places_when_seat_2_was_the_millionaire(rules, hands, moves, places):
    assert played(rules, hands, moves, titles=[1, 2, 0, 3]).places == places


def test_v14_a_millionaire_who_is_left_last_keeps_their_cards():
    match = played("players=3+foul-eight+fallen-millionaire", "8c, 4d, 5h", "8c, 4d", [1, 2, 0])
    assert (match.over, match.points, match.held) == (True, [0, 2, 1], [[], [], ["5h"]])


def test_titles_are_recorded_in_format_2_and_must_be_places():
    record = dealt("jack-back", titles=(1, 0, 3, 2)).record()
    assert (record["format"], record["titles"]) == (2, [1, 0, 3, 2])
    assert dealt("jack-back+no-exchange+players=4").record()["format"] == 1
    with pytest.raises(ValueError, match="titles must be"):
        dealt("standard", titles=[0, 1, 2, 2])
