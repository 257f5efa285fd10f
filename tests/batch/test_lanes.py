"""The lanes against the plain loop, and the signature of both."""

from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.batch.lanes import loop
from daifugo_sim.core.rules import first_rules
from daifugo_sim.core.setup import SEATINGS, Setup
from daifugo_sim.testing import signature
from tests.core.agreeing import assert_loops_agree, by_history


@pytest.mark.parametrize("rules", range(32))
@settings(max_examples=12)
@given(
    lineup=st.lists(st.sampled_from(["random", "greedy", by_history]), min_size=4, max_size=4),
    seed=st.integers(0, 2**63 - 1),
    hands=st.integers(1, 6),
    seats=st.sampled_from(SEATINGS),
    first=st.integers(0, 10**15 - 200),
    count=st.integers(1, 150),
)
def test_lanes_play_the_plain_loops_matches(rules, lineup, seed, hands, seats, first, count):
    assert_loops_agree(lineup, Setup(seed, first_rules(rules), hands, seats), first, count)


@pytest.mark.parametrize("rules", [0, 15])
def test_and_do_so_through_rare_positions(rules):
    assert_loops_agree(
        ["random", "random", "greedy", by_history],
        Setup(1, first_rules(rules), 5, "fixed"),
        0,
        8000,
    )


def test_a_failure_that_does_not_repeat_is_still_reported(monkeypatch):
    monkeypatch.setattr(loop.at_a_first_table, "ready", lambda: Mock(return_value=False))
    with pytest.raises(ds.RunError, match="not when its match was played again"):
        ds.simulate(["greedy"] * 4, 8, seed=1)


def test_the_signature():
    """A change that only makes the engine faster must leave this alone."""
    assert signature() == 575510314
