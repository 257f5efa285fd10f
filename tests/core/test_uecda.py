"""The contest's game: the official server, the reference and both loops agree."""

import copy
import pickle
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given, settings

import daifugo_sim as ds
from daifugo_sim.core.table import MAX_TURNS
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.testing import check_move_generator, example_positions, matches
from tests.core import agreeing

OFFICIAL = Path(__file__).parents[1] / "data" / "uecda" / "games.jsonl.gz"
GAMES = list(ds.read_records(OFFICIAL))
DRAWN = [g for g in GAMES if [move for _, move in g["hands"][0]["turns"][-20:]] == ["pass"] * 20]


@ds.strategy(jit=True)
def staller(view, moves):
    """Plays one card only when a pass would end the hand."""
    passes = 0
    for _, move in view.turns:
        passes = 0 if move else passes + 1
    return moves[1] if passes == 19 else moves[0]


@ds.strategy(jit=True)
def idler(view, moves):
    return moves[0] if view.random() < 0.9 else moves[-1]


def test_all_the_official_games_pass(daifugo):
    assert daifugo(f"verify {OFFICIAL}").out == "Checked 582 matches: all legal.\n"
    assert len(DRAWN) > 5


@pytest.mark.parametrize("record", DRAWN[:4] + GAMES[::60])
def test_an_official_game_is_told_and_pickled_as_it_was(record):
    game = pickle.loads(pickle.dumps(ds.Game.from_record(record)))
    game.undo()
    game.play(record["hands"][0]["turns"][-1][1])
    assert game.to_record()["hands"] == record["hands"]
    assert f"Millionaire seat {record['hands'][0]['finish'][0]}," in game.story()


def test_positions_agree_with_the_reference():
    for case in example_positions(1500, 13, "uecda"):
        agreeing.check_position(case)
    check_move_generator(
        lambda h, t, r, rules: ds.moves(h, t, revolution=r, rules=rules), rules="uecda", examples=50
    )


@settings(max_examples=settings().max_examples // 2)
@given(matches("uecda", hands=2) | matches("uecda+no-exchange", hands=2))
def test_the_engine_follows_the_references_matches(record):
    agreeing.follow_in_the_engine(record)


@pytest.mark.parametrize(
    ("lineup", "count"),
    [
        (["random", "greedy", agreeing.by_history] * 2, 3000),
        ([idler] * 3 + ["random"] * 2, 500),
        ([staller] * 5, 40),
    ],
)
def test_the_loops_agree_and_the_reference_follows(lineup, count):
    agreeing.assert_loops_agree(lineup, setup_from(1, "uecda", 3), 0, count)
    for seed in range(3):
        record = ds.replay(lineup[:5], seed=seed, rules="uecda", hands=2).to_record()
        agreeing.follow_in_the_reference(record)
        assert ds.verify(record)


def test_no_strategy_can_make_a_hand_last_for_ever(tmp_path):
    results = ds.simulate([staller] * 5, 50, seed=1, rules="uecda", out=tmp_path / "run")
    assert 1000 < results.hands["turns"].max() <= MAX_TURNS
    assert ds.load(tmp_path / "run").hands.equals(results.hands)


def test_the_helpers_read_the_contests_plays():
    @numba.njit
    def below():
        move = ds.parse_move("JK 3h 4h", "uecda")
        return move, ds.rank(move), ds.strength(move, True), ds.suits(ds.parse_move("5c JK=5h"))

    assert below() == below.py_func() == (ds.parse_move("JK 3h 4h", ["uecda"]), -1, 13, 0b0101)
    assert ds.rank(np.array([below()[0], ds.parse_move("5c JK=5h")])).tolist() == [-1, 2]
    assert ds.format_move(ds.parse_move("JK 3h 4h")) == "3h 4h JK"  # as at every other table


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("joker = ♥5, ♣5", "5c JK=5h"),
        ("5c 5d 5s JK", "5c 5d 5s JK=5h"),
        ("5h 6h JK=4h", "JK 5h 6h"),
        ("Ah 2h JK", "Ah 2h JK"),
        ("5c JK", "three meanings. Declare the joker's suit: '5c JK=5d' or"),
        ("2h JK Ah", "two meanings. Write the joker in its place"),
        ("5c JK=5c", "cannot stand for 5c"),
        ("JK=5c", "cannot stand for 5c"),
        ("5c=5h JK", "Declare a joker as in"),
        ("5c JK=", "Declare a joker as in"),
        ("5c JK=5h JK=5d", "is not a card"),
    ],
)
def test_card_text(text, meant):
    try:
        found = ds.format_move(ds.parse_move(text, "uecda"))
    except ds.InputError as error:
        found = str(error)
    assert meant in found


