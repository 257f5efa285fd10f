"""Each clause of docs/rules.md on the table and the match, by a position made for it.

The clauses on which plays are legal have their positions in tests/data/moves.jsonl.
"""

import pytest

import daifugo_sim as ds
from daifugo_sim.core.baselines import greedy_move
from daifugo_sim.core.masks import masks_of
from daifugo_sim.notation.positions import table_after

pytestmark = pytest.mark.usefixtures("each_tier")

HANDS = ["3c 5c 5d 5h 5s 8c 9c Tc Jc JK", "4d 6c 8d 9d Jd", "3s 7h 9h Jh 2h", "4s 7s Ks"]
SUITS = [" ".join(rank + suit for rank in "3456789TJQKA2") for suit in "cdhs"]
SECOND_DEAL = [
    "3c 3d 3h 3s 4c 4d 4h 4s 5c 5d 5h 5s 6c",
    "6d 6h 6s 7c 7d 7h 7s 8c 8d 8h 8s 9c 9d",
    "9h 9s Tc Td Th Ts Jc Jd Jh Js Qc Qd Qh",
    "Qs Kc Kd Kh Ks Ac Ad Ah As 2c 2d 2h 2s JK",
]


def after(moves, hands=HANDS, **position):
    game = ds.Game.from_position(hands, **position)
    for move in filter(None, moves.split(", ")):
        game.play(move)
    return game


def second_hand(rules=()):
    """Hand 2, after seats 1, 2, 3 and 0 have finished in that order."""
    first = {
        "deal": [f"{SUITS[0]} JK", *SUITS[1:]],
        "turns": [[seat, SUITS[seat]] for seat in (1, 2, 3)],
    }
    tributes = [{"from": 0, "to": 1, "cards": "5s 6c"}, {"from": 3, "to": 2, "cards": "JK"}]
    second = {"deal": SECOND_DEAL, "turns": [], "exchange": [] if rules else tributes}
    return ds.Game.from_record({"hands": [first, second]}, rules=rules)


def test_c1_play_goes_round_and_skips_those_who_are_out():
    assert [after("3c" + ", pass" * n).seat for n in range(3)] == [1, 2, 3]
    assert after("4s", ["5c", "", "7h", "4s Ks"], seat=3).seat == 0
    assert after("3c", ["3c 5c", "", "7h", "Ks"]).seat == 2


@pytest.mark.parametrize(
    ("play", "clause"), [("4d", "C4"), ("5c 5d 5h 5s JK", "P1"), ("9c Tc", "P2")]
)
def test_c4_p1_p2_only_a_group_or_a_sequence_of_held_cards_may_be_led(play, clause):
    with pytest.raises(ds.IllegalMoveError, match=f"rule {clause}"):
        after(play)


@pytest.mark.parametrize("suit", "cdhs")
def test_p2_greedy_cannot_put_the_joker_above_the_two(suit):
    other = "c" if suit != "c" else "d"
    rules = masks_of(ds.Rules())
    table = table_after(f"K{other} A{other} 2{other}", False, rules, 0)[0]
    assert greedy_move(ds.parse_cards(f"A{suit} 2{suit} JK"), table, rules) == ds.PASS


def test_p5_a_pass_bars_no_later_turn():
    game = after("3c, pass, 7h, pass, pass")
    assert (game.seat, game.legal_moves()) == (1, ["pass", "8d", "9d", "Jd"])


def test_t1_the_table_clears_when_all_the_others_have_passed():
    assert after("3c, 4d, pass, pass").view().table == ds.parse_move("4d")
    game = after("3c, 4d, pass, pass, pass")
    assert (game.seat, game.view().table) == (1, ds.PASS)


