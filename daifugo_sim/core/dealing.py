"""What comes before a hand's first turn: the seating, the deal and the lead. All serve lanes."""

from daifugo_sim.core.bits import lowest_bit, popcount, where
from daifugo_sim.core.cards import DECK, DIAMOND_THREE, Cards
from daifugo_sim.core.compiling import jitable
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

Hands = tuple[Cards, Cards, Cards, Cards]

BLOCK = 4
"""Matches that share their deals under balanced seating."""

AS_TYPED = 0b11_10_01_00
"""The seating with player n in seat n. A seating has two bits for each seat, naming its player."""


@jitable
def seating_for(seed: int, number: int, balanced: int) -> int:
    """Who sits where in a match: as typed, or a rotation of its block's shuffled order."""
    order = (number & 0) + AS_TYPED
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
def share_out(cards: Cards, sizes: tuple[int, int, int], stream: int) -> Hands:
    """Split `cards` uniformly: `sizes` of them for the first three seats, the rest for the last.

    Each card draws one of the places still open. The places are numbered seat after seat, so
    three running totals tell whose it is, with no deck to shuffle and no branch.
    """
    first = second = third = fraction = stream & 0  # the cards of the first 1, 2 and 3 seats
    first_open = first + sizes[0]
    second_open = first_open + sizes[1]
    third_open = second_open + sizes[2]
    rest, total = cards, popcount(cards)
    for dealt in range(total):
        if dealt & 3 == 0:  # four places from a fraction are uniform to one part in 10**9
            fraction = draw(stream, dealt)
        place, fraction = below(fraction, total - dealt), leftover(fraction, total - dealt)
        card = lowest_bit(rest)
        rest ^= card
        first |= where(place < first_open, card, 0)
        second |= where(place < second_open, card, 0)
        third |= where(place < third_open, card, 0)
        first_open -= place < first_open
        second_open -= place < second_open
        third_open -= place < third_open
    return first, second ^ first, third ^ second, cards ^ third


@jitable
def deal(deals: int, hand_number: int) -> Hands:
    """The four hands of a fresh shuffle (C4)."""
    stream = substream(deals, hand_number)
    extra = below(draw(stream, 1), SEATS)  # `share_out` draws only every fourth number
    return share_out(DECK, (13 + (extra == 0), 13 + (extra == 1), 13 + (extra == 2)), stream)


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
