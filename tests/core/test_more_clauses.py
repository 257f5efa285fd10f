"""V15 to V21, `sequence-jokers=beyond` and `opener=drawn`, each by a position made for it."""

from collections import Counter

import pytest

import daifugo_sim as ds
from tests.core import agreeing
from tests.core.test_table_clauses import OTHERS, after, second_hand

pytestmark = pytest.mark.usefixtures("each_tier")


def moves_on(table, hand, rules, revolution=False):
    """The plays that cover a table, once every way of finding them has agreed."""
    case = {"hand": hand, "table": table.split(", "), "revolution": revolution, "rules": rules}
    agreeing.check_position(case)
    return ds.moves(**case)[1:]


def test_v3_a_joker_may_stand_beyond_the_ends():
    rules = ["sequence-jokers=beyond"]
    assert moves_on("Kc Ac 2c", "Ah 2h JK", rules) == ["Ah 2h JK"]
    assert moves_on("3c 4c 5c", "3h 4h JK", rules, revolution=True) == ["JK 3h 4h"]


def test_v13_a_drawn_seat_leads_where_the_opener_would():
    deal = ds.Game(1).held
    assert {ds.Game(seed, rules="opener=drawn", deal=deal).seat for seed in range(24)} == {
        0,
        1,
        2,
        3,
    }
    for seed in range(3):
        game, finish = second_hand("opener=drawn+no-exchange", seed)
        assert game.seat == finish[-1]


def test_v15_bombs_come_first_then_gives_then_discards_and_then_the_stop():
    game = after("7c 8c 9c", "3c 4c 5c 6c 7c 8c 9c", "discard=7+give=8+bomb=9")
    assert game.legal_moves() == [f"bomb {rank}" for rank in "3456789TJQKA2"]
    game.play("bomb 4")
    assert game.legal_moves() == ["give 3c", "give 5c", "give 6c"]
    game.play("give 5c")
    assert (game.view().task, game.view().table) == ("discard", ds.parse_move("7c 8c 9c"))
    game.play("discard 3c")
    assert (game.seat, game.view().task, game.view().table) == (0, "play", ds.PASS)
    assert game.held == ["6c", "5c 6d Kd", "6h Kh", "6s Ks"]


def test_v15_there_is_a_choice_for_each_real_card_and_a_skip_waits_for_them():
    game = after("7c 7d JK", "3c 5c 7c 7d 9c JK", "give=7+skip=7")
    assert game.view().owed == (0, 2, 0)
    game.play("give 3c")
    game.play("give 9c")
    assert (game.seat, game.view().task) == (3, "play")


def test_v15_a_last_play_and_a_quiet_sequence_have_no_choices():
    assert after("7c", "7c", "give=7").seat == 1
    assert after("7c 7d, give 3c", "3c 7c 7d", "give=7").seat == 1
    assert after("9c Tc Jc", "3c 9c Tc Jc", "discard=T+quiet-sequences").seat == 1


def test_v15_a_card_goes_to_the_next_one_in_as_the_play_left_the_direction():
    assert after("7c, give 3c", "3c 5c 7c", "give=7+reverse=7").held[3] == "3c 4s 6s Ks"
    game = after("3c, pass, 4h, pass, 7c, give 5c", "3c 5c 7c 9c", "give=7+pass-lock")
    assert (game.held[1], game.seat) == ("4d 5c 6d Kd", 2)


def test_v15_only_two_players_see_a_given_card():
    game, card = after("7c, give 3c", "3c 5c 7c", "give=7"), ds.parse_cards("3c")
    assert [game.view(seat).handed_in for seat in range(4)] == [0, card, 0, 0]
    assert [game.view(seat).handed_on[1] for seat in range(4)] == [card, 0, 0, 0]


def test_v15_a_chosen_card_has_no_effect_and_never_fouls():
    assert after("Tc, discard 8c", "3c 8c Tc", "discard=T").seat == 1
    assert after("Tc, discard 2c", "Tc 2c", "discard=T+foul-two").view().finished[0] == 0


def test_v15_those_whom_a_bomb_empties_go_out_in_turn_order():
    game = ds.Game.from_position(["4c", "5d 6d", "4h Qh", "4s", "9c"], seat=2, rules="bomb=Q")
    game.play("Qh")
    game.play("bomb 4")
    assert game.view().finished == (2, -1, 0, 1, -1)


def test_v15_the_millionaire_falls_to_a_bombed_rival_even_if_emptied_too():
    rules, others = "bomb=Q+fallen-millionaire", ["4d", "4h", "6s Ks"]
    game = after("Qc, bomb 4", "3c Qc", rules, others, titles=[1, 2, 0, 3])
    assert game.view().finished == (-1, 0, 3, -1)


@pytest.mark.parametrize(
    ("table", "revolution", "plays"),
    [
        ("4c, 5c", False, "6h, JK"),
        ("7c, 6c", True, "5h, JK"),
        ("3c, 5c", False, "6h, 9h, JK"),
        ("Ac, 2c", False, "JK"),
    ],
)
def test_v16_after_a_step_every_group_must_be_next_in_rank(table, revolution, plays):
    assert moves_on(table, "3h 5h 6h 9h JK", ["rank-lock"], revolution) == plays.split(", ")


def test_v16_it_must_be_stronger_and_sequences_are_untouched():
    assert moves_on("4c, 5c", "5h 6h", ["rank-lock", "equal-covers"]) == ["6h"]
    others = ["4d 5d 6d Kd", *OTHERS[1:]]
    assert not after("3c 4c 5c, 4d 5d 6d", "3c 4c 5c 9c", "rank-lock", others).view().rank_locked
    assert after("3c, 4d", "3c 9c", "rank-lock").view().rank_locked
    assert not after("3c, 4d, pass, pass, pass", "3c 9c", "rank-lock").view().rank_locked


