"""Hypothesis strategies for cards, hands, tables, positions and matches, all in card text."""

import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from daifugo_sim.errors import import_extra

if not TYPE_CHECKING:
    import_extra("hypothesis", "testing")

from hypothesis import strategies as st

from daifugo_sim.testing import reference
from daifugo_sim.testing.examples import Pick, build_position, build_rules, is_uecda_only
from daifugo_sim.testing.playing_to import stacked_deal
from daifugo_sim.testing.reference import DECK, PASS, Options, Position
from daifugo_sim.testing.reference.options import (
    NAMED_RULE_SETS,
    POINTS_OPTIONS,
    RANK_LETTERS,
    RANK_OPTIONS,
    VALUES,
    name_of,
)
from daifugo_sim.testing.reference.own import COUNTS, SWITCHES
from daifugo_sim.testing.tables_given import for_the_reference

T = TypeVar("T")

_CONDITIONS: dict[str, Callable[[Any], bool]] = {
    "any": lambda play: True,
    "several": lambda play: play.size > 1,
    "single": lambda play: play.size == 1,
    "sequence": lambda play: play.is_sequence,
    "joker": lambda play: play.jokers > 0,
    "heart": lambda play: play.cards[0][1] == "h",
    "revolution": lambda play: play.revolution,
    "upright": lambda play: not play.inverted,
}
_SHYNESS = (0.0, 0.0, 0.0, 0.5, 0.75, 0.9)  # chances of passing whatever the hand holds


def cards() -> st.SearchStrategy[str]:
    """One card, such as "5h" or "JK"."""
    return st.sampled_from(DECK)


def hands(min_size: int = 1, max_size: int = 14, jokers: int = 1) -> st.SearchStrategy[str]:
    """Cards from a deck with this many jokers, in written order, such as "3c 5h JK"."""
    deck = reference.options_of(f"jokers={jokers}").deck
    places = st.sampled_from(range(len(deck)))
    sets = st.lists(places, min_size=min_size, max_size=max_size, unique=True)
    return sets.map(lambda chosen: reference.written(deck[place] for place in chosen))


@st.composite
def rule_sets(draw: st.DrawFn) -> list[str]:
    """One of the 16 sets of house rules, as a list of names."""
    return build_rules(_picker(draw))


@st.composite
def tables(draw: st.DrawFn) -> list[str]:
    """Any table but `uecda`, as a list of names such as ["tycoon", "players=5", "skip=5"].

    It has a few options or many, each with any value, and some start from a named table. It
    shrinks towards the standard game, which is the empty list.
    """
    named = [name for name, options in NAMED_RULE_SETS.items() if options and name != "uecda"]
    names = [draw(st.sampled_from(named))] if draw(st.integers(0, 3)) == 3 else []
    odds = draw(st.sampled_from((2, 4, 10)))
    for option, value in reference.options_of(names).by_name().items():
        out_of = 2 if option in ("players", "jokers") else odds  # these two bear on all the rest
        if draw(st.integers(1, out_of)) == out_of:
            players = reference.options_of(names).players
            names.append(name_of(option, draw(_other_values(option, value, players))))
    return names


@st.composite
def own_rules(draw: st.DrawFn) -> Callable[[Any, Any], None]:
    """A small rule of one's own: it sets one or two fields for the plays that meet a condition."""
    ranks = draw(st.sets(st.sampled_from(RANK_LETTERS), min_size=1, max_size=5))
    condition = draw(st.sampled_from(list(_CONDITIONS)))
    switches = st.tuples(st.sampled_from(SWITCHES), st.sampled_from((True, True, False)))
    counts = st.tuples(st.sampled_from(COUNTS), st.sampled_from((1, 1, 0, 2, 13)))
    settings = dict(draw(st.lists(switches | counts, min_size=1, max_size=2)))

    def rule(play: Any, effect: Any) -> None:
        if not ranks.isdisjoint(play.ranks) and _CONDITIONS[condition](play):
            for field, value in settings.items():
                setattr(effect, field, False if field == "banned" and play.size == 1 else value)

    # Hypothesis reports a function by its name.
    changes = "_".join(f"{field}_{value}" for field, value in settings.items())
    rule.__name__ = rule.__qualname__ = f"{changes}_for_{condition}_{''.join(sorted(ranks))}"
    return rule


def positions(rules: object = None) -> st.SearchStrategy[Position]:
    """A position that a real game can reach: a dict of hand, table, revolution and rules.

    Jokers, long sequences, groups of four, locks and jack-back are far commoner than in play.
    `rules` names any table; by default it varies over the 16 sets of house rules.
    """
    return _positions(None if rules is None else for_the_reference(rules))


@st.composite
def _positions(draw: st.DrawFn, options: Options | None) -> Position:
    return build_position(_picker(draw), options)


def matches(rules: object = None, hands: int | None = None) -> st.SearchStrategy[dict[str, Any]]:
    """The record of a whole legal match of `hands` hands, by default 1 to 5.

    Many deals are only partly shuffled, so long sequences and revolutions are common. It shrinks
    towards one short hand, in which each seat holds long runs of a suit. Under `uecda` some
    matches have long runs of passes, and draws.
    """
    return _matches(None if rules is None else for_the_reference(rules), hands)


