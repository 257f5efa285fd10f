"""Dealing the unseen cards in keeping with all that one seat has seen.

Each rival has odds for each card: zero where it cannot hold it, and tilted by the clues elsewhere.
The first two rivals traded with each other, if any two did, so a deal is also weighted by the ways
in which the upper's cards could have been the lower's strongest.

The cards are dealt strongest first, to four piles: one for each of three rivals, and one for any
others. What matters at each card is only how many the piles have had so far, so a table over those
counts gives independent draws from exactly that distribution. Two rivals who share the last pile
split it at random.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.lookahead.clues import CLUES, TILTS, played_by_seat, read_clues, tribute_to
from daifugo_sim.core.cards import REAL, Cards, jokers_in, jokers_of, normalised
from daifugo_sim.core.masks import OPENER_LEADS, deck_of
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.seats import MAX_SEATS, going_round, of_seat, seat_bit, seat_with
from daifugo_sim.core.streams import FRACTION_BITS, below, draw, substream
from daifugo_sim.core.table import read_table
from daifugo_sim.jit.bits import highest_index, lowest_index, nth_bit, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type

Words = NDArray[np.int64]
Worlds = NDArray[np.int64]

_PILES, _MOST_CARDS = 4, 54
_STRONG_GIFT = 0.01  # the weight of a deal that only a gift of strong cards explains

DEAL = record_type(
    "spare",  # the seat that is also dealt the unseen cards that nobody holds
    "tribute",  # the cards that the second rival gave the first, if the deal is weighted by them
    rivals=(np.int64, MAX_SEATS),  # in the order of their piles
    sizes=(np.int64, MAX_SEATS),  # by seat, as are the next two
    known=(np.int64, MAX_SEATS),  # unseen cards that a seat is sure to hold
    barred=(np.int64, MAX_SEATS),  # and sure not to
    piles=(np.int64, _PILES),  # their sizes
    steps=(np.int64, _PILES),  # how far a card for each moves on in the table of chances
    order=(np.int64, _MOST_CARDS),  # the unseen cards' bits, strongest first
    odds=(np.float64, (_MOST_CARDS, _PILES)),
)
"""How one view's unseen cards are to be dealt. It starts as zeros."""


@jitable
def _line_up(deal: Record, seen: Record) -> None:
    """Order the rivals: the upper and the lower of another trade, this seat's partner, the rest."""
    titles, last = seen.last_titles, seen.rules.players - 1
    own, left = of_seat(titles, seen.seat), (2 << last) - 1 ^ seat_bit(seen.seat)
    upper = int(own in (0, last))
    for index in range(last):
        title = where(index == 0, upper, last - where(index == 1, upper, own))
        wanted = seen.seat if titles == NO_TITLES else seat_with(titles, title)
        seat = deal.rivals[index] = lowest_index(going_round(left, seat_bit(wanted), 0, 0))
        deal.sizes[seat], left = seen.counts[seat], left ^ seat_bit(seat)


@jitable
def _note_exchange(deal: Record, seen: Record, played: Words) -> None:
    """What this seat's own trade shows of its partner's cards (M3, M4)."""
    title, last = of_seat(seen.last_titles, seen.seat), seen.rules.players - 1
    partner, is_upper = seat_with(seen.last_titles, last - title), 2 * title < last
    gone = jokers_in(played[partner]) + where(is_upper, 0, jokers_in(seen.received))
    given = seen.gave & REAL | jokers_of(max(0, jokers_in(seen.gave) - gone))
    deal.known[partner] = given & seen.unseen
    if is_upper and seen.received & REAL:
        deal.barred[partner] = -16 << (lowest_index(seen.received) & 60) & ~given


@jitable
def _weigh_cards(deal: Record, seen: Record, clues: Words) -> None:
    """Put the unseen cards in order, and give each pile its size and its odds for each."""
    rest, known = seen.unseen, 0
    for index in range(popcount(rest)):
        deal.order[index] = highest_index(rest)
        rest ^= 1 << deal.order[index]
    for seat in range(MAX_SEATS):
        known |= deal.known[seat]
    for place in range(seen.rules.players - 1):
        seat, pile = deal.rivals[place], min(place, _PILES - 1)
        lacks = deal.barred[seat] | known & ~deal.known[seat]
        deal.piles[pile] += deal.sizes[seat]
        for index in range(popcount(seen.unseen) if deal.sizes[seat] else 0):
            card, odds = deal.order[index], 1.0
            for clue in range(CLUES):
                odds *= TILTS[clue] if clues[seat, clue] >> card & 1 else 1
            deal.odds[index, pile] += odds * (~lacks >> card & 1)


