"""Sampling *worlds*: deals of the unseen cards in keeping with all that one seat has seen.

Each rival has a weight for each card: zero where it cannot hold it, and elsewhere the product of
its clues' ratios. A deal's probability is in proportion to the product of those weights. If two
rivals traded with each other, the *upper* got the *lower*'s strongest cards, so a deal is also
weighted by the ways in which the upper's cards could have been those.

The cards are dealt strongest first, to four piles: one for each of three rivals, and one for any
others. What matters at each card is only the *state*: how many cards each pile has had so far. So
a backward pass of dynamic programming sums the weight of all the ways to finish from each state,
and forward sampling then gives independent draws from exactly that distribution. Rivals who share
the last pile split it at random. Blind cards (V20) are dealt as if to one more rival, the last.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.lookahead.clues import CLUES, LIKELIHOOD_RATIOS, played_by_seat, read_clues
from daifugo_sim.core.cards import JOKERS, REAL, Cards, jokers_in, jokers_of, normalised
from daifugo_sim.core.masks import deck_of
from daifugo_sim.core.match.dealing import NO_TITLES, opener_leads
from daifugo_sim.core.match.exchange import tribute_to
from daifugo_sim.core.seats import MAX_SEATS, going_round, of_seat, seat_bit, seat_with
from daifugo_sim.core.streams import FRACTION_BITS, below, draw, substream
from daifugo_sim.core.table import read_table
from daifugo_sim.jit.bits import highest_index, lowest_index, nth_bit, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type

Words = NDArray[np.int64]
Worlds = NDArray[np.int64]
Floats = NDArray[np.float64]

_PILES, _MOST_CARDS = 4, 54
_UPPER, _LOWER, _THIRD, _REST = range(_PILES)  # the first two have their names even with no trade
_NOT_NEGATIVE = 2**31 - 1  # a mask that shows LLVM so much of an index
_BLIND, _HOLDERS = MAX_SEATS, MAX_SEATS + 1  # in the place of a seat, and how many that makes
_MOST_TRIES = 10**7
_STRONG_GIFT = 0.01  # the weight of a deal that only a gift of strong cards explains

DEAL = record_type(
    "spare",  # the seat that is also dealt the unseen cards that nobody holds
    "tribute",  # how many cards the lower gave the upper, if the deal is weighted by them
    "holders",  # how many `rivals` there are
    rivals=(np.int64, MAX_SEATS),  # in the order of their piles
    sizes=(np.int64, _HOLDERS),  # by seat: how many cards it is dealt
    known=(np.int64, _HOLDERS),  # by seat: unseen cards that it is sure to hold
    barred=(np.int64, _HOLDERS),  # by seat: cards that it is sure not to hold
    hands=(np.int64, _HOLDERS),  # by seat, as a world is drawn
    piles=(np.int64, _PILES),  # their sizes
    pile_strides=(np.int64, _PILES),  # what a card for each pile adds to the number of the state
    order=(np.int64, _MOST_CARDS),  # the unseen cards' bits, strongest first
    weights=(np.float64, (_MOST_CARDS, _PILES)),  # by a card's place in `order`, and by pile
)
"""How one view's unseen cards are to be dealt. It starts as zeros."""


class _Trade(NamedTuple):
    """What the cards played so far show of the trade between the upper and the lower."""

    tribute: int  # how many cards the lower gave, or 0 if the deal is not weighted by them
    upper_played: Cards
    lower_best: int  # the bit of the strongest card that the lower has played
    unseen_above: int  # how many unseen cards are stronger than that
    unseen: int  # cards to be dealt in all


@jitable
def _order_rivals(deal: Record, seen: Record) -> None:
    """Order the rivals: the upper and the lower of another trade, this seat's partner, the rest."""
    titles, last = seen.last_titles, seen.rules.players - 1
    own_title = of_seat(titles, seen.seat)
    upper_title = int(own_title in (0, last))  # of the trade that this seat had no part in
    unplaced = ((2 << last) - 1) ^ seat_bit(seen.seat)
    for index in range(last):
        title = where(
            index == _UPPER, upper_title, last - where(index == _LOWER, upper_title, own_title)
        )
        wanted = seen.seat if titles == NO_TITLES else seat_with(titles, title)
        seat = lowest_index(going_round(unplaced, seat_bit(wanted), 0, 0))  # or the next unplaced
        deal.rivals[index] = seat
        deal.sizes[seat] = seen.counts[seat]
        unplaced ^= seat_bit(seat)
    deal.rivals[last], deal.holders = _BLIND, last + (seen.rules.blind > 0)


