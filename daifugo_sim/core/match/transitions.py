"""A match from its first deal to its last turn, one decision at a time.

Where a function takes `rules`, they are `match.seen.rules`, or the same with some folded in.
"""

from daifugo_sim.core.advance import Step, step
from daifugo_sim.core.cards import (
    JOKER,
    JOKERS,
    REAL,
    Cards,
)
from daifugo_sim.core.choices import choice_due, is_choice
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.masks import Masks, has_choices, points_for
from daifugo_sim.core.match.choosing import forget_choices, make_choice, show_gifts, spend
from daifugo_sim.core.match.dealing import (
    NO_TITLES,
    deal,
    deals_for,
    holders,
    seating_for,
    set_aside,
)
from daifugo_sim.core.match.exchange import drawn_order, give_back, is_gift, take_tributes
from daifugo_sim.core.match.outcome import outcome
from daifugo_sim.core.match.phases import Phase, expect, expect_turn
from daifugo_sim.core.match.starting import deal_chosen
from daifugo_sim.core.movegen import Moves, list_gifts, list_moves
from daifugo_sim.core.moves import Move, cards
from daifugo_sim.core.seats import of_seat, seat_bit, seat_with
from daifugo_sim.core.streams import CHOICES, decision_stream, stream_for, substream
from daifugo_sim.core.table import (
    RISEN,
    Table,
    final_titles,
    in_play,
    is_drawn,
    plays_so_far,
    read_table,
    risen_by_lot,
    write_table,
)
from daifugo_sim.jit.bits import popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record


@jitable
def start_match(match: Record, seed: int, number: int, seat_mode: int, players: int) -> None:
    """Begin match `number` of a seed, under the rules and length that `match.seen` has."""
    seen = match.seen
    match.seating = seating_for(seed, number, seat_mode, players)
    match.deals = deals_for(seed, number, seat_mode, players)
    match.choices = stream_for(seed, CHOICES, number)
    seen.hand_number, match.titles = 0, NO_TITLES
    expect(seen, Phase.OVER.value, 0)
    for seat in range(players):
        seen.points[seat] = match.scratch[seat].decisions = 0


@jitable
def start_hand(match: Record, rules: Masks) -> None:
    """Begin the next hand with the cards in `match.dealt`, and take the tributes (M3)."""
    seen, players = match.seen, rules.players
    seen.last_titles, seen.hand_number = match.titles, seen.hand_number + 1
    for seat in range(players):
        match.hands[seat] = match.dealt[seat]
        match.gave[seat] = match.received[seat] = 0
    if rules.blind:
        match.blind = set_aside(match.dealt, rules)
    if has_choices(rules):
        forget_choices(match)
    take_tributes(match, rules)


@jitable
def start_dealt_hand(match: Record, rules: Masks) -> None:
    """As `start_hand`, with the seed's cards in `match.dealt`. They give way to a chosen start."""
    if match.start.cards | match.start.places and not match.seen.hand_number:
        seat, stream = seat_with(match.seating, 0), substream(match.deals, 0)
        match.titles = deal_chosen(match.start, seat, stream, rules, match.dealt)
    start_hand(match, rules)


@jitable
def deal_next(match: Record, rules: Masks) -> None:
    """Begin the next hand with the seed's cards."""
    deal(match.deals, match.seen.hand_number + 1, match.titles, rules, match.dealt)
    start_dealt_hand(match, rules)


@jitable
def points_now(seen: Record, place: int, rules: Masks) -> int:
    """What a place is worth in the present hand."""
    return points_for(place, seen.hand_number == seen.hand_count, rules)


@jitable
def score_hand(match: Record, table: Table, rules: Masks) -> Table:
    """Note the titles of a hand that has ended, and add its points. A draw gets its places."""
    if rules.draw_after and is_drawn(table):  # U17
        lots = drawn_order(match, rules.players)
        write_table(match.seen.table, table)
        match.seen.table[RISEN] = risen_by_lot(table, lots, rules.players)
        table = read_table(match.seen.table)
    expect(match.seen, Phase.OVER.value, 0)
    match.titles = titles = final_titles(table, rules.players)
    for seat in range(rules.players):
        match.seen.points[seat] += points_now(match.seen, of_seat(titles, seat), rules)
    return table


