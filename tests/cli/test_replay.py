import json
from pathlib import Path

import pytest

import daifugo_sim as ds

pytestmark = pytest.mark.usefixtures("each_tier")

LINEUP = "greedy random random greedy"
SAMPLE = Path(__file__).parents[1] / "data" / "format-1.jsonl"


@pytest.mark.parametrize("terms", ["", "--seats fixed --hands 2 --rule suit-lock"])
def test_a_match_alone_equals_that_match_of_the_batch(daifugo, terms):
    assert daifugo(f"simulate {LINEUP} -n 7 --seed 3 --record r.jsonl {terms}").status == 0
    for number, line in enumerate(Path("r.jsonl").read_text().splitlines(keepends=True)):
        alone = f"replay {LINEUP} --seed 3 --match {number} {terms}"
        assert daifugo(f"{alone} --format json") == (0, line, "")
        assert daifugo(f"replay r.jsonl --match {number} --format json").out == line
    assert daifugo(alone).out == daifugo(f"replay r.jsonl --match {number}").out


def test_and_that_match_of_a_batch_with_no_records():
    rows = ds.simulate(LINEUP.split(), 300, seed=3).matches
    for number in (0, 150, 299):
        points = rows[rows["match"] == number].sort_values("seat")["points"].tolist()
        assert ds.replay(LINEUP.split(), seed=3, match=number).points == points


def test_with_no_seed_it_shows_the_one_drawn(daifugo):
    first = daifugo(f"replay {LINEUP}")
    assert daifugo(f"replay {LINEUP} --seed {first.err.removeprefix('Seed: ')}").out == first.out


def test_the_story_has_every_turn_and_gift_and_title(daifugo):
    record, story = next(ds.read_records(SAMPLE)), daifugo(f"replay {SAMPLE}").out
    for hand, told in zip(record["hands"], story.split("\nHand ")[1:], strict=True):
        for number, (seat, move) in enumerate(hand["turns"], 1):
            assert f"{number:>4}  seat {seat}  {move}" in told
        for gift in hand["exchange"]:
            assert f"seat {gift['from']}  gives {gift['cards']} to seat {gift['to']}" in told
        assert all(f"holds {cards}\n" in told for cards in hand["deal"])
        assert "Millionaire seat {}, Rich seat {}, Poor seat {}".format(*hand["finish"]) in told
    assert f"seat {record['points'].index(max(record['points']))} (" in story.splitlines()[-1]


def test_a_name_in_a_record_cannot_drive_the_terminal(daifugo):
    record = next(ds.read_records(SAMPLE)) | {"players": ["\x1b[2J<b>", "b", "c", "d"]}
    Path("r").write_text(json.dumps(record))
    assert "seat 0 (\\x1b[2J<b>)" in daifugo("replay r").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "3 to 6 strategies, not 0"),
        ("greedy greedy", "3 to 6 strategies, not 2"),
        (f"{LINEUP} --match -1", "match must be from 0"),
        ("absent.jsonl", "Cannot read absent.jsonl"),
        (f"{SAMPLE} --match 99", "has no match 99"),
        (f"{SAMPLE} --seed 1", "A file has its own deals"),
        ("bad.jsonl", "line 2, hand 1: "),
    ],
)
def test_bad_input_gets_one_line(daifugo, arguments, message):
    Path("bad.jsonl").write_text('\n{"hands": [{}]}')
    status, out, err = daifugo(f"replay {arguments}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
