"""Each clause of the contest's game, by a position made for it."""

from collections import Counter

import pytest

import daifugo_sim as ds

pytestmark = pytest.mark.usefixtures("each_tier")

OTHERS = ["4d 6d Kd", "4h 6h Kh", "4s 6s Ks", "4c 6c Kc"]


def after(moves, hand, others=OTHERS, **position):
    game = ds.Game.from_position([hand, *others], rules="uecda", **position)
    for move in filter(None, moves.split(", ")):
        game.play(move)
    return game


def plays(hand, *table, revolution=False):
    return ds.moves(hand, table, revolution=revolution, rules="uecda")[1:]


def second_hand(seed):
    """A game at the start of hand 2, and the seats from Millionaire to Beggar."""
    game = ds.Game(seed, rules="uecda")
    for _ in range(20):
        game.play("pass")
    return game, game.to_record()["hands"][0]["finish"]


def test_u1_it_takes_no_other_option():
    assert ds.Game(1, rules="uecda+no-exchange+players=5").rules.names == ("no-exchange", "uecda")
    assert ds.Game(1, rules="uecda").view().rules.pass_lock
    for other in ("jack-back", "suit-lock", "suit-lock=off", "tycoon", "players=4", "stop=8"):
        with pytest.raises(ds.InputError, match="takes no other option but no-exchange"):
            ds.Game(1, rules=["uecda", other])
    with pytest.raises(ds.InputError, match="Leave out jokers"):
        ds.Rules(uecda=True, jokers=2)
    with pytest.raises(ds.InputError, match="for five players, and this is a table of 4"):
        ds.simulate(["greedy"] * 4, rules="uecda")


def test_u3_u4_the_deal_starts_with_the_winner_and_the_play_with_the_three_of_diamonds():
    for seed in range(8):
        game, finish = second_hand(seed)
        sizes = [len(hand.split()) for hand in game.to_record()["hands"][1]["deal"]]
        assert sizes[finish[0] :] + sizes[: finish[0]] == [11, 11, 11, 10, 10]
        while game.view().to_give:
            game.play(game.legal_moves()[0])
        assert "3d" in game.held[game.seat]


def test_u5_a_joker_declares_a_suit_that_its_group_lacks():
    assert plays("5d 5s JK", "4c 4d 4h") == ["5d 5s JK=5c", "5d 5s JK=5h"]
    assert plays("5c 5d 5h 5s JK")[-1] == "5c 5d 5h 5s JK"
    assert after("", "5d JK", table="3c 3h").ask("greedy") == "5d JK=5c"
    with pytest.raises(ds.IllegalMoveError, match=r"must declare its suit, as in 5d JK=5c.*U5"):
        after("", "5d JK").play(ds.parse_move("5d JK"))
    with pytest.raises(ds.IllegalMoveError, match="5d JK=5c is a play only under uecda"):
        ds.Game.from_position(["5d JK", "6c", "7c"]).play("5d JK=5c")


def test_u6_the_joker_may_stand_beyond_the_ends():
    assert plays("Ah 2h JK", "9c Tc Jc") == ["JK Ah 2h", "Ah 2h JK"]
    assert plays("3h 4h JK", "5c 6c 7c", revolution=True) == ["JK 3h 4h"]
    assert plays("5c 6c 7c", "JK 3h 4h") == ["5c 6c 7c"]
    assert plays("5c 6c 7c", "JK 3h 4h", revolution=True) == []
    for table, weakest in (("9c Tc Jc", "3h 4h JK"), ("5c 6c 7c", "JK 3h 4h")):
        game = after("", "3h 4h JK", ["Kc", "Kd", "Kh", "Ks"], table=table, revolution=True)
        assert game.ask("greedy") == weakest
    with pytest.raises(ds.IllegalMoveError, match="only under uecda"):
        ds.Game.from_position(["3h 4h JK", "6c", "7c"]).play(ds.parse_move("JK 3h 4h", "uecda"))


