"""`Game` at the other tables. Never write tests/data/tables.pickle.gz again."""

import gzip
import pickle
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.testing import check_strategy, perft

pytestmark = pytest.mark.usefixtures("each_tier")

HANDS = ["3c 5c 9c 2c", "6d 7d", "6h Jh", "Ts", "4s Ks"]


def stepped(game, moves):
    for _ in range(moves):
        game.play(game.ask("random"))
    return game


def samples():
    position = {"table": "6c", "direction": -1, "barred": [2], "finished": [5], "fouled": [5]}
    return [
        stepped(ds.Game(1, rules="japanese+players=6+skip=5+reverse=9", hands=2), 150),
        stepped(ds.Game(2, rules="president+players=3"), 30),
        ds.Game.from_position([*HANDS, ""], rules="japanese+reverse=9", seed=3, **position),
    ]


def all_about(game):
    while not game.over:
        stepped(game, 1)
    return game.rules, game.story()


def test_pickles_open_whole():
    stored = gzip.decompress((Path(__file__).parents[1] / "data" / "tables.pickle.gz").read_bytes())
    expected = [(repr(game), all_about(game)) for game in samples()]
    for content in (stored, pickle.dumps(samples())):
        assert [(repr(game), all_about(game)) for game in pickle.loads(content)] == expected


@pytest.mark.parametrize(
    ("rules", "move", "told"),
    [
        ("stop=9", "9c", "* stop\n"),
        ("skip=5", "5c", "* seat 1 skipped\n"),
        ("reverse=5+skip=5", "5c", "* play turns round; seat 4 skipped\n"),
    ],
)
def test_the_story_tells_what_the_step_did(rules, move, told):
    game = ds.Game.from_position(HANDS, rules=rules)
    game.play(move)
    assert told in game.story() + "\n"


def test_it_tells_of_a_foul_and_of_a_table_that_nobody_can_answer():
    game = ds.Game.from_position(["2c 2d", "4d", "5h"], rules="foul-two+skip=2")
    game.play("2c 2d")
    said = "* seat 0 fouls, and is out as Beggar; seats 1 and 2 skipped; the table clears"
    assert said in game.story()


def test_a_position_has_the_turns_that_lead_to_it():
    rules = "skip=4+reverse=9+pass-lock"
    game = ds.Game.from_position(HANDS, rules=rules, table="4c")
    assert (game.view().table_seat, game.view().waiting) == (3, (True, True, True, False, False))
    game = ds.Game.from_position(
        HANDS, rules=rules, table="4c", table_seat=4, direction=-1, barred=[3]
    )
    assert game.view().turns.tolist() == [[4, ds.parse_move("4c")], [1, ds.PASS]]
    assert "4c from seat 4, reversed, seats 1 and 3 barred" in repr(game)
    game.play("pass")
    assert (game.seat, game.view().table, perft(game, 1)) == (4, ds.PASS, 2)


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ({"rules": "players=4"}, "players=4, but this is a table of 5"),
        ({"direction": -1}, "reverse=9"),
        ({"direction": 0, "rules": "reverse=9"}, "1 or -1"),
        ({"barred": [1], "table": "4c"}, "only under pass-lock"),
        ({"barred": [7], "table": "4c", "rules": "pass-lock"}, "only seats that are in"),
        ({"barred": [0], "table": "4c", "rules": "pass-lock"}, "would have no turn"),
        ({"table": "4c", "table_seat": 4, "rules": "skip=4"}, "would have no turn"),
        ({"fouled": [1]}, "no fouls"),
        ({"fouled": [1], "rules": "foul-two"}, "only seats that are out"),
        ({"table": "JK", "rules": "president"}, "no joker: add the rule jokers=1"),
        ({"titles": [0, 1, 2, 3]}, "from 0 to 4"),
    ],
)
def test_an_impossible_position_is_refused(position, words):
    with pytest.raises(ds.InputError, match=words):
        ds.Game.from_position(HANDS, **position)


def idioms(view, moves):
    """Makes an illegal move unless all that the guide says of other tables holds."""
    holds = len(view.counts) == len(view.titles) == len(view.passed) == view.rules.players == 5
    holds &= view.rules.stop == "28" and view.rules.leader == "beggar" and view.rules.pass_lock
    jokers = ds.count_rank(view.hand, 13) + ds.rank_counts(view.unseen)[13]
    for _, played in view.turns:
        jokers += ds.count_rank(played, 13)
    for move in moves:
        rest = view.hand & ~ds.cards(move)
        holds &= ds.size(rest) == ds.size(view.hand) - ds.size(move)
        holds &= ds.has_joker(rest) == (ds.count_rank(view.hand, 13) > ds.count_rank(move, 13))
        holds &= not move or ds.is_group(move) != ds.is_sequence(move)
    return moves[view.random_below(len(moves))] if holds and jokers == 2 else -1


@pytest.mark.parametrize("jit", [True, False])
def test_a_strategys_idioms_hold_with_two_jokers(jit):
    check_strategy(ds.strategy(jit=jit)(idioms), rules="japanese+players=5+stop=82", matches=3)


def test_a_failure_can_be_seen_again_at_its_table(daifugo):
    Path("bad.py").write_text(
        "def bad(view, moves):\n    return moves[view.counts[view.seat + 1] * 0]"
    )
    ran = daifugo("simulate bad.py:bad greedy greedy --rule tycoon --rule skip=5 --seed 1")
    again = daifugo(ran.err.splitlines()[-1].removeprefix("  daifugo "))
    assert (ran.status, again.status, "IndexError" in ran.err) == (1, 1, True)
    assert again.err.endswith(ran.err.partition("Error: ")[2])
