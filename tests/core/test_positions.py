"""The engine against the plain reference, one position at a time."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.core.cards import CARDS
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.testing import example_positions, positions, reference, tables
from tests.core.agreeing import KEYS, allowed, check_position, every_move, for_engine

EXAMPLES = [
    case
    for name in ("moves.jsonl", "table-moves.jsonl")
    for case in ds.read_records(Path(__file__).parents[1] / "data" / name)
]
WIDEST = {
    "hand": "",
    "table": [],
    "revolution": False,
    "rules": ["jokers=2", "big-groups", "sequence-jokers=beyond"],
}


@pytest.mark.parametrize("case", EXAMPLES, ids=lambda case: case.get("case", ""))
def test_the_examples(case):
    assert sorted(ds.moves(**{key: case[key] for key in KEYS})) == case["moves"]
    check_position(case)


@given(positions() | tables().flatmap(positions))
def test_moves_their_order_and_greedy_agree_with_the_reference(position):
    check_position(position)


def test_and_so_they_do_on_a_thousand_more_positions():
    for case in example_positions(1000, seed=11):
        check_position(case)


@given(positions() | tables().flatmap(positions))
def test_no_play_is_legal_without_its_cards(position):
    lacking = every_move()[every_move() & CARDS & ~ds.parse_cards(position["hand"]) != 0]
    assert not allowed(*for_engine(position), lacking[::7]).any()


@given(st.data())
def test_a_play_with_one_bit_changed_is_legal_only_if_it_is_another_play(data):
    play = every_move()[data.draw(st.integers(1, len(every_move()) - 1))]
    near, (_, lead, rules) = play ^ np.int64(1) << np.arange(64), for_engine(WIDEST)
    assert (allowed(CARDS, lead, rules, near) == np.isin(near, every_move()[1:])).all()


@pytest.mark.parametrize(
    ("more", "rules", "count"),
    [("JK", [], 511), ("9c 9d 9s JK JK", ["players=3", "jokers=2", "big-groups"], 1887)],
)
def test_the_longest_list_fits_the_buffer(more, rules, count):
    hand = reference.written([*(rank + "h" for rank in reference.RANKS), *more.split()])
    check_position({"hand": hand, "table": [], "revolution": False, "rules": rules})
    assert len(ds.moves(hand, rules=rules)) == count < MAX_MOVES


@pytest.mark.parametrize("more", ["", "sequence-jokers=inner", "no-overlap", "equal-covers"])
def test_and_so_they_do_where_two_jokers_and_long_hands_meet(more):
    rules = ["players=3", "jokers=2", "big-groups", "suit-lock", "spade-three", *more.split()]
    for case in example_positions(150, seed=12, rules=rules):
        check_position(case)
