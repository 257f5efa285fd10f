"""The table: the state of a hand that everyone can see, and the one function that moves it on."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.effects import Effects, effects_of
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.moves import PASS, Move, cards
from daifugo_sim.core.plays import play_of
from daifugo_sim.core.seats import (
    EACH_NIBBLE,
    MAX_SEATS,
    going_round,
    of_seat,
    seat_bit,
    seats_in_order,
)
from daifugo_sim.jit.bits import any_lane, highest_index, lowest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import lower_tuple_access

MAX_TURNS = 52 * 20  # each play spends a card, and under U17 may come after 19 passes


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
    lock: int  # the locked suits as four bits, or none
    alive: int  # the seats still in the hand
    risen: int  # a stack of the seats that have taken the places from the first down
    sunk: int  # and of those that have taken them from the last up
    defender: int  # the seat that falls unless it takes the first place (H4), as a set
    turn: int  # turns so far
    revolutions: int
    stops: int
    idle: int  # passes in a row, where they can end the hand (U17)


@jitable
def with_top(table: Table, top: int) -> Table:
    """A table with its top in another form: a move, or in lanes a code."""
    return Table(table.seat, top, *table[2:])


RISEN = Table._fields.index("risen")


class Step(NamedTuple):
    """The table after a move, and all that happened on the way."""

    table: Table
    effects: Effects
    skipped: int  # seats
    fallen: int  # seats


@jitable
def opening(leader: int, defender: int, players: int) -> Table:
    """The table before a hand's first turn."""
    return Table(leader, PASS, 0, 0, 0, 0, 0, 0, 0, (1 << players) - 1, 0, 0, defender, 0, 0, 0, 0)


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


@jitable
def lock_after(table: Table, effects: Effects) -> int:
    """The locked suits after a move, unless it clears the table (H2, U13)."""
    return where(effects.unlocks, 0, table.lock | effects.repeated_suits)


@jitable
def advance(table: Table, play: int, effects: Effects, rules: Masks) -> tuple[Table, int, int]:
    """The table after a legal move, which is 0 for the pass; who is skipped; and who falls.

    It branches only on the rules, so it serves lanes too. Once the hand is over, a pass
    changes neither the titles nor the counts.
    """
    mover, backward = seat_bit(table.seat), table.backward ^ effects.reverses  # V10
    skipped = fallen = mover & 0

    rises = effects.goes_out ^ effects.fouls
    alive = table.alive & ~where(effects.goes_out, mover, 0)  # M1
    sunk = where(effects.fouls, pushed(table.sunk, table.seat), table.sunk)  # V14
    if rules.fallen_millionaire:  # H4
        fallen = where(rises & (table.risen == 0) & (alive != table.defender), table.defender, 0)
        fallen &= alive
        alive, sunk = alive ^ fallen, where(fallen, pushed(sunk, lowest_index(fallen)), sunk)

    passed = where(play, table.passed & -rules.pass_lock, table.passed | mover)  # P5, V8
    waiting = where(play, alive, table.waiting) & ~(mover | passed)  # T1
    owner, idle = where(play, table.seat, table.owner), table.idle
    if rules.draw_after:  # U17
        idle = where(play, 0, idle + 1)
        alive = where(idle == rules.draw_after, 0, alive)
    if rules.open_table:  # U14 to U16: until somebody plays, the table is its first leader's
        waiting, owner = alive & ~passed, where(table.waiting, owner, table.seat)
    waiting = where(effects.stops | effects.covers_joker, 0, waiting)  # T2, H3
    if rules.skip:  # V11
        skips = effects.skips
        while any_lane(where(skips > 0, waiting, 0)):
            lost = where(skips > 0, going_round(waiting, mover, backward, rules.reverse), 0)
            waiting, skipped, skips = waiting ^ lost, skipped | lost, skips - 1

    jack_back, lock = table.jack_back, table.lock
    if rules.back:  # H1
        jack_back = where(waiting, jack_back | effects.turns_back, 0)
    if rules.suit_lock:  # H2
        lock = where(waiting, lock_after(table, effects), 0)

    # T1: the owner leads, or the next one in. U15: the mover is the last to answer.
    start = seat_bit(where(waiting, table.seat + rules.open_table, owner))
    following = going_round(where(waiting, waiting, alive), start, backward, rules.reverse)
    after = Table(
        seat=lowest_index(following) & 7,
        top=where(waiting, where(play, play, table.top), PASS),
        owner=owner,
        waiting=waiting,
        passed=where(waiting, passed, 0),
        backward=backward,
        revolution=table.revolution ^ effects.is_revolution,  # T3
        jack_back=jack_back,
        lock=lock,
        alive=alive,
        risen=where(rises, pushed(table.risen, table.seat), table.risen),
        sunk=sunk,
        defender=table.defender,
        turn=table.turn + in_play(table),
        revolutions=table.revolutions + effects.is_revolution,
        stops=table.stops + effects.stops,
        idle=idle,
    )
    return after, skipped, fallen


@jitable
def step(table: Table, hand: Cards, move: Move, rules: Masks) -> Step:
    """What comes of a legal `move` by the player in turn, who held `hand`."""
    top, goes_out = play_of(table.top).code, hand == cards(move)
    effects = effects_of(play_of(move), top, goes_out, table.revolution, rules)
    after, skipped, fallen = advance(table, move, effects, rules)
    return Step(after, effects, skipped, fallen)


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
