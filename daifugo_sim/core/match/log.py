"""A hand's log: its deal, and a list of typed actions in the order in which they were made.

Records, tables of turns, stories and replays are all made from logs. Unlike a view, a log has the
cards that only two seats saw.
"""

import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.choices import GIVE, Choice, as_listed
from daifugo_sim.core.masks import PAIRS
from daifugo_sim.core.match.choosing import choice_made
from daifugo_sim.core.match.exchange import traders
from daifugo_sim.core.match.memory import SEEN
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.moves import Move
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.table import MAX_TURNS, Table, read_table, write_table
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.records import Record, Records, record_type

Words = NDArray[np.int64]

NOBODY = -1
MAX_TRANSFERS = 2 * PAIRS  # a tribute and a gift for each


class Action(NamedTuple):
    """One thing that a seat did. In compiled code it is an `ACTION` record."""

    kind: int  # a `Phase`
    seat: int
    taker: int  # the seat that gets its cards, or NOBODY
    move: Move  # a play or a choice as it is listed, or in the exchange a bitboard


ACTION: np.dtype[Any] = np.dtype(
    (np.record, [(name, np.int8) for name in Action._fields[:3]] + [("move", np.int64)])
)
"""It has no padding, since a log has room for very many."""

packed_action = struct.Struct("=bbbq").pack
"""The bytes of an `ACTION`, from its kind, seat, taker and move."""

LOG = record_type(
    *("players", "last_titles"),
    "length",  # of the actions so far
    dealt=(np.int64, MAX_SEATS),
    table=SEEN["table"],  # after the last action
    actions=(ACTION, MAX_TRANSFERS + MAX_TURNS),
)


@jitable
def put_action(action: Record, kind: int, seat: int, taker: int, move: Move) -> None:
    """Fill in an `ACTION` record."""
    action.kind = kind
    action.seat = seat
    action.taker = taker
    action.move = move


@jitable
def put_turn(action: Record, choice: Choice, move: Move) -> None:
    """Fill in an `ACTION` record for a turn. For a play or a pass, the `choice` has only a seat."""
    if not choice.kind:
        put_action(action, Phase.PLAY.value, choice.seat, NOBODY, move)
        return
    taker = lowest_index(choice.targets) if choice.kind == GIVE else NOBODY
    put_action(action, choice.kind, choice.seat, taker, as_listed(move, choice.kind))


@jitable
def start_log(match: Record, table: Table, log: Record) -> int:
    """Write all of a hand's log but its turns. The result is the place of the first of those."""
    players, titles = match.seen.rules.players, match.seen.last_titles
    log.players, log.last_titles = players, titles
    write_table(log.table, table)
    gave_any = 0
    for seat in range(MAX_SEATS):
        log.dealt[seat] = match.dealt[seat]
        gave_any |= match.gave[seat]
    length = 0
    for kind in (Phase.TRIBUTE.value, Phase.GIFT.value):
        for pair in range(players // 2 if gave_any else 0):
            upper, lower = traders(titles, pair, players)
            giver, taker = (upper, lower) if kind == Phase.GIFT else (lower, upper)
            if match.gave[giver]:
                put_action(log.actions[length], kind, giver, taker, match.gave[giver])
                length += 1
    log.length = length + table.turn
    return length


@jitable
def write_log(match: Record, log: Record) -> None:
    """Copy the hand so far into `log`."""
    seen, table = match.seen, read_table(match.seen.table)
    first, chosen = start_log(match, table, log), 0
    for turn in range(table.turn):  # merging the choices with the plays
        if chosen < table.chosen and choice_made(match, chosen)[2] == turn:
            choice, move, _ = choice_made(match, chosen)
            chosen += 1
        else:
            choice, move = Choice(0, seen.turns[turn - chosen, 0], 0), seen.turns[turn - chosen, 1]
        put_turn(log.actions[first + turn], choice, move)


def dealt_in(log: Record) -> list[Cards]:
    """Each seat's cards before the exchange."""
    return list(log["dealt"][: log["players"]].tolist())


def actions_in(log: Record, *kinds: Phase) -> list[Action]:
    """A log's actions of these kinds, in order."""
    rows = log["actions"][: log["length"]].tolist()
    return [Action._make(row) for row in rows if row[0] in kinds]


@kernel
def _gather_transfers(logs: Records, gave: Words, received: Words) -> None:
    for hand in range(len(logs)):
        for at in range(min(MAX_TRANSFERS, logs[hand].length)):
            action = logs[hand].actions[at]
            if action.kind < Phase.PLAY:
                gave[hand, action.seat] = received[hand, action.taker] = action.move


def exchanged_in(logs: Records) -> tuple[Words, Words]:
    """For an array of logs, by seat: the cards given in the exchange, and the cards received."""
    gave, received = np.zeros((2, logs.size, MAX_SEATS), np.int64)
    _gather_transfers(logs.reshape(-1), gave, received)
    return gave.reshape(*logs.shape, -1), received.reshape(*logs.shape, -1)


@kernel
def _gather_turns(logs: Records, kinds: NDArray[np.int8], seats: Words, moves: Words) -> int:
    count = 0
    for hand in range(len(logs)):
        for at in range(logs[hand].length):
            action = logs[hand].actions[at]
            kinds[count], seats[count], moves[count] = action.kind, action.seat, action.move
            count += action.kind >= Phase.PLAY
    return count


def turns_in(logs: Records) -> tuple[NDArray[np.int8], Words, Words]:
    """The kind, the seat and the move of every turn in an array of logs, one after another."""
    seats, moves = np.empty((2, logs["length"].sum()), np.int64)
    kinds = np.empty(len(seats), np.int8)
    count = _gather_turns(logs.reshape(-1), kinds, seats, moves)
    return kinds[:count], seats[:count], moves[:count]
