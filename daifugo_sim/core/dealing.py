"""What comes before a hand's first turn: the seating, the deal and the lead."""

from daifugo_sim.core.cards import DECK, DIAMOND_THREE, Cards
from daifugo_sim.core.streams import (
    DEALS,
    SEATINGS,
    below,
    draw,
    leftover,
    stream_for,
    substream,
)
from daifugo_sim.core.table import (
    BEGGAR,
    FALLEN_MILLIONAIRE,
    MILLIONAIRE,
    SEATS,
    Table,
    of_seat,
    opening,
    seat_bit,
    seat_with,
)
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable

Hands = tuple[Cards, Cards, Cards, Cards]

BLOCK = 4
"""Matches that share their deals under balanced seating."""

AS_TYPED = 0b11_10_01_00
"""The seating with player n in seat n. A seating has two bits for each seat, naming its player."""

_FIELDS = 1 | 1 << 20 | 1 << 40


@jitable
def seating_for(seed: int, number: int, balanced: int) -> int:
    """Who sits where in a match: as typed, or a rotation of its block's shuffled order."""
    order = AS_TYPED
    if not balanced:
        return order
    stream = stream_for(seed, SEATINGS, number >> 2)
    for seat in range(1, SEATS):
        other = below(draw(stream, seat), seat + 1)
        difference = of_seat(order, seat) ^ of_seat(order, other)
        order ^= difference << 2 * seat ^ difference << 2 * other
    return (order | order << 8) >> 2 * (number & 3) & 255


@jitable
def deals_for(seed: int, number: int, balanced: int) -> int:
    """The stream that deals all the hands of a match."""
    return stream_for(seed, DEALS, number >> 2 if balanced else number)


@jitable
def deal(deals: int, hand_number: int) -> Hands:
    """The four hands of a fresh shuffle (C4).

    Each card draws one of the places still open. The places are numbered seat after seat, so the
    open places of the first one, two and three seats tell whose it is, with no deck and no branch.
    Those three totals move together, as the 20-bit fields of one word.
    """
    stream = substream(deals, hand_number)
    extra = below(draw(stream, 1), SEATS)  # the cards draw only every fourth number
    totals = 13 + (extra < 1) | 26 + (extra < 2) << 20 | 39 + (extra < 3) << 40
    totals += _FIELDS * 63  # so that bit 6 of a field, less a place, says if it is above the place
    first = second = third = 0  # the cards of the first one, two and three seats
    for lowest in range(0, 53, 4):
        fraction, taken = draw(stream, lowest), 0  # four places, uniform to one part in 10**9
        for offset in range(4):
            left = max(0, 53 - lowest - offset)
            within = totals - _FIELDS * below(fraction, left) >> 6 & _FIELDS
            fraction, totals, taken = (
                leftover(fraction, left),
                totals - within,
                taken | within << offset,
            )
        first |= (taken & 15) << lowest
        second |= (taken >> 20 & 15) << lowest
        third |= taken >> 40 << lowest
    return first, second ^ first, third ^ second, DECK ^ third


@jitable
def holder(hands: Hands, card: Cards) -> int:
    """The seat that holds a card."""
    return (
        where(hands[1] & card, 1, 0) + where(hands[2] & card, 2, 0) + where(hands[3] & card, 3, 0)
    )


@jitable
def first_table(hands: Hands) -> Table:
    """The table that opens hand 1 (M2)."""
    return opening(holder(hands, DIAMOND_THREE), 0)


@jitable
def later_table(titles: int, rules: int) -> Table:
    """The table that opens a hand after one that ended with these titles (M4, H4)."""
    millionaire = seat_bit(seat_with(titles, MILLIONAIRE))
    return opening(seat_with(titles, BEGGAR), where(rules & FALLEN_MILLIONAIRE, millionaire, 0))


@jitable
def traders(titles: int, count: int) -> tuple[int, int]:
    """The upper and the lower seat that trade `count` cards (M3)."""
    return seat_with(titles, 2 - count), seat_with(titles, 1 + count)