@jitable
def _handed_on(seen: Record) -> Cards:
    """The unseen cards that this seat has given away in mid-hand."""
    cards = 0
    for seat in range(MAX_SEATS):
        cards |= seen.handed_on[seat]
    return cards


@jitable
def _constrain_given(deal: Record, seen: Record) -> None:
    """Keep each card that this seat gave in mid-hand to the seats that may hold it (V15)."""
    once = twice = 0
    for seat in range(MAX_SEATS):
        once, twice = once | seen.handed_on[seat], twice | once & seen.handed_on[seat]
    deal.barred[_BLIND] |= once
    for seat in range(MAX_SEATS):
        deal.known[seat] |= seen.handed_on[seat] & ~twice
        deal.barred[seat] |= once & ~seen.handed_on[seat]


@jitable
def _constrain_partner(deal: Record, seen: Record, played: Words) -> None:
    """Record what this seat's own trade shows of its partner's cards (M3, M4).

    The partner holds what it was given and has not played. If it paid tribute, it kept nothing
    of a higher rank than the weakest card of that. Giving in mid-hand can undo either (V15).
    """
    title, last = of_seat(seen.last_titles, seen.seat), seen.rules.players - 1
    partner = seat_with(seen.last_titles, last - title)
    is_upper = 2 * title < last
    jokers_gone = jokers_in(played[partner]) + where(is_upper, 0, jokers_in(seen.received))
    given = (seen.gave & REAL) | jokers_of(max(0, jokers_in(seen.gave) - jokers_gone))
    if not seen.givers & seat_bit(partner):
        deal.known[partner] = given & seen.unseen & ~_handed_on(seen)
    if is_upper and seen.received & REAL and not seen.takers & seat_bit(partner):
        weakest_club = lowest_index(seen.received) & 60  # the first bit of that card's rank
        deal.barred[partner] = (-16 << weakest_club) & ~given


@jitable
def _weigh_cards(deal: Record, seen: Record, clues: Words) -> None:
    """Put the unseen cards in order, and give each pile its size and its weight for each card."""
    rest = seen.unseen
    for index in range(popcount(rest)):
        deal.order[index] = highest_index(rest)
        rest ^= 1 << deal.order[index]
    known = 0
    for seat in range(MAX_SEATS):
        known |= deal.known[seat]
    for place in range(deal.holders):
        seat, pile = deal.rivals[place], min(place, _REST)
        lacks = deal.barred[seat] | (known & ~deal.known[seat])
        if seat == _BLIND and deal.piles[pile]:  # in a shared pile, the split sees to the jokers
            lacks &= ~JOKERS
        deal.piles[pile] += deal.sizes[seat]
        for index in range(popcount(seen.unseen) if deal.sizes[seat] else 0):
            card = deal.order[index]
            weight = 1.0
            for clue in range(0 if seat == _BLIND else CLUES):
                weight *= LIKELIHOOD_RATIOS[clue] if (clues[seat, clue] >> card) & 1 else 1
            deal.weights[index, pile] += weight * ((~lacks >> card) & 1)


