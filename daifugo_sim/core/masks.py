"""The rules as the engine reads them."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from daifugo_sim.core.cards import RANKS, REAL, Cards, jokers_of
from daifugo_sim.core.rules import OPTIONS, Rules
from daifugo_sim.core.values import Ranks
from daifugo_sim.jit.compiling import jitable

ANYWHERE, INNER, NOWHERE = range(3)  # `sequence_jokers`
BEGGAR_LEADS, MILLIONAIRE_LEADS, OPENER_LEADS = range(3)  # `leader`


class Masks(NamedTuple):
    """A rule set as numbers. In a match they are a record with these fields.

    A set of ranks has bit n for rank n. The rest with no default are the options so named.
    """

    changed: int  # the options that differ from the standard game, as from `option_bits`
    players: int
    jokers: int
    no_exchange: int
    opener: Cards
    leader: int
    sequence_jokers: int
    no_overlap: int
    equal_covers: int
    suit_lock: int
    spade_three: int
    pass_lock: int
    sequence_revolution: int
    stop: int  # ranks
    reverse: int  # ranks
    skip: int  # ranks
    quiet_sequences: int
    fallen_millionaire: int
    foul_joker: int
    foul_spade_three: int
    foul: int = 0  # the ranks that a last play must not hold
    foul_inverted: int = 0  # the same in a revolution
    back: int = 0  # the ranks that flip the order until the table clears
    largest_group: int = 4
    longest_sequence: int = RANKS
    group_revolution: int = 4  # the size from which a group causes one
    winner_deals: int = 0  # U3: the deal starts with the last Millionaire
    declares: int = 0  # U5, U7: a joker has a rank and a suit, which count like a real card's
    beyond_ends: int = 0  # U6: a sequence has a place below the 3, and one above the 2
    open_table: int = 0  # U14 to U16: a leader may pass, and a play's maker answers it too
    draw_after: int = 0  # U17: so many passes in a row, if any number
    last_points: int = 0  # U18
    fixed_tributes: int = 0  # U21: no card of the same rank may stand for one
    secret_tributes: int = 0  # U23: their taker is not told which cards they were


def option_bits(names: Iterable[str]) -> int:
    """A set of options, with bit n for row n of `OPTIONS`."""
    return sum(1 << list(OPTIONS).index(name) for name in names)


@functools.lru_cache(maxsize=256)
def masks_of(rules: Rules) -> Masks:
    """The masks of some rules, from the options' rows. Rank letters add up, and numbers replace."""
    masks = {"changed": option_bits(name.partition("=")[0] for name in rules.names)}
    for name, option in OPTIONS.items():
        if not option.sets:
            masks[name.replace("-", "_")] = option.values.number(rules[name])
        for mask, value in option.sets.items() if rules[name] else ():
            is_ranks = isinstance(value, str)
            masks[mask] = (
                masks.get(mask, 0) | Ranks().number(str(value)) if is_ranks else int(value)
            )
    return Masks(**masks)


@jitable
def deck_of(rules: Masks) -> Cards:
    """The cards that are dealt (C2, V2)."""
    return REAL | jokers_of(rules.jokers)


@jitable
def largest_hand(rules: Masks) -> int:
    """The most cards that a deal gives to one seat."""
    return -(-(4 * RANKS + rules.jokers) // rules.players)


@jitable
def points_for(place: int, rules: Masks) -> int:
    """What a place in a hand is worth (M1, V1, U18)."""
    return rules.players - 1 - place + rules.last_points


@jitable
def has_fouls(rules: Masks) -> bool:
    """Whether any last play is a foul (V14)."""
    return rules.foul | rules.foul_inverted | rules.foul_joker | rules.foul_spade_three != 0
