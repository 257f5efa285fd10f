"""The commands and the built-ins at tables with choices, own rules and other points."""

import io
import re
from pathlib import Path

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.testing import check_strategy
from tests.core import agreeing
from tests.env.tables import CHOICES
from tests.players.compile.test_verdicts import SAMPLES

OTHERS = ["4d 6d 9d Kd", "4h 6h 9h Kh", "4s 6s 9s As"]
HOUSE = "def sandstorm(play, effect):\n    effect.trump = play.count('3') >= 2\n"


@pytest.mark.parametrize(
    "line",
    [
        "simulate tips greedy random expert -n 40 --plot a.svg",
        "compare tips greedy --metric points -n 40",
        "tournament tips greedy random -n 40",
        "sweep tips greedy greedy greedy --vary completion -n 40",
        "explain tips expert -n 20",
        "tune expert --generations 1 -n 8",
        "train --out a.npz --afresh -n 240",
        "balance --vary house.py:sandstorm --vary give -n 8 --plot a.svg",
        "advise greedy greedy greedy greedy --at 1:9 --playouts 400",
        "replay tips greedy random expert",
    ],
)
def test_every_command_takes_them(daifugo, line):
    Path("house.py").write_text(HOUSE)
    rules = f"--rule {CHOICES}+points=30,20,10,-5+blind=2 --rule house.py:sandstorm"
    ran = daifugo(f"{line} {rules} --seed 1")
    assert (ran.status, "sandstorm" in ran.out) == (0, True), ran.err


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: file.stem)
def test_a_strategy_that_knows_of_no_choices_plays_on(file):
    sample = ds.strategy(jit=False)(ds.get_strategy(f"{file}:play").definition.plays)
    game = ds.replay([sample, "random"] * 2, seed=1, rules=CHOICES, hands=2)
    agreeing.follow_in_the_reference(game.to_record())


def test_with_no_give_back_it_chooses_as_greedy_does():
    like_greedy = ds.strategy(jit=True)(lambda view, moves: ds.greedy(view, moves))
    ours, theirs = (
        ds.simulate([each, "random"] * 2, 200, seed=1, rules=CHOICES).matches["points"]
        for each in (like_greedy, "greedy")
    )
    assert ours.equals(theirs)


@pytest.mark.parametrize("name", ["tips", "expert", "search,playouts=60"])
@pytest.mark.parametrize(
    ("hand", "moves"),
    [
        ("3c 7c Ac", "7c, give 3c"),
        ("Tc Kc 2h", "Tc, discard 2h"),  # which would be a foul
        ("5c 5d Qc", "Qc, bomb 5"),  # to go out
    ],
)
def test_the_built_ins_choose_sensibly(name, hand, moves):
    game = ds.Game.from_position([hand, *OTHERS], rules=CHOICES, seed=1)
    play, choice = moves.split(", ")
    game.play(play)
    assert game.ask(name) == choice


def test_a_hand_may_grow_to_most_of_the_deck():
    def lavish(play, effect):
        effect.give = 13 * (play.size == 1)

    rules = ds.Game(1, rules=[lavish, "japanese+players=3+sequence-jokers=beyond"]).rules
    results = ds.simulate(["random", "tips", "expert"], 60, seed=1, rules=rules, hands=2)
    assert ds.size(results.turns["held"]).max() > 35
    check_strategy("search,playouts=20", rules=rules, matches=1)


def test_every_figure_is_in_the_points_in_force():
    terms = {"players": ["greedy", "random"] * 2, "matches": 400, "seed": 1}
    usual, scaled = (ds.simulate(rules=each, **terms) for each in (None, "points=25,15,5,-5"))
    assert scaled.hands["points"].tolist() == (10 * usual.hands["points"] - 5).tolist()
    for column in ("points", "points_low", "points_high"):
        np.testing.assert_allclose(scaled.summary()[column], 10 * usual.summary()[column] - 25)
    usual, scaled = (
        ds.explain("random", "greedy", matches=40, seed=1, rules=each)["points"]
        for each in (None, "points=25,15,5,-5")
    )
    np.testing.assert_allclose(scaled, 10 * usual)


def test_the_last_hands_points_can_decide_the_match():
    results = ds.simulate(["random"] * 4, 100, seed=1, rules="final-points=1000,0,0,-1000")
    last = results.hands.query("hand == 5")["title"] == "Millionaire"
    assert results.matches["win"].tolist() == last.tolist()


def test_advice_is_in_them_too():
    rows = ds.advise(hand="Qc 5c 5d", counts=[4, 4, 4], rules="bomb=Q+points=9,2,1,-7", seed=1)
    assert (rows["move"][0], rows["points"][0]) == ("Qc", 9)


def test_play_asks_for_choices_and_hides_what_others_give(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("#2\n#1\n" * 200))
    game = ds.play("greedy", seed=1, rules="give=3579J+discard=T+bomb=Q", hands=1, review=False)
    shown, turns = capsys.readouterr().out, game.to_record()["hands"][0]["turns"]
    given = [(seat, move) for seat, move in turns if move.startswith("give")]
    told = re.findall(r"seat (\d) \S+ +give (.*?) +to seat (\d)", shown)
    assert (game.over, [int(giver) for giver, _, _ in told]) == (True, [seat for seat, _ in given])
    secret = {(card == "a card", "0" in (giver, taker)) for giver, card, taker in told}
    assert secret == {(True, False), (False, True)}
    assert ("Name a rank" in shown, "seat 0 loses 4♦ 4♥" in shown) == (True, True)


def test_each_hand_of_a_report_has_its_own_range():
    rules = "points=10,-1,-5,-30+final-points=1000,0,0,-1000"
    rows = ds.report(ds.simulate(["random"] * 4, 8, seed=1, rules=rules), "hand").query("hand < 5")
    assert -30 <= rows["points_low"].min() < rows["points_high"].max() <= 10


def stopping(rank):
    return lambda play, effect: setattr(effect, "stop", play.count(rank) > 0)


def test_different_rules_with_one_name_are_never_taken_for_each_other():
    fives, nines = stopping("5"), stopping("9")
    for ask in (
        lambda: ds.balance([fives], vary=[nines], matches=4),
        lambda: ds.balance([fives, nines], matches=4),
        lambda: ds.sweep(["greedy"] * 4, 4, vary=[fives, nines]),
    ):
        with pytest.raises(ds.InputError, match="Two different rules are called lambda"):
            ask()
    assert ds.balance([fives], vary=[stopping("5")], matches=4, seed=1)["switched"][1] == "off"
    rules = [fives, lambda play, effect: setattr(effect, "skip", play.count("4"))]
    assert ds.verify(ds.replay(["greedy"] * 4, seed=1, rules=rules).to_record(), rules=rules[::-1])


def test_weights_notice_that_a_rule_has_changed(tmp_path):
    best = ds.train(tmp_path / "a.npz", rules=stopping("5"), matches=240, seed=1).best
    with pytest.warns(match="were trained under lambda@"):
        ds.simulate([best] * 4, 4, rules=stopping("9"))


def test_play_says_what_is_due(monkeypatch, capsys):
    typed = "#2\n#1\n#2\npass\nbomb Q\n5\nseen\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    ds.play("greedy", seed=1, rules="give=3579J+discard=T+bomb=Q", hands=1, review=False)
    shown = capsys.readouterr().out
    assert shown.count("A choice is due, such as give") == 2
    assert ("You do not hold 5" in shown, "Put out of play: 3♠ 4♣" in shown) == (True, True)
