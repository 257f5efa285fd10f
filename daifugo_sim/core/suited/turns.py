"""One game in each lane: where they are kept, and a turn in all of them."""

import numpy as np

from daifugo_sim.core.dealing import Hands
from daifugo_sim.core.state import Record, record_type
from daifugo_sim.core.suited.options import any_suit
from daifugo_sim.core.suited.plays import (
    EIGHT,
    JACK,
    LONE_JOKER_CODE,
    RUN,
    WILD,
    Play,
    Suits,
    by_suit,
    play_of,
    size_in,
    without,
)
from daifugo_sim.core.table import SEATS, Effects, Table, advance
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store

TABLE_FIELDS, TOP = len(Table._fields), Table._fields.index("top")

GAMES = record_type(hands=(np.int16, (SEATS, 4, WIDTH)), table=(np.int16, (TABLE_FIELDS, WIDTH)))
"""A row for each word of the games' state, with a column for each lane. A table's top is a code."""


@jitable
def put_game(games: Record, lane: int, hands: Hands, table: Table) -> None:
    """Set one lane's game."""
    for seat in range(SEATS):
        words = by_suit(hands[seat])
        for suit in range(4):
            games.hands[seat, suit, lane] = words[suit]
    top = play_of(table.top).code
    for field in range(TABLE_FIELDS):
        games.table[field, lane] = top if field == TOP else table[field]


@jitable
def _word_at(games: Record, seat: int, suit: int) -> int:
    rows = games.hands
    first = where(seat & 1, load(rows[1, suit]), load(rows[0, suit]))
    return where(seat & 2, where(seat & 1, load(rows[3, suit]), load(rows[2, suit])), first)


@jitable
def hand_at(games: Record, seat: int) -> Suits:
    """The hand of a seat, which may be another in each lane."""
    clubs, diamonds = _word_at(games, seat, 0), _word_at(games, seat, 1)
    return clubs, diamonds, _word_at(games, seat, 2), _word_at(games, seat, 3)


@jitable
def _definite_suits(code: int) -> int:
    return where(code & (WILD | RUN) == WILD, 0, code & 15)


@jitable
def take_turns(games: Record, table: Table, hand: Suits, play: Play, rules: int) -> Table:
    """`match.take_turn` in every lane. Where the hand is over, the play must be the pass."""
    rest, suits = without(hand, play), _definite_suits(play.code)
    for seat in range(SEATS):
        for suit in range(4):
            words = games.hands[seat, suit]
            store(words, where(table.seat == seat, rest[suit], load(words)))
    effects = Effects(
        goes_out=any_suit(rest) == 0,
        has_eight=play.ranks & EIGHT != 0,
        has_jack=play.ranks & JACK != 0,
        is_revolution=where(play.code & RUN, 0, size_in(play.code) == 4),
        covers_joker=where(play.code, table.top == LONE_JOKER_CODE, 0),
        repeated_suits=where(suits == _definite_suits(table.top), suits, 0),
    )
    return advance(table, play.code, effects, rules)