@pytest.mark.parametrize("seat", range(4))
def test_t1_everyone_may_cover_a_last_play_and_then_the_next_one_leads(seat):
    hands = [["9c", "4d", "7h", "Ks"][each - seat] for each in range(4)]
    assert after("9c, pass, pass", hands, seat=seat).legal_moves() == ["pass", "Ks"]
    game = after("9c, pass, pass, pass", hands, seat=seat)
    assert (game.seat, game.legal_moves()) == ((seat + 1) % 4, ["4d"])


@pytest.mark.parametrize(
    ("play", "stops"), [("8c", True), ("8c JK", True), ("8c 9c Tc", True), ("JK 9c Tc", False)]
)
def test_t2_a_real_eight_clears_the_table(play, stops):
    game = after(play)
    assert (game.seat, game.view().table) == ((0, ds.PASS) if stops else (1, ds.parse_move(play)))


@pytest.mark.parametrize(
    ("play", "flips"),
    [("5c 5d 5h 5s", True), ("5c 5d 5h JK", True), ("5c 5d 5h", False), ("9c Tc Jc JK", False)],
)
@pytest.mark.parametrize("before", [False, True])
def test_t3_a_group_of_four_flips_the_order_beyond_the_table(play, flips, before):
    assert after(play, revolution=before).view().inverted == before ^ flips
    assert after(f"{play}, pass, pass, pass", revolution=before).view().inverted == before ^ flips


def test_t3_the_covering_play_is_judged_in_the_new_order():
    game = after("5c 5d 5h 5s", ["5c 5d 5h 5s Kc", "4c 4d 4h 4s 6c 6d 6h 6s", "7c", "7d"])
    assert game.legal_moves() == ["pass", "4c 4d 4h 4s"]


def test_t3_each_hand_starts_in_the_normal_order():
    game = ds.Game(1, deal=SECOND_DEAL, rules="no-exchange")
    game.play("3c 3d 3h 3s")
    while (view := game.view()).hand_number == 1:
        inverted = view.inverted
        game.play(game.legal_moves()[view.table != ds.PASS and len(game.legal_moves()) > 1])
    assert (inverted, game.view().inverted) == (True, False)


def test_t4_last_cards_have_all_their_effects():
    view = after("8c 8d 8h 8s", ["8c 8d 8h 8s", "4d", "7h", "Ks"]).view()
    assert (view.seat, view.table, view.inverted, view.finished[0]) == (1, ds.PASS, True, 0)
    for last in ("2c", "JK"):
        assert after(last, [last, "4d", "7h", "Ks"]).view().finished == (0, -1, -1, -1)


def test_m1_titles_and_points_go_by_the_order_out():
    game = after("4d, 7h, pass", ["9c", "4d", "7h", "Ks"], seat=1)
    assert not game.over
    game.play("9c")
    assert (game.over, game.points) == (True, [1, 3, 2, 0])


@pytest.mark.parametrize("seat", range(4))
def test_m2_the_three_of_diamonds_leads_with_any_play(seat):
    game = ds.Game(deal=[SECOND_DEAL[(each - seat) % 4] for each in range(4)])
    assert (game.seat, game.view().to_give) == (seat, 0)
    assert "6c" in game.legal_moves()


def test_m3_the_strongest_cards_go_up_spades_first():
    game = ds.Game(deal=SECOND_DEAL, seed=1)
    while game.view().hand_number == 1:
        game.play(game.ask("greedy"))
    first, second = game.to_record()["hands"]
    millionaire, rich, poor, beggar = first["finish"]
    assert second["exchange"] == [
        {"from": beggar, "to": millionaire, "cards": " ".join(second["deal"][beggar].split()[-2:])},
        {"from": poor, "to": rich, "cards": second["deal"][poor].split()[-1]},
    ]


