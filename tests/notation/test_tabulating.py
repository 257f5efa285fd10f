"""From a rule of one's own to its table."""

import collections
import functools
from pathlib import Path

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.testing import reference


def ambulance(play, effect):
    if play.count("9") >= 2:
        effect.stop = True


def test_it_is_called_once_for_each_play_in_each_order_and_never_in_play():
    calls = collections.Counter()

    def noting(play, effect):
        calls[" ".join(play.cards), play.revolution, play.inverted] += 1

    ds.simulate(["greedy", "random"] * 2, 200, seed=1, rules=[noting, "jokers=2"])
    plays = reference.legal_moves(" ".join([*reference.DECK, "JK"]), rules="jokers=2")
    orders = [(revolution, inverted) for revolution in (0, 1) for inverted in (0, 1)]
    assert calls == {(play, *order): 1 for play in plays for order in orders}


def test_what_it_is_told_of_a_play():
    told = {}

    def noting(play, effect):
        told[" ".join(play.cards)] = play, effect.stop

    rules_from([noting, "jokers=2", "sequence-jokers=beyond"])
    play, stops = told["7h JK 9h"]
    assert (play.ranks, play.size, play.jokers, play.is_sequence) == (("7", "8", "9"), 3, 1, True)
    assert (play.count("8"), play.count(9), stops, told["8c JK"][1]) == (0, 1, False, True)
    assert [told[each][0].ranks for each in ("JK JK", "Kc JK")] == [("", ""), ("K", "K")]
    assert (told["Ah 2h JK"][0].ranks, told["Kc JK"][0].count("K")) == (("A", "2", ""), 1)


def test_rules_are_equal_if_their_tables_are():
    def spelt_otherwise(play, effect, least=1):
        effect.stop |= np.sum([card[0] == "9" for card in play.cards]) >= least

    same = rules_from(functools.partial(spelt_otherwise, least=2))
    assert rules_from(ambulance) == same != rules_from(spelt_otherwise)


def test_one_that_restates_options_plays_their_matches():
    def restated(play, effect):
        effect.skip, effect.give, effect.discard, effect.bomb = map(play.count, "57TQ")
        effect.reverse, effect.back = play.count("9") > 0, play.count("J") > 0
        effect.foul = play.jokers > 0

    options = "skip=5+give=7+discard=T+bomb=Q+reverse=9+jack-back+foul-joker"
    ours, theirs = (
        ds.simulate(["greedy", "random"] * 2, 400, seed=1, rules=each).hands
        for each in (restated, options)
    )
    assert ours.equals(theirs)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("1 / (play.size - 3)", "fails for 3c 3d 3h, at house.py line 2: ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("effect.stpo = True", "effect.stpo, which is no field. An effect has stop,"),
        ("play.rank", "A play has cards, ranks, size"),
        ("play.count('JK')", "play.count takes one of 3456789TJQKA2"),
        ("effect.banned = play.count('5') > 0", "a single card is banned"),
        ("effect.skip = 14", "a whole number from 0 to 13"),
        ("effect.stop = 'no'", "It must be True or False"),
        ("return play.count('9') == 2", "as in effect.stop = True"),
    ],
)
def test_a_bad_rule_gets_one_line(daifugo, body, words):
    Path("house.py").write_text(f"def bad(play, effect):\n    {body}\n")
    ran = daifugo("simulate greedy greedy greedy --rule house.py:bad")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert words in ran.err.replace(f"{Path.cwd()}/", "")


@pytest.mark.parametrize(
    ("rules", "words"),
    [([lambda play: None], r"a function of \(play, effect\)"), ([ambulance, "uecda"], "Leave out")],
)
def test_so_does_a_rule_of_the_wrong_form_or_at_the_contest(rules, words):
    with pytest.raises(ds.InputError, match=words):
        ds.Game(1, rules=rules)


def test_a_rule_that_changes_nothing_gets_a_warning():
    def tens(play, effect):
        effect.stop |= "10" in play.ranks

    with pytest.warns(UserWarning, match="tens changes no play"):
        ds.moves("3c", rules=tens)
