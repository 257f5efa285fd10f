"""A match from its first deal to its last turn, one decision at a time."""

from daifugo_sim.core.cards import JOKER, strongest
from daifugo_sim.core.dealing import (
    Hands,
    deals_for,
    first_table,
    holder,
    later_table,
    seating_for,
    traders,
)
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.movegen import list_gifts, list_moves
from daifugo_sim.core.moves import Move, as_group, cards, size
from daifugo_sim.core.outcome import outcome
from daifugo_sim.core.state import NO_TITLES, Record, read_table, write_table
from daifugo_sim.core.streams import CHOICES, decision_stream, stream_for
from daifugo_sim.core.table import (
    BEGGAR,
    NO_EXCHANGE,
    SEATS,
    Table,
    in_play,
    of_seat,
    opening,
    seat_bit,
    step,
)
from daifugo_sim.jit.bits import popcount, where
from daifugo_sim.jit.compiling import jitable


@jitable
def start_match(match: Record, seed: int, number: int, balanced: int) -> None:
    """Begin match `number` of a seed, under the rules and length that `match.seen` has."""
    match.seating = seating_for(seed, number, balanced)
    match.deals = deals_for(seed, number, balanced)
    match.choices = stream_for(seed, CHOICES, number)
    match.seen.hand_number = 0
    for seat in range(SEATS):
        match.seen.points[seat] = match.scratch[seat].decisions = 0


@jitable
def hands_of(match: Record) -> Hands:
    """The cards that the four seats hold now."""
    return match.hands[0], match.hands[1], match.hands[2], match.hands[3]


@jitable
def _hand_over(match: Record, giver: int, taker: int, gift: int) -> None:
    match.hands[giver] ^= gift
    match.hands[taker] ^= gift
    match.gave[giver] = match.received[taker] = gift


@jitable
def _await_gift(match: Record, count: int) -> None:
    """Give the turn to whoever owes `count` cards, or with 0 to the leader."""
    seen = match.seen
    seen.to_give = count
    match.joker_held = holder(hands_of(match), JOKER)
    if count:
        write_table(seen.table, opening(traders(seen.last_titles, count)[0], 0))
    elif seen.last_titles == NO_TITLES:
        write_table(seen.table, first_table(hands_of(match)))
    else:
        write_table(seen.table, later_table(seen.last_titles, seen.rules))


@jitable
def start_hand(match: Record, hands: Hands) -> None:
    """Begin the next hand with this deal, and take the tributes (M3)."""
    seen = match.seen
    seen.last_titles = read_table(seen.table).titles if seen.hand_number else NO_TITLES
    seen.hand_number += 1
    for seat in range(SEATS):
        match.hands[seat] = match.dealt[seat] = hands[seat]
        match.gave[seat] = match.received[seat] = 0
    owed = 0 if seen.last_titles == NO_TITLES or seen.rules & NO_EXCHANGE else 2
    for count in range(1, owed + 1):
        upper, lower = traders(seen.last_titles, count)
        _hand_over(match, lower, upper, strongest(match.hands[lower], count))
    _await_gift(match, owed)


@jitable
def give_back(match: Record, gift: Move) -> None:
    """Make the legal gift of the seat in turn (M4)."""
    upper, lower = traders(match.seen.last_titles, match.seen.to_give)
    _hand_over(match, upper, lower, cards(gift))
    _await_gift(match, match.seen.to_give - 1)


@jitable
def score_hand(match: Record, table: Table) -> None:
    """Add the points of a hand that has ended (M1)."""
    for seat in range(SEATS):
        match.seen.points[seat] += BEGGAR - of_seat(table.titles, seat)


@jitable
def outcome_of(match: Record, table: Table) -> int:
    """What a run keeps of a hand that has ended."""
    dealt = match.dealt[0], match.dealt[1], match.dealt[2], match.dealt[3]
    return outcome(table, holder(dealt, JOKER), match.joker_held)


@jitable
def take_turn(match: Record, table: Table, move: Move) -> Table:
    """Make the legal move of the seat in turn, and return the new table for the caller to keep."""
    seen, hand = match.seen, match.hands[table.seat]
    seen.turns[table.turn, 0], seen.turns[table.turn, 1] = table.seat, move
    match.hands[table.seat] = hand ^ cards(move)
    table = step(table, hand, move, seen.rules)
    if not in_play(table):
        score_hand(match, table)
    return table


@jitable
def apply(match: Record, move: Move) -> None:
    """Make a legal move, or during the exchange a legal gift."""
    if match.seen.to_give:
        give_back(match, move)
    else:
        write_table(match.seen.table, take_turn(match, read_table(match.seen.table), move))


@jitable
def offer(match: Record, table: Table) -> int:
    """List what the seat in turn may do in `match.moves`, and say how many choices there are."""
    hand = match.hands[table.seat]
    if match.seen.to_give:
        match.move_count = list_gifts(hand, match.seen.to_give, match.moves)
    else:
        match.move_count = list_moves(hand, table, match.seen.rules, match.moves)
    count: int = match.move_count
    return count


@jitable
def allows(match: Record, table: Table, move: Move) -> bool:
    """Whether the seat in turn may do this. A gift may also be a bare bitboard."""
    hand = match.hands[table.seat]
    if match.seen.to_give:
        is_gift = move == cards(move) or move == as_group(cards(move))
        return bool(is_gift and size(move) == match.seen.to_give and not cards(move) & ~hand)
    return fault(hand, table, match.seen.rules, move) == Fault.NONE


@jitable
def stream_now(match: Record, table: Table) -> int:
    """The random stream of the decision that is due."""
    return decision_stream(match.choices, match.seen.hand_number, table.turn, match.seen.to_give)


@jitable
def look(match: Record, table: Table, seat: int) -> None:
    """Make `match.seen` what this seat knows, and get its scratch ready for a decision."""
    seen, scratch, hands = match.seen, match.scratch[seat], hands_of(match)
    write_table(seen.table, table)
    seen.seat, seen.hand = seat, where(table.alive & seat_bit(seat), match.hands[seat], 0)
    seen.unseen = (hands[0] | hands[1] | hands[2] | hands[3]) ^ match.hands[seat]
    seen.gave, seen.received = match.gave[seat], match.received[seat]
    for each in range(SEATS):
        seen.counts[each] = where(table.alive & seat_bit(each), popcount(match.hands[each]), 0)

    if not scratch.decisions:
        for index in range(len(scratch.memory)):
            scratch.memory[index] = scratch.float_memory[index] = 0
    scratch.decisions += 1
    scratch.stream, scratch.draws = stream_now(match, table), 0


@jitable
def write_log(match: Record, log: Record) -> None:
    """Copy the hand so far into `log`."""
    seen, table = match.seen, read_table(match.seen.table)
    log.last_titles = seen.last_titles
    write_table(log.table, table)
    for seat in range(SEATS):
        log.dealt[seat], log.gave[seat] = match.dealt[seat], match.gave[seat]
    for turn in range(table.turn):
        log.turns[turn, 0], log.turns[turn, 1] = seen.turns[turn, 0], seen.turns[turn, 1]
