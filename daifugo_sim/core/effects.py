"""What a play does under the rules, whoever is at the table."""

from typing import NamedTuple

from daifugo_sim.core.masks import Masks, has_fouls
from daifugo_sim.core.plays import (
    LONE_JOKER_CODE,
    RUN,
    SPADE_THREE_CODE,
    WILD,
    Play,
    place_in,
    size_in,
)
from daifugo_sim.jit.bits import popcount, where
from daifugo_sim.jit.compiling import jitable


class Effects(NamedTuple):
    """All that the table needs to know of a move. Each is 0 for the pass."""

    goes_out: int
    fouls: int
    stops: int  # by its rank
    covers_joker: int
    is_revolution: int
    turns_back: int  # the order, until the table clears
    reverses: int  # the direction of play
    skips: int  # how many players
    repeated_suits: int  # its definite suits, if they are those of the play that it covers
    unlocks: int


NO_EFFECTS = Effects(*[0] * len(Effects._fields))


@jitable
def is_foul(play: Play, revolution: int, rules: Masks) -> int:
    """Whether this would be a foul as a last play (V14)."""
    found = play.ranks & where(revolution, rules.foul_inverted, rules.foul)
    found |= play.code & WILD * rules.foul_joker
    return found | (play.code == SPADE_THREE_CODE) & rules.foul_spade_three != 0


@jitable
def _definite_suits(code: int, rules: Masks) -> int:
    """The suits that a play can lock: none for a group with a joker (H2), unless declared (U13)."""
    return where(where(code & RUN | rules.declares, 0, code & WILD), 0, code & 15)


@jitable
def effects_of(play: Play, top: int, goes_out: int, revolution: int, rules: Masks) -> Effects:
    """The effects of a legal move on the play whose code is `top`."""
    ranks, least = (
        play.ranks,
        where(play.code & RUN, rules.sequence_revolution, rules.group_revolution),
    )
    fouls = covers_joker = skips = repeated_suits = unlocks = ranks & 0
    if rules.declares:
        spanned = (1 << size_in(play.code)) - 1 << place_in(play.code) >> 1
        ranks = where(play.code & RUN, spanned, ranks)  # U7, U11
        unlocks = ranks & 0 | (play.code == LONE_JOKER_CODE)  # U13
    if rules.quiet_sequences:  # V12
        ranks = where(play.code & RUN, 0, ranks)
    if has_fouls(rules):
        fouls = goes_out & is_foul(play, revolution, rules)
    if rules.spade_three:  # H3: nothing else covers the lone joker
        covers_joker = where(play.code, top == LONE_JOKER_CODE, 0)
    if rules.skip:  # V11: a group has one rank, and a sequence one suit
        skips = popcount(ranks & rules.skip) * popcount(play.code & 15)
    if rules.suit_lock:
        suits = _definite_suits(play.code, rules)
        repeated_suits = where(suits == _definite_suits(top, rules), suits, 0)
    return Effects(
        goes_out=goes_out,
        fouls=fouls,
        stops=ranks & rules.stop != 0,  # T2, V9
        covers_joker=covers_joker,
        is_revolution=size_in(play.code) >= least,  # T3, V4, V5
        turns_back=ranks & rules.back != 0,  # H1
        reverses=ranks & rules.reverse != 0,  # V10
        skips=skips,
        repeated_suits=repeated_suits,
        unlocks=unlocks,
    )
