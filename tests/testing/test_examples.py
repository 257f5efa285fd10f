import json
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from daifugo_sim.testing import reference, tables
from daifugo_sim.testing.examples import example_positions
from daifugo_sim.testing.reaching import is_reachable, route_to
from daifugo_sim.testing.reference import DECK, JOKER, Match, describe, legal_moves

KEYS = ("hand", "table", "revolution", "rules")
CASES = list(example_positions(1000))


def position_of(case):
    return {key: case[key] for key in KEYS}


def play_to(position):
    """A real match, played along the route to the position."""
    route, options = route_to(position), reference.options_of(position["rules"])
    millionaire = route.leader + (options.leader == "beggar")
    titles = [(seat - millionaire) % options.players for seat in range(options.players)]
    match = Match([route.deal], options, None if options.uecda else titles, openers=[route.leader])
    for tribute in match.record()["hands"][0]["exchange"]:
        match.play(tribute["cards"])
    assert match.seat == route.leader
    for trick in route.tricks:
        while match.waiting:
            match.play("pass")
        for seat, play in trick:
            while match.seat != seat:
                match.play("pass")
            match.play(play)
    while match.seat != 0:
        match.play("pass")
    return match


def with_routes(rules):
    """A table less the options under which positions are played to, and so need no proof."""
    return [name for name in rules if not name.startswith(("give", "discard", "bomb", "blind"))]


def assert_reached(cases):
    for case in cases:
        match = play_to(position_of(case))
        assert match.position() == position_of(case)
        assert match.legal_moves() == case["moves"]


def test_a_real_match_reaches_every_position():
    assert_reached(CASES[:500])


def test_a_real_match_reaches_the_positions_of_uecda():
    assert_reached(example_positions(400, rules="uecda"))


