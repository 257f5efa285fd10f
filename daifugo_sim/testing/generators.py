"""Hypothesis strategies for cards, hands, rule sets, positions and matches, all in card text."""

import random
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from hypothesis import strategies as st

from daifugo_sim.testing import reference
from daifugo_sim.testing.examples import Pick, build_position, build_rules
from daifugo_sim.testing.reference import DECK, JOKER, PASS, Position

T = TypeVar("T")


def cards() -> st.SearchStrategy[str]:
    """One card, such as "5h" or "JK"."""
    return st.sampled_from(DECK)


def hands(min_size: int = 1, max_size: int = 14) -> st.SearchStrategy[str]:
    """Different cards in written order, such as "3c 5h JK"."""
    sets = st.lists(cards(), min_size=min_size, max_size=max_size, unique=True)
    return sets.map(reference.written)


@st.composite
def rule_sets(draw: st.DrawFn) -> list[str]:
    """One of the 16 sets of house rules, as a list of names."""
    return build_rules(_picker(draw))


@st.composite
def positions(draw: st.DrawFn, rules: Collection[str] | None = None) -> Position:
    """A position that a real game can reach: a dict of hand, table, revolution and rules.

    Jokers, long sequences, groups of four, locks and jack-back are far commoner than in play.
    `rules` fixes the rule set; by default it varies over all 16.
    """
    return build_position(_picker(draw), rules)


@st.composite
def matches(
    draw: st.DrawFn, rules: Collection[str] | None = None, hands: int | None = None
) -> dict[str, Any]:
    """The record of a whole legal match of `hands` hands, by default 1 to 5.

    Many deals are only partly shuffled, so long sequences and revolutions are common. It shrinks
    towards one hand of three turns, in which each seat holds a whole suit.
    """
    names = draw(rule_sets()) if rules is None else rules
    count = draw(st.integers(1, 5)) if hands is None else hands
    match = reference.Match([draw(_deals()) for _ in range(count)], names)
    # One seed stands for hundreds of choices, which would be too slow to draw and to shrink.
    whimsy = draw(st.sampled_from((0.0, 0.25, 0.5, 1.0)))
    rng = random.Random(draw(st.integers(0, 2**32)))
    while not match.over:
        moves = match.legal_moves()
        match.play(rng.choice(moves) if rng.random() < whimsy else max(moves, key=_size))
    return match.record()


def _picker(draw: st.DrawFn) -> Pick:
    def pick(options: Sequence[T]) -> T:
        return options[draw(st.integers(0, len(options) - 1))]

    return pick


@st.composite
def _deals(draw: st.DrawFn) -> list[str]:
    """A deal from a deck sorted by suit or by rank, with some or all of its cards shuffled."""
    by_suit = [*sorted(DECK[:-1], key=lambda card: card[1]), JOKER]
    deck = list(draw(st.sampled_from((by_suit, DECK))))
    rng = random.Random(draw(st.integers(0, 2**32)))
    places = rng.sample(range(len(deck)), draw(st.sampled_from((0, 10, 25, 40, 53, 53))))
    for place, card in zip(sorted(places), [deck[place] for place in places], strict=True):
        deck[place] = card
    held = [deck[13 * seat : 13 * seat + 13] for seat in range(4)]
    held[draw(st.integers(0, 3))].append(deck[-1])
    return [reference.written(hand) for hand in held]


def _size(move: str) -> int:
    return 0 if move == PASS else len(move.split())