@jitable
def _prepare(deal: Record, seen: Record, played: Words) -> None:
    """Fill in all of `deal` but its strides, from what a seat has `seen`."""
    _order_rivals(deal, seen)
    table, rules, titles = read_table(seen.table), seen.rules, seen.last_titles
    unheld = popcount(seen.unseen)
    accounted = popcount(seen.hand) + popcount(seen.unseen)
    for seat in range(rules.players):
        unheld -= deal.sizes[seat]
        accounted += popcount(played[seat])

    deal.sizes[_BLIND] = min(rules.blind, unheld)
    deal.barred[_BLIND] = JOKERS
    unheld -= deal.sizes[_BLIND]
    # Other unseen cards that nobody holds are a fallen Millionaire's, or a position lacks them.
    fallen = table.defender & ~table.alive & ~seat_bit(seen.seat)
    deal.spare = lowest_index(fallen) if fallen else deal.rivals[min(_THIRD, rules.players - 2)]
    deal.sizes[deal.spare] += unheld
    cards_left_out = titles == NO_TITLES and unheld > 0
    clues = read_clues(seen, played)
    for clue in range(CLUES if cards_left_out else 0):
        clues[deal.spare, clue] = 0  # none bears on the cards that nobody holds

    if seen.gave or seen.received:
        _constrain_partner(deal, seen, played)
    _constrain_given(deal, seen)
    # A game that began in mid-hand lacks some turns, and one from `advise` some cards too.
    if accounted == popcount(deck_of(rules)) and not (cards_left_out or seen.givers):
        deal.tribute = max(0, tribute_to(titles, deal.rivals[_UPPER], rules))
        leader = seen.turns[0, 0]
        opened = table.turn and opener_leads(titles, rules) and not rules.blind
        if opened and deal.sizes[leader]:  # as in any real game, while the opener is unseen
            deal.known[leader] |= rules.opener & seen.unseen
    _weigh_cards(deal, seen, clues)


@jitable
def _number_states(deal: Record) -> int:
    """Set the strides that turn the four piles' counts into one number. Gives how many there are.

    Each of the first three counts may also be one too high. Such a state has no ways to finish, so
    a card for a full pile gets a weight of zero without a test.
    """
    deal.pile_strides[_THIRD] = 1
    deal.pile_strides[_LOWER] = deal.piles[_THIRD] + 2
    deal.pile_strides[_UPPER] = deal.pile_strides[_LOWER] * (deal.piles[_LOWER] + 2)
    deal.pile_strides[_REST] = deal.pile_strides[_UPPER] * (deal.piles[_UPPER] + 2)
    return int(deal.pile_strides[_REST] * (deal.piles[_REST] + 1))


@jitable
def _tribute_ways(trade: _Trade, upper_count: int, best: int) -> float:
    """The ways to find the tribute among the upper's cards above `best`, the lower's strongest.

    Those are the `upper_count` that it has been dealt so far, and some that it has played.
    """
    above = upper_count + popcount(trade.upper_played >> best)
    choices = 1.0
    for taken in range(trade.tribute):
        choices = choices * (above - taken) / (taken + 1)
    return _STRONG_GIFT + choices


@jitable
def _solve_row(
    deal: Record, trade: _Trade, counts: tuple[int, int, int], ways: Floats, thresholds: Floats
) -> None:
    """Fill in the `ways` and `thresholds` of a row of states: each count of the third pile.

    The other piles have these `counts`. States with one card more in those must have their `ways`.
    """
    upper, lower, rest = counts
    strides = deal.pile_strides
    by_upper, by_lower, by_rest = strides[_UPPER], strides[_LOWER], strides[_REST]
    weighs_tribute = trade.tribute != 0 and lower == 0  # the lower has yet to be dealt its best
    rest_has_room = rest < deal.piles[_REST]
    first_state = upper * by_upper + lower * by_lower + rest * by_rest
    for third in range(deal.piles[_THIRD], -1, -1):
        state = (first_state + third) & _NOT_NEGATIVE
        dealt = (upper + lower + third + rest) & _NOT_NEGATIVE
        total = 1.0  # with every card dealt, there is one way to finish
        if dealt < trade.unseen:
            to_upper = deal.weights[dealt, _UPPER] * ways[state + by_upper]
            to_lower = deal.weights[dealt, _LOWER] * ways[state + by_lower]
            to_third = deal.weights[dealt, _THIRD] * ways[state + 1]
            if weighs_tribute and dealt < trade.unseen_above:  # this card would be its best
                to_lower *= _tribute_ways(trade, upper, deal.order[dealt])
            total = to_first_three = to_upper + to_lower + to_third
            thresholds[state, _THIRD] = 1
            if rest_has_room:
                total += deal.weights[dealt, _REST] * ways[state + by_rest]
                thresholds[state, _THIRD] = to_first_three / total if total else 1
            divisor = total or 1.0  # a state with no ways is never reached
            thresholds[state, _UPPER] = to_upper / divisor
            thresholds[state, _LOWER] = (to_upper + to_lower) / divisor
        if weighs_tribute and dealt == trade.unseen_above:  # its best is one that it has played
            total *= _tribute_ways(trade, upper, trade.lower_best)
        ways[state] = total


