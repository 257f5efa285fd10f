"""From the deal to the first turn: the tributes, the gifts, and who then leads (M2 to M4, V19).

The seats trade in *pairs*. Pair 0 is the first and the last of the hand before, pair 1 the second
and the second to last, and so on. A pair's number is thus the title of its *upper* seat.
"""

import functools

from daifugo_sim.core.cards import (
    JOKER,
    JOKERS,
    REAL,
    Cards,
    normalised,
    ranks_holding,
    strongest,
    subtract,
    union,
)
from daifugo_sim.core.masks import PAIRS, Masks, trade_size
from daifugo_sim.core.match.dealing import (
    NO_TITLES,
    defender_after,
    first_leader,
    holders,
    leader_is_drawn,
    shuffled,
)
from daifugo_sim.core.match.phases import Phase, expect
from daifugo_sim.core.moves import Move, as_group, cards, size
from daifugo_sim.core.seats import of_seat, seat_with
from daifugo_sim.core.streams import substream
from daifugo_sim.core.table import opening, read_table, write_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record


@jitable
def traders(titles: int, pair: int, players: int) -> tuple[int, int]:
    """The upper and the lower seat of a pair."""
    return seat_with(titles, pair), seat_with(titles, players - 1 - pair)


@jitable
def tribute_to(titles: int, seat: int, rules: Masks) -> int:
    """How many cards a seat takes as tribute after these titles, or less than 0 if it pays them."""
    if titles == NO_TITLES:
        return 0
    title = of_seat(titles, seat)
    opposite = rules.players - 1 - title
    return trade_size(title, rules) if title < opposite else -trade_size(opposite, rules)


def trading_pairs(rules: Masks) -> list[int]:
    """The pairs that trade any cards."""
    return [pair for pair in range(PAIRS) if trade_size(pair, rules)]


@functools.lru_cache(maxsize=4096)
def exchange_ways(titles: int, rules: Masks) -> tuple[tuple[int, int], ...]:
    """Giver and taker of the tributes, and then of the gifts, after these titles."""
    pairs = [] if titles == NO_TITLES else trading_pairs(rules)
    gifts = [traders(titles, pair, rules.players) for pair in pairs]
    return *((lower, upper) for upper, lower in gifts), *gifts


@jitable
def drawn_order(match: Record, players: int) -> int:
    """The seats in this hand's drawn order, a nibble each: for a draw (U17) or the lead (V13)."""
    return int(match.lots or shuffled(substream(match.deals, -match.seen.hand_number), players))


@jitable
def _hand_over(match: Record, giver: int, taker: int, gift: int) -> None:
    match.hands[giver] = subtract(match.hands[giver], gift)
    match.hands[taker] = union(match.hands[taker], gift)
    match.gave[giver] = match.received[taker] = gift


@jitable
def _await_gift(match: Record, pair: int, rules: Masks) -> None:
    """Give the turn to the first pair from this one on that trades, or with none to the leader."""
    seen, titles, players = match.seen, match.seen.last_titles, rules.players
    while pair < PAIRS and not trade_size(pair, rules):
        pair += 1
    if pair < PAIRS:
        expect(seen, Phase.GIFT.value, trade_size(pair, rules))
        seat, defender = seat_with(titles, pair), 0
    else:
        expect(seen, Phase.PLAY.value, 0)
        if leader_is_drawn(titles, rules):
            seat = of_seat(drawn_order(match, players), 0)
        else:
            seat = first_leader(match.hands, titles, match.blind, rules)
        defender = defender_after(titles, rules)
        match.joker_holders = holders(match.hands, JOKER, players)
    write_table(seen.table, opening(seat, defender, players))


@jitable
def take_tributes(match: Record, rules: Masks) -> None:
    """Have each lower seat pay its strongest cards, and wait for the first gift or turn."""
    titles = match.seen.last_titles
    for pair in range(PAIRS):
        if titles != NO_TITLES and trade_size(pair, rules):
            upper, lower = traders(titles, pair, rules.players)
            _hand_over(match, lower, upper, strongest(match.hands[lower], trade_size(pair, rules)))
    _await_gift(match, PAIRS if titles == NO_TITLES else 0, rules)


@jitable
def swap_tribute(match: Record, pair: int, tribute: Cards) -> bool:
    """Have other cards be the tribute that a pair has just had, if they are as strong (M3, U21)."""
    rules = match.seen.rules
    upper, lower = traders(match.seen.last_titles, pair, rules.players)
    taken = int(match.gave[lower])
    if tribute == taken:
        return True
    is_as_strong = (tribute ^ taken) & JOKERS == 0
    for count in range(1, 5):
        is_as_strong &= ranks_holding(tribute & REAL, count) == ranks_holding(taken & REAL, count)
    if rules.fixed_tributes or tribute & ~match.dealt[lower] or not is_as_strong:
        return False
    match.hands[upper] ^= taken ^ tribute  # the cards that differ are never jokers
    match.hands[lower] ^= taken ^ tribute
    match.gave[lower] = match.received[upper] = tribute
    return True


@jitable
def pair_in_turn(seen: Record) -> int:
    """The pair whose gift is due."""
    return of_seat(seen.last_titles, read_table(seen.table).seat)


@jitable
def give_back(match: Record, gift: Move, rules: Masks) -> None:
    """Make the legal gift of the seat in turn."""
    pair = pair_in_turn(match.seen)
    upper, lower = traders(match.seen.last_titles, pair, rules.players)
    _hand_over(match, upper, lower, normalised(cards(gift)))
    _await_gift(match, pair + 1, rules)


@jitable
def is_gift(move: Move, count: int, hand: Cards) -> bool:
    """Whether this is `count` of its cards, as a move or a bare bitboard. Either joker will do."""
    is_sound = move == cards(move) or move == as_group(cards(move))
    return is_sound and size(move) == count and not cards(move) & ~hand