@st.composite
def _matches(draw: st.DrawFn, given: Options | None, hands: int | None) -> dict[str, Any]:
    options = given or reference.options_of(draw(rule_sets()))
    count = draw(st.integers(1, 5)) if hands is None else hands
    deals = [draw(_deals(options)) for _ in range(count)]
    # One seed stands for hundreds of choices, which would be too slow to draw and to shrink.
    whimsy = draw(st.sampled_from((0.0, 0.25, 0.5, 1.0)))
    rng = random.Random(draw(st.integers(0, 2**32)))
    if options.uecda and deals:
        return _uecda_match(deals, options, rng, whimsy, draw(st.sampled_from(_SHYNESS)))
    is_drawn = options.opener == "drawn"
    openers = [rng.randrange(options.players) for _ in deals] if is_drawn else None
    match = reference.Match(deals, options, openers=openers)
    while not match.over:
        match.play(_choose(match.legal_moves(), rng, whimsy))
    return match.record()


def _choose(moves: list[str], rng: random.Random, whimsy: float) -> str:
    """A random move with a chance of `whimsy`, and otherwise the one with the most cards."""
    return rng.choice(moves) if rng.random() < whimsy else max(moves, key=_size)


def _uecda_match(
    deals: list[list[str]], options: Options, rng: random.Random, whimsy: float, shyness: float
) -> dict[str, Any]:
    """A record made a hand at a time, since each deal must be turned to start from the winner."""
    seats, titles, records = range(options.players), None, []
    for deal in deals:
        first = options.hand_sizes.index([len(hand.split()) for hand in deal])
        shift = (first - titles.index(0)) if titles else 0  # U3
        order = rng.sample(seats, len(seats))  # U17
        match = reference.Match([deal[shift:] + deal[:shift]], options, titles, [order])
        while not match.over:
            moves = match.legal_moves()
            if not match.to_give:
                rare = _rare(moves, match.position()["table"]) if rng.random() < whimsy else []
                moves = [PASS] if rng.random() < shyness else rare or moves
            match.play(_choose(moves, rng, whimsy))
        titles = [match.places[seat] for seat in seats]
        records.append(match.record())
    points = [sum(record["points"][seat] for record in records) for seat in seats]
    return {**records[0], "hands": [record["hands"][0] for record in records], "points": points}


def _rare(moves: list[str], table: list[str]) -> list[str]:
    """The sequences that only `uecda` has or cuts with, or else the covers that lock (U13)."""
    plays = {move: reference.describe(move) for move in moves if move != PASS}
    runs = [move for move, play in plays.items() if play.is_sequence and is_uecda_only(move)]
    suits = reference.describe(table[-1]).suits if table else None
    return runs or [move for move, play in plays.items() if play.suits == suits]


def _picker(draw: st.DrawFn) -> Pick:
    """A `Pick` that draws from Hypothesis, and so shrinks towards the first option."""

    def pick(options: Sequence[T]) -> T:
        return options[draw(st.integers(0, len(options) - 1))]

    return pick


def _other_values(option: str, value: object, players: int) -> st.SearchStrategy[object]:
    """Any value of an option but this one."""
    if option in POINTS_OPTIONS:
        each = st.integers(-3, 9) | st.integers(-1000, 1000)
        points = st.lists(each, min_size=players, max_size=players).filter(lambda n: len({*n}) > 1)
        return points.map(lambda numbers: tuple(sorted(numbers, reverse=True)))
    if option == "exchange":
        trades = st.lists(st.integers(0, 3), min_size=1, max_size=3).map(tuple)
        return trades.filter(lambda other: other[:2] != value or any(other[2:]))
    if option == "opener":  # or a drawn seat would be one value in 53
        return st.just("drawn") | st.sampled_from(
            [each for each in VALUES[option] if each != value]
        )
    if option not in RANK_OPTIONS:
        return st.sampled_from([other for other in VALUES[option] if other != value])
    letters = st.sampled_from(RANK_LETTERS)
    few, many = (st.sets(letters, min_size=0 if value else 1, max_size=n) for n in (2, 13))
    ranks = st.one_of(few, many).map(lambda ranks: "".join(sorted(ranks, key=RANK_LETTERS.index)))
    return ranks.filter(lambda other: other != value)


@st.composite
def _deals(draw: st.DrawFn, options: Options) -> list[str]:
    """A deal from a deck sorted by suit or by rank, with some or all of its cards shuffled."""
    by_suit, count = draw(st.sampled_from((True, False))), len(options.deck)
    rng = random.Random(draw(st.integers(0, 2**32)))
    shuffled = draw(st.sampled_from((0, 10, 25, 40, count, count)))
    return stacked_deal(options, rng, by_suit, shuffled, draw(st.sampled_from(options.hand_sizes)))


def _size(move: str) -> int:
    return 0 if move == PASS else len(move.split())
