import numba
import numpy as np
import pytest

import daifugo_sim as ds
import daifugo_sim.helpers.cards


def facts(move):
    kinds = ds.is_group(move), ds.is_sequence(move), ds.is_revolution(move)
    return (
        (ds.size(move), ds.rank(move), ds.strength(move, False), ds.strength(move, True)),
        (*kinds, ds.has_joker(move), ds.has_eight(move)),
        (ds.cards(move), ds.suits(move), ds.count_rank(move, 5), ds.rank_counts(move)[13]),
    )


def as_text(move):
    return ds.format_move(move), ds.format_cards(move), ds.parse_move("JK 5h 6h")


compiled_facts, compiled_text = numba.njit(facts), numba.njit(as_text)


@pytest.mark.parametrize(
    ("text", "numbers", "flags", "suits"),
    [
        ("pass", (0, 0, -1, -1), "", 0),
        ("3c", (1, 0, 0, 12), "group", 1),
        ("JK", (1, 13, 13, 13), "group joker", 0),
        ("8d 8h 8s JK", (4, 5, 5, 7), "group revolution joker eight", 14),
        ("JK 9h Th Jh", (4, 5, 5, 7), "sequence joker", 4),
        ("7s 8s 9s", (3, 4, 4, 8), "sequence eight", 8),
    ],
)
def test_helpers_answer_alike_inside_and_outside_compiled_code(text, numbers, flags, suits):
    move, held = ds.parse_move(text), text.replace("pass", "")
    expected = (
        numbers,
        tuple(flag in flags for flag in ("group", "sequence", "revolution", "joker", "eight")),
        (ds.parse_cards(held), suits, text.count("8"), text.count("JK")),
    )
    assert facts(move) == compiled_facts(move) == expected
    assert compiled_text(move) == as_text(move)


def test_no_integer_can_crash_a_helper():
    for word in (-1, -(2**63), 2**63 - 1, 2**57, 15 << 53, 31 << 53 | 7, 2**53 - 1):
        assert compiled_facts(word) == facts(word)
        assert compiled_text(word) == as_text(word)
    for rank in (-1, 14, 2**40):
        with pytest.raises(IndexError, match="from 0 to 13"):
            ds.count_rank(1, rank)


@pytest.mark.parametrize(
    ("cards", "others", "added", "removed"),
    [
        ("3c JK", "JK", "3c JK JK", "3c"),
        ("3c JK JK", "3c JK", "3c JK JK", "JK"),
        ("3c 4d", "4d 5h JK", "3c 4d 5h JK", "3c"),
    ],
)
def test_cards_are_added_and_removed_with_their_jokers_counted(cards, others, added, removed):
    cards, others, *due = map(ds.parse_cards, (cards, others, added, removed))
    assert [ds.add_cards(cards, others), ds.remove_cards(cards, others)] == due
    assert list(added_and_removed(cards, others)) == due
    column = np.array([cards])
    assert [*ds.add_cards(column, others), *ds.remove_cards(column, others)] == due
    assert ds.remove_cards(ds.parse_move("3c 4c 5c"), ds.parse_move("3c")) == ds.parse_cards(
        "4c 5c"
    )


@numba.njit
def added_and_removed(cards, others):
    return ds.add_cards(cards, others), ds.remove_cards(cards, others)