@jitable
def _pile_thresholds(deal: Record, unseen: Cards, played: Words) -> Floats:
    """For each state, the cumulative probabilities that the next card goes to piles 0, 1 and 2.

    This is the backward pass: it visits every state, from full piles down to empty ones.
    """
    lower_best = highest_index(played[deal.rivals[_LOWER]])
    upper_played = played[deal.rivals[_UPPER]]
    unseen_above = popcount(unseen >> lower_best)
    trade = _Trade(deal.tribute, upper_played, lower_best, unseen_above, popcount(unseen))
    states = _number_states(deal)
    ways = np.zeros(states)  # the total weight of the ways to deal the cards that are left
    thresholds = np.empty((states, _PILES - 1))
    for rest in range(deal.piles[_REST], -1, -1):
        for upper in range(deal.piles[_UPPER], -1, -1):
            for lower in range(deal.piles[_LOWER], -1, -1):
                _solve_row(deal, trade, (upper, lower, rest), ways, thresholds)
    if not ways[0]:
        raise ValueError("no deal of the unseen cards fits this view")
    return thresholds


@jitable
def _random_subset(hand: Cards, count: int, stream: int) -> Cards:
    """A uniform choice of `count` of the cards in `hand`."""
    while popcount(hand) > max(count, 0):
        dropped = below(draw(stream, 64 + popcount(hand)), popcount(hand))
        hand ^= nth_bit(hand, dropped, 1)[0]
    return hand


@jitable
def _split_last_pile(deal: Record, stream: int) -> bool:
    """Give each later holder a share of the last pile. It says whether each can hold its share."""
    first, known = deal.rivals[_REST], 0
    for place in range(_REST, deal.holders):
        known |= deal.known[deal.rivals[place]]
    fits = True
    for place in range(_REST + 1, deal.holders):
        seat = deal.rivals[place]
        free, wanted = deal.hands[first] & ~known, deal.sizes[seat] - popcount(deal.known[seat])
        share = deal.known[seat] | _random_subset(free, wanted, substream(stream, _REST - place))
        deal.hands[seat], deal.hands[first] = share, deal.hands[first] & ~share
        fits &= share & deal.barred[seat] == 0 and popcount(share) == deal.sizes[seat]
    return fits and not deal.hands[first] & deal.barred[first]


@jitable
def _draw_hands(deal: Record, unseen: int, thresholds: Floats, stream: int) -> bool:
    """Fill `deal.hands` with so many `unseen` cards, and say whether the draw can be used."""
    deal.hands[:] = 0
    state = 0
    for dealt in range(unseen):
        fraction = draw(stream, dealt) / (1 << FRACTION_BITS)
        pile = 0
        for earlier in range(_PILES - 1):
            pile += fraction >= thresholds[state, earlier]
        deal.hands[deal.rivals[pile]] |= 1 << deal.order[dealt]
        state += deal.pile_strides[pile]
    return deal.holders <= _PILES or _split_last_pile(deal, stream)


@jitable
def sample(deal: Record, seen: Record, stream: int, worlds: Worlds) -> None:
    """Fill each row of `worlds` with a draw of every seat's cards."""
    played = played_by_seat(seen)
    _prepare(deal, seen, played)
    thresholds = _pile_thresholds(deal, seen.unseen, played)
    for row in range(len(worlds)):
        own_stream, tries = substream(stream, row), 0
        while not _draw_hands(deal, popcount(seen.unseen), thresholds, own_stream):
            own_stream, tries = substream(own_stream, -_HOLDERS), tries + 1
            if tries == _MOST_TRIES:  # an app can describe a position that no game reaches
                raise ValueError("no deal of the unseen cards fits this view")
        spare = deal.spare  # it sheds the cards that nobody holds
        deal.hands[spare] = _random_subset(int(deal.hands[spare]), seen.counts[spare], own_stream)
        for seat in range(worlds.shape[1]):
            worlds[row, seat] = seen.hand if seat == seen.seat else normalised(deal.hands[seat])
