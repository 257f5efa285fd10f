"""The rules as the engine reads them."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from daifugo_sim.core import own_rules
from daifugo_sim.core.cards import RANKS, REAL, Cards, jokers_of
from daifugo_sim.core.own_effects import merged
from daifugo_sim.core.rules import OPTIONS, Rules
from daifugo_sim.core.values import Ranks
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable

ANYWHERE, INNER, NOWHERE = range(3)  # `sequence_jokers`
PAIRS = 3  # the most that can trade: the first and the last, and so on inwards
BEGGAR_LEADS, MILLIONAIRE_LEADS, OPENER_LEADS = range(3)  # `leader`

_POINTS_BITS = 11
_BY_OWN_RULE = 1 << RANKS
"""In a set of ranks: an own rule has that effect. No card has this bit, yet the set is not empty,
so the engine does not skip its work on that effect."""
_MASKS_FOR_EFFECTS = {
    own_rules.BACK: "back",
    own_rules.REVERSE: "reverse",
    own_rules.FOUL: "foul",
    **{15 << shift: name for name, shift in own_rules.COUNTS.items()},
}


class Masks(NamedTuple):
    """A rule set as numbers. In a match they are a record with these fields.

    A set of ranks has bit n for rank n, and `_BY_OWN_RULE`. Those with no comment are the options
    so named.
    """

    changed: int  # the options that differ from the standard game, as from `option_bits`
    players: int
    jokers: int
    stop: int = 0  # ranks
    foul: int = 0  # the ranks that a last play must not hold
    foul_inverted: int = 0  # the same in a revolution
    foul_joker: int = 0
    foul_spade_three: int = 0
    give: int = 0  # ranks
    discard: int = 0  # ranks
    bomb: int = 0  # ranks
    own: int = 0  # V21: the number of the own rules' hash table, if there are any
    points: int = 0  # `_POINTS_BITS` for each place, with what it is worth above the last
    beyond_ends: int = 0  # U6, V3: a sequence has a place below the 3, and one above the 2
    open_table: int = 0  # U14 to U16: a leader may pass, and a play's maker answers it too
    secret_tributes: int = 0  # U23: their taker is not told which cards they were
    # Strategies read those above at each decision, so they share two cache lines.
    no_exchange: int = 0
    opener: Cards = 0  # or 0, where a seat is drawn
    leader: int = 0
    sequence_jokers: int = 0
    no_overlap: int = 0
    equal_covers: int = 0
    suit_lock: int = 0
    spade_three: int = 0
    pass_lock: int = 0
    sequence_revolution: int = 0
    reverse: int = 0  # ranks
    skip: int = 0  # ranks
    quiet_sequences: int = 0
    fallen_millionaire: int = 0
    rank_lock: int = 0
    partial_lock: int = 0
    completion: int = 0
    last_points: int = 0  # what the last place is worth
    final_points: int = 0  # as `points`, in the match's last hand
    final_last_points: int = 0  # as `last_points`, in that hand
    exchange: int = 0  # a nibble for each pair, with the cards that it trades
    blind: int = 0
    back: int = 0  # the ranks that flip the order until the table clears
    largest_group: int = 4  # in cards
    longest_sequence: int = RANKS  # likewise
    group_revolution: int = 4  # the size from which a group causes one
    winner_deals: int = 0  # U3: the deal starts with the last Millionaire
    declares: int = 0  # U5, U7: a joker has a rank and a suit, which count like a real card's
    draw_after: int = 0  # U17: so many passes in a row, if any number
    fixed_tributes: int = 0  # U21: no card of the same rank may stand for one
    odd_ranks: int = 0  # as in `Merged`
    odd_size: int = 0  # as in `Merged`
    has_bans: int = 0  # whether any play is banned
    has_trumps: int = 0


def option_bits(names: Iterable[str]) -> int:
    """A set of options, with bit n for row n of `OPTIONS`."""
    return sum(1 << list(OPTIONS).index(name) for name in names)


def _points_masks(rules: Rules) -> dict[str, int]:
    """The four masks that say what the places are worth (M1, V1, V19, U18)."""
    rules.check_points()
    usual = rules.points or [place + rules.uecda for place in reversed(range(rules.players))]
    masks = dict[str, int]()
    for prefix, points in (("", usual), ("final_", rules.final_points or usual)):
        above_last = (each - points[-1] << _POINTS_BITS * n for n, each in enumerate(points))
        masks |= {f"{prefix}points": sum(above_last), f"{prefix}last_points": points[-1]}
    return masks


def _add_own_rules(masks: dict[str, int], rules: Rules) -> None:
    own = merged(rules.own)
    masks |= {"own": own.number, "odd_ranks": own.odd_ranks, "odd_size": own.odd_size}
    masks["has_bans"] = int(own.touched & own_rules.BANNED != 0)
    masks["has_trumps"] = int(own.touched & own_rules.TRUMP != 0)
    masks["changed"] |= 1 << len(OPTIONS)
    for bits, name in _MASKS_FOR_EFFECTS.items():
        if own.touched & bits:
            masks[name] = masks.get(name, 0) | _BY_OWN_RULE


@functools.lru_cache(maxsize=256)
def masks_of(rules: Rules) -> Masks:
    """The masks of some rules, from the options' rows. Rank letters add up, and numbers replace."""
    masks = _points_masks(rules)
    masks["changed"] = option_bits(name.partition("=")[0] for name in rules.option_names)
    for name, option in OPTIONS.items():
        if not option.sets and (field := name.replace("-", "_")) not in masks:
            masks[field] = option.values.number(rules[name])
        for mask, value in option.sets.items() if rules[name] else ():
            is_ranks = isinstance(value, str)
            masks[mask] = (
                masks.get(mask, 0) | Ranks().number(str(value)) if is_ranks else int(value)
            )
    if rules.sequence_jokers == "beyond":
        masks |= {"sequence_jokers": ANYWHERE, "beyond_ends": 1}
    masks["exchange"] &= (1 << 4 * (rules.players // 2)) - 1  # only the pairs that the table has
    if rules.own:
        _add_own_rules(masks, rules)
    return Masks(**masks)


@jitable
def deck_of(rules: Masks) -> Cards:
    """All the cards (C2, V2)."""
    return REAL | jokers_of(rules.jokers)


@jitable
def cards_dealt(rules: Masks) -> int:
    """How many cards a deal gives out (V20)."""
    return 4 * RANKS + rules.jokers - rules.blind


@jitable
def largest_hand(rules: Masks) -> int:
    """The most cards that a deal gives to one seat."""
    return -(-cards_dealt(rules) // rules.players)


@jitable
def trade_size(pair: int, rules: Masks) -> int:
    """How many cards a pair trades each way, in a hand that has an exchange (M3, V19, X1)."""
    return 0 if rules.no_exchange else (rules.exchange >> 4 * pair) & 3


def most_held(rules: Masks) -> int:
    """The most cards that one seat can ever hold: with a tribute, or with all that is given it."""
    if rules.give:
        return cards_dealt(rules) - 1
    return largest_hand(rules) + max(2, *(trade_size(pair, rules) for pair in range(PAIRS)))


@jitable
def points_for(place: int, is_final: bool, rules: Masks) -> int:
    """What a place is worth, in the match's last hand or in another (M1, V1, V19, U18)."""
    above_last = where(is_final, rules.final_points, rules.points) >> _POINTS_BITS * place
    last = where(is_final, rules.final_last_points, rules.last_points)
    return last + (above_last & (1 << _POINTS_BITS) - 1)


@jitable
def usual_gap(rules: Masks) -> int:
    """How many more points the first place is worth than the last, in any hand but the final."""
    return rules.points & (1 << _POINTS_BITS) - 1


@jitable
def has_choices(rules: Masks) -> bool:
    """Whether any play is followed by a choice (V15)."""
    return rules.bomb | rules.give | rules.discard != 0


@jitable
def has_exceptions(rules: Masks) -> bool:
    """Whether the legal moves ever differ from those that kinds, ranks and suits would allow.

    A partial lock, a trump and a ban can each make them differ.
    """
    return rules.partial_lock | rules.odd_size != 0


@jitable
def has_fouls(rules: Masks) -> bool:
    """Whether any last play is a foul (V14)."""
    return rules.foul | rules.foul_inverted | rules.foul_joker | rules.foul_spade_three != 0
