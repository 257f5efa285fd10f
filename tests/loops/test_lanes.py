"""The lanes against the plain loop, and the signature of both."""

from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.core.match.calling import COUNTS, HISTORY, OWN, TABLE
from daifugo_sim.core.match.setup import SEATINGS, Setup
from daifugo_sim.core.rules import switched_on
from daifugo_sim.loops.lanes import loop
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.players.player import Player
from daifugo_sim.run.signature import COVERED
from daifugo_sim.testing import signature
from tests.core.agreeing import assert_loops_agree, by_history


@pytest.mark.parametrize("rules", range(32))
@settings(max_examples=settings().max_examples // 5)
@given(
    lineup=st.lists(st.sampled_from(["random", "greedy", by_history]), min_size=4, max_size=4),
    seed=st.integers(0, 2**63 - 1),
    hands=st.integers(1, 6),
    seats=st.sampled_from([*SEATINGS]),
    first=st.integers(0, 10**15 - 200),
    count=st.integers(1, 150),
)
def test_lanes_play_the_plain_loops_matches(rules, lineup, seed, hands, seats, first, count):
    assert_loops_agree(lineup, Setup(seed, switched_on(COVERED, rules), hands, seats), first, count)


def by_hand(view, moves):
    total = view.hand % 1009 + view.table % 1019 + view.inverted + view.titles[1] + view.points[2]
    return moves[total % len(moves)]


def by_table(view, moves):
    return moves[(view.table_seat + view.passed[1] + view.locked_suits + view.seat) % len(moves)]


def by_counts(view, moves):
    total = view.unseen % 1013 + view.counts[1] + 3 * view.counts[2] + view.gave % 7
    return moves[total % len(moves)]


def by_chance(view, moves):
    view.memory[0] += view.random_below(5)
    return moves[view.memory[0] % len(moves)]


def by_another(view, moves):
    return COUNTING(view, moves)


COUNTING = ds.strategy(by_counts)


@pytest.mark.parametrize(
    ("reader", "parts"),
    [
        (by_hand, 0),
        (by_table, TABLE),
        (by_counts, TABLE | COUNTS),
        (by_another, TABLE | COUNTS),
        (by_history, TABLE | COUNTS | HISTORY),
        (by_chance, OWN),
    ],
)
def test_a_strategy_is_shown_the_parts_that_it_reads(reader, parts):
    assert Player(ds.get_strategy(reader), ds.Rules()).for_engine()[3] == parts
    for others in ([reader] * 3, ["random", by_hand, "greedy"], [by_hand, by_history, by_hand]):
        for rules in ("jack-back+suit-lock", "japanese"):
            assert_loops_agree([reader, *others], Setup(1, rules_from(rules), 3, "fixed"), 0, 100)


@pytest.mark.parametrize("rules", ["standard", "uecda", "japanese+give=7+bomb=Q+players=3"])
def test_experts_that_are_asked_together_each_keep_their_own_parameters(rules):
    lineup = ["expert", "expert,noise=2", "expert,weights=general,patience=1", "tips", "expert"]
    assert_loops_agree(lineup, Setup(1, rules_from(rules), 3, "fixed"), 0, 120)


@pytest.mark.parametrize("rules", [0, 15])
def test_and_do_so_through_rare_positions(rules):
    assert_loops_agree(
        ["random", "random", "greedy", by_history],
        Setup(1, switched_on(COVERED, rules), 5, "fixed"),
        0,
        8000,
    )


def test_a_failure_that_does_not_repeat_is_still_reported(monkeypatch):
    monkeypatch.setattr(loop.for_standard_rules, "ready", lambda: Mock(return_value=False))
    with pytest.raises(ds.RunError, match="not when its match was played again"):
        ds.simulate(["greedy"] * 4, 8, seed=1)


def test_the_signature():
    """A change that only makes the engine faster must leave this alone."""
    assert signature() == 575510314
