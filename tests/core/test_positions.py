"""The engine against the plain reference, one position at a time."""

import functools
import json
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.core.cards import DECK
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.moves import MAX_MOVES
from daifugo_sim.core.yardsticks import greedy_move
from daifugo_sim.notation.positions import table_after
from daifugo_sim.notation.rules import rule_bits
from daifugo_sim.testing import example_positions, positions, reference

KEYS = ("hand", "table", "revolution", "rules")
LINES = (Path(__file__).parents[1] / "data" / "moves.jsonl").read_text("utf-8").splitlines()
EXAMPLES = [json.loads(line) for line in LINES]
EVERY_PLAY = [
    play
    for size in range(1, 14)
    for kind in (reference.groups, reference.sequences)
    for play in kind(reference.DECK, size)
]


@functools.cache
def every_move():
    return np.array([ds.PASS, *map(ds.parse_move, EVERY_PLAY)])


@numba.njit
def allowed(hand, table, rules, moves):
    legal = np.zeros(len(moves), np.bool_)
    for index in range(len(moves)):
        legal[index] = fault(hand, table, rules, moves[index]) == Fault.NONE
    return legal


def for_engine(position):
    hand, rules = ds.parse_cards(position["hand"]), rule_bits(position["rules"])
    return hand, table_after(position["table"], position["revolution"], rules, hand)[0], rules


def documented_place(move):
    """The order that docs/strategies.md promises."""
    if move == "pass":
        return ()
    play, cards = reference.describe(move), move.split()
    suits, joker = sorted(play.real_suits), cards.index("JK") if play.has_joker else -1
    within_rank = (suits, joker) if play.is_sequence else (play.has_joker, suits)
    return play.is_sequence, play.size, play.rank, within_rank


def check(position):
    expected = sorted(reference.legal_moves(**position), key=documented_place)
    assert ds.moves(**position) == expected
    assert ds.format_move(greedy_move(*for_engine(position))) == reference.greedy_move(**position)
    held = every_move()[every_move() & DECK & ~ds.parse_cards(position["hand"]) == 0]
    legal = held[allowed(*for_engine(position), held)]
    assert sorted(map(ds.format_move, legal.tolist())) == sorted(expected)


@pytest.mark.parametrize("case", EXAMPLES, ids=lambda case: case["case"])
def test_the_examples(case):
    position = {key: case[key] for key in KEYS}
    assert sorted(ds.moves(**position)) == case["moves"]
    check(position)


@given(positions())
def test_moves_their_order_and_greedy_agree_with_the_reference(position):
    check(position)


def test_and_so_they_do_on_a_thousand_more_positions():
    for case in example_positions(1000, seed=11):
        check({key: case[key] for key in KEYS})


@given(positions())
def test_no_play_is_legal_without_its_cards(position):
    lacking = every_move()[every_move() & DECK & ~ds.parse_cards(position["hand"]) != 0]
    assert not allowed(*for_engine(position), lacking[::7]).any()


@given(st.sampled_from(EVERY_PLAY))
def test_a_play_with_one_bit_changed_is_legal_only_if_it_is_another_play(play):
    near = np.array([ds.parse_move(play)]) ^ np.int64(1) << np.arange(64)
    _, lead, _ = for_engine({"hand": "", "table": [], "revolution": False, "rules": []})
    assert (allowed(DECK, lead, 0, near) == np.isin(near, every_move()[1:])).all()


def test_the_longest_list_fits_the_buffer():
    hand = " ".join([*(rank + "h" for rank in reference.RANKS), "JK"])
    check({"hand": hand, "table": [], "revolution": False, "rules": []})
    assert len(ds.moves(hand)) == 511 < MAX_MOVES