@jitable
def outcome_of(match: Record, table: Table, players: int) -> int:
    """What a run keeps of a hand that has been scored."""
    return outcome(table, match.titles, holders(match.dealt, JOKER, players), match.joker_holders)


@jitable
def take_turn(match: Record, table: Table, move: Move) -> Step:
    """Make the legal move or choice of the seat in turn. The caller must keep the step's table."""
    seen, rules, hand, emptied = match.seen, match.seen.rules, match.hands[table.seat], 0
    if table.owed:
        emptied = make_choice(match, choice_due(table, rules), move, table.turn, table.chosen)
    else:
        seen.turns[plays_so_far(table), 0], seen.turns[plays_so_far(table), 1] = table.seat, move
        spend(match, table.seat, cards(move), rules)
    after, effects, skipped, fallen = step(table, hand, move, rules, emptied)
    if not in_play(after):
        after = score_hand(match, after, rules)
    elif has_choices(rules):
        expect_turn(seen, after)
    return Step(after, effects, skipped, fallen)


@jitable
def apply(match: Record, move: Move) -> None:
    """Make a legal choice for the pending decision."""
    seen = match.seen
    if seen.phase == Phase.GIFT:
        give_back(match, move, seen.rules)
    else:
        write_table(seen.table, take_turn(match, read_table(seen.table), move).table)


@jitable
def list_choices(match: Record, rules: Masks, out: Moves) -> int:
    """Write the choices of the pending decision, and say how many there are."""
    table = read_table(match.seen.table)
    hand = match.hands[table.seat & 7]
    if match.seen.phase == Phase.GIFT:
        return list_gifts(hand, match.seen.count, out)
    return list_moves(hand, table, rules, out)


@jitable
def is_legal(seen: Record, table: Table, hand: Cards, move: Move) -> bool:
    """Whether any integer is one of the choices of the pending decision, for the hand in turn."""
    if seen.phase == Phase.GIFT:
        return is_gift(move, seen.count, hand)
    if table.owed:
        return is_choice(move, hand, seen.phase)
    return fault(hand, table, seen.rules, move) == Fault.NONE


@jitable
def allows(match: Record, move: Move) -> bool:
    """Whether this is one of the choices of the pending decision. It may be any integer."""
    table = read_table(match.seen.table)
    hand = match.hands[table.seat & 7]
    return is_legal(match.seen, table, hand, move)


@jitable
def stream_now(match: Record, table: Table, rules: Masks) -> int:
    """The random stream of the decision that is due."""
    seen = match.seen
    # A gift counts as a turn that hands do not reach, and more players make for longer hands.
    far_turn = (2 - of_seat(seen.last_titles, table.seat) + (rules.players > 4)) << 8
    turn = where(seen.phase == Phase.GIFT, far_turn, table.turn)
    return decision_stream(match.choices, seen.hand_number, turn)


@jitable
def look(match: Record, seat: int, rules: Masks) -> None:
    """Make `match.seen` what this seat knows, and get its scratch ready for a decision."""
    show(match, seat, rules)
    prepare(match, seat, rules)


@jitable
def show(match: Record, seat: int, rules: Masks) -> None:
    """Make `match.seen` what this seat knows."""
    seen, unseen = match.seen, match.blind
    table = read_table(seen.table)
    seen.seat, seen.hand = seat, where(table.alive & seat_bit(seat), match.hands[seat], 0)
    seen.gave, seen.received = match.gave[seat], match.received[seat]
    if rules.secret_tributes and of_seat(seen.last_titles, seat) < 2:  # U23
        seen.received = 0
    for each in range(rules.players):
        seen.counts[each] = where(table.alive & seat_bit(each), popcount(match.hands[each]), 0)
        unseen += match.hands[each]
    unseen -= match.hands[seat]  # two seats' jokers have added up to the next bit
    seen.unseen = where(unseen & 2 * JOKER, unseen & REAL | JOKERS, unseen)
    if rules.give:
        show_gifts(match, seat)


@jitable
def prepare(match: Record, seat: int, rules: Masks) -> None:
    """Get a seat's scratch ready for a decision: its notes, and a new random stream."""
    scratch, table = match.scratch[seat], read_table(match.seen.table)
    if not scratch.decisions:
        for index in range(len(scratch.memory)):
            scratch.memory[index] = scratch.float_memory[index] = 0
    scratch.decisions += 1
    scratch.stream, scratch.draws = stream_now(match, table, rules), 0
