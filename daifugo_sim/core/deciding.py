"""Getting each seat's decisions, until a hand ends or the engine cannot go on alone."""

from daifugo_sim.core.calling import call_at, view_of
from daifugo_sim.core.cards import earliest
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match import allows, give_back, list_choices, look, stream_now, take_turn
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import MAX_SEATS, of_seat
from daifugo_sim.core.state import Record, read_table, record_type, write_table
from daifugo_sim.core.table import Table, in_play
from daifugo_sim.core.yardsticks import greedy_move, random_gift, random_move
from daifugo_sim.jit.compiling import jitable

GREEDY, RANDOM, OUTSIDE = range(3)
"""Deciders that need no address. An outside one, such as Python code, answers between calls."""

PLAYER = record_type("plays", "gives", "values", "reads")
"""Who decides a seat's turns and its gifts (one of the above, or the address of a compiled
entry), the address of the strategy's parameters, and the parts of the view that it reads."""

SEATED = record_type("refused", players=(PLAYER, MAX_SEATS))
"""The players by seat, and the illegal move if one of them has made one."""

HAND_OVER, ASK_OUTSIDE, ILLEGAL = -1, -2, -3
"""Why the engine stopped. No move is negative."""


@jitable
def seat_players(seated: Record, lineup: Record, seating: int) -> None:
    """Put a line-up's players in their seats."""
    for seat in range(len(lineup)):
        seated.players[seat] = lineup[of_seat(seating, seat)]


@jitable
def ask(match: Record, seated: Record, offer: Record, decider: int, rules: Masks) -> Move:
    """The legal choice of a strategy that needs the list of moves, or why the engine must stop.

    The record must have the table as it is now.
    """
    offer.count = count = list_choices(match, rules, offer.moves)
    seat = read_table(match.seen.table).seat & 7
    if count == 1:
        only: Move = offer.moves[0]
        return only
    look(match, seat, rules)
    if decider == OUTSIDE:
        return ASK_OUTSIDE
    view = view_of(match.seen, match.scratch[seat])
    move = call_at(decider, view, offer.moves[:count], seated.players[seat].values)
    if allows(match, move, rules):  # not by the list, which the strategy may have written to
        return move
    seated.refused = move
    return ILLEGAL


@jitable
def _decide_gift(match: Record, table: Table, seated: Record, offer: Record, rules: Masks) -> Move:
    """The legal gift of the seat in turn, or else why the engine must stop."""
    hand, decider = int(match.hands[table.seat]), seated.players[table.seat].gives
    if decider == GREEDY:
        return earliest(hand, match.seen.to_give)
    if decider == RANDOM:
        return random_gift(hand, match.seen.to_give, stream_now(match, table, rules))
    return ask(match, seated, offer, decider, rules)


@jitable
def _decide_move(match: Record, table: Table, seated: Record, offer: Record, rules: Masks) -> Move:
    hand, decider = int(match.hands[table.seat]), seated.players[table.seat].plays
    if decider == GREEDY:
        return greedy_move(hand, table, rules)
    if decider == RANDOM:
        return random_move(hand, table, rules, stream_now(match, table, rules))
    write_table(match.seen.table, table)
    return ask(match, seated, offer, decider, rules)


@jitable
def exchange(match: Record, seated: Record, offer: Record, rules: Masks) -> int:
    """Make the gifts that are due. The result is 0, or else why the engine must stop."""
    while match.seen.to_give:
        gift = _decide_gift(match, read_table(match.seen.table), seated, offer, rules)
        if gift < 0:
            return gift
        give_back(match, gift, rules)
    return 0


@jitable
def play_on(match: Record, seated: Record, offer: Record) -> int:
    """Play the present hand as far as possible, and say why it stopped."""
    rules = match.seen.rules
    status = exchange(match, seated, offer, rules)
    if status:
        return status
    table = read_table(match.seen.table)
    while in_play(table):
        move = _decide_move(match, table, seated, offer, rules)
        if move < 0:
            return move
        table = take_turn(match, table, move)
    write_table(match.seen.table, table)
    return HAND_OVER
