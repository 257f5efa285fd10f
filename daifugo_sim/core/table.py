"""The state of a hand that everyone can see, and the one function that moves it on.

A set of seats has bit 2 * seat for each, so that adding a set to `titles`, which has two bits
for each seat, lowers the title of all its members by one.
"""

from typing import NamedTuple

from daifugo_sim.core.bits import lowest_index, where
from daifugo_sim.core.cards import CLUBS, JACKS, REAL, Cards, suits_of
from daifugo_sim.core.compiling import jitable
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
    lock: Cards  # every card of the locked suits, or none
    alive: int  # the seats still in the hand
    titles: int  # final for those who are out; for the rest, the best one left
    defender: int  # the seat that falls unless it goes out first (H4), as a set
    turn: int  # turns so far
    revolutions: int
    eight_stops: int


@jitable
def seat_bit(seat: int) -> int:
    """The set of one seat."""
    return 1 << 2 * seat


@jitable
def of_seat(packed: int, seat: int) -> int:
    """One seat's entry in a byte with two bits for each: its title, or its player."""
    return packed >> 2 * seat & 3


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
    no = leader & 0  # a zero of the leader's type, which may be lanes
    return Table(leader, no, no, no, no, no, no, no + EVERYONE, no, no + defender, no, no, no)


@jitable
def in_play(table: Table) -> bool:
    """Whether more than one player is left (M1)."""
    return table.alive & (table.alive - 1) != 0


@jitable
def inverted(table: Table) -> int:
    """Whether the order now in force is the inverted one (T3, H1)."""
    return table.revolution ^ table.jack_back


@jitable
def _definite_suits(move: Move) -> int:
    """The suits that a play can lock: none for a group with the joker (H2)."""
    return where(has_joker(move) & (move & SEQUENCE == 0), 0, suits_of(move & REAL))


@jitable
def step(table: Table, hand: Cards, move: Move, rules: int) -> Table:
    """The table after the player in turn, who held `hand`, makes a legal `move`.

    It branches only on the rules, so it serves lanes too. Once the hand is over, a pass
    changes neither the titles nor the counts.
    """
    mover = seat_bit(table.seat)

    goes_out = hand == cards(move)  # M1
    falls = where(goes_out & (table.alive == EVERYONE), table.defender & ~mover, 0)  # H4
    alive = table.alive & ~where(goes_out, mover | falls, 0)
    titles = table.titles + where(goes_out, alive, 0) + BEGGAR * falls

    stops = has_eight(move)  # T2
    if rules & SPADE_THREE_RULE:  # H3: nothing else covers the lone joker
        stops |= (table.top == LONE_JOKER) & (move != PASS)
    waiting = where(stops, 0, where(move, alive, table.waiting) & ~mover)  # T1

    jack_back, lock = table.jack_back, table.lock
    if rules & JACK_BACK:  # H1
        jack_back = where(waiting, jack_back | (move & JACKS != 0), 0)
    if rules & SUIT_LOCK:  # H2
        suits = _definite_suits(move)
        lock = where(
            waiting, lock | where(suits == _definite_suits(table.top), suits * CLUBS, 0), 0
        )

    # After the last pass the turn comes round to the owner, or to the next one in, by itself.
    return Table(
        seat=first_alive(alive, table.seat + where(stops, 0, 1)),
        top=where(waiting, where(move, move, table.top), PASS),
        owner=where(move, table.seat, table.owner),
        waiting=waiting,
        revolution=table.revolution ^ is_revolution(move),  # T3
        jack_back=jack_back,
        lock=lock,
        alive=alive,
        titles=titles,
        defender=table.defender,
        turn=table.turn + in_play(table),
        revolutions=table.revolutions + is_revolution(move),
        eight_stops=table.eight_stops + has_eight(move),
    )