def spoilt(record, change):
    record = copy.deepcopy(record)
    change(record["hands"][0], record)
    return str(ds.verify(record).problems[0])


def pays_one_of_two(hand):
    return hand["deal"][hand["exchange"][1]["from"]].endswith("2h 2s")


def test_a_wrong_record_is_told_the_contests_clause():
    first, titled = GAMES[0], GAMES[1]
    tied = next(game for game in GAMES if "titles" in game and pays_one_of_two(game["hands"][0]))
    for record, change, words in [
        (first, lambda hand, _: hand["turns"].pop(0), "rule U4"),
        (first, lambda hand, _: hand["turns"].pop(2), "rule U15"),
        (first, lambda hand, _: hand["turns"].insert(3, [3, "4h"]), "rule U9"),
        (first, lambda hand, _: hand["turns"].insert(6, [2, "pass"]), "seat 3's JK (rule U14)"),
        (first, lambda hand, _: hand["finish"].reverse(), "rule U18"),
        (titled, lambda hand, _: hand["deal"].append(hand["deal"].pop(0)), "rule U3"),
        (
            tied,
            lambda hand, _: hand["exchange"][1].update(cards="2h"),
            "give 2s, not 2h (rule U21)",
        ),
        (DRAWN[0], lambda hand, _: hand["turns"].append([0, "pass"]), "rule U17"),
        (DRAWN[0], lambda hand, all_: all_.update(points=hand.pop("finish")), '"finish" must'),
    ]:
        assert words in spoilt(record, change)
    with pytest.raises(ds.InputError, match="passes cannot be inferred"):
        ds.verify(first, implied_passes=True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rules uecda", "for 5 down to 1 points"),
        ("sweep greedy greedy greedy greedy random --rule uecda -n 50", "no-exchange"),
        ("compare greedy random --rule uecda --metric points", "greedy is better"),
        ("tournament greedy random --rule uecda -n 50", "uecda rules"),
        ("tune expert --rule uecda -n 20 --generations 1", "uecda rules"),
        ("advise --hand '5c JK' --rule uecda --playouts 600", "5c JK=5d"),
        ("replay random random random random random --rule uecda --seed 1", "JK="),
    ],
)
def test_every_command_plays_it(daifugo, line, words):
    ran = daifugo(line)
    assert (ran.status, words in " ".join(ran.out.split())) == (0, True), ran


@pytest.mark.parametrize(("matches", "widest"), [(10, 1.2), (50, 0.1)])
def test_long_matches_have_intervals_that_are_honest_and_of_use(matches, widest):
    terms = {"rules": "uecda", "hands": 100, "keep": False, "threads": 1}
    lineup = ["greedy", "greedy", "greedy", "greedy", "random"]
    truth = ds.simulate(lineup, 10_000, seed=0, **terms).summary()["points"]
    rows = [ds.simulate(lineup, matches, seed=n, **terms).summary() for n in range(1, 61)]
    assert np.mean([truth.between(each["points_low"], each["points_high"]) for each in rows]) > 0.93
    assert np.mean([each["points_high"] - each["points"] for each in rows]) < 100 * widest
