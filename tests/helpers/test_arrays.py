"""The helpers on whole arrays, beside themselves on each value."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import daifugo_sim as ds
from daifugo_sim.env import Spaces

HELPERS = {
    name: getattr(ds, name)
    for name in (
        *("cards", "size", "rank", "suits", "is_group", "is_sequence", "is_revolution"),
        *("has_joker", "has_eight", "format_cards", "format_move"),
    )
} | {
    "strength": lambda moves: ds.strength(moves, True),
    "count_rank": lambda cards: ds.count_rank(cards, 5),
    "count_jokers": lambda cards: ds.count_rank(cards, rank=13),
}
MOVES = np.concatenate([Spaces(rules).actions[::7] for rules in ("japanese", "uecda")])
HANDS = np.random.default_rng(1).integers(2**53, size=100)
VALUES = np.concatenate([MOVES, ds.cards(MOVES), HANDS])


@pytest.mark.parametrize("name", HELPERS)
def test_an_array_or_a_series_gets_what_each_value_gets(name):
    helper, index = HELPERS[name], np.arange(len(VALUES))[::-1]
    expected = [helper(value) for value in VALUES.tolist()]
    assert [helper(value) for value in VALUES] == expected
    assert helper(VALUES).tolist() == list(helper(pl.Series(VALUES))) == expected
    assert helper(VALUES[:6].reshape(2, 3).T).tolist() == [expected[n:6:3] for n in range(3)]
    assert (helper(VALUES[:0]).shape, helper(VALUES[:1]).shape) == ((0,), (1,))
    for kind in ("int64", "Int64"):
        found = helper(pd.Series(VALUES, index, kind))
        assert (found.tolist(), found.index.tolist()) == (expected, index.tolist())
    assert (helper(VALUES).dtype == bool) == name.startswith(("is_", "has_"))


def test_the_second_argument_may_be_a_column_too():
    rows = pd.DataFrame({"move": MOVES, "inverted": MOVES % 3 == 0, "rank": MOVES % 14})
    pairs = [*rows.itertuples()]
    strengths = [ds.strength(row.move, row.inverted) for row in pairs]
    assert ds.strength(rows["move"], rows["inverted"]).tolist() == strengths
    counts = [ds.count_rank(row.move, row.rank) for row in pairs]
    assert ds.count_rank(rows["move"], rows["rank"]).tolist() == counts
    with pytest.raises(ds.InputError, match="different indexes"):
        ds.strength(rows["move"], rows["inverted"][::-1])
    with pytest.raises(IndexError, match="from 0 to 13"):
        ds.count_rank(rows["move"], rows["rank"] + 1)


def test_rank_counts_has_a_row_for_each_hand():
    expected = [ds.rank_counts(hand).tolist() for hand in HANDS]
    assert ds.rank_counts(HANDS).tolist() == expected
    assert ds.rank_counts(pd.Series(HANDS)[5:]).loc[7].tolist() == expected[7]


def test_text_goes_both_ways():
    moves = pd.Series(Spaces("uecda").actions)
    assert ds.parse_move(ds.format_move(moves), "uecda").equals(moves)
    assert ds.parse_cards(ds.format_cards(HANDS)).tolist() == HANDS.tolist()
    with pytest.raises(ds.MalformedError, match="'1x' is not a card"):
        ds.parse_cards(pd.Series(["3c", "1x"]))


@pytest.mark.parametrize(
    "name", [name for name in HELPERS if not name.startswith(("has", "cards"))]
)
def test_floats_are_refused_since_they_have_lost_cards(name):
    with pytest.raises(TypeError, match=r"not float64.*fill_value=0"):
        HELPERS[name](pd.Series(MOVES).shift())
