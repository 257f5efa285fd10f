"""V15 to V20, `sequence-jokers=beyond` and `opener=drawn`, each in the game's notation."""

import pytest

from daifugo_sim.testing.reference import DECK, RANKS, Match, clears, legal_moves, sequences
from tests.testing.test_reference_tables import dealt, played

REAL = list(DECK[:52])


def deal_of(cards):
    return [" ".join(cards[seat::4]) for seat in range(4)]


def test_v3_a_joker_stands_one_place_beyond_each_end():
    rules = "jokers=2+sequence-jokers=beyond"
    assert sorted(sequences(["3h", "4h", "JK"], 3, rules)) == ["3h 4h JK", "JK 3h 4h"]
    assert sorted(sequences(["Ah", "2h", "JK", "JK"], 4, rules)) == ["JK Ah 2h JK", "JK JK Ah 2h"]
    assert legal_moves("Ah 2h JK", ["Kc Ac 2c"], False, rules) == ["Ah 2h JK", "pass"]
    assert legal_moves("3h 4h JK", ["3c 4c 5c"], True, rules) == ["JK 3h 4h", "pass"]
    assert not list(sequences([*REAL[::4], "JK"], 14, rules))


def test_v13_a_drawn_seat_stands_for_the_holder():
    deals = [deal_of(DECK)]
    assert Match(deals, "opener=drawn").seat == 0
    assert Match(deals, "opener=drawn", openers=[2]).seat == 2
    later = "opener=drawn+no-exchange"
    assert Match(deals, later, [0, 1, 2, 3], openers=[2]).seat == 3
    assert Match(deals, f"{later}+leader=opener", [0, 1, 2, 3], openers=[2]).seat == 2


@pytest.mark.parametrize("openers", [[], [4], [0, 0]])
def test_v13_openers_must_be_a_seat_for_each_hand(openers):
    with pytest.raises(ValueError, match="openers must be"):
        Match([deal_of(DECK)], "opener=drawn", openers=openers)


def test_v15_bombs_then_gives_then_discards_and_then_the_stop():
    rules = "jokers=2+discard=7+give=8+bomb=9"
    match = played(rules, "4c 5c 7c 8c 9c JK JK, 4d Jd, Jh Kh, Ks", "7c 8c 9c")
    assert (match.task, match.seat, match.to_give) == ("bomb", 0, 0)
    assert match.legal_moves() == sorted(f"bomb {rank}" for rank in RANKS)
    match.play("bomb J")
    assert (match.task, match.legal_moves()) == ("give", ["give 4c", "give 5c", "give JK"])
    match.play("give JK")
    assert (match.task, match.position()["table"]) == ("discard", ["7c 8c 9c"])
    match.play("discard 5c")
    assert (match.task, match.seat, match.position()["table"]) == ("play", 0, [])
    assert match.held == [["4c", "JK"], ["4d", "JK"], ["Kh"], ["Ks"]]
    turns = match.record()["hands"][0]["turns"]
    assert turns[1:] == [[0, "bomb J"], [0, "give JK"], [0, "discard 5c"]]


def test_v15_a_gift_goes_to_a_skipped_player_in_the_new_direction():
    match = played("give=7+reverse=7+skip=7", "4c 5c 7c, 4d, 5h, 6s", "7c, give 4c")
    assert (match.held[3], match.waiting) == (["4c", "6s"], [2, 1])


@pytest.mark.parametrize(
    ("rules", "hands", "moves", "places"),
    [
        ("give=7", "7c, 4d, 5h, 6s", "7c", {0: 0}),
        ("give=7+foul-two", "7c 7d 2c, 4d, 5h, 6s", "7c 7d, give 2c", {0: 0}),
        ("give=7+quiet-sequences", "5c 6c 7c 2c, 4d, 5h, 6s", "5c 6c 7c", {}),
        ("bomb=Q+reverse=Q", "4c Qc, 4d, 4h, 4s", "Qc, bomb 4", {0: 0, 3: 1, 2: 2, 1: 3}),
        ("bomb=Q+fallen-millionaire", "5c Qc, 4d, 4h, 6s", "Qc, bomb 4", {1: 0, 2: 3}),
        ("bomb=Q+fallen-millionaire", "5c Qc, 6d, 4h, 4s", "Qc, bomb 4", {2: 0, 3: 1}),
    ],
)
def test_v15_places_when_seat_2_was_the_millionaire(rules, hands, moves, places):
    match = played(rules, hands, moves, titles=[1, 2, 0, 3])
    assert (match.places, match.task) == (places, "play")


