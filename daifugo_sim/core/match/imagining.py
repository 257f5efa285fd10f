"""An imagined match: what one seat has seen, and a *world*, which is a guess at everyone's cards.

Nothing of the true match gets into it but that seat's `SEEN` record.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import REAL, Cards, normalised, subtract
from daifugo_sim.core.match.exchange import tribute_to
from daifugo_sim.core.match.memory import MATCH, SEEN
from daifugo_sim.core.match.transitions import points_now
from daifugo_sim.core.seats import MAX_SEATS, of_seat, seat_bit, seat_with
from daifugo_sim.core.streams import substream
from daifugo_sim.core.table import (
    final_titles,
    in_play,
    plays_so_far,
    read_table,
    titles_at,
    write_table,
)
from daifugo_sim.errors import InputError
from daifugo_sim.jit.addresses import copy_bytes, place_of
from daifugo_sim.jit.bits import lowest_index, popcount
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record

World = NDArray[np.int64]

_NO_TITLE_YET = 7

_SEEN_FIELDS: Any = SEEN.fields
_MATCH_FIELDS: Any = MATCH.fields
_TURNS_AT, _TURN_BYTES = _SEEN_FIELDS["turns"][1], 16
_TURNS_END = _TURNS_AT + SEEN["turns"].itemsize
_RULES_AT, _OPTIONS_AT = _SEEN_FIELDS["rules"][1], _SEEN_FIELDS["options"][1]  # which never change
_SEEN_BYTES, _SEEN_AT = SEEN.itemsize, _MATCH_FIELDS["seen"][1]
_SEEN_END, _CHOSEN_AT = _SEEN_AT + _SEEN_BYTES, _MATCH_FIELDS["chosen"][1]


@jitable
def copy_seen(target: Record, seen: Record) -> None:
    """Copy a `SEEN` record, but for the room for turns that is not in use, which is most of it."""
    to, source = place_of(target), place_of(seen)
    copy_bytes(to, source, _TURNS_AT + _TURN_BYTES * plays_so_far(read_table(seen.table)))
    copy_bytes(to + _TURNS_END, source + _TURNS_END, _SEEN_BYTES - _TURNS_END)


@jitable
def update_seen(target: Record, seen: Record) -> None:
    """Bring up to date a copy of `seen` from earlier in the same hand."""
    for turn in range(plays_so_far(read_table(target.table)), plays_so_far(read_table(seen.table))):
        target.turns[turn, 0], target.turns[turn, 1] = seen.turns[turn, 0], seen.turns[turn, 1]
    to, source = place_of(target), place_of(seen)
    copy_bytes(to, source, _RULES_AT)
    copy_bytes(to + _TURNS_END, source + _TURNS_END, _OPTIONS_AT - _TURNS_END)


@jitable
def copy_match(target: Record, match: Record) -> None:
    """Copy all of a `MATCH` that play reads. That leaves out the list of choices, at its end."""
    to, source = place_of(target), place_of(match)
    copy_bytes(to, source, _SEEN_AT)
    copy_seen(target.seen, match.seen)
    copy_bytes(to + _SEEN_END, source + _SEEN_END, _CHOSEN_AT - _SEEN_END)


@jitable
def check_world(seen: Record, world: World) -> None:
    """Raise unless `world` gives this seat its hand, and each rival its count of unseen cards."""
    if len(world) != seen.rules.players:
        raise InputError("A world needs a bitboard for each seat. Take a row of ds.sample_worlds.")
    spare = int(seen.unseen)
    for seat in range(len(world)):
        hand = normalised(int(world[seat]))
        if seat == seen.seat:
            if hand != seen.hand:
                raise InputError("A world must have view.hand at the place of view.seat.")
        elif hand & ~spare:
            raise InputError(
                "This world gives a rival a card that is not in view.unseen, or gives one card "
                "twice. Take a row of ds.sample_worlds for this same view."
            )
        elif popcount(hand) != seen.counts[seat]:
            raise InputError(
                "This world gives a rival more or fewer cards than view.counts has. "
                "Take a row of ds.sample_worlds for this same view."
            )
        else:
            spare = subtract(spare, hand)


@jitable
def unheld_in(seen: Record, world: World) -> Cards:
    """The unseen cards that nobody holds in a world: the blind ones, and a fallen Millionaire's.

    They stay unseen (V20, H4). Any others are cards that a position lacks, and count as played.
    """
    table = read_table(seen.table)
    rest = int(seen.unseen)
    for seat in range(len(world)):
        rest = rest if seat == seen.seat else subtract(rest, normalised(int(world[seat])))
    if table.defender & ~table.alive:
        return rest
    return rest & REAL if seen.rules.blind else 0


@jitable
def enter(match: Record, seen: Record) -> None:
    """Start a match from what a seat has `seen`, with no cards in any hand."""
    copy_seen(match.seen, seen)
    match.lots = match.blind = 0
    match.handed_on[:], match.handed_in[:] = 0, 0
    match.hands[:], match.gave[:], match.received[:] = 0, 0, 0


@jitable
def _recall_exchange(match: Record, seen: Record) -> None:
    """Have this seat and its partner know of their trade. Nothing shows what others traded."""
    seat, titles = seen.seat, seen.last_titles
    for each in range(MAX_SEATS):
        match.gave[each] = match.received[each] = 0
    match.gave[seat], match.received[seat] = seen.gave, seen.received
    if tribute_to(titles, seat, seen.rules):
        partner = seat_with(titles, seen.rules.players - 1 - of_seat(titles, seat))
        match.gave[partner], match.received[partner] = seen.received, seen.gave


@jitable
def _recall_gifts(match: Record, seen: Record) -> None:
    """Have each seat know of the gifts in mid-hand that this one can tell it had a part in."""
    seat = seen.seat
    match.seen.givers, match.seen.takers = seen.givers, seen.takers
    for each in range(MAX_SEATS):
        for holder in range(MAX_SEATS):
            match.handed_on[each, holder] = seen.handed_on[holder] if each == seat else 0
        match.handed_in[each] = seen.handed_on[each] & match.hands[each]
    match.handed_in[seat] = seen.handed_in
    if popcount(seen.givers) == 1 and seen.givers != seat_bit(seat):  # so that one gave them all
        match.handed_on[lowest_index(seen.givers), seat] = seen.handed_in & seen.hand


@jitable
def deal_world(match: Record, seen: Record, world: World) -> None:
    """Set a match that has been entered from `seen` back to that moment, with a world's cards."""
    match.blind = unheld_in(seen, world)
    match.seen.phase, match.seen.count = seen.phase, seen.count
    write_table(match.seen.table, read_table(seen.table))
    for seat in range(seen.rules.players):
        match.hands[seat] = normalised(int(world[seat]))
        match.seen.points[seat] = seen.points[seat]
        match.seen.discarded[seat] = seen.discarded[seat]
    _recall_exchange(match, seen)
    if seen.rules.give:
        _recall_gifts(match, seen)


@jitable
def set_streams(match: Record, key: int) -> None:
    """Give each seat a random stream that runs on from turn to turn, all from one key."""
    match.choices = key
    for seat in range(match.seen.rules.players):
        match.scratch[seat].stream, match.scratch[seat].draws = substream(key, seat), 0


@jitable
def fill_points(seen: Record, points: NDArray[np.int64], still_in: int) -> None:
    """Write what each seat's place in this hand is worth, or `still_in` if it has none yet."""
    table, players = read_table(seen.table), seen.rules.players
    is_over = not in_play(table)
    titles = final_titles(table, players) if is_over else titles_at(table, players, _NO_TITLE_YET)
    for seat in range(players):
        title = of_seat(titles, seat)
        points[seat] = still_in if title == _NO_TITLE_YET else points_now(seen, title, seen.rules)
