import json
import random

import pytest

import daifugo_sim as ds
from daifugo_sim.analysis import reviews
from daifugo_sim.game.game import history_of
from daifugo_sim.testing.contract import with_hidden_cards_moved

TURN = 25


def match_of(name, match=0, players=4, **terms):
    lineup = [name, *["expert"] * (players - 1)]
    return ds.replay(lineup, seed=1, match=match, seats="fixed", **terms)


@pytest.mark.parametrize(("rules", "players"), [(None, 4), ("uecda", 5), ("japanese", 6)])
def test_there_is_a_row_for_each_real_choice(rules, players):
    game = match_of("expert", players=players, rules=rules, hands=2)
    record = game.to_record()["hands"]
    seat = record[0]["finish"][1]  # the Rich, who gives second
    due = [(2, 0, record[1]["exchange"][-1]["cards"])] + [
        (hand, turn, move)
        for hand, each in enumerate(record, 1)
        for turn, (mover, move) in enumerate(each["turns"], 1)
        if mover == seat and len(game.at(hand, turn).legal_moves()) > 1
    ]
    rows = ds.review(game, seat=seat, playouts=40, seed=1)
    assert list(zip(rows["hand"], rows["turn"], rows["played"], strict=True)) == sorted(due)
    assert not rows[["loss", "loss_low", "loss_high"]][rows["best"] == rows["played"]].any(
        axis=None
    )
    assert rows.equals(ds.review(game.to_record(), seat=seat, playouts=40, seed=1, threads=3))


def test_a_sure_loss_is_found_whole():
    game = ds.Game.from_position(["3c 8d", "4c", "", ""])
    game.play("3c")
    row = ds.review(game, seat=0, playouts=2000, seed=1).iloc[0]
    assert (row["played"], row["best"], row["clear"]) == ("3c", "8d", True)
    assert row["loss"] == pytest.approx(1, abs=0.1)  # the rival may hold one of the other 3s
    assert row["points"] == pytest.approx(0, abs=0.1)


def test_the_points_of_a_best_move_are_measured_too():
    game = ds.Game.from_position(["3c 8d", "4c", "", ""])
    game.play("8d")
    row = ds.review(game, seat=0, playouts=2000, seed=1).iloc[0]
    assert (row["best"], row["points"]) == ("8d", 1)


def test_hidden_cards_change_nothing():
    game = ds.Game(1, seats="fixed")
    twin = with_hidden_cards_moved(game, seat := game.seat, random.Random(0))
    assert twin.held != game.held
    for each in (game, twin):
        each.play(each.legal_moves()[-1])
    assert ds.review(game, seat=seat, playouts=400, seed=1).equals(
        ds.review(twin, seat=seat, playouts=400, seed=1)
    )


def loss_a_hand(name, playouts):
    games = (match_of(name, match) for match in range(3))
    return sum(ds.review(g, seat=0, playouts=playouts, seed=1)["loss"].sum() for g in games) / 15


def test_noise_is_charged_to_nobody_and_bad_play_is():
    """With so few playouts, the best of their estimates is far too high.

    Over ten seeds these come to -0.01 and 0.30, with standard deviations of 0.04 and 0.06.
    """
    assert abs(loss_a_hand("search,playouts=300", 600)) < 0.15 < loss_a_hand("greedy", 600)


def test_the_intervals_cover():
    game = match_of("expert").at(1, TURN)  # late enough for the guesses to count unequally
    move = game.legal_moves()[-1]
    truth = ds.advise(game, playouts=60_000, seed=0).set_index("move")["points"]
    choice = reviews._Decision(
        0, TURN, game.view(), history_of(game).state.legal(), ds.parse_move(move)
    )
    found = (reviews._Judge(600, seed).row(choice) for seed in range(100))
    rows = [dict(zip(reviews._COLUMNS, row, strict=True)) for row in found]
    gaps = [(truth[row["best"]] - truth[move], row) for row in rows]
    assert 88 <= sum(row["loss_low"] <= gap <= row["loss_high"] for gap, row in gaps) <= 100
    assert abs(sum(row["loss"] - gap for gap, row in gaps)) / 100 < 0.05


def test_people_are_told_only_of_clear_losses(daifugo, tmp_path):
    daifugo("simulate greedy greedy greedy greedy -n 3 --seed 1 --hands 2 --record r")
    command = "review r --match 2 --seat 1 --playouts 1k --seed 1"
    rows, ran = (
        json.loads(daifugo(f"{command} --format json").out),
        daifugo(f"{command} --plot a.png"),
    )
    clear = [f"{row['hand']}:{row['turn']}" for row in rows if row["loss_low"] > reviews.CLEAR]
    assert [line.split()[0] for line in ran.out.partition("\n\n")[0].splitlines()[2:]] == clear
    assert 0 < len(clear) < len(rows)
    assert max(map(len, ran.out.splitlines())) <= 80
    assert (tmp_path / "a.png").stat().st_size > 1000


def test_a_seat_that_had_no_choice(tmp_path):
    rows = ds.review(ds.Game(1), seat=0, seed=1)
    assert (len(rows), rows.notes[1], rows._sections()) == (0, "It had no choice to make.", [])
    rows.plot(tmp_path / "a.png")


def test_ctrl_c_keeps_the_rows_so_far(monkeypatch):
    row = reviews._Judge.row

    def interrupted(judge, choice):
        if choice.view.hand_number == 2:
            raise KeyboardInterrupt
        return row(judge, choice)

    monkeypatch.setattr(reviews._Judge, "row", interrupted)
    with pytest.raises(ds.Interrupted) as caught:
        ds.review(match_of("greedy"), seat=0, playouts=40, seed=1)
    assert (caught.value.results.partial, {*caught.value.results["hand"]}) == (True, {1})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("r", "with --seat. The match has seat 0 (greedy), seat 1"),
        ("r --seat 4", "from 0 to 3"),
        ("r --seat 0 --match 9", "no match 9"),
        ("r --seat 0 --playouts 0", "playouts must be"),
        ("nothing --seat 0", "Cannot read nothing"),
    ],
)
def test_bad_input(daifugo, arguments, words):
    daifugo("simulate greedy greedy greedy greedy -n 1 --record r")
    ran = daifugo(f"review {arguments}")
    assert (ran.status, ran.out, words in ran.err) == (2, "", True)


def test_rules_that_the_record_overrules_are_told_of(daifugo):
    daifugo("simulate greedy greedy greedy greedy -n 1 --hands 1 --record r")
    ran = daifugo("review r --seat 0 --playouts 1 --rule jack-back")
    assert "its own rules, standard, so those that were given are not used" in ran.err
