"""What comes before a hand's first turn: the seating, the deal and the lead.

Under balanced seating, a block of as many matches as there are players shares its deals. Under
the other seatings, every match has its own.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import RANKS, REAL, Cards, jokers_of, normalised
from daifugo_sim.core.masks import MILLIONAIRE_LEADS, OPENER_LEADS, Masks, cards_dealt, deck_of
from daifugo_sim.core.moves import size
from daifugo_sim.core.seats import MAX_SEATS, MILLIONAIRE, of_seat, seat_bit, seat_with
from daifugo_sim.core.streams import (
    DEALS,
    FRACTION_BITS,
    FRACTION_MASK,
    SEATINGS,
    below,
    draw,
    stream_for,
    substream,
)
from daifugo_sim.jit.bits import lowest_bit, lowest_index, nth_bit, popcount, where
from daifugo_sim.jit.compiling import jitable

Hands = NDArray[np.int64]
"""Each seat's cards, with none for the seats that the table lacks."""

FIXED, BALANCED, SHUFFLED = range(3)  # the seat modes
NO_TITLES = -1
AS_TYPED = 0x543210  # the seating with player n in seat n

_WIDTH = 12  # bits in each of the fields with which a deal counts
_FIELDS = sum(1 << _WIDTH * field for field in range(MAX_SEATS - 1))
_MOST_CARDS = 54


@jitable
def shuffled(stream: int, players: int) -> int:
    """The numbers below `players` in a uniform order, a nibble each."""
    order = AS_TYPED & ((1 << 4 * players) - 1)  # and then a Fisher-Yates shuffle of its nibbles
    for seat in range(1, players):
        other = below(draw(stream, seat), seat + 1)
        difference = of_seat(order, seat) ^ of_seat(order, other)
        order ^= difference << 4 * seat ^ difference << 4 * other
    return order


@jitable
def block_of(number: int, seat_mode: int, players: int) -> int:
    """The number of a match's block, which has one set of deals and one order of the players."""
    return number // players if seat_mode == BALANCED else number


@jitable
def seating_for(seed: int, number: int, seat_mode: int, players: int) -> int:
    """Who sits where in a match: as typed, or a rotation of its block's shuffled order."""
    every_seat = (1 << 4 * players) - 1
    if seat_mode == FIXED:
        return AS_TYPED & every_seat
    order = shuffled(stream_for(seed, SEATINGS, block_of(number, seat_mode, players)), players)
    twice_round = order | (order << 4 * players)
    return (twice_round >> 4 * (number % players)) & every_seat


@jitable
def deals_for(seed: int, number: int, seat_mode: int, players: int) -> int:
    """The stream that deals all the hands of a match."""
    return stream_for(seed, DEALS, block_of(number, seat_mode, players))


@jitable
def _shares(count: int, players: int, first: int) -> int:
    """How many cards the first one to five seats get together, a field for each total (V1).

    The deal goes round from the seat `first`.
    """
    share, totals, total = count // players, first & 0, first & 0
    for seat in range(MAX_SEATS - 1):
        place = seat - first + where(seat < first, players, 0)
        total += where(seat < players, share + (place < count - share * players), 0)
        totals |= total << _WIDTH * seat
    return totals


@jitable
def _field(word: int, index: int) -> int:
    return word >> _WIDTH * index & (1 << _WIDTH) - 1


@jitable
def shares_of(stream: int, first: int, rules: Masks) -> tuple[Cards, ...]:
    """Six seats' cards from the whole deck (C4). Unless it is -1, the deal starts with `first`.

    Each card draws one of the places still open. The places are numbered seat after seat, so the
    open places of the first one, two, three seats and so on tell whose it is, with no deck and no
    branch. Those totals move together, as the fields of one word. It serves wide lanes too.
    """
    count = 4 * RANKS + rules.jokers
    drawn = below(draw(stream, 1), rules.players)  # the cards draw only every fourth number
    totals = _shares(count, rules.players, where(first < 0, drawn, first))
    totals += _FIELDS * 63  # so that bit 6 of a field, less a place, says if it is above the place
    # The cards of the first one, two, three, four and five seats. `& 0` makes a zero in lanes.
    a = b = c = d = e = stream & 0
    for lowest in range(0, _MOST_CARDS, _WIDTH):
        taken = stream & 0  # of the next twelve cards, a field for each of those five sets
        for four in range(0, min(_WIDTH, count - lowest), 4):
            # A fraction times a number is a place below that number, and the next fraction. One
            # gives four places, true to 1 in 10**9.
            fraction, these = draw(stream, lowest + four), stream & 0
            for offset in range(4):
                product = fraction * (max(0, count - lowest - four - offset) & 63)
                place = product >> FRACTION_BITS
                within = ((totals - _FIELDS * place) >> 6) & _FIELDS  # 1 for each set that gets it
                fraction, totals = product & FRACTION_MASK, totals - within
                these += within << offset
            taken |= these << four
        a, b = a | _field(taken, 0) << lowest, b | _field(taken, 1) << lowest
        c, d = c | _field(taken, 2) << lowest, d | _field(taken, 3) << lowest
        e |= _field(taken, 4) << lowest
    return a, b ^ a, c ^ b, d ^ c, e ^ d, (1 << count) - 1 ^ e


