"""The rule set `uecda` in the reference, and in the testing tools that are built on it."""

import gzip
import json
from collections import Counter
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import given, settings

from daifugo_sim.testing import check_move_generator, example_positions, matches, positions
from daifugo_sim.testing.reaching import is_reachable
from daifugo_sim.testing.reference import (
    DECK,
    JOKER,
    Match,
    cards_of,
    clears,
    describe,
    greedy_move,
    is_revolution,
    legal_moves,
    locked_suits,
    options_of,
    rule_names,
)

GAMES = Path(__file__).parents[1] / "data" / "uecda" / "games.jsonl.gz"
DEAL = [" ".join(DECK[(seat + 1) % 5 :: 5]) for seat in range(5)]  # from seat 4; seat 0 has the 3d
PASSES = ["pass"] * 20


def replayed(record):
    """The match of a record, and each move with its position."""
    hands, seen = record["hands"], []
    deals, draws = ([hand[key] for hand in hands] for key in ("deal", "finish"))
    match = Match(deals, record["rules"], record.get("titles"), draws)
    for hand in hands:
        for gift in hand["exchange"][2:]:
            match.play(gift["cards"])
        for seat, move in hand["turns"]:
            assert match.seat == seat
            seen.append((match.position(), move))
            match.play(move)
    assert match.over
    return match, seen


def played(hands, moves, draws=None):
    """The end of a game: the seats hold only these cards, and seat 0 has the first turn."""
    match = Match([DEAL], "uecda", draws=draws)
    match.held = [hand.split() for hand in hands.split(", ")]
    for move in moves:
        match.play(move)
    return match


def rarities(table, move):
    """What only this table has, in a move on these plays."""
    if move == "pass":
        return {"pass on a lead": not table}
    play = describe(move)
    place = play.rank + move.split().index(JOKER) if play.is_sequence and play.has_joker else None
    starts_lock = locked_suits([*table, move], "uecda") and not locked_suits(table, "uecda")
    return {
        "declared suit": "=" in move,
        "lock by a declared suit": bool(starts_lock) and "=" in move + table[-1],
        "below the 3": place == -1,
        "as the 8": place == 5,
        "above the 2": place == 13,
        "five of a kind": play.size == 5 and not play.is_sequence,
    }


def test_the_official_games_are_followed_to_their_finish():
    with gzip.open(GAMES, "rt", encoding="utf-8") as file:
        games = list(map(json.loads, file))
    drawn = 0
    for game in games:
        match, seen = replayed(game)
        finish = game["hands"][0]["finish"]
        assert match.record() == {**game, "points": [5 - finish.index(s) for s in range(5)]}
        is_drawn = [move for _, move in seen[-20:]] == PASSES
        assert is_drawn == (sum(map(bool, match.held)) > 1)
        drawn += is_drawn
    assert len(games) == 582
    assert drawn > 0


def test_the_options_that_it_amounts_to():
    names = "players=5 suit-lock spade-three pass-lock no-overlap sequence-revolution=5 big-groups"
    alike = options_of([*names.split(), "leader=opener"])
    assert options_of("uecda") == replace(alike, uecda=True) != alike
    assert rule_names("standard+uecda+players=5+no-exchange=off") == ["uecda"]
    assert rule_names("uecda+no-exchange") == ["no-exchange", "uecda"]


@pytest.mark.parametrize("other", ["jack-back", "suit-lock", "players=4", "jokers=1", "tycoon"])
def test_it_takes_no_other_option(other):
    with pytest.raises(ValueError, match=f"no other option but no-exchange, not '{other}'"):
        options_of([other, "uecda"])


