"""What a play does under the rules, whoever is at the table."""

from typing import NamedTuple

from daifugo_sim.core import own_rules as own
from daifugo_sim.core.choices import is_choosing, one_fewer
from daifugo_sim.core.masks import Masks, has_choices, has_fouls
from daifugo_sim.core.moves import PASS, Move
from daifugo_sim.core.own_effects import changes_at, key_of, slots_of
from daifugo_sim.core.plays import (
    LONE_JOKER_CODE,
    RUN,
    SPADE_THREE_CODE,
    WILD,
    Play,
    place_in,
    play_of,
    rank_in,
    size_in,
)
from daifugo_sim.core.table import DEFERRED_STOP, Table, inverted
from daifugo_sim.jit.bits import popcount, where
from daifugo_sim.jit.compiling import jitable

ON_JOKER, COMPLETES, IS_TRUMP, WAS_DEFERRED = 1, 2, 4, 8
"""Why else than by its rank a move is a stop: H3, V18, V21, or the stop waited for this choice."""

Changes = tuple[int, int]
"""What own rules change of a play: an entry's lower 16 bits, and then its choices."""


class Effects(NamedTuple):
    """All that the table needs to know of a move. Each is 0 for the pass, but for the `pile`."""

    goes_out: int
    fouls: int
    stops: int  # by its rank, or by an own rule
    clears: int  # any other reasons that it has to be a stop
    is_revolution: int
    turns_back: int  # the order, until the table clears
    reverses: int  # the direction of play
    skips: int  # how many players
    choices: int  # that its maker then owes
    locks_suits: int  # those that it shares with the play that it covers, if the rules lock them
    unlocks: int
    locks_rank: int
    pile: int  # as the table will have it


NO_EFFECTS = Effects(*[0] * len(Effects._fields))


@jitable
def is_stop(effects: Effects) -> int:
    """Whether a move clears the table, once any choices are made. It is 0 if not."""
    return effects.stops | effects.clears


@jitable
def is_foul(play: Play, revolution: int, rules: Masks) -> int:
    """Whether the options would make this a foul as a last play (V14)."""
    found = play.ranks & where(revolution, rules.foul_inverted, rules.foul)
    found |= play.code & WILD * rules.foul_joker
    return found | (play.code == SPADE_THREE_CODE) & rules.foul_spade_three != 0


@jitable
def _definite_suits(code: int, rules: Masks) -> int:
    """The suits that a play can lock: none for a group with a joker (H2), unless declared (U13)."""
    return where(where(code & RUN | rules.declares, 0, code & WILD), 0, code & 15)


@jitable
def _count_in(ranks: int, code: int) -> int:
    """How many of a play's cards have these of its ranks: it has one rank, or else one suit."""
    return popcount(ranks) * popcount(code & 15)


@jitable
def _are_real_groups(code: int, other: int) -> int:
    """Whether two moves are both groups with a real card."""
    return (code & 15 != 0) & (other & 15 != 0) & ((code | other) & RUN == 0)


@jitable
def effects_of(
    play: Play, top: int, goes_out: int, table: Table, changes: Changes, rules: Masks
) -> Effects:
    """The effects of a legal move on the play whose code is `top`. A choice must come as the pass.

    The options give them, and then any own rules make their `changes`.
    """
    code, ranks = play.code, play.ranks
    least = where(code & RUN, rules.sequence_revolution, rules.group_revolution)
    zero = ranks & 0
    fouls = clears = skips = choices = locks_suits = unlocks = locks_rank = pile = zero
    if rules.declares:
        spanned = (1 << size_in(code)) - 1 << place_in(code) >> 1
        ranks = where(code & RUN, spanned, ranks)  # U7, U11
        unlocks = zero | (code == LONE_JOKER_CODE)  # U13
    if rules.quiet_sequences:  # V12
        ranks = where(code & RUN, 0, ranks)
    stops = zero | (ranks & rules.stop != 0)  # T2, V9
    is_revolution = zero | (size_in(code) >= least)  # T3, V4, V5
    turns_back = zero | (ranks & rules.back != 0)  # H1
    reverses = zero | (ranks & rules.reverse != 0)  # V10
    if has_fouls(rules):
        fouls |= is_foul(play, table.revolution, rules)
    if rules.skip:  # V11
        skips = _count_in(ranks & rules.skip, code)
    if has_choices(rules):  # V15
        choices = _count_in(ranks & rules.bomb, code) | _count_in(ranks & rules.give, code) << 4
        choices |= _count_in(ranks & rules.discard, code) << 8

    if rules.own:  # V21
        stops ^= changes[0] & own.STOP != 0
        is_revolution ^= changes[0] & own.REVOLUTION != 0
        turns_back ^= changes[0] & own.BACK != 0
        reverses ^= changes[0] & own.REVERSE != 0
        fouls ^= changes[0] & own.FOUL != 0
        clears |= where(changes[0] & own.TRUMP, IS_TRUMP, 0)
        skips, choices = skips ^ (changes[0] >> own.SKIP_SHIFT), choices ^ changes[1]

    # The rest depends on what lies on the table.
    if rules.spade_three:  # H3: but for a trump, nothing else covers the lone joker
        clears |= where(code, where(top == LONE_JOKER_CODE, ON_JOKER, 0), 0)
    if rules.suit_lock:  # H2
        suits = _definite_suits(code, rules)
        locks_suits = where(suits == _definite_suits(top, rules), suits, 0)
    if rules.partial_lock:  # V17, which locks all that H2 would
        locks_suits = code & top & 15
    if rules.rank_lock:  # V16
        gap = rank_in(code) - rank_in(top)
        locks_rank |= _are_real_groups(code, top) & (gap * gap == 1)
    if rules.completion:  # V18
        beneath = where(
            _are_real_groups(code, top) & (rank_in(code) == rank_in(top)), table.pile, 0
        )
        pile = where(code, beneath | code & 15, table.pile)
        clears |= where(code, where(pile == 15, COMPLETES, 0), 0)
    if has_choices(rules):  # a choice carries on with what its play has left to do
        choices = where(table.owed, one_fewer(table.owed), choices)
        skips |= table.deferred & ~DEFERRED_STOP
        clears |= where(table.deferred & DEFERRED_STOP, WAS_DEFERRED, 0)
    return Effects(
        goes_out=goes_out,
        fouls=goes_out & fouls,
        stops=stops,
        clears=clears,
        is_revolution=is_revolution,
        turns_back=turns_back,
        reverses=reverses,
        skips=skips,
        choices=choices,
        locks_suits=locks_suits,
        unlocks=unlocks,
        locks_rank=locks_rank,
        pile=pile,
    )


@jitable
def own_changes(play: Play, revolution: int, is_inverted: int, rules: Masks) -> int:
    """What any own rules change of a play in an order, as in an entry. Not for lanes."""
    if not rules.own:
        return 0
    key = key_of(play.code, play.ranks, revolution, is_inverted)
    return changes_at(slots_of(rules.own), key)


@jitable
def effects_at(table: Table, move: Move, goes_out: int, rules: Masks) -> Effects:
    """The effects of a legal move or choice in a single game."""
    play = play_of(PASS if is_choosing(table, rules) else move)
    changes = own_changes(play, table.revolution, inverted(table), rules)
    halves = changes & 0xFFFF, changes >> own.CHOICES_SHIFT
    return effects_of(play, play_of(table.top).code, goes_out, table, halves, rules)
