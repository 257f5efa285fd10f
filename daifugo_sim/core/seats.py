"""Sets of seats, and a small number for each seat.

A set has bit n for seat n. Titles and seatings have a nibble for each seat, so 0x3210 has player n
in seat n. A title is a place, from 0 for the Millionaire.
"""

from collections.abc import Iterable

from daifugo_sim.jit.bits import highest_bit, lowest_bit, lowest_index, where
from daifugo_sim.jit.compiling import jitable

MAX_SEATS = 6
MILLIONAIRE = 0
EACH_NIBBLE = 0x111111


@jitable
def seat_bit(seat: int) -> int:
    """The set of one seat."""
    return 1 << seat


@jitable
def going_round(seats: int, start: int, backward: int, may_turn: int) -> int:
    """The first of some `seats` that play meets, going round from `start`. All three are sets.

    It goes `backward` only under rules where play `may_turn`, so that others skip that work.
    """
    ahead = seats & -start  # `start` and the seats above it
    first = lowest_bit(where(ahead, ahead, seats))
    if may_turn:
        behind = seats & (start << 1) - 1
        first = where(backward, highest_bit(where(behind, behind, seats)), first)
    return first


@jitable
def of_seat(packed: int, seat: int) -> int:
    """One seat's nibble: its title, or its player."""
    return packed >> 4 * seat & 7


@jitable
def seat_with(packed: int, entry: int) -> int:
    """The seat whose nibble holds `entry`: the inverse of `of_seat`."""
    differences = packed ^ (entry * EACH_NIBBLE)  # 0 in the nibble that is sought
    # Adding 7 sets the top bit of every nibble but a 0.
    matches = ~(differences + 7 * EACH_NIBBLE) & (8 * EACH_NIBBLE)
    return lowest_index(matches) >> 2


def seats_in_order(packed: int, players: int) -> list[int]:
    """The seat with each entry, from 0 on."""
    return [seat_with(packed, entry) for entry in range(players)]


def packed_by_seat(entries: Iterable[int]) -> int:
    """The word with these nibbles, from seat 0 on."""
    return sum(int(entry) << 4 * seat for seat, entry in enumerate(entries))


def unpacked(packed: int, players: int) -> list[int]:
    """Each seat's nibble of a word."""
    return [of_seat(packed, seat) for seat in range(players)]


def set_of(seats: Iterable[int]) -> int:
    """These seats as a set."""
    return sum(map(seat_bit, set(seats)))


def members(seats: int) -> list[int]:
    """The seats in a set."""
    return [seat for seat in range(MAX_SEATS) if seats & seat_bit(seat)]
