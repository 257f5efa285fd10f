"""Getting each seat's decisions, until a hand ends or an answer must come from outside."""

import numpy as np

from daifugo_sim.core.baselines import (
    greedy_among,
    greedy_move,
    random_among,
    random_gift,
    random_move,
)
from daifugo_sim.core.cards import earliest, normalised
from daifugo_sim.core.choices import as_listed, is_choice
from daifugo_sim.core.groups import INDEX_MASK
from daifugo_sim.core.legality import is_exceptional
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.calling import call_at, view_of
from daifugo_sim.core.match.exchange import give_back, is_gift
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.transitions import look, stream_now, take_turn
from daifugo_sim.core.movegen import Moves, list_gifts, list_moves
from daifugo_sim.core.moves import Move, cards
from daifugo_sim.core.seats import MAX_SEATS, of_seat
from daifugo_sim.core.table import Table, in_play, inverted, read_table, write_table
from daifugo_sim.jit.addresses import array_at, place_of
from daifugo_sim.jit.bits import COPIED, SEARCHED, copy_words, index_of, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, record_type

GREEDY, RANDOM, OUTSIDE = range(3)
"""Deciders that need no address. An outside one, such as Python code, answers between calls."""

PLAYER = record_type("plays", "gives", "values", "reads")
"""Who decides a seat's plays, and who its gifts and choices (one of the above, or the address of a
compiled entry); the address of the strategy's parameters; and the parts of the view that it reads.
"""

SEATED = record_type("answer", players=(PLAYER, MAX_SEATS))
"""The players by seat, and the last answer that one of them gave."""

FINISHED, ASK_OUTSIDE, ILLEGAL = -1, -2, -3
"""Why the engine stopped. No move is negative."""


@jitable
def seat_players(seated: Record, lineup: Record, seating: int) -> None:
    """Put a line-up's players in their seats."""
    for seat in range(len(lineup)):
        seated.players[seat] = lineup[of_seat(seating, seat)]


@jitable
def _call(match: Record, seated: Record, seat: int, entry: int, moves: Moves) -> Move:
    """Ask a seat's compiled strategy, and keep its answer for any error message."""
    view = view_of(match.seen, match.scratch[seat])
    seated.answer = call_at(entry, view, moves, seated.players[seat].values)
    return int(seated.answer)


@jitable
def copy_of_moves(offer: Record, spare: Moves) -> Moves:
    """The moves on offer, in `spare`, for a strategy that might write to them."""
    for start in range(0, SEARCHED, COPIED):  # copying past the last costs less than a branch
        copy_words(spare[start:], offer.moves[start:])
    for start in range(SEARCHED, offer.count, COPIED):
        copy_words(spare[start & INDEX_MASK :], offer.moves[start & INDEX_MASK :])
    moves: Moves = array_at(place_of(spare), np.int64, offer.count)  # a slice would check its end
    return moves


@jitable
def is_offered(move: Move, offer: Record) -> bool:
    """Whether a move, which may be any integer, is among those listed."""
    start = 0
    while index_of(move, offer.moves[start & INDEX_MASK :]) >= min(SEARCHED, offer.count - start):
        start += SEARCHED
        if start >= offer.count:
            return False
    return True


@jitable
def _decide_gift(match: Record, table: Table, seated: Record, offer: Record, rules: Masks) -> Move:
    """The legal gift of the seat in turn, or else why the engine must stop."""
    seat, count = table.seat & 7, match.seen.count
    hand, decider = int(match.hands[seat]), seated.players[seat].gives
    if decider == GREEDY:
        return earliest(hand, count)
    if decider == RANDOM:
        return random_gift(hand, count, stream_now(match, table, rules))
    offer.count = list_gifts(hand, count, offer.moves)
    look(match, seat, rules)
    if decider == OUTSIDE:
        return ASK_OUTSIDE
    gift = _call(match, seated, seat, decider, offer.moves[: offer.count])
    return gift if is_gift(gift, count, hand) else ILLEGAL


@jitable
def decide_move(match: Record, table: Table, seated: Record, offer: Record, rules: Masks) -> Move:
    """The legal move or choice of the seat in turn, or else why the engine must stop."""
    seat = table.seat & 7
    hand, player = int(match.hands[seat]), seated.players[seat]
    decider = where(table.owed, player.gives, player.plays)
    if decider in (GREEDY, RANDOM) and not is_exceptional(hand, table, rules):
        if decider == GREEDY:
            return greedy_move(hand, table, rules)
        return random_move(hand, table, rules, stream_now(match, table, rules))
    offer.count = list_moves(hand, table, rules, offer.moves)
    if offer.count == 1:
        return int(offer.moves[0])
    if decider == GREEDY:
        return greedy_among(offer.moves[: offer.count], inverted(table))
    if decider == RANDOM:
        return random_among(offer.moves[: offer.count], stream_now(match, table, rules))
    write_table(match.seen.table, table)
    look(match, seat, rules)
    if decider == OUTSIDE:
        return ASK_OUTSIDE
    move = _call(match, seated, seat, decider, copy_of_moves(offer, offer.spare))
    if table.owed:
        return move if is_choice(move, hand, match.seen.phase) else ILLEGAL
    return move if is_offered(move, offer) else ILLEGAL


@jitable
def decide(match: Record, seated: Record, offer: Record, answer: Move) -> Move:
    """The choice for the pending decision, as a log has it, or else why the engine must stop.

    An outside player's legal `answer` serves, unless that is -1.
    """
    table, rules = read_table(match.seen.table), match.seen.rules
    if match.seen.phase != Phase.GIFT:
        move = decide_move(match, table, seated, offer, rules) if answer < 0 else answer
        return as_listed(move, match.seen.phase) if table.owed and move >= 0 else move
    gift = _decide_gift(match, table, seated, offer, rules) if answer < 0 else answer
    return gift if gift < 0 else normalised(cards(gift))


@jitable
def exchange(match: Record, seated: Record, offer: Record, rules: Masks) -> int:
    """Make the gifts that are due. The result is 0, or else why the engine must stop."""
    while match.seen.phase == Phase.GIFT:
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
        move = decide_move(match, table, seated, offer, rules)
        if move < 0:
            return move
        table = take_turn(match, table, move).table
    write_table(match.seen.table, table)
    return FINISHED
