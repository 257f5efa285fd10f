"""The helpers that ask what kind of play some cards are, given a bitboard and not a move."""

import itertools

import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.testing import reference

CARDS = ["3c", "3d", "3h", "4h", "5h", "6h", "Kc", "Kd", "Kh", "Ks", "Ah", "2h", "JK"]
SETS = [chosen for size in range(6) for chosen in itertools.combinations(CARDS, size)]
SETS += [(*reference.DECK[:52:4], "JK"), tuple(reference.DECK[:52:4])]


def facts(cards):
    kinds = ds.is_group(cards), ds.is_sequence(cards), ds.is_revolution(cards)
    return ds.rank(cards), ds.strength(cards, True), kinds


def expected(cards):
    def is_among(kind):
        return bool(cards) and {*cards} in [{*play.split()} for play in kind(cards, len(cards))]

    rank = min((reference.DECK.index(card) // 4 for card in cards), default=0)
    strength = -1 if not cards else 13 if rank == 13 else 12 - rank
    is_group = is_among(reference.groups)
    return rank, strength, (is_group, is_among(reference.sequences), is_group and len(cards) == 4)


@pytest.mark.parametrize("ask", [facts, numba.njit(facts)], ids=["python", "compiled"])
def test_they_answer_for_the_cards(ask):
    assert ask(ds.parse_cards("Kc Kd")) == (10, 2, (True, False, False))
    for cards in SETS:
        assert ask(ds.parse_cards(" ".join(cards))) == expected(cards), cards


@pytest.mark.parametrize("helper", [ds.rank, ds.is_sequence, ds.is_group])
def test_they_still_take_whole_arrays(helper):
    moves = [ds.parse_move(text) for text in ("pass", "3c", "Kc Kd", "JK 5h 6h")]
    for values in (moves, [*moves, ds.parse_cards("Kc Kd"), ds.parse_cards("5h 6h 7h")]):
        each = [helper(value) for value in values]
        assert helper(np.array(values)).tolist() == each
        assert numba.njit(lambda array: helper(array))(np.array(values)).tolist() == each


@pytest.mark.parametrize("ask", [facts, numba.njit(facts)], ids=["python", "compiled"])
def test_and_for_two_jokers_and_big_groups(ask):
    both, group, sequence = ds.parse_cards("JK JK"), (True, False, False), (False, True, False)
    for jokers in (both, both & ~ds.JOKER, ds.parse_move("JK JK")):
        assert ask(jokers) == (13, 13, group)
    assert ask(ds.parse_cards("5h JK JK")) == ask(ds.parse_move("5h JK JK")) == (2, 10, group)
    assert ask(ds.parse_cards("5h 8h JK JK")) == (2, 10, sequence)
    assert ask(ds.parse_move("JK JK 5h 6h")) == (0, 12, sequence)
    for play in ("3c 3d 3h 3s JK", "Kc Kd Kh Ks JK JK"):
        assert ask(ds.parse_move(play))[2] == (True, False, True)
