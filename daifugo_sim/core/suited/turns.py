"""One game in each lane: where they are kept, and a turn in all of them."""

import numpy as np

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.effects import effects_of
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.plays import Play, Suits, any_suit, by_suit, play_of, without
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.table import Table, advance, with_top, write_table
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH, load, store
from daifugo_sim.jit.records import Record, record_type

TABLE_FIELDS = len(Table._fields)

GAMES = record_type(
    hands=(np.int16, (MAX_SEATS, 4, WIDTH)), table=(np.int16, (TABLE_FIELDS, WIDTH))
)
"""A row for each word of the games' state, with a column for each lane. A table's top is a code."""


@jitable
def put_hand(games: Record, lane: int, seat: int, hand: Cards) -> None:
    """Set one seat's cards in one lane."""
    words = by_suit(hand)
    for suit in range(4):
        games.hands[seat, suit, lane] = words[suit]


@jitable
def put_table(games: Record, lane: int, table: Table) -> None:
    """Set one lane's table."""
    write_table(games.table[:, lane], with_top(table, play_of(table.top).code))


@jitable
def hand_at(games: Record, seat: int, players: int) -> Suits:
    """The hand of a seat, which may be another in each lane."""
    rows = games.hands[0]
    clubs, diamonds, hearts, spades = load(rows[0]), load(rows[1]), load(rows[2]), load(rows[3])
    for each in range(1, players):
        rows, is_it = games.hands[each & 7], seat == each
        clubs, diamonds = where(is_it, load(rows[0]), clubs), where(is_it, load(rows[1]), diamonds)
        hearts, spades = where(is_it, load(rows[2]), hearts), where(is_it, load(rows[3]), spades)
    return clubs, diamonds, hearts, spades


@jitable
def take_turns(games: Record, table: Table, hand: Suits, play: Play, rules: Masks) -> Table:
    """Take a turn in every lane. Where the hand is over, the play must be the pass."""
    rest = without(hand, play)
    for seat in range(rules.players):
        for suit in range(4):
            words = games.hands[seat & 7, suit]
            store(words, where(table.seat == seat, rest[suit], load(words)))
    goes_out = where(play.code, any_suit(rest) == 0, 0)  # in such a lane any seat may be in turn
    effects = effects_of(play, table.top, goes_out, table.revolution, rules)
    return advance(table, play.code, effects, rules)[0]
