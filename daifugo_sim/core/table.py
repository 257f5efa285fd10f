"""The table: the state of a hand that everyone can see. `advance` has what moves it on."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from daifugo_sim.core.moves import PASS, Move
from daifugo_sim.core.seats import (
    EACH_NIBBLE,
    MAX_SEATS,
    of_seat,
    seats_in_order,
)
from daifugo_sim.jit.bits import highest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import lower_tuple_access

MAX_PLAYS = 52 * 20  # with passes. Each play spends a card, and under U17 may follow 19 passes
MAX_CHOICES = 54 * 27  # each play may bring 13 bombs and 13 gives (V21), and each discard is a card
MAX_TURNS = MAX_CHOICES + 54 * MAX_SEATS  # more than MAX_PLAYS, whose rules have no choices


class Table(NamedTuple):
    """A hand in play, less the cards that the players hold. Each field fits a lane."""

    seat: int  # whose turn it is
    top: Move  # the play to cover, or PASS on a lead
    owner: int  # who made that play
    waiting: int  # the seats that must yet pass for the table to clear
    passed: int  # those that have: since that play, or under V8 since the table cleared
    backward: int  # whether play goes down the seats
    revolution: int
    jack_back: int
    lock: int  # the suits that a cover must hold, as four bits (H2, V17)
    alive: int  # the seats still in the hand
    risen: int  # a stack of the seats that have taken the places from the first down
    sunk: int  # and of those that have taken them from the last up
    defender: int  # the seat that falls unless it takes the first place (H4), as a set
    turn: int  # turns so far, choices included
    revolutions: int
    stops: int
    idle: int  # passes in a row, where they can end the hand (U17)
    rank_lock: int = 0  # V16
    pile: int = 0  # the suits of the top's rank that lie on the table (V18)
    owed: int = 0  # the choices that the top's maker has yet to make, as in `choices` (V15)
    deferred: int = 0  # the skips that wait for those, or `DEFERRED_STOP`
    chosen: int = 0  # how many of the turns were choices


DEFERRED_STOP = 16


@jitable
def with_top(table: Table, top: int) -> Table:
    """A table with its top in another form: a move, or in lanes a code."""
    return Table(table.seat, top, *table[2:])


SEAT, RISEN, ALIVE, _RANK_LOCK = map(Table._fields.index, ("seat", "risen", "alive", "rank_lock"))
_ZEROS = (0,) * (len(Table._fields) - Table._fields.index("turn"))


@jitable
def opening(leader: int, defender: int, players: int) -> Table:
    """The table before a hand's first turn."""
    everyone = (1 << players) - 1
    return Table(leader, PASS, 0, 0, 0, 0, 0, 0, 0, everyone, 0, 0, defender, *_ZEROS)


@jitable
def cleared(table: Table, leader: int) -> Table:
    """A table as it would be once cleared, with this seat to lead."""
    before = leader, PASS, 0, 0, 0, table.backward, table.revolution, 0, 0
    return Table(*(before + table[ALIVE:_RANK_LOCK] + (0, 0, 0, 0, table.chosen)))


@jitable
def plays_so_far(table: Table) -> int:
    """How many turns have been plays or passes."""
    return table.turn - table.chosen


@jitable
def in_play(table: Table) -> bool:
    """Whether more than one player is left (M1)."""
    return table.alive & (table.alive - 1) != 0


@jitable
def inverted(table: Table) -> int:
    """Whether the order now in force is the inverted one (T3, H1)."""
    return table.revolution ^ table.jack_back


@jitable
def pushed(stack: int, seat: int) -> int:
    """A stack of seats with one more on top. Each is an octal digit, its number plus one."""
    return stack << 3 | seat + 1


@jitable
def stack_size(stack: int) -> int:
    """How many seats a stack of `pushed` has. That of `risen` is the best place still free."""
    # Each seat takes three bits and is never 0, so after one more shift the highest set bit of n
    # seats is at 3n, 3n + 1 or 3n + 2. Times 11/32 is a third, for numbers as small as these.
    return (highest_index(stack << 3) * 11) >> 5


@jitable
def titles_at(table: Table, players: int, still_in: int) -> int:
    """Each seat's title, with `still_in` for those who have none yet."""
    titles = still_in * (EACH_NIBBLE >> 4 * (MAX_SEATS - players))  # in every seat's nibble
    # Pop each stack. Its top is the seat that left last, and so has the place nearest the middle.
    for stack, place, way in (
        (table.risen, stack_size(table.risen) - 1, -1),
        (table.sunk, players - stack_size(table.sunk), 1),
    ):
        while stack:
            seat = (stack & 7) - 1
            titles ^= (still_in ^ place) << 4 * seat
            stack, place = stack >> 3, place + way
    return titles


@jitable
def final_titles(table: Table, players: int) -> int:
    """The titles of a hand that has ended. The last player takes the place that is left."""
    return titles_at(table, players, stack_size(table.risen))


@jitable
def is_drawn(table: Table) -> bool:
    """Whether passes have ended the hand (U17)."""
    return table.alive == 0


@jitable
def risen_by_lot(table: Table, lots: int, players: int) -> int:
    """The `risen` stack of a drawn hand, with those who had no place added in the order of `lots`.

    `lots` has the seats as nibbles, from the best place down.
    """
    risen, titles = table.risen, titles_at(table, players, 7)  # 7 for those with no place
    for place in range(players):
        seat = of_seat(lots, place)
        risen = where(of_seat(titles, seat) == 7, pushed(risen, seat), risen)
    return risen


def finish_of(table: Table, players: int) -> list[int]:
    """The seats of a hand that has ended, from Millionaire to Beggar."""
    return seats_in_order(final_titles(table, players), players)


def read_table(words: NDArray[Any]) -> Table:
    """The table that a record's `table` field holds. With a row for each word, it is in lanes."""
    return Table(*words.ravel().tolist())


def write_table(words: NDArray[Any], table: Table) -> None:
    """Put a table into a record's `table` field, or into one column of such rows."""
    words.flat[:] = table


lower_tuple_access(Table, read_table, write_table)
