import contextlib
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.game.game import history_of
from daifugo_sim.testing import matches
from daifugo_sim.testing.contract import with_hidden_cards_moved
from daifugo_sim.view.view import VIEW_NAMES

ALL_RULES = "jack-back+suit-lock+spade-three+fallen-millionaire"
CHOICES = "jokers=2+give=579+discard=T+bomb=Q+rank-lock+blind=3"


def all_that_it_shows(view):
    """Every attribute of a view, stirred into one number."""
    rules, total = view.rules, 0
    for word in (view.hand, view.unseen, view.table, view.gave, view.received, view.locked_suits):
        total = total * 31 % 1009 + word % 1009
    for word in (view.played, view.handed_in, *view.handed_on, *view.discarded):
        total = total * 31 % 1009 + word % 1009
    for small in (len(view.task), view.rank_locked, *view.owed):
        total = total * 31 % 1009 + small
    for small in (
        view.seat,
        view.table_seat,
        view.to_give,
        view.hand_number,
        view.hand_count,
        view.direction,
    ):
        total = total * 31 % 1009 + small
    for flag in (view.revolution, view.jack_back, view.inverted, rules.suit_lock, *view.passed):
        total = total * 31 % 1009 + flag
    for flag in view.waiting:
        total = total * 31 % 1009 + flag
    for small in view.counts + view.titles + view.finished + view.points:
        total = total * 31 % 1009 + small
    for turn in range(len(view.turns)):
        total = total * 31 % 1009 + view.turns[turn, 0] + view.turns[turn, 1] % 1009
    view.memory[total % 128] += 1
    view.float_memory[127] += view.random()
    return total + view.memory[view.random_below(128)] + int(view.float_memory[127])


def by_the_whole_view(view, moves):
    return moves[all_that_it_shows(view) % len(moves)]


def test_that_number_leaves_no_attribute_out():
    assert set(VIEW_NAMES) <= set(all_that_it_shows.__code__.co_names)


@pytest.mark.parametrize(
    "terms",
    [{}, {"rules": ALL_RULES, "seats": "fixed", "hands": 3}, {"rules": CHOICES, "hands": 2}],
)
def test_compiled_or_not_a_strategy_sees_the_same_and_plays_the_same_matches(terms, tmp_path):
    def hands(jit, **more):
        own = ds.strategy(jit=jit, give_back=by_the_whole_view)(by_the_whole_view)
        return ds.simulate([own, "greedy", own, "random"], 21, seed=3, **terms, **more).hands

    in_lanes = hands(True)
    assert in_lanes.equals(hands(False))
    assert in_lanes.equals(hands(True, record=tmp_path / "one by one"))


def test_it_shows_what_a_player_at_the_table_knows():
    hands = ["5c 5d 5h 5s Qc", "4d Jc 2d", "9c Kh", "3s 7s Ks"]
    game = ds.Game.from_position(hands, rules="jack-back+suit-lock", titles=[2, 0, 3, 1])
    moves = ["5c 5d 5h 5s", "pass", "pass", "pass", "Qc", "Jc", "pass"]
    for move in moves:
        game.play(move)
    view = game.view()
    assert (view.seat, view.hand) == (3, ds.parse_cards("3s 7s Ks"))
    assert view.unseen == ds.parse_cards("4d 2d 9c Kh")
    assert (view.table, view.table_seat, view.locked_suits) == (ds.parse_move("Jc"), 1, 1)
    assert (view.revolution, view.jack_back, view.inverted) == (True, True, False)
    assert (view.passed, view.counts) == ((False, False, True, False), (0, 2, 2, 3))
    assert view.turns.tolist() == [[n % 4, ds.parse_move(move)] for n, move in enumerate(moves)]
    assert (view.titles, view.finished) == ((2, 0, 3, 1), (0, -1, -1, -1))
    assert view.rules._asdict() == vars(game.rules)
    assert game.view(2).hand == ds.parse_cards("9c Kh")


def test_it_shows_each_seat_its_own_exchange_and_the_score():
    game = ds.replay(["random"] * 4, seed=1, hands=3)
    first, second, _ = game.to_record()["hands"]
    opening = game.at(1, 1).view()
    assert (opening.titles, opening.gave, opening.table_seat) == ((-1,) * 4, 0, -1)
    for gift in second["exchange"]:
        giver, taker = (game.at(2, 1).view(gift[end]) for end in ("from", "to"))
        assert giver.gave == taker.received == ds.parse_cards(gift["cards"])
    assert giver.titles == tuple(map(first["finish"].index, range(4)))
    assert giver.points == tuple(3 - title for title in giver.titles)
    assert (giver.hand_number, giver.hand_count) == (2, 3)


