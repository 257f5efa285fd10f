"""Records of format 2. Never write tests/data/format-2.jsonl again: users have such files."""

import copy
from pathlib import Path

import pytest

import daifugo_sim as ds

pytestmark = pytest.mark.usefixtures("each_tier")

DATA = Path(__file__).parents[1] / "data"
EXAMPLES = [  # tests/core/test_uecda.py has those of the contest
    each for each in ds.read_records(DATA / "table-records.jsonl") if each["rules"] != ["uecda"]
]
BY_RANK = [rank + suit for rank in "3456789TJQKA2" for suit in "cdhs"] + ["JK"]
DEAL = [" ".join(BY_RANK[seat::4]) for seat in range(4)]  # a suit each, and seat 1 leads


def test_the_samples_open_whole():
    records = list(ds.read_records(DATA / "format-2.jsonl"))
    assert [ds.Game.from_record(record).to_record() for record in records] == records
    assert [("titles" in each, "unfinished" in each) for each in records] == [
        (False, False),
        (True, False),
        (False, True),
    ]


def test_only_a_record_with_something_new_has_format_2():
    tables = ["standard", "no-exchange+jokers=1", "pass-lock"]
    assert [ds.Game(1, rules=each).to_record()["format"] for each in tables] == [1, 1, 2]


@pytest.mark.parametrize("record", EXAMPLES, ids=lambda record: "+".join(record["rules"])[:40])
def test_any_tables_passes_may_be_left_out(record):
    bare = copy.deepcopy(record)
    for hand in bare["hands"]:
        hand["turns"] = [turn for turn in hand["turns"] if turn[1] != "pass"]
    assert ds.Game.from_record(bare, implied_passes=True).points == record["points"]


@pytest.mark.parametrize("record", EXAMPLES[:12], ids=lambda record: record["rules"][0])
def test_titles_let_a_record_begin_with_a_later_hand(record):
    first, second = record["hands"]
    titles = [first["finish"].index(seat) for seat in range(len(first["deal"]))]
    later = {"format": 2, "rules": record["rules"], "titles": titles, "hands": [second]}
    game = ds.Game.from_record(later)
    assert (game.to_record()["hands"], list(game.at(1, 1).view().titles)) == ([second], titles)
    assert ds.verify(later | {"titles": None}).problems[0].clause == "M2"
    assert (
        "a different place" in ds.verify(later | {"titles": [0] * len(titles)}).problems[0].reason
    )


def test_in_format_1_titles_are_still_a_key_of_the_records_own():
    assert ds.verify(ds.replay(["greedy"] * 4, seed=1).to_record() | {"titles": ["mine"]})


@pytest.mark.parametrize(
    ("rules", "turns", "clause", "words"),
    [
        ("skip=5", "1 5d, 2 6h", "V11", "not seat 2's, who was skipped"),
        ("reverse=5", "1 5d, 2 6h", "V10", "going down the seats"),
        ("pass-lock", "1 3d, 2 pass, 3 4s, 0 5c, 1 6d, 2 7h", "V8", "barred"),
        ("stop=5", "1 5d, 2 6h", "V9", "seat 1's turn"),
        ("stop=none", "1 8d, 1 3d", "C1", "seat 2's turn"),
        ("skip=345", "1 3d 4d 5d, 0 3c", "V11", "skipped"),
        ("opener=3s", "1 3d", "V13", "seat 3's turn"),
        ("no-sequences", "1 3d 4d 5d", "V3", "there are none"),
        ("sequence-jokers=inner+opener=3c", "0 3c 4c JK", "V3", "at an end"),
        ("no-overlap", "1 3d 4d 5d, 2 5h 6h 7h", "V6", "overlaps"),
        ("equal-covers", "1 5d, 2 5h, 3 4s", "P5", "is weaker"),
        ("give=7", "1 5d, 1 give 3d", "V15", "no choice"),
        ("give=7", "1 7d, 2 9h", "V15", "give"),
        ("give=7", "1 7d, 1 discard 3d", "V15", "give"),
        ("give=7", "1 7d, 1 give 3h", "V15", "3h"),
        ("rank-lock", "1 4d, 2 5h, 3 7s", "V16", "next in rank"),
        ("opener=3c", "0 JK JK", "V2", "add the rule jokers=2"),
        ("jokers=0", "", "C4", "add the rule jokers=1"),
        ("jokers=2", "", "C4", "lacks JK"),
        ("players=5", "", "C4", "4 hands for 5 players"),
    ],
)
def test_a_fault_names_the_clause_that_the_step_applied(rules, turns, clause, words):
    turns = [[int(turn[0]), turn[2:]] for turn in turns.split(", ") if turn]
    problem = ds.verify({"hands": [{"deal": DEAL, "turns": turns}]}, rules=rules).problems[0]
    assert (problem.clause, words in problem.reason) == (clause, True), problem


def test_a_finish_that_overlooks_a_foul():
    turns = [[seat, DEAL[seat]] for seat in (1, 2, 3)]
    record = {"hands": [{"deal": DEAL, "turns": turns, "finish": [1, 2, 3, 0]}]}
    assert ds.verify(record)
    problem = ds.verify(record, rules="foul-two").problems[0]
    assert (problem.clause, problem.reason) == (
        "V14",
        "The finish was [0, 3, 2, 1], not [1, 2, 3, 0]",
    )
