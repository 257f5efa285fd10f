"""The counts in tests/data/perft.jsonl were made by the reference, and hold the engine to them."""

import copy
import json
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.testing import perft, reference

LINES = (Path(__file__).parents[1] / "data" / "perft.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda c: " ".join([c["case"], *c["rules"]]))


def count_in_the_reference(match, depth):
    if depth == 1:
        return len(match.legal_moves())
    total = 0
    for move in match.legal_moves():
        (child := copy.deepcopy(match)).play(move)
        total += count_in_the_reference(child, depth - 1)
    return total


@each_case
def test_the_engine_has_the_counts(case):
    game = ds.Game(deal=case["deal"], rules=case["rules"])
    assert [perft(game, depth) for depth in range(5)] == [1, *case["counts"]]


@each_case
def test_the_reference_has_them_too(case):
    match = reference.Match([case["deal"]], case["rules"])
    assert count_in_the_reference(match, 3) == case["counts"][2]


def test_lines_stop_with_the_hand():
    game = ds.Game.from_position(["3c 4c", "5c", "", ""])
    assert [perft(game, depth) for depth in range(5)] == [1, 2, 4, 2, 0]
