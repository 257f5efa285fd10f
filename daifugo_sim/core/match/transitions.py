"""A match from its first deal to its last turn, one decision at a time.

Where a function takes `rules`, they are `match.seen.rules`, or the same with some folded in.
"""

from daifugo_sim.core.cards import (
    JOKER,
    JOKERS,
    REAL,
    Cards,
    normalised,
    strongest,
    subtract,
    union,
)
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.masks import Masks, points_for
from daifugo_sim.core.match.dealing import (
    NO_TITLES,
    deal,
    deals_for,
    defender_after,
    first_leader,
    holders,
    seating_for,
    shuffled,
    smallest_trade,
    traders,
)
from daifugo_sim.core.match.outcome import outcome
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.starting import deal_chosen
from daifugo_sim.core.movegen import Moves, list_gifts, list_moves
from daifugo_sim.core.moves import Move, as_group, cards, size
from daifugo_sim.core.seats import of_seat, seat_bit, seat_with
from daifugo_sim.core.streams import CHOICES, decision_stream, stream_for, substream
from daifugo_sim.core.table import (
    RISEN,
    Step,
    Table,
    final_titles,
    in_play,
    is_drawn,
    opening,
    read_table,
    risen_by_lot,
    step,
    write_table,
)
from daifugo_sim.jit.bits import highest_index, lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record


@jitable
def _expect(seen: Record, phase: int, count: int) -> None:
    seen.phase, seen.count = phase, count


@jitable
def start_match(match: Record, seed: int, number: int, seat_mode: int, players: int) -> None:
    """Begin match `number` of a seed, under the rules and length that `match.seen` has."""
    seen = match.seen
    match.seating = seating_for(seed, number, seat_mode, players)
    match.deals = deals_for(seed, number, seat_mode, players)
    match.choices = stream_for(seed, CHOICES, number)
    seen.hand_number, match.titles = 0, NO_TITLES
    _expect(seen, Phase.OVER.value, 0)
    for seat in range(players):
        seen.points[seat] = match.scratch[seat].decisions = 0


@jitable
def _hand_over(match: Record, giver: int, taker: int, gift: int) -> None:
    match.hands[giver] = subtract(match.hands[giver], gift)
    match.hands[taker] = union(match.hands[taker], gift)
    match.gave[giver] = match.received[taker] = gift


@jitable
def _await_gift(match: Record, count: int, rules: Masks) -> None:
    """Give the turn to whoever owes `count` cards, or if nobody does to the leader."""
    seen, titles = match.seen, match.seen.last_titles
    if count >= smallest_trade(rules.players):
        _expect(seen, Phase.GIFT.value, count)
        seat, defender = traders(titles, count, rules.players)[0], 0
    else:
        _expect(seen, Phase.PLAY.value, 0)
        seat, defender = first_leader(match.hands, titles, rules), defender_after(titles, rules)
        match.joker_holders = holders(match.hands, JOKER, rules.players)
    write_table(seen.table, opening(seat, defender, rules.players))


@jitable
def start_hand(match: Record, rules: Masks) -> None:
    """Begin the next hand with the cards in `match.dealt`, and take the tributes (M3)."""
    seen, players = match.seen, rules.players
    seen.last_titles, seen.hand_number = match.titles, seen.hand_number + 1
    for seat in range(players):
        match.hands[seat] = match.dealt[seat]
        match.gave[seat] = match.received[seat] = 0
    owed = 0 if seen.last_titles == NO_TITLES or rules.no_exchange else 2
    for count in range(smallest_trade(players), owed + 1):
        upper, lower = traders(seen.last_titles, count, players)
        _hand_over(match, lower, upper, strongest(match.hands[lower], count))
    _await_gift(match, owed, rules)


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
def swap_tribute(match: Record, count: int, tribute: Cards) -> bool:
    """Have other cards be the tribute of `count` just taken, if they are as strong (M3, U21)."""
    rules = match.seen.rules
    upper, lower = traders(match.seen.last_titles, count, rules.players)
    taken = int(match.gave[lower])
    if tribute == taken:
        return True
    # A tribute has two cards at most, so its ends give all its ranks.
    has_its_ranks = lowest_index(tribute) // 4 == lowest_index(taken) // 4
    has_its_ranks &= highest_index(tribute) // 4 == highest_index(taken) // 4
    is_held = tribute & ~match.dealt[lower] == 0
    if rules.fixed_tributes or not (has_its_ranks and is_held and popcount(tribute) == count):
        return False
    match.hands[upper] ^= taken ^ tribute  # the cards that differ are never jokers
    match.hands[lower] ^= taken ^ tribute
    match.gave[lower] = match.received[upper] = tribute
    return True