@settings(max_examples=settings().max_examples // 2)
@given(tables().map(with_routes), st.integers(0, 1000))
@example(["players=3", "skip=23456789TJQKA", "stop=none", "leader=opener"], 0)
@example(["players=6", "pass-lock", "reverse=3579JK", "skip=4QA", "equal-covers"], 0)
@example(["players=5", "no-revolution", "sequence-revolution=3", "reverse=3456"], 0)
@example(["players=6", "no-revolution", "sequence-revolution=13", "stop=23456789TJQKA"], 0)
def test_a_real_match_reaches_the_positions_of_any_table(rules, seed):
    assert_reached(example_positions(10, seed, rules))


@pytest.mark.parametrize(
    ("hand", "table", "revolution"),
    [
        ("", [], False),
        ("3c", ["8c"], False),
        ("3c", ["JK", "3s"], False),
        ("3c", ["9c", "5c"], False),
        ("3c", ["4c 5c"], False),
        ("3c", ["5c 5d 5h 5s", "9c 9d 9h 9s"], False),
        (" ".join(DECK[:14]), [], True),
        (" ".join(DECK[:52:4]), [], True),
    ],
)
def test_unreachable_positions(hand, table, revolution):
    rules = ["spade-three"]
    assert not is_reachable(
        {"hand": hand, "table": table, "revolution": revolution, "rules": rules}
    )


@pytest.mark.parametrize(
    ("hand", "table", "revolution", "reachable", "unreachable"),
    [
        ("3c JK", ["JK"], False, "jokers=2", "standard"),
        (" ".join(DECK[:18]), [], False, "players=3", "standard"),
        (" ".join(DECK[:10]), [], False, "players=5", "players=6"),
        ("3c", [], True, "no-revolution+sequence-revolution=5", "no-revolution"),
        ("3c", ["8c"], False, "stop=2", "stop=28"),
        ("3c", ["5c 5d"], False, "skip=5", "skip=5+players=3"),
        (" ".join(DECK[:14]), [], False, "opener=2s", "opener=2s+leader=opener"),
        (" ".join(DECK[:14]), ["9c", "Tc", "Qc", "Kc"], False, "standard", "pass-lock"),
        (" ".join(DECK[:11]), ["9c"], False, "uecda", "players=5+leader=opener"),
        ("3c", ["9c JK=9d"], False, "uecda", "players=5"),
        ("3c", ["6c 7c JK"], False, "players=5", "uecda"),
        (" ".join(DECK[:12]), [], False, "standard", "uecda"),
    ],
)
def test_what_is_reachable_depends_on_the_table(hand, table, revolution, reachable, unreachable):
    position = {"hand": hand, "table": table, "revolution": revolution}
    assert is_reachable({**position, "rules": reachable.split("+")})
    assert not is_reachable({**position, "rules": unreachable.split("+")})


def test_the_rare_is_common():
    seen = Counter()
    for case in CASES:
        hand, table, revolution, rules = (case[key] for key in KEYS)
        plays = [describe(move) for move in case["moves"] if move != "pass"]
        features = {
            "lead": not table,
            "revolution": revolution,
            "14 cards": len(hand.split()) == 14,
            "joker": any(play.has_joker for play in plays),
            "long sequence": any(play.size > 5 for play in plays),
            "four on the table": any(map(reference.is_revolution, table)),
            "lock": reference.locked_suits(table, rules),
            "jack-back": reference.is_inverted(table, False, rules),
            "lone joker": table[-1:] == [JOKER],
        }
        seen.update({name: bool(present) for name, present in features.items()})
    assert min(seen.values()) >= 40, seen
    assert len({tuple(case["rules"]) for case in CASES}) == 16


def test_what_other_tables_are_about_is_common():
    seen = Counter()
    rules = "players=3+jokers=2+big-groups+equal-covers+no-overlap"
    for case in example_positions(400, rules=rules):
        hand, table = case["hand"].split(), case["table"]
        top = describe(table[-1] if table else JOKER)
        loosely = legal_moves(case["hand"], table, case["revolution"], "big-groups+equal-covers")
        plays = [describe(move) for move in loosely if move != "pass"]
        steps = {abs(play.rank - top.rank) for play in plays if table}
        features = {
            "two jokers": hand.count(JOKER) == 2,
            "JK JK on the table": table[-1:] == ["JK JK"],
            "big group": not top.is_sequence and top.size > 4,
            "equal rank": 0 in steps,
            "adjacent": top.is_sequence and top.size in steps,
            "overlapping": top.is_sequence and top.size - 1 in steps,
            "18 with a long suit": len(hand) == 18 and max(map(case["hand"].count, "cdhs")) >= 12,
        }
        seen.update({name: bool(present) for name, present in features.items()})
    assert min(seen.values()) >= 5, seen


def test_the_form_is_that_of_the_examples():
    with (Path(__file__).parents[1] / "data" / "moves.jsonl").open(encoding="utf-8") as file:
        example = json.loads(next(file))
    for case in CASES[:50]:
        assert [(k, type(v)) for k, v in case.items()] == [(k, type(v)) for k, v in example.items()]
        assert case["moves"] == legal_moves(*(case[key] for key in KEYS))


def test_the_stream_is_lazy_and_follows_its_seed():
    assert list(islice(example_positions(10**12), 20)) == CASES[:20]
    assert [c["hand"] for c in example_positions(20, seed=1)] != [c["hand"] for c in CASES[:20]]


def test_another_process_gives_the_same_stream_without_hypothesis():
    code = (
        "import json, sys; sys.modules['hypothesis'] = None\n"
        "from daifugo_sim.testing.examples import example_positions\n"
        "print(json.dumps(list(example_positions(100))))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    assert json.loads(output) == CASES[:100]


@pytest.mark.parametrize("rules", [[], ["jack-back", "suit-lock"]])
def test_the_rules_can_be_fixed(rules):
    assert all(case["rules"] == rules for case in example_positions(20, rules=set(rules)))


@pytest.mark.parametrize(("count", "rules"), [(-1, None), (1, ["lock"]), (1, "players=2")])
def test_bad_arguments_are_refused_at_once(count, rules):
    with pytest.raises(ValueError, match="must be"):
        example_positions(count, rules=rules)