def test_v17_a_shared_suit_is_locked_and_a_joker_stands_for_it():
    plays = moves_on("4c 4d, 5c 5h", "6d 6h 9c 9s Kd JK", ["partial-lock"])
    assert plays == ["6d JK", "6h JK", "9c 9s", "9c JK", "9s JK", "Kd JK"]
    assert moves_on("4c JK, 5c 5h", "6d 6h 9c 9s", ["partial-lock"]) == ["9c 9s"]


def test_v18_the_fourth_card_of_a_rank_clears_the_table():
    rules, others = "completion+equal-covers+no-revolution", ["9d Kd", "5h 5s 6h 6s Kh", "Ks"]
    game = after("5c 5d, pass, 5h 5s", "5c 5d Kc", rules, others)
    assert (game.seat, game.view().table) == (2, ds.PASS)
    assert after("5c 5d, pass, 6h 6s", "5c 5d Kc", rules, others).seat == 3
    assert after("7c 7d 7h 7s", "7c 7d 7h 7s Kc", rules, others).seat == 0


def test_v19_the_last_hand_may_have_its_own_points():
    rules = "points=6,4,1,-2+final-points=900,0,0,-5"
    record = ds.replay(["greedy"] * 4, seed=1, rules=rules, hands=2).to_record()
    first, last = (hand["finish"] for hand in record["hands"])
    due = [(6, 4, 1, -2)[first.index(n)] + (900, 0, 0, -5)[last.index(n)] for n in range(4)]
    assert record["points"] == due


@pytest.mark.parametrize(
    ("rules", "gifts"),
    [("players=6+exchange=3,0,1", [(0, 5, 3), (2, 3, 1)]), ("exchange=0,2,3", [(1, 2, 2)])],
)
def test_v19_each_pair_trades_its_own_number_of_cards(rules, gifts):
    game, finish = second_hand(rules)
    while game.view().to_give:
        game.play(game.legal_moves()[0])
    trades = [
        (finish.index(each["from"]), finish.index(each["to"]), len(each["cards"].split()))
        for each in game.to_record()["hands"][1]["exchange"]
    ]
    assert trades == [(lower, upper, count) for upper, lower, count in gifts] + gifts


def test_v20_any_real_cards_are_set_aside_and_nobody_can_tell_which():
    dealt = Counter()
    for seed in range(40):
        game = ds.Game(seed, rules="blind=12")
        dealt.update(" ".join(game.held).split())
        assert ds.size(game.view().hand | game.view().unseen) == 53
    assert (dealt.pop("JK"), dealt.total(), len(dealt)) == (40, 40 * 40, 52)
    assert max(dealt.values()) < 40


@pytest.mark.parametrize(("opener", "blind", "leader"), [("3d", "3d 3h", 3), ("2s", "3c 2s", 1)])
def test_v20_the_next_card_dealt_stands_for_a_blind_opener(opener, blind, leader):
    suits = [[rank + suit for rank in "3456789TJQKA2"] for suit in "cdhs"]
    deal = [" ".join(card for card in suit if card not in blind) for suit in suits]
    deal[1 if opener == "3d" else 0] += " JK"
    assert ds.Game(rules=f"blind=2+opener={opener}", deal=deal).seat == leader


def test_v21_a_rule_starts_from_the_options_and_from_the_rules_before_it():
    def swapped(play, effect):
        effect.stop = not effect.stop

    def skips_unless_it_stops(play, effect):
        effect.skip = 0 if effect.stop else 2

    rules = [swapped, skips_unless_it_stops]
    assert [after(card, "5c 8c Kc", rules).seat for card in ("5c", "8c")] == [0, 3]


def test_v21_it_knows_the_order_before_the_play():
    def gives_when_turned_back(play, effect):
        effect.give = int(play.inverted and not play.revolution)

    rules = ["jack-back", gives_when_turned_back]
    assert after("Jc", "3c Jc", rules).view().task == "play"
    assert after("Jc, 6d", "3c Jc", rules).view().task == "give"


def test_v21_a_trump_covers_anything_and_clears_unless_it_is_banned():
    def threes(play, effect):
        effect.trump = play.count("3") >= 2
        effect.banned = play.count("3") == 3

    game = after("Ac", "Ac 2c", [threes], ["3d 3h 3s Kd", *OTHERS[1:]])
    assert game.legal_moves() == ["pass", "3d 3h", "3d 3s", "3h 3s"]
    game.play("3d 3h")
    assert (game.seat, game.view().table) == (1, ds.PASS)


def test_v21_no_single_card_may_be_banned():
    def late(play, effect):
        effect.banned = play.revolution and play.cards == ("JK",)

    with pytest.raises(ds.InputError, match=r"single card is banned.*JK in a revolution"):
        ds.Game(rules=[late])


def test_v21_a_described_table_began_in_whichever_order_allows_it():
    def restores(play, effect):
        effect.revolution |= play.revolution and play.count("4") > 0

    assert ds.moves("3h 6h", ["9c", "4c"], rules=[restores]) == ["pass", "6h"]
    assert ds.moves("3h 6h", ["3c", "4c"], rules=[restores]) == ["pass", "6h"]
    with pytest.raises(ds.InputError, match="those plays leave no revolution"):
        ds.moves("3h 6h", ["4c"], revolution=True, rules=[restores])

    def turns_back_as_well(play, effect):
        effect.back = effect.revolution = play.revolution

    with pytest.raises(ds.InputError, match="depends on whether a revolution came before"):
        ds.moves("3h 6h", ["4c"], rules=[turns_back_as_well])