def test_u9_u10_sequences_may_not_overlap_and_five_make_a_revolution():
    assert plays("5h 6h 7h 8h", "3c 4c 5c") == ["6h 7h 8h"]
    assert not after("9h Th Jh Qh", "3c 9h Th Jh Qh").view().revolution
    assert after("JK 9h Th Jh Qh", "3c 9h Th Jh Qh JK").view().revolution


def test_u11_a_joker_in_the_eights_place_cuts():
    assert after("JK 9h Th", "3c 9h Th JK").view().table == ds.PASS
    assert after("9h Th JK", "3c 9h Th JK").view().table != ds.PASS
    assert after("JK 3c 4c", "3c 4c 9h JK", [*OTHERS[:3], "Kc"]).view().table != ds.PASS


def test_u12_a_spade_three_that_has_passed_gets_no_turn():
    game = after("5c, pass, JK", "5c 9c", ["3s 4d", "JK 4h", "4s", "4c"])
    seats = []
    while game.view().table:
        seats.append(game.seat)
        game.play("pass")
    assert seats == [3, 4, 0, 2]


def test_u13_a_declared_suit_locks_and_the_lone_joker_unlocks():
    assert plays("Kc Kd Kh", "4c JK=4d", "9c 9d") == ["Kc Kd"]
    assert plays("Kc Kh JK", "4c 4d", "9c 9d") == ["Kc JK=Kd"]
    assert (
        after("", "Kd JK", table=["3d 3h", "9d 9h"], others=["4d", "4h", "4s", "4c"]).ask("greedy")
        == "Kd JK=Kh"
    )
    assert after("", "9c JK", table=["3h", "5h"]).view().locked_suits
    assert not after("JK", "9c JK", table=["3h", "5h"]).view().locked_suits


def test_u14_a_leader_may_pass_and_is_then_barred():
    game = after("pass, 4d, pass, pass, pass", "5c 9c")
    assert (game.seat, game.view().passed) == (1, (True, False, True, True, True))
    assert after("", "5c", barred=[4]).view().waiting == (True, True, True, True, False)
    assert after("pass, pass, pass", "5c", barred=[3, 4]).seat == 3
    with pytest.raises(ds.InputError, match="only the seats just before seat 0"):
        after("", "5c", barred=[2])


def test_u15_a_player_may_cover_their_own_play():
    game = after("5c, pass, pass, pass, pass, 9c", "5c 9c Ac 2d")
    assert (game.seat, game.legal_moves()) == (0, ["pass", "Ac"])
    assert after("", "9c", table="5c", table_seat=0).view().passed == (False, *[True] * 4)
    assert after("5c", "5c 9c").seat == 1


def test_u16_if_nobody_plays_the_same_leader_leads_again():
    game = after("pass, pass, pass, pass, pass", "5c 9c", seat=2)
    assert (game.seat, any(game.view().passed)) == (2, False)


def test_u17_twenty_passes_in_a_row_are_a_draw():
    game = after(", ".join(["pass"] * 7 + ["Kh"] + ["pass"] * 19), "5c", ["4d", "Kh", "4s", "4c"])
    assert not game.over
    game.play("pass")
    assert (game.over, game.points[2], sorted(game.points)) == (True, 5, [1, 2, 3, 4, 5])
    assert "a draw after 20 passes" in game.story()


def test_u17_the_places_of_a_draw_are_uniform():
    winners = Counter(second_hand(seed)[1][0] for seed in range(60))
    assert (len(winners), max(winners.values()) < 24) == (5, True)


def test_u18_the_places_are_worth_five_to_one():
    game, finish = second_hand(1)
    assert [game.points[seat] for seat in finish] == [5, 4, 3, 2, 1]


def test_u23_only_those_who_pay_a_tribute_know_it():
    game, finish = second_hand(1)
    while game.view().to_give:
        game.play(game.legal_moves()[0])
    views = [game.view(seat) for seat in finish]
    assert [ds.size(view.received) for view in views] == [0, 0, 0, 1, 2]
    assert [ds.size(view.gave) for view in views] == [2, 1, 0, 1, 2]