@jitable
def give_back(match: Record, gift: Move, rules: Masks) -> None:
    """Make the legal gift of the seat in turn (M4)."""
    upper, lower = traders(match.seen.last_titles, match.seen.count, rules.players)
    _hand_over(match, upper, lower, normalised(cards(gift)))
    _await_gift(match, match.seen.count - 1, rules)


@jitable
def score_hand(match: Record, table: Table, rules: Masks) -> Table:
    """Note the titles of a hand that has ended, and add its points. A draw gets its places."""
    if rules.draw_after and is_drawn(table):  # U17
        lots = match.lots or shuffled(
            substream(match.deals, -match.seen.hand_number), rules.players
        )
        write_table(match.seen.table, table)
        match.seen.table[RISEN] = risen_by_lot(table, lots, rules.players)
        table = read_table(match.seen.table)
    _expect(match.seen, Phase.OVER.value, 0)
    match.titles = titles = final_titles(table, rules.players)
    for seat in range(rules.players):
        match.seen.points[seat] += points_for(of_seat(titles, seat), rules)
    return table


@jitable
def outcome_of(match: Record, table: Table, players: int) -> int:
    """What a run keeps of a hand that has been scored."""
    return outcome(table, match.titles, holders(match.dealt, JOKER, players), match.joker_holders)


@jitable
def take_turn(match: Record, table: Table, move: Move) -> Step:
    """Make the legal move of the seat in turn. The caller must keep the step's new table."""
    seen, hand = match.seen, match.hands[table.seat]
    seen.turns[table.turn, 0], seen.turns[table.turn, 1] = table.seat, move
    match.hands[table.seat] = subtract(hand, cards(move))
    after, effects, skipped, fallen = step(table, hand, move, seen.rules)
    if not in_play(after):
        after = score_hand(match, after, seen.rules)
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
def is_gift(move: Move, count: int, hand: Cards) -> bool:
    """Whether this is `count` of its cards, as a move or a bare bitboard. Either joker will do."""
    is_sound = move == cards(move) or move == as_group(cards(move))
    return is_sound and size(move) == count and not cards(move) & ~hand


@jitable
def allows(match: Record, move: Move) -> bool:
    """Whether this is one of the choices of the pending decision. It may be any integer."""
    table = read_table(match.seen.table)
    hand = match.hands[table.seat & 7]
    if match.seen.phase == Phase.GIFT:
        return is_gift(move, match.seen.count, hand)
    return fault(hand, table, match.seen.rules, move) == Fault.NONE


@jitable
def stream_now(match: Record, table: Table, rules: Masks) -> int:
    """The random stream of the decision that is due."""
    seen = match.seen
    # A gift counts as a turn that hands do not reach, and more players make for longer hands.
    far_turn = (seen.count + (rules.players > 4)) << 8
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
    seen, unseen = match.seen, 0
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


@jitable
def prepare(match: Record, seat: int, rules: Masks) -> None:
    """Get a seat's scratch ready for a decision: its notes, and a new random stream."""
    scratch, table = match.scratch[seat], read_table(match.seen.table)
    if not scratch.decisions:
        for index in range(len(scratch.memory)):
            scratch.memory[index] = scratch.float_memory[index] = 0
    scratch.decisions += 1
    scratch.stream, scratch.draws = stream_now(match, table, rules), 0
