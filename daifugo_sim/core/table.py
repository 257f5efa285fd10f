"""The state of a hand that everyone can see, and the one function that moves it on.

A set of seats has bit 2 * seat for each, so that adding a set to `titles`, which has two bits
for each seat, lowers the title of all its members by one.
"""

from collections.abc import Iterable
from typing import NamedTuple

from daifugo_sim.core.cards import JACKS, REAL, Cards, suits_of
from daifugo_sim.core.moves import (
    LONE_JOKER,
    PASS,
    SEQUENCE,
    Move,
    cards,
    has_eight,
    has_joker,
    is_revolution,
)
from daifugo_sim.jit.bits import lowest_index, where
from daifugo_sim.jit.compiling import jitable

JACK_BACK, SUIT_LOCK, SPADE_THREE_RULE, FALLEN_MILLIONAIRE, NO_EXCHANGE = 1, 2, 4, 8, 16
MILLIONAIRE, RICH, POOR, BEGGAR = range(4)
SEATS = 4
EVERYONE = 0b01010101
MAX_TURNS = 4 * 53  # each play spends a card, and at most three passes follow it


class Table(NamedTuple):
    """A hand in play, less the cards that the players hold."""

    seat: int  # whose turn it is
    top: Move  # the play to cover, or PASS on a lead
    owner: int  # who made that play
    waiting: int  # the seats that must yet pass for the table to clear
    revolution: int
    jack_back: int
    lock: int  # the locked suits as four bits, or none
    alive: int  # the seats still in the hand
    titles: int  # final for those who are out; for the rest, the best one left
    defender: int  # the seat that falls unless it goes out first (H4), as a set
    turn: int  # turns so far
    revolutions: int
    eight_stops: int


class Effects(NamedTuple):
    """All that the table needs to know of a move, however its cards are stored."""

    goes_out: int
    has_eight: int
    has_jack: int
    is_revolution: int
    covers_joker: int
    repeated_suits: int  # its definite suits, if they are those of the play that it covers


@jitable
def seat_bit(seat: int) -> int:
    """The set of one seat."""
    return 1 << 2 * seat


@jitable
def of_seat(packed: int, seat: int) -> int:
    """One seat's entry in a byte with two bits for each: its title, or its player."""
    return packed >> 2 * seat & 3


def packed_by_seat(entries: Iterable[int]) -> int:
    """The byte that holds these entries, from seat 0 on."""
    return sum(entry * seat_bit(seat) for seat, entry in enumerate(entries))


@jitable
def seat_with(packed: int, entry: int) -> int:
    """The seat whose entry this is: the inverse of `of_seat`."""
    differs = packed ^ entry * EVERYONE
    return lowest_index(~(differs | differs >> 1) & EVERYONE) >> 1


@jitable
def first_alive(alive: int, seat: int) -> int:
    """The first seat still in the hand, counting round from `seat` (0 to 4)."""
    return (seat + (lowest_index((alive | alive << 8) >> 2 * seat) >> 1)) & 3


@jitable
def opening(leader: int, defender: int) -> Table:
    """The table before a hand's first turn."""
    return Table(leader, PASS, 0, 0, 0, 0, 0, EVERYONE, 0, defender, 0, 0, 0)


@jitable
def in_play(table: Table) -> bool:
    """Whether more than one player is left (M1)."""
    return table.alive & (table.alive - 1) != 0


@jitable
def inverted(table: Table) -> int:
    """Whether the order now in force is the inverted one (T3, H1)."""
    return table.revolution ^ table.jack_back


@jitable
def advance(table: Table, play: int, effects: Effects, rules: int) -> Table:
    """The table after the seat in turn makes a legal move, which is 0 for the pass.

    It branches only on the rules, so it serves lanes too. Once the hand is over, a pass
    changes neither the titles nor the counts.
    """
    mover = seat_bit(table.seat)

    falls = where(effects.goes_out & (table.alive == EVERYONE), table.defender & ~mover, 0)  # H4
    alive = table.alive & ~where(effects.goes_out, mover | falls, 0)  # M1
    titles = table.titles + where(effects.goes_out, alive, 0) + BEGGAR * falls

    stops = effects.has_eight  # T2
    if rules & SPADE_THREE_RULE:  # H3: nothing else covers the lone joker
        stops |= effects.covers_joker
    waiting = where(stops, 0, where(play, alive, table.waiting) & ~mover)  # T1

    jack_back, lock = table.jack_back, table.lock
    if rules & JACK_BACK:  # H1
        jack_back = where(waiting, jack_back | effects.has_jack, 0)
    if rules & SUIT_LOCK:  # H2
        lock = where(waiting, lock | effects.repeated_suits, 0)

    # After the last pass the turn comes round to the owner, or to the next one in, by itself.
    return Table(
        seat=first_alive(alive, table.seat + where(stops, 0, 1)),
        top=where(waiting, where(play, play, table.top), PASS),
        owner=where(play, table.seat, table.owner),
        waiting=waiting,
        revolution=table.revolution ^ effects.is_revolution,  # T3
        jack_back=jack_back,
        lock=lock,
        alive=alive,
        titles=titles,
        defender=table.defender,
        turn=table.turn + in_play(table),
        revolutions=table.revolutions + effects.is_revolution,
        eight_stops=table.eight_stops + effects.has_eight,
    )


@jitable
def _definite_suits(move: Move) -> int:
    """The suits that a play can lock: none for a group with the joker (H2)."""
    return where(has_joker(move) & (move & SEQUENCE == 0), 0, suits_of(move & REAL))


@jitable
def step(table: Table, hand: Cards, move: Move, rules: int) -> Table:
    """The table after the player in turn, who held `hand`, makes a legal `move`."""
    suits = _definite_suits(move)
    effects = Effects(
        goes_out=hand == cards(move),
        has_eight=has_eight(move),
        has_jack=move & JACKS != 0,
        is_revolution=is_revolution(move),
        covers_joker=(table.top == LONE_JOKER) & (move != PASS),
        repeated_suits=where(suits == _definite_suits(table.top), suits, 0),
    )
    return advance(table, move, effects, rules)
