"""Records as apps write them, and what helps to debug an app's engine."""

import copy
import json
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.testing import example_positions


def played(rules=None, players=4, match=0):
    """A record of two hands, which names neither its rules nor its seed."""
    game = ds.replay(
        ["greedy", *["random"] * (players - 1)], seed=1, match=match, rules=rules, hands=2
    )
    return {"hands": game.to_record()["hands"]}


def save(*records):
    Path("log").write_text("\n".join(map(json.dumps, records)))


def with_arrays(record):
    hands = copy.deepcopy(record["hands"])
    for hand in hands:
        hand["deal"] = [cards.split() for cards in hand["deal"]]
        hand["turns"] = [[seat, move.replace("pass", "").split()] for seat, move in hand["turns"]]
        for entry in hand["exchange"]:
            entry["cards"] = entry["cards"].split()
    return record | {"hands": hands}


@pytest.mark.parametrize(
    "record",
    [
        with_arrays,
        lambda record: record | {"rules": "jack-back+skip=5+players=5"},
        lambda record: record | {"match": "room 7", "seed": "a1f0"},
        lambda record: record | {"rules": ["jack-back", "skip=5"]},
    ],
)
def test_an_apps_record_is_the_same_match(record):
    ours = played("jack-back+skip=5", 5) | {"rules": ["jack-back", "players=5", "skip=5"]}
    assert ds.verify(record(ours))
    assert ds.replay(record(ours)).story() == ds.replay(ours).story()


def test_players_that_are_named_are_not_changed_to_suit_the_deal():
    assert not ds.verify(played(players=5) | {"rules": "players=4"})


def test_seats_counted_from_one_are_named_as_the_cause():
    record = played()
    for hand in record["hands"]:
        hand["turns"] = [[seat + 1, move] for seat, move in hand["turns"]]
        for entry in hand["exchange"]:
            entry["from"], entry["to"] = entry["from"] + 1, entry["to"] + 1
    assert "counts its seats from 1 to 4" in str(ds.verify(record).problems[0])


def test_a_match_is_found_by_its_name(daifugo):
    records = [played(match=n) | {"match": name} for n, name in [(0, "room 7"), (4, "007")]]
    save(*records)
    for record in records:
        ran = daifugo(f"replay log --match '{record['match']}' --format json")
        assert json.loads(ran.out)["hands"] == record["hands"]
    assert daifugo("replay log --match nonesuch").status == 2


@pytest.mark.parametrize("option", ["skip=5", "jack-back", "reverse=9", "no-exchange", "give=7"])
def test_the_option_that_makes_a_record_legal_is_named(daifugo, option):
    records = [played(option, match=match) for match in (0, 4)]
    result = ds.verify(records[0])
    assert option in result.problems[0].legal_under
    assert all(ds.verify(records[0], rules=each) for each in result.problems[0].legal_under)
    save(*records)
    said = daifugo("verify log").out
    assert f"all is legal under {option}" in said
    assert f"2 bad. All of those are legal under {option}." in said


def test_no_option_is_named_where_it_takes_two():
    [problem] = ds.verify(played("skip=5+reverse=9")).problems
    assert (problem.legal_under, "legal under" in str(problem)) == ([], False)


def test_replay_tells_a_bad_record_as_far_as_its_fault(daifugo):
    save(record := played())
    whole, game = daifugo("replay log").out, ds.replay(record).at(2, 9)
    record["hands"][1]["turns"][8][1] = "3c 4d"
    save(record)
    ran = daifugo("replay log")
    with pytest.raises(ds.RecordError) as caught:
        ds.replay(record)
    assert (caught.value.game.story(), caught.value.legal) == (game.story(), game.legal_moves())
    assert ran.out.splitlines()[1:-1] == whole.splitlines()[1 : ran.out.count("\n") - 1]
    assert (ran.status, "Hand 2" in ran.out, "hand 2, turn 9" in ran.err) == (2, True, True)
    assert f"Legal: {game.legal_moves()[0]}" in ran.err


def test_and_one_whose_later_deal_is_bad(daifugo):
    record = played()
    record["hands"][1]["deal"][0] = "3c"
    save(record)
    ran = daifugo("replay log")
    assert (ran.status, "Hand 1" in ran.out, "hand 2" in ran.err) == (2, True, True)


@pytest.mark.parametrize("bad", [0, 1, 2])
def test_verify_gives_json(daifugo, bad):
    save(played(), *[played("skip=5") | {"match": 'a "name"'}] * bad)
    ran = daifugo("verify log --format json")
    result = json.loads(ran.out)
    assert (ran.status, result["checked"], result["bad"]) == (min(bad, 1), 1 + bad, bad)
    for shown, problem in zip(result["problems"], ds.verify("log").problems, strict=True):
        assert shown == {key: getattr(problem, key) for key in shown}
        assert (shown["match"], shown["legal_under"]) == ('a "name"', ["skip=5"])


def test_moves_gives_json(daifugo):
    ran = daifugo("moves --hand '5h 9s' --table 7d --format json")
    assert json.loads(ran.out) == ["pass", "9s"]


def test_positions_writes_the_test_positions(daifugo):
    lines = daifugo("positions -n 5 --seed 2 --rule tycoon").out.splitlines()
    assert [*map(json.loads, lines)] == [*example_positions(5, 2, "tycoon")]