def test_m4_any_cards_go_back_and_the_beggar_leads():
    game = second_hand()
    assert (game.seat, len(game.legal_moves())) == (1, 15 * 14 // 2)
    game.play("5s 9d")
    assert (game.seat, len(game.legal_moves())) == (2, 14)
    game.play("JK")
    assert (game.seat, game.view().to_give) == (0, 0)
    assert game.held[0] == SECOND_DEAL[0].replace("6c", "9d")
    assert game.held[2:] == SECOND_DEAL[2:]


def test_m5_a_match_is_five_hands_and_a_tie_shares_the_win():
    rows = ds.simulate(["random"] * 4, 40, seed=1, threads=1).matches
    by_match = rows.groupby("match")["points"]
    is_best = rows["points"] == by_match.transform("max")
    winners = is_best.groupby(rows["match"]).transform("sum")
    assert (by_match.sum() == 30).all()
    assert winners.max() > 1
    assert rows["win"].tolist() == pytest.approx((is_best / winners).tolist())


@pytest.mark.parametrize(
    ("moves", "revolution", "inverted"),
    [
        ("Jc", False, True),
        ("Jc", True, False),
        ("9c Tc Jc", False, True),
        ("9c Tc JK", False, False),
        ("Jc, 9d", False, True),
        ("Jc, pass, pass, pass", False, False),
        ("Jc, 8d", False, False),
        ("8c 9c Tc Jc", False, False),
    ],
)
def test_h1_a_real_jack_flips_the_order_until_the_table_clears(moves, revolution, inverted):
    assert after(moves, revolution=revolution, rules="jack-back").view().inverted == inverted


def test_h1_a_further_jack_changes_nothing():
    hands = ["3c Jc Qc Kc", "3d 9d Td Jd", "7h", "Ks"]
    assert after("Jc Qc Kc, 9d Td Jd", hands, rules="jack-back").view().inverted


@pytest.mark.parametrize(
    ("moves", "locked"),
    [
        ("3c, 4d", 0),
        ("3c, 4d, pass, pass, JK", 0),
        ("3c, 6c", 1),
        ("3c, 6c, pass, pass, 9c", 1),
        ("3c, 6c, pass, pass, JK", 1),
        ("3c, 6c, pass, pass, pass", 0),
        ("3c, 6c, pass, pass, 8c", 0),
    ],
)
def test_h2_a_lock_lasts_until_the_table_clears(moves, locked):
    assert after(moves, rules="suit-lock").view().locked_suits == locked


def test_h3_the_three_of_spades_covers_the_joker_and_clears_the_table():
    assert after("JK, pass", rules="spade-three").view().table == ds.parse_move("JK")
    game = after("JK, pass, 3s", rules="spade-three")
    assert (game.seat, game.view().table) == (2, ds.PASS)
    assert after("3s", seat=2, rules="spade-three").seat == 3


def test_h4_the_last_millionaire_falls_when_another_goes_out_first():
    hands, terms = ["9c", "4d 5d", "7h Kh", "Ks As"], {"rules": "fallen-millionaire"}
    game = after("9c", hands, titles=[3, 0, 1, 2], **terms)
    assert (game.view().finished, game.held[1]) == ((0, 3, -1, -1), "")
    assert (game.seat, game.legal_moves()) == (2, ["pass", "Kh"])
    game = after("9c, Kh, As, pass, Ks", hands, titles=[3, 0, 1, 2], **terms)
    assert (game.over, game.points) == (True, [3, 0, 1, 2])
    assert after("9c", hands, **terms).view().finished == (0, -1, -1, -1)
    assert after("9c", hands, titles=[0, 1, 2, 3], **terms).view().finished == (0, -1, -1, -1)


def test_no_house_rule_acts_unless_it_is_on():
    assert not after("Jc").view().inverted
    assert not after("3c, 6c").view().locked_suits
    assert after("JK, pass").legal_moves() == ["pass"]
    assert after("9c", ["9c", "4d", "7h", "Ks"], titles=[3, 0, 1, 2]).held[1] == "4d"


def test_x1_without_the_exchange_the_beggar_leads_what_was_dealt():
    game = second_hand(["no-exchange"])
    assert (game.seat, game.view().to_give, game.held) == (0, 0, SECOND_DEAL)
