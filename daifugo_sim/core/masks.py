"""The rules as the engine reads them."""

import functools
from typing import NamedTuple

from daifugo_sim.core.cards import RANKS, REAL, Cards, jokers_of
from daifugo_sim.core.rules import OPTIONS, Rules, format_for
from daifugo_sim.core.values import Ranks
from daifugo_sim.jit.compiling import jitable

ANYWHERE, INNER, NOWHERE = range(3)  # `sequence_jokers`
BEGGAR_LEADS, MILLIONAIRE_LEADS, OPENER_LEADS = range(3)  # `leader`


class Masks(NamedTuple):
    """A table's numbers. In a match they are a record with these fields.

    A set of ranks has bit n for rank n. The rest with no default are the options so named.
    """

    format: int  # 1 at the first tables, and else 2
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


@functools.lru_cache(maxsize=256)
def masks_of(rules: Rules) -> Masks:
    """What the rows of the table come to. Rank letters add to a set, and a number replaces."""
    masks = {"format": format_for(rules)}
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
def has_fouls(rules: Masks) -> bool:
    """Whether any last play is a foul (V14)."""
    return rules.foul | rules.foul_inverted | rules.foul_joker | rules.foul_spade_three != 0
