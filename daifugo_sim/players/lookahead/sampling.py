"""Dealing the unseen cards in keeping with all that one seat has seen.

Each rival has odds for each card: zero where it cannot hold it, and tilted by the clues elsewhere.
One rival is the seat's partner in the exchange. The other two traded with each other, so a deal is
also weighted by the ways in which the upper's cards could have been the lower's strongest.

The cards are dealt strongest first. What matters at each is only how many the three have had so
far, so a table over those counts gives independent draws from exactly that distribution.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.dealing import NO_TITLES
from daifugo_sim.core.seats import MILLIONAIRE, of_seat, seat_bit, seat_with
from daifugo_sim.core.state import Record, read_table
from daifugo_sim.core.streams import FRACTION_BITS, below, draw, substream
from daifugo_sim.jit.bits import highest_index, lowest_index, nth_bit, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.players.lookahead.clue_weights import WEIGHTS
from daifugo_sim.players.lookahead.clues import CLUES, has_traded, played_by, read_clues

Floats = NDArray[np.float64]
Worlds = NDArray[np.int64]

_STRONG_GIFT = 0.01  # the weight of a deal that only a gift of strong cards explains


@jitable
def _rivals(seen: Record) -> tuple[int, int, int]:
    """The upper and the lower seat of the other trade, and this seat's partner."""
    titles = seen.last_titles
    if titles == NO_TITLES:
        return (seen.seat + 1) % 4, (seen.seat + 2) % 4, (seen.seat + 3) % 4
    own = of_seat(titles, seen.seat)
    upper = where(own in (MILLIONAIRE, 3), 1, 0)
    return (
        seat_with(titles, upper),
        seat_with(titles, 3 - upper),
        seat_with(titles, 3 - own),
    )


@jitable
def _odds(seen: Record, partner: int, is_whole: bool) -> Floats:
    """By seat and card."""
    clues, odds = read_clues(seen), np.ones((4, 53))
    holder, held, barred = partner, seen.gave, 0
    if seen.received and of_seat(seen.last_titles, seen.seat) < 2:  # M3
        barred = -16 << (lowest_index(seen.received) & 60) & ~held
    if seen.last_titles == NO_TITLES and is_whole and read_table(seen.table).turn:  # M2
        leader = seen.turns[0, 0]
        if leader != seen.seat and seen.counts[leader]:  # as in any real game, while 3d is unseen
            holder, held = leader, seen.rules.opener
    for seat in range(4):
        lacks = where(seat == holder, barred, held)
        for card in range(53):
            for clue in range(CLUES):
                odds[seat, card] *= WEIGHTS[0, clue] if clues[seat, clue] >> card & 1 else 1
            odds[seat, card] *= ~lacks >> card & 1
    return odds


@jitable
def _tributes(above: int, count: int) -> float:
    """The ways to find a tribute of `count` in the upper's cards `above` the lower's best."""
    return 1 if count == 0 else _STRONG_GIFT + (above if count == 1 else above * (above - 1) / 2)


@jitable
def _chances(seen: Record, order: NDArray[np.int64], sizes: NDArray[np.int64]) -> Floats:
    """By the rivals' counts so far: the chances that the next card is the upper's, or either's."""
    (upper, lower, partner), accounted = _rivals(seen), 0
    for seat in range(4):
        accounted += sizes[seat] + popcount(played_by(seen, seat))
    # A game that began in mid-hand lacks some turns, and one from `advise` some cards too.
    cards_left_out = seen.last_titles == NO_TITLES and sizes[partner] > seen.counts[partner]
    is_whole = accounted + popcount(seen.hand) == 53 and not cards_left_out
    odds, shown = _odds(seen, partner, is_whole), played_by(seen, upper)
    if cards_left_out:
        odds[partner] = 1  # its share includes the cards that nobody holds, which no clue bears on
    count = 2 - of_seat(seen.last_titles, upper) if has_traded(seen) and is_whole else 0
    best_shown = highest_index(played_by(seen, lower))
    hidden_above = popcount(seen.unseen >> best_shown)

    shape = sizes[upper] + 2, sizes[lower] + 2, sizes[partner] + 2
    ways, chances = np.zeros(shape), np.zeros((shape[0], shape[1], shape[2], 2))
    for a in range(sizes[upper], -1, -1):
        for b in range(sizes[lower], -1, -1):
            for c in range(sizes[partner], -1, -1):
                dealt, total = a + b + c, 1.0
                if dealt < len(order):
                    card = order[dealt]
                    first = odds[upper, card] * ways[a + 1, b, c]
                    second = odds[lower, card] * ways[a, b + 1, c]
                    if b == 0 and dealt < hidden_above:  # this card would be the lower's best
                        second *= _tributes(a + popcount(shown >> card), count)
                    total = first + second + odds[partner, card] * ways[a, b, c + 1]
                    if total:
                        chances[a, b, c, 0] = first / total
                        chances[a, b, c, 1] = (first + second) / total
                if b == 0 and dealt == hidden_above:  # its best is one that it has played
                    total *= _tributes(a + popcount(shown >> best_shown), count)
                ways[a, b, c] = total
    return chances


@jitable
def _thinned(hand: Cards, count: int, stream: int) -> Cards:
    """A uniform choice of `count` of these cards."""
    while popcount(hand) > count:
        hand ^= nth_bit(hand, below(draw(stream, 64 + popcount(hand)), popcount(hand)), 1)[0]
    return hand


@jitable
def sample(seen: Record, stream: int, worlds: Worlds) -> None:
    """Fill each row with the four seats' cards."""
    (upper, lower, partner), table = _rivals(seen), read_table(seen.table)
    order, rest = np.empty(popcount(seen.unseen), np.int64), seen.unseen
    for index in range(len(order)):
        order[index] = highest_index(rest)
        rest ^= 1 << order[index]

    # Unseen cards that nobody holds are a fallen Millionaire's, or a position has left them out.
    sizes, fallen = np.zeros(4, np.int64), table.defender & ~table.alive & ~seat_bit(seen.seat)
    for seat in (upper, lower, partner):
        sizes[seat] = seen.counts[seat]
    spare = lowest_index(fallen) if fallen else partner
    sizes[spare] += len(order) - sizes[upper] - sizes[lower] - sizes[partner]
    chances = _chances(seen, order, sizes)

    for row in range(len(worlds)):
        own = substream(stream, row)
        first = second = a = b = 0
        for dealt in range(len(order)):
            fraction = draw(own, dealt) / (1 << FRACTION_BITS)
            is_first = int(fraction < chances[a, b, dealt - a - b, 0])
            is_second = int(fraction < chances[a, b, dealt - a - b, 1]) - is_first
            first, a = first | is_first << order[dealt], a + is_first
            second, b = second | is_second << order[dealt], b + is_second
        worlds[row, seen.seat], worlds[row, partner] = seen.hand, seen.unseen ^ first ^ second
        worlds[row, upper], worlds[row, lower] = first, second
        worlds[row, spare] = _thinned(int(worlds[row, spare]), seen.counts[spare], own)