def test_u5_u6_what_a_play_is():
    pair = describe("5c JK=5h")
    assert (pair.size, pair.rank, pair.jokers, pair.is_sequence) == (2, 2, 1, False)
    assert (pair.real_suits, pair.suits) == ({"c"}, {"c", "h"})
    assert cards_of("5c JK=5h") == ["5c", "JK"]
    assert [describe(play).rank for play in ("JK 3h 4h", "Ah 2h JK")] == [-1, 11]
    big = [move for move in legal_moves("5c 5d 5h 5s JK", rules="uecda") if move.count(" ") > 2]
    assert ", ".join(big) == (
        "5c 5d 5h 5s, 5c 5d 5h 5s JK, 5c 5d 5h JK=5s, 5c 5d 5s JK=5h, 5c 5h 5s JK=5d,"
        " 5d 5h 5s JK=5c"
    )


@pytest.mark.parametrize(
    ("hand", "table", "revolution", "covers"),
    [
        ("Ah 2h JK", "Jc Qc Kc", False, "Ah 2h JK"),
        ("3h 4h JK", "5c 6c 7c", True, "JK 3h 4h"),
        ("5h 6h 7h 8h", "3c 4c 5c", False, "6h 7h 8h"),
        ("3s 2c", "4h, 5h, JK", True, "3s"),
        ("9c 9h JK", "4h, 5h", False, "9h, JK"),
        ("9c 9d 9h", "4c JK=4h, 5c 5h", False, "9c 9h"),
        ("9c 9d 9h", "4c JK=4s, 5c 5h", False, "9c 9d, 9c 9h, 9d 9h"),
        ("9c 9d JK", "4c 4h, 5c 5h", False, "9c JK=9h"),
        ("3c 3d 3h 3s", "5c 5d 5h 5s JK", True, ""),
    ],
)
def test_u8_to_u13_covers(hand, table, revolution, covers):
    assert ", ".join(legal_moves(hand, table.split(", "), revolution, "uecda")[:-1]) == covers


@pytest.mark.parametrize(
    ("play", "flips", "cuts"),
    [
        ("5c 5d 5h JK=5s", True, False),
        ("8c 8d 8h 8s JK", True, True),
        ("JK 3c 4c 5c", False, False),
        ("JK 3c 4c 5c 6c", True, False),
        ("4c 5c 6c 7c JK", True, True),
        ("JK 9c Tc", False, True),
        ("JK 6c 7c", False, False),
        ("9c Tc JK", False, False),
        ("JK", False, False),
    ],
)
def test_u10_u11_effects(play, flips, cuts):
    assert (is_revolution(play, "uecda"), clears(play, [], "uecda")) == (flips, cuts)


def test_u13_the_lone_joker_switches_the_lock_off():
    assert locked_suits(["4h", "5h"], "uecda") == {"h"}
    assert locked_suits(["4h", "5h", "JK"], "uecda") is None


@pytest.mark.parametrize(
    ("hand", "table", "expected"),
    [
        ("5c JK", [], "5c"),
        ("JK", [], "JK"),
        ("5c JK", ["4h 4s"], "5c JK=5d"),
        ("5h JK", ["4h 4s"], "5h JK=5c"),
        ("5h JK", ["3h 3s", "4h 4s"], "5h JK=5s"),
        ("5h Kc Kd JK", ["4h 4s"], "Kc Kd"),
    ],
)
def test_greedy(hand, table, expected):
    assert greedy_move(hand, table, False, "uecda") == expected


@pytest.mark.parametrize(
    ("moves", "seat", "waiting", "passed"),
    [
        ("", 0, [], set()),
        ("pass", 1, [1, 2, 3, 4], {0}),
        ("pass 6d", 2, [2, 3, 4, 1], {0}),
        ("pass pass pass pass pass", 0, [], set()),
        ("5c", 1, [1, 2, 3, 4, 0], set()),
        ("5c pass pass pass pass", 0, [0], {1, 2, 3, 4}),
        ("5c pass pass pass pass 9c", 0, [0], {1, 2, 3, 4}),
        ("5c 6d pass pass pass pass pass", 1, [], set()),
        ("5c pass 7h", 3, [3, 4, 0], {1}),
        ("5c pass 7h pass pass pass", 3, [], set()),
        ("pass pass pass pass Ts", 0, [], set()),
    ],
)
def test_u14_to_u16_turns(moves, seat, waiting, passed):
    match = played("5c 9c Kc, 6d Kd, 7h, 4s Ks, Ts", moves.split())
    assert (match.seat, match.waiting, match.passed) == (seat, waiting, passed)