@jitable
def as_hand(share: int, rules: Masks) -> Cards:
    """A share from `shares_of` as a bitboard. In a share, the second joker is next to the first."""
    return share & REAL | jokers_of(popcount(share >> 52)) if rules.jokers == 2 else share


@jitable
def share_of(seat: int, first: int, rules: Masks) -> int:
    """How many cards a seat gets, if they go round from the `first` (V1)."""
    behind = (seat - first) % rules.players
    return -((behind - cards_dealt(rules)) // rules.players)


@jitable
def _drawn_from(cards: Cards, stream: int, left: int) -> Cards:
    """One of some cards, by the stream's number for when so many of the deck are `left`."""
    return nth_bit(cards, below(draw(stream, left), popcount(cards)), 1)[0]


@jitable
def deal_card_by_card(
    stream: int, first: int, seat: int, chosen: Cards, rules: Masks, hands: Hands
) -> None:
    """Give a seat its `chosen` cards, set any blind ones aside (V20), and deal the rest."""
    rest = deck_of(rules) ^ chosen
    for _ in range(rules.blind):
        rest ^= _drawn_from(rest & REAL, stream, popcount(rest))
    for each in range(rules.players):
        hand = chosen if each == seat else 0
        for _ in range(share_of(each, first, rules) - popcount(hand)):
            card = _drawn_from(rest, stream, popcount(rest))
            hand, rest = hand | card, rest ^ card
        hands[each] = normalised(hand)


@jitable
def deals_singly(rules: Masks) -> bool:
    """Whether each deal must be made when it is due, so that the lanes cannot deal ahead."""
    return rules.winner_deals | rules.blind != 0


@jitable
def deal(deals: int, hand_number: int, titles: int, rules: Masks, hands: Hands) -> None:
    """Fill in the hands of a match's deal, after a hand with these titles."""
    stream = substream(deals, hand_number)
    if rules.blind:
        deal_card_by_card(stream, below(draw(stream, 0), rules.players), 0, 0, rules, hands)
        return
    is_led = rules.winner_deals and titles != NO_TITLES  # U3
    shares = shares_of(stream, seat_with(titles, MILLIONAIRE) if is_led else -1, rules)
    for seat in range(rules.players):
        hands[seat] = as_hand(shares[seat], rules)


@jitable
def set_aside(hands: Hands, rules: Masks) -> Cards:
    """The blind cards of a deal (V20)."""
    rest = REAL
    for seat in range(rules.players):
        rest &= ~hands[seat]
    return rest


@jitable
def holders(hands: Hands, cards: Cards, players: int) -> int:
    """The seats that hold any of these cards."""
    seats = 0
    for seat in range(players):
        seats |= where(hands[seat] & cards, seat_bit(seat), 0)
    return seats


@jitable
def defender_after(titles: int, rules: Masks) -> int:
    """The seat that can fall in a hand after one with these titles, as a set (H4)."""
    can_fall = rules.fallen_millionaire & (titles != NO_TITLES)
    return seat_bit(seat_with(titles, MILLIONAIRE)) if can_fall else 0


@jitable
def opener_leads(titles: int, rules: Masks) -> bool:
    """Whether a hand after one with these titles is led by the opener's holder (M2, V13)."""
    return titles == NO_TITLES or rules.leader == OPENER_LEADS


@jitable
def leader_is_drawn(titles: int, rules: Masks) -> bool:
    """Whether a hand after one with these titles is led by a seat that is drawn (V13)."""
    return rules.opener == 0 and opener_leads(titles, rules)


@jitable
def first_leader(hands: Hands, titles: int, blind: Cards, rules: Masks) -> int:
    """Who leads a hand after one with these titles, unless that seat is drawn (M2, M4, V13)."""
    if not opener_leads(titles, rules):
        is_first = rules.leader == MILLIONAIRE_LEADS
        return seat_with(titles, MILLIONAIRE if is_first else rules.players - 1)
    opener = rules.opener
    if rules.blind:  # V20: the next card that was dealt, going round after the last
        opener = lowest_bit(REAL & ~blind & -opener or REAL & ~blind)
    return lowest_index(holders(hands, opener, rules.players))


@jitable
def goes_round(deal: Sequence[Cards] | Hands, rules: Masks) -> bool:
    """Whether the cards in these hands can have been dealt round from one seat (C4, V1)."""
    share, rises = cards_dealt(rules) // rules.players, 0
    for seat in range(rules.players):
        if not share <= size(deal[seat]) <= share + 1:
            return False
        rises += size(deal[seat]) > size(deal[seat - 1])
    return rises <= 1  # so the larger hands sit together


@jitable
def suits_titles(deal: Sequence[Cards] | Hands, titles: int, rules: Masks) -> bool:
    """Whether a deal can follow a hand with these titles (U3)."""
    if not rules.winner_deals or titles == NO_TITLES:
        return True
    winner = seat_with(titles, MILLIONAIRE)
    return size(deal[winner]) > size(deal[winner - 1])
