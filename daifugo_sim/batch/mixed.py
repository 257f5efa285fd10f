"""The fast path for line-ups with compiled strategies of any kind.

As in `lockstep`, each vector lane has a match, and the deal, the step, the yardsticks' moves and
all forced passes are made in lanes. Only a real choice leaves them: that lane's state is copied
to a match record, and its strategy is asked just as `loop` would ask it.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.bits import any_lane, lanes_where, lowest_index, where
from daifugo_sim.core.cards import JOKER
from daifugo_sim.core.compiling import jitable, kernel
from daifugo_sim.core.dealing import BLOCK, Hands, deal, deals_for, first_table, holder, later_table
from daifugo_sim.core.deciding import GREEDY, RANDOM, SEATED, ask, decide_gift, seat_players
from daifugo_sim.core.greedy import greedy_move
from daifugo_sim.core.lanes import WIDTH, lane, lane_numbers, load, store
from daifugo_sim.core.match import give_back, score_hand, start_hand, start_match
from daifugo_sim.core.moves import PASS, cards
from daifugo_sim.core.outcome import outcome
from daifugo_sim.core.playout import hand_of, toggled
from daifugo_sim.core.state import MATCH, Record, read_table, record_type
from daifugo_sim.core.streams import CHOICES, decision_stream, stream_for
from daifugo_sim.core.table import SEATS, Table, in_play, seat_bit, step
from daifugo_sim.core.uniform import random_move

_WORDS = (np.int64, WIDTH)
_FIELDS, _SEAT = len(Table._fields), Table._fields.index("seat")

LANE = record_type(seated=SEATED, match=MATCH)
ROOM = record_type(
    *("seed", "first", "balanced", "rules"),
    "row",  # of the match in lane 0
    table=(np.int64, (_FIELDS, WIDTH)),
    hands=(np.int64, (SEATS, WIDTH)),
    moves=_WORDS,
    random_seats=_WORDS,
    called_seats=_WORDS,
    lanes=(LANE, WIDTH),
)
"""Where lanes and match records meet: a row for each field, with a column for each lane."""


@jitable
def _spill(room: Record, hands: Hands, table: Table) -> None:
    for index in range(_FIELDS):
        store(room.table[index], table[index])
    for seat in range(SEATS):
        store(room.hands[seat], hands[seat])


@jitable
def _table_in(room: Record, each: int) -> Table:
    words = room.lanes[each].match.seen.table
    for index in range(_FIELDS):
        words[index] = room.table[index, each]
    return read_table(words)


@jitable
def _start_matches(room: Record, lineups: NDArray[np.record], wanted: int, hands: int) -> None:
    for each in range(WIDTH):
        match, seated, row = room.lanes[each].match, room.lanes[each].seated, room.row + each
        match.seen.rules, match.seen.hand_count = room.rules, hands
        start_match(match, room.seed, room.first + row, room.balanced)
        seat_players(seated, lineups[row // BLOCK % len(lineups)], match.seating)
        room.random_seats[each] = room.called_seats[each] = 0
        for seat in range(SEATS if each < wanted else 0):  # `greedy` plays the spare lanes
            plays = seated.players[seat].plays
            room.random_seats[each] |= where(plays == RANDOM, seat_bit(seat), 0)
            room.called_seats[each] |= where(plays not in (GREEDY, RANDOM), seat_bit(seat), 0)


@jitable
def _exchange(room: Record, wanted: int) -> bool:
    """Start a hand in each match record, and replace `room.hands` by those after the exchange."""
    for each in range(wanted):
        match, held = room.lanes[each].match, room.hands[:, each]
        start_hand(match, (held[0], held[1], held[2], held[3]))
        while match.seen.to_give:
            gift = decide_gift(match, read_table(match.seen.table), room.lanes[each].seated)
            if gift < 0:
                return False
            give_back(match, gift)
        for seat in range(SEATS):
            held[seat] = match.hands[seat]
    return True


@jitable
def _ask_lanes(room: Record, asked: int) -> bool:
    """Put the choices of a set of lanes into `room.moves`."""
    while asked:
        each = lowest_index(asked)
        asked &= asked - 1
        this, table = room.lanes[each], _table_in(room, each)
        for seat in range(SEATS):
            this.match.hands[seat] = room.hands[seat, each]
        move = ask(this.match, table, this.seated, this.seated.players[table.seat].plays)
        if move < 0:
            return False
        room.moves[each] = move
    return True


@jitable
def _play_hand(
    room: Record, hands: Hands, table: Table, choices: int, number: int
) -> tuple[Table, bool]:
    random_seats, called_seats, rules = load(room.random_seats), load(room.called_seats), room.rules
    turn = 0
    while any_lane(in_play(table)):
        hand, mover = hand_of(hands, table.seat), where(in_play(table), seat_bit(table.seat), 0)
        move = where(mover, greedy_move(hand, table, rules), PASS)  # a pass only if it is forced
        if any_lane(random_seats):
            stream = decision_stream(choices, number, table.turn, 0)
            move = where(random_seats & mover, random_move(hand, table, rules, stream), move)
        _spill(room, hands, table)
        store(room.moves, move)
        if not _ask_lanes(room, lanes_where(where(move, called_seats & mover, 0))):
            return table, False
        for each in range(WIDTH):  # all lanes that are still in play are at the same turn
            turns = room.lanes[each].match.seen.turns
            turns[turn, 0], turns[turn, 1] = room.table[_SEAT, each], room.moves[each]
        move, turn = load(room.moves), turn + 1
        hands = toggled(hands, table.seat, cards(move))
        table = step(table, hand, move, rules)
    return table, True


@kernel
def play_mixed(
    room: Record,
    lineups: NDArray[np.record],
    seatings: NDArray[np.uint8],
    outcomes: NDArray[np.uint32],
) -> bool:
    """Fill a row of `seatings` and `outcomes` for each match, and say whether all moves were legal.

    If one was not, or a strategy raises, it was in one of `WIDTH` matches from `room.row`.
    """
    matches, hand_count = outcomes.shape
    for row in range(0, matches, WIDTH):
        room.row, wanted, number = row, min(WIDTH, matches - row), room.first + row + lane_numbers()
        _start_matches(room, lineups, wanted, hand_count)
        deals = deals_for(room.seed, number, room.balanced)
        choices, titles = stream_for(room.seed, CHOICES, number), number & 0
        for hand_number in range(1, hand_count + 1):
            dealt = deal(deals, hand_number)
            table = first_table(dealt) if hand_number == 1 else later_table(titles, room.rules)
            _spill(room, dealt, table)
            if not _exchange(room, wanted):
                return False
            hands = (
                load(room.hands[0]),
                load(room.hands[1]),
                load(room.hands[2]),
                load(room.hands[3]),
            )
            table, kept_rules = _play_hand(room, hands, table, choices, hand_number)
            if not kept_rules:
                return False
            _spill(room, hands, table)
            titles, packed = (
                table.titles,
                outcome(table, holder(dealt, JOKER), holder(hands, JOKER)),
            )
            for each in range(wanted):
                score_hand(room.lanes[each].match, _table_in(room, each))
                outcomes[row + each, hand_number - 1] = lane(packed, each)
        for each in range(wanted):
            seatings[row + each] = room.lanes[each].match.seating
    return True