@jitable
def _prepare(deal: Record, seen: Record, played: Words) -> None:
    """Fill in all of `deal` but its steps."""
    _line_up(deal, seen)
    table, rules, titles = read_table(seen.table), seen.rules, seen.last_titles
    unheld, accounted = popcount(seen.unseen), popcount(seen.hand) + popcount(seen.unseen)
    for seat in range(rules.players):
        unheld, accounted = unheld - deal.sizes[seat], accounted + popcount(played[seat])

    # Unseen cards that nobody holds are a fallen Millionaire's, or a position has left them out.
    fallen = table.defender & ~table.alive & ~seat_bit(seen.seat)
    deal.spare = lowest_index(fallen) if fallen else deal.rivals[min(2, rules.players - 2)]
    deal.sizes[deal.spare] += unheld
    cards_left_out, clues = titles == NO_TITLES and unheld > 0, read_clues(seen, played)
    for clue in range(CLUES if cards_left_out else 0):
        clues[deal.spare, clue] = 0  # none bears on the cards that nobody holds

    if seen.gave or seen.received:
        _note_exchange(deal, seen, played)
    # A game that began in mid-hand lacks some turns, and one from `advise` some cards too.
    if accounted == popcount(deck_of(rules)) and not cards_left_out:
        deal.tribute, leader = max(0, tribute_to(seen, deal.rivals[0])), seen.turns[0, 0]
        opened = table.turn and (titles == NO_TITLES or rules.leader == OPENER_LEADS)  # M2, V13
        if opened and deal.sizes[leader]:  # as in any real game, while the opener is unseen
            deal.known[leader] |= rules.opener & seen.unseen
    _weigh_cards(deal, seen, clues)


@jitable
def _tributes(above: int, count: int) -> float:
    """The ways to find a tribute of `count` in the upper's cards `above` the lower's best."""
    return 1 if count == 0 else _STRONG_GIFT + (above if count == 1 else above * (above - 1) / 2)


@jitable
def _chances(deal: Record, unseen: Cards, played: Words) -> NDArray[np.float64]:
    """By the piles' counts so far: the chances that the next card is for the first one to three."""
    shown, best_shown = played[deal.rivals[0]], highest_index(played[deal.rivals[1]])
    hidden_above, piles, tribute = popcount(unseen >> best_shown), deal.piles, deal.tribute
    for_b = piles[2] + 2  # a count that is one too high has no ways
    for_a = for_b * (piles[1] + 2)
    for_d = for_a * (piles[0] + 2)
    deal.steps[0], deal.steps[1], deal.steps[2], deal.steps[3] = for_a, for_b, 1, for_d

    ways, chances = np.zeros(for_d * (piles[3] + 1)), np.empty((for_d * (piles[3] + 1), 3))
    for d in range(piles[3], -1, -1):
        for a in range(piles[0], -1, -1):
            for b in range(piles[1], -1, -1):
                for c in range(piles[2], -1, -1):
                    dealt, at, total = a + b + c + d, d * for_d + a * for_a + b * for_b + c, 1.0
                    if dealt < popcount(unseen):
                        one = deal.odds[dealt, 0] * ways[at + for_a]
                        second = deal.odds[dealt, 1] * ways[at + for_b]
                        if b == 0 and dealt < hidden_above:  # this card would be the lower's best
                            second *= _tributes(a + popcount(shown >> deal.order[dealt]), tribute)
                        total = three = one + second + deal.odds[dealt, 2] * ways[at + 1]
                        chances[at, 2] = 1
                        if d < piles[3]:
                            total += deal.odds[dealt, 3] * ways[at + for_d]
                            chances[at, 2] = three / total if total else 1
                        share = total or 1.0
                        chances[at, 0], chances[at, 1] = one / share, (one + second) / share
                    if b == 0 and dealt == hidden_above:  # its best is one that it has played
                        total *= _tributes(a + popcount(shown >> best_shown), tribute)
                    ways[at] = total
    if not ways[0]:
        raise ValueError("no deal of the unseen cards fits this view")
    return chances


@jitable
def _thinned(hand: Cards, count: int, stream: int) -> Cards:
    """A uniform choice of `count` of these cards."""
    while popcount(hand) > count:
        hand ^= nth_bit(hand, below(draw(stream, 64 + popcount(hand)), popcount(hand)), 1)[0]
    return hand


@jitable
def sample(deal: Record, seen: Record, stream: int, worlds: Worlds) -> None:
    """Fill each row of zeros with every seat's cards."""
    played, rivals = played_by_seat(seen), deal.rivals
    _prepare(deal, seen, played)
    chances = _chances(deal, seen.unseen, played)
    for row in range(len(worlds)):
        own, world, at = substream(stream, row), worlds[row], 0
        for dealt in range(popcount(seen.unseen)):
            fraction, pile = draw(own, dealt) / (1 << FRACTION_BITS), 0
            for limit in range(_PILES - 1):
                pile += fraction >= chances[at, limit]
            world[rivals[pile]] |= 1 << deal.order[dealt]
            at += deal.steps[pile]
        if len(world) == MAX_SEATS:
            free = world[rivals[3]] ^ deal.known[rivals[3]] ^ deal.known[rivals[4]]
            known = deal.known[rivals[4]]
            wanted = deal.sizes[rivals[4]] - popcount(known)
            world[rivals[4]] = known | _thinned(free, wanted, substream(own, -1))
            world[rivals[3]] ^= world[rivals[4]]
        world[deal.spare] = _thinned(int(world[deal.spare]), seen.counts[deal.spare], own)
        for seat in range(len(world)):
            world[seat] = seen.hand if seat == seen.seat else normalised(world[seat])