@settings(max_examples=settings().max_examples // 3)
@given(matches(hands=2) | matches(CHOICES, hands=1), st.integers(0, 2**32))
def test_moving_hidden_cards_changes_no_byte_of_it(record, seed):
    finished, rng, moved = ds.Game.from_record(record), random.Random(seed), False
    game = finished.at(1, 1)
    for move in history_of(finished).moves:
        if game.view().to_give or not moved or rng.random() < 0.05:
            for seat in range(4):
                twin = with_hidden_cards_moved(game, seat, rng)
                assert bytes(twin.view(seat)) == bytes(game.view(seat))
                moved |= bytes(twin.view(seat ^ 1)) != bytes(game.view(seat ^ 1))
        game.play(move)
    assert moved


def test_nor_does_another_deal_of_them_or_another_pairs_exchange():
    record = ds.replay(["random"] * 4, seed=1, hands=2).to_record()
    game = ds.Game.from_record(record).at(2, 1)
    game.undo()
    game.undo()
    rich, views = record["hands"][0]["finish"][1], set()
    for gift in game.legal_moves()[::20]:
        (twin := game.copy()).play(gift)
        views.add(bytes(twin.view(rich)))
    assert len(views) == 1

    deal = sorted(record["hands"][0]["deal"], key=lambda hand: "3d" not in hand)
    same_size = [hand for hand in deal[1:] if len(hand.split()) == 13][:2]
    swapped = [same_size[same_size[0] == hand] if hand in same_size else hand for hand in deal]
    assert bytes(ds.Game(1, deal=deal).view()) == bytes(ds.Game(1, deal=swapped).view())


def last(view, moves):
    return moves[-1]


def overwrites_the_moves(view, moves):
    choice = moves[-1]
    moves[:] = -1
    view.memory[:] = -1
    return choice


@ds.strategy(jit=False)
def overwrites_the_view(view, moves):
    for name in VIEW_NAMES:
        with contextlib.suppress(AttributeError):
            setattr(view, name, 0)
    with pytest.raises(ValueError, match="read-only"):
        view.turns[:] = 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        view.turns.setflags(write=True)
    return overwrites_the_moves(view, moves)


@pytest.mark.parametrize("writer", [overwrites_the_moves, overwrites_the_view])
def test_writing_to_the_view_or_the_moves_cannot_change_the_game(writer):
    points = [
        ds.simulate([own, own, "greedy", "random"], 8, seed=2).matches["points"].tolist()
        for own in (writer, ds.strategy(jit=False)(last))
    ]
    assert points[0] == points[1]


@pytest.mark.parametrize("jit", [True, False])
def test_a_move_written_into_the_list_is_still_illegal(jit):
    @ds.strategy(jit=jit)
    def forges(view, moves):
        moves[0] = ds.parse_move("2c 2d 2h 2s") | 1
        return moves[0]

    with pytest.raises(ds.StrategyError, match="illegal move"):
        ds.simulate([forges] * 4, 4, seed=1)


def test_memory_is_a_seats_own_and_is_cleared_for_each_match():
    counts = []

    @ds.strategy(jit=False)
    def counts_decisions(view, moves):
        assert len(moves) > 1
        assert view.memory[0] == view.float_memory[5]
        counts.append((view.seat, view.hand_number, int(view.memory[0])))
        view.memory[0] += 1
        view.float_memory[5] += 1
        return moves[-1]

    ds.simulate([counts_decisions] * 4, 3, seed=1)
    for seat in range(4):
        hands, own = np.array([each[1:] for each in counts if each[0] == seat]).T
        assert ((np.diff(own) == 1) | (own[1:] == 0)).all()
        assert hands[own == 0].tolist() == [1, 1, 1]


def test_its_random_numbers_are_uniform_and_fixed_by_the_seed():
    view = ds.Game(1).view()
    floats, small = [view.random() for _ in range(2000)], [view.random_below(3) for _ in range(99)]
    assert floats[0] == ds.Game(1).view().random() != ds.Game(2).view().random()
    assert 0 <= min(floats) < 0.01 < 0.99 < max(floats) < 1
    assert np.mean(floats) == pytest.approx(0.5, abs=0.035)
    assert set(small) == {0, 1, 2}
    with pytest.raises(ValueError, match="at least 1"):
        view.random_below(0)


def test_played_has_the_cards_of_the_turns_for_every_seat_with_both_jokers():
    game, jokers, falls = ds.Game(2, rules="tycoon"), set(), 0
    while not game.over:
        moves = ds.format_move(game.view().turns[:, 1].copy())
        due = ds.parse_cards(" ".join(move for move in moves if move != "pass"))
        assert [game.view(seat).played for seat in range(4)] == [due] * 4
        jokers.add(ds.count_rank(due, 13))
        falls += 3 in game.view().finished
        game.play(game.ask("greedy"))
    assert (jokers, falls > 0) == ({0, 1, 2}, True)


def test_nor_does_the_card_that_one_rival_gives_another():
    views = []
    for card in ("3c", "JK"):
        game = ds.Game.from_position(["3c 7c JK", "4d Kd", "5h", "6s"], rules="give=7", seed=1)
        game.play("7c")
        game.play(f"give {card}")
        views.append([bytes(game.view(seat)) for seat in range(4)])
    assert [first == second for first, second in zip(*views, strict=True)] == [0, 0, 1, 1]


def test_a_giver_follows_its_card_for_as_long_as_it_can():
    game = ds.Game.from_position(["3c 7c Kc", "7d Td Kd", "5h Kh", "6s"], rules="give=7T")
    card, places = ds.parse_cards("3c"), []
    for move in ("7c", "give 3c", "Td", "give Kd", "pass", "pass", "pass", "3c"):
        game.play(move)
        places.append([seat for seat, held in enumerate(game.view(0).handed_on) if held == card])
    assert places == [[], [1], [1], *[[1, 2]] * 4, []]