@pytest.mark.parametrize(
    ("rules", "hand", "choice"),
    [
        ("give=J", "4d 4h Jc Kd Ks JK", "give 4d"),
        ("discard=J+jack-back+stop=J", "4d 4h Jc Kd Ks JK", "discard Kd"),
        ("bomb=J+jack-back", "4d Jc Kd JK", "bomb K"),
        ("bomb=J", "Jc JK", "bomb 3"),
    ],
)
def test_v15_greedy_parts_with_its_weakest_card(rules, hand, choice):
    assert played(rules, f"{hand}, 4c, 5h, 6s", "Jc").greedy() == choice


@pytest.mark.parametrize(
    ("rules", "hand", "table", "covers"),
    [
        ("rank-lock+equal-covers", "4h 5h 6h 7h JK", "4c, 5d", "6h, JK"),
        ("rank-lock", "7h 9h", "4c, 6d", "7h, 9h"),
        ("rank-lock", "6h 9h JK", "4c 4d, 5d 5s", "6h JK"),
        ("rank-lock", "9h Th Jh", "3c 4c 5c, 4d 5d 6d", "9h Th Jh"),
        ("partial-lock", "9c 9h 9s", "4c 4d, 5c JK", "9c 9h, 9c 9s"),
        ("partial-lock", "9c 9d 9h JK", "4c 4d, 5c 5h, 6c 6h", "9c 9h, 9c JK, 9h JK"),
        ("partial-lock", "Qc Qh Kh Ac JK", "3c 4c 5c, 9c Tc Jc", "Qc JK Ac"),
    ],
)
def test_v16_v17_locks(rules, hand, table, covers):
    assert ", ".join(legal_moves(hand, table.split(", "), False, rules)[:-1]) == covers


@pytest.mark.parametrize(
    ("play", "table", "expected"),
    [
        ("5h 5s", ["4c 4d", "5c 5d"], True),
        ("5s", ["5c", "5d", "5h"], True),
        ("5c 5d 5h 5s", [], True),
        ("5h JK", ["5c 5d"], False),
        ("5h 5s", ["4c 4d"], False),
        ("5c 5d 5h JK", [], False),
    ],
)
def test_v18_all_four_real_cards_clear_the_table(play, table, expected):
    assert clears(play, table, "completion+equal-covers") == expected


def test_v19_final_points_are_for_the_last_deal():
    match = Match([deal_of(DECK)] * 2, "points=6,4,2,0+final-points=80,40,20,-10")
    while not match.over:
        match.play(match.greedy())
    first, last = (hand["finish"] for hand in match.record()["hands"])
    earlier = [match.points[seat] - won for seat, won in zip(last, (80, 40, 20, -10), strict=True)]
    assert [earlier[last.index(seat)] for seat in first] == [6, 4, 2, 0]


@pytest.mark.parametrize(
    ("players", "counts", "gifts"),
    [
        (6, "3,2,1", [(0, 5, 3), (1, 4, 2), (2, 3, 1)]),
        (5, "3,2,1", [(0, 4, 3), (1, 3, 2)]),
        (4, "0,2", [(1, 2, 2)]),
        (4, "0", []),
    ],
)
def test_v19_who_trades_how_many(players, counts, gifts):
    match = dealt(f"players={players}+exchange={counts}", titles=range(players))
    while match.task == "exchange":
        match.play(match.greedy())
    exchange = match.record()["hands"][0]["exchange"]
    found = [(gift["from"], gift["to"], len(gift["cards"].split())) for gift in exchange]
    assert found == [(lower, higher, count) for higher, lower, count in gifts] + gifts


@pytest.mark.parametrize(
    ("opener", "blind", "stand_in"), [("3d", ["3d", "3h"], "3s"), ("2s", ["2s", "3c"], "3d")]
)
def test_v20_the_next_card_dealt_stands_for_a_blind_opener(opener, blind, stand_in):
    match = Match([deal_of([c for c in DECK if c not in blind])], f"blind=2+opener={opener}")
    assert stand_in in match.held[match.seat]


@pytest.mark.parametrize("cards", [DECK, REAL[1:], [*DECK[3:], "JK"], [*DECK[3:], "2s"]])
def test_v20_a_deal_must_lack_just_so_many_real_cards(cards):
    with pytest.raises(ValueError, match="less 2 real cards"):
        Match([deal_of(cards)], "blind=2")