@pytest.mark.parametrize(
    ("draws", "points"), [(None, [5, 4, 3, 2, 1]), ([[3, 1, 0, 4, 2]], [5, 3, 1, 4, 2])]
)
def test_u17_twenty_passes_in_a_row_are_a_draw(draws, points):
    match = played("5c, 6d, 7h, 4s, Ts", [*PASSES[:15], "5c", *PASSES[:19]], draws)
    assert not match.over
    match.play("pass")
    assert (match.over, match.points) == (True, points)


def test_u17_each_hand_has_its_own_count_and_order():
    match = Match([DEAL, DEAL], "uecda+no-exchange", draws=[[4, 3, 2, 1, 0], None])
    for move in PASSES * 2:
        match.play(move)
    finishes = [hand["finish"] for hand in match.record()["hands"]]
    assert finishes == [[4, 3, 2, 1, 0], [0, 1, 2, 3, 4]]


@pytest.mark.parametrize("draws", [[], [None, None], [[0, 1, 2, 3]], [[0, 1, 2, 3, 3]]])
def test_bad_draws_are_refused(draws):
    with pytest.raises(ValueError, match="draws must be"):
        Match([DEAL], "uecda", draws=draws)


def test_u3_a_deal_starts_from_the_last_winner():
    assert Match([DEAL], "uecda", [1, 2, 3, 4, 0]).to_give == 2
    with pytest.raises(ValueError, match="last winner"):
        Match([DEAL], "uecda", [0, 1, 2, 3, 4])
    match = Match([DEAL, DEAL], "uecda")
    for move in PASSES[:19]:
        match.play(move)
    with pytest.raises(ValueError, match="last winner"):
        match.play("pass")
    assert match.over


def test_example_positions_have_the_rare_on_the_table_and_in_the_hand():
    seen = Counter()
    for case in example_positions(1000, rules="uecda"):
        table = case["table"]
        assert len(case["hand"].split()) <= 11
        laid = [rarities(table[:k], play) for k, play in enumerate(table)]
        held = [rarities(table, move) for move in case["moves"]]
        for where, found in (("table", laid), ("hand", held)):
            seen.update({(where, name) for each in found for name in each if each[name]})
    assert len(seen) == 12, seen  # a pass and a cut never stay on the table
    assert min(seen.values()) >= 8, seen


@given(positions("uecda"))
def test_drawn_positions_are_reachable(position):
    assert position["rules"] == ["uecda"]
    assert is_reachable(position)


def test_matches_are_whole_legal_and_eventful():
    seen = Counter()

    @settings(max_examples=160, derandomize=True)
    @given(matches("uecda"))
    def count(record):
        match, moves = replayed(record)
        assert match.record() == record
        for position, move in moves:
            seen.update(rarities(position["table"], move))
        for hand in record["hands"]:
            runs = [len(list(run)) for _, run in groupby(move for _, move in hand["turns"])]
            seen.update({"draw": runs[-1] == 20, "nearly a draw": 15 <= max(runs) < 20})

    count()
    assert len(seen) == 9
    assert min(seen.values()) >= 5, seen


def test_every_move_of_a_correct_generator_is_read():
    given_moves = set()

    def f(*position):
        given_moves.update(moves := legal_moves(*position))
        return [move.lower() for move in moves]

    check_move_generator(f, rules="uecda", examples=300)
    assert {"5c JK=5h", "JK 3h 4h", "Ah 2h JK"} <= given_moves
