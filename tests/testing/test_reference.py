import json
from pathlib import Path

import pytest

from daifugo_sim.testing.reference import DECK, Match, greedy_move, legal_moves, rule_names


def load(name):
    text = (Path(__file__).parents[1] / "data" / name).read_text(encoding="utf-8")
    return list(map(json.loads, text.splitlines()))


MOVES = load("moves.jsonl") + load("table-moves.jsonl") + load("more-moves.jsonl")
RECORDS = load("records.jsonl") + load("table-records.jsonl") + load("more-records.jsonl")
DEALS = [hand["deal"] for hand in RECORDS[0]["hands"]]


@pytest.mark.parametrize("case", MOVES, ids=lambda case: case.get("case", "+".join(case["rules"])))
def test_example_moves(case):
    moves = legal_moves(case["hand"], case["table"], case["revolution"], case["rules"])
    assert moves == case["moves"]


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: "+".join(record["rules"]))
def test_example_records_replay_and_greedy_agrees(record):
    openers = [hand["turns"][0][0] for hand in record["hands"]]
    match = Match([hand["deal"] for hand in record["hands"]], record["rules"], openers=openers)
    for hand in record["hands"]:
        gifts = [
            (gift["from"], gift["cards"], len(gift["cards"].split())) for gift in hand["exchange"]
        ]
        turns = [(*turn, 0) for turn in hand["turns"]]
        for seat, text, to_give in gifts[len(gifts) // 2 :] + turns:
            assert (match.over, match.seat, match.to_give) == (False, seat, to_give)
            if "players" in record and record["players"][seat] == "greedy":
                assert match.greedy() == text
            match.play(text)
    assert match.over
    expected = {
        "format": record.get("format", 2),
        "hands": record["hands"],
        "points": record["points"],
    }
    assert match.record() == {**expected, "rules": rule_names(record["rules"])}


@pytest.mark.parametrize(
    ("hand", "table", "revolution", "expected"),
    [
        ("4c 2s JK", ["Ac"], False, "2s"),
        ("4c Kd", [], True, "Kd"),
        ("3c 3d 4c 5c", [], False, "3c 4c 5c"),
        ("3c 3d 3h 4c 5c", [], False, "3c 3d 3h"),
        ("8h 9c Tc Th JK", ["5d 6d 7d"], False, "JK 9c Tc"),
        ("4c", ["5c"], False, "pass"),
    ],
)
def test_greedy_preferences(hand, table, revolution, expected):
    assert greedy_move(hand, table, revolution) == expected


def test_without_the_exchange_the_beggar_leads_the_cards_dealt():
    match = Match(DEALS[:2], ["no-exchange"])
    while not any(match.points):
        match.play(match.greedy())
    assert (match.to_give, match.seat) == (0, match.points.index(0))
    assert match.held == [hand.split() for hand in DEALS[1]]


@pytest.mark.parametrize("text", ["pass", "JK", "3d 6d", ""])
def test_an_illegal_move_changes_nothing(text):
    match = Match(DEALS)
    before = match.record(), match.position()
    with pytest.raises(ValueError, match="not legal for seat 0"):
        match.play(text)
    assert (match.record(), match.position()) == before


def test_nothing_is_legal_after_the_end():
    match = Match(DEALS[:1])
    while not match.over:
        match.play(match.greedy())
    assert match.legal_moves() == []
    with pytest.raises(ValueError, match="over"):
        match.play("pass")


@pytest.mark.parametrize(
    ("deals", "rules", "message"),
    [
        ([], [], "at least one deal"),
        ([[" ".join(DECK), "", "", ""]], [], "whole deck"),
        ([[hand.replace("JK", "3c") for hand in DEALS[0]]], [], "whole deck"),
        (DEALS, ["jack_back"], "jack-back"),
        (DEALS, ["jokers=2"], "whole deck"),
        (DEALS, ["players=5"], "whole deck"),
        ([[" ".join(DECK[k::5]) for k in (0, 1, 3, 2, 4)]], ["players=5"], "11, 11, 11, 10, 10"),
    ],
)
def test_bad_deals_and_rules_are_refused(deals, rules, message):
    with pytest.raises(ValueError, match=message):
        Match(deals, rules)
