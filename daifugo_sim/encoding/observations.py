"""A view as a flat array of numbers, in the order of `fields`.

Each `_put_` function writes from `out[at]` on. Those that return give the place of the next field.
"""

import numpy as np

from daifugo_sim.core.cards import RANKS, Cards, jokers_in, subtract, union
from daifugo_sim.core.choices import BOMB
from daifugo_sim.core.masks import PAIRS, has_choices, points_for, trade_size
from daifugo_sim.core.moves import Move, cards, declared, is_sequence, rank, size
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.encoding.fields import (
    MOST,
    REAL_CARDS,
    Observation,
    format_for,
    layout_of,
)
from daifugo_sim.errors import InputError
from daifugo_sim.jit.addresses import borrowed
from daifugo_sim.jit.bits import lowest_index, where
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.lanes import WIDTH, load, store, width_of
from daifugo_sim.view.view import View, seen_by, table_of, widest

_LONGEST = len(layout_of(Rules(players=MAX_SEATS, give="7")).low)
_LANE_NUMBERS = np.arange(WIDTH, dtype=np.int16)


@jitable
def _put_bits(out: Observation, at: int, bits: int, count: int) -> int:
    """Write the lowest `count` bits of a word, one to a number."""
    for bit in range(count):
        out[at + bit] = (bits >> bit) & 1
    return at + count


@jitable
def _put_cards(out: Observation, at: int, held: Cards) -> int:
    """Write a 0 or a 1 for each real card, and then the number of jokers.

    Each lane picks out one card. The last vector overlaps the one before, to end with the cards.
    """
    lane, width = load(_LANE_NUMBERS), width_of(_LANE_NUMBERS)
    for start in range(0, REAL_CARDS, width):
        first = min(start, REAL_CARDS - width)
        word = where(lane < 16, (held >> first) & 0xFFFF, (held >> first + 16) & 0xFFFF)
        store(out[at + first :], (word >> (lane & 15)) & 1)
    out[at + REAL_CARDS] = jokers_in(held)
    return at + REAL_CARDS + 1


@jitable
def _put_numbers(out: Observation, at: int, numbers: tuple[int, ...]) -> int:
    for index in range(len(numbers)):
        out[at + index] = numbers[index]
    return at + len(numbers)


@jitable
def _put_by_seat(out: Observation, at: int, values: tuple[int, ...], own: int, players: int) -> int:
    """Write a value for each player, starting with the view's `own` seat and going round."""
    for seat in range(MAX_SEATS):
        if seat < players:
            later = seat - own + where(seat < own, players, 0)
            out[at + (later & 7)] = max(-MOST, min(MOST, int(values[seat])))
    return at + players


@jitable
def _put_seats(out: Observation, at: int, view: View, players: int) -> int:
    """Write the fields of format 1 that have a value for each player."""
    own = view.seat
    at = _put_by_seat(out, at, view.counts, own, players)
    maker = where(view.table, 1 << ((view.table_seat - own) % players), 0)
    at = _put_bits(out, at, maker, players)
    at = _put_by_seat(out, at, view.passed, own, players)
    at = _put_by_seat(out, at, view.titles, own, players)
    at = _put_by_seat(out, at, view.finished, own, players)
    return _put_by_seat(out, at, view.points, own, players)


@jitable
def _put_format_2(out: Observation, at: int, view: View) -> int:
    """Write the fields that format 2 adds to format 1."""
    on, masks = view.rules, seen_by(view).rules
    at = _put_by_seat(out, at, view.waiting, view.seat, on.players)
    at = _put_numbers(out, at, (view.direction, on.players, on.jokers))
    at = _put_numbers(out, at, (masks.sequence_jokers, masks.leader, on.sequence_revolution))
    at = _put_numbers(out, at, (lowest_index(masks.opener) & 63,))
    for ranks in (masks.stop, masks.reverse, masks.skip):
        at = _put_bits(out, at, ranks, RANKS)
    at = _put_numbers(out, at, (on.no_sequences, on.big_groups, on.no_revolution, on.no_overlap))
    at = _put_numbers(out, at, (on.equal_covers, on.pass_lock, on.quiet_sequences))
    at = _put_numbers(out, at, (on.foul_joker, on.foul_eight, on.foul_spade_three, on.foul_two))
    if on.uecda:
        at = _put_bits(out, at, declared(view.table), 4)
        at = _put_numbers(out, at, (table_of(view).idle,))
    return at


@jitable
def _put_format_3(out: Observation, at: int, view: View) -> int:
    """Write the fields that format 3 adds to format 2."""
    masks = seen_by(view).rules
    for ranks in (masks.give, masks.discard, masks.bomb):
        at = _put_bits(out, at, ranks, RANKS)
    at = _put_numbers(out, at, (masks.rank_lock, masks.partial_lock, masks.completion))
    at = _put_numbers(out, at, (masks.beyond_ends, where(masks.opener, 0, 1)))
    for is_final in (False, True):
        for place in range(masks.players):
            at = _put_numbers(out, at, (points_for(place, is_final, masks),))
    for pair in range(PAIRS):
        at = _put_numbers(out, at, (trade_size(pair, masks),))
    at = _put_numbers(out, at, (masks.blind, table_of(view).rank_lock))
    at = _put_bits(out, at, table_of(view).pile, 4)
    if not has_choices(masks):
        return at
    at = _put_cards(out, at, view.handed_in)
    for by_seat in (view.handed_on, view.discarded):
        for later in range(masks.players):
            at = _put_cards(out, at, by_seat[(view.seat + later) % masks.players])
    at = _put_bits(out, at, (1 << seen_by(view).phase) >> BOMB, 3)
    return _put_numbers(out, at, view.owed)


@jitable
def write(view: View, chosen: Cards, out: Observation) -> int:
    """Write an observation, and give its length. The `chosen` cards of a gift count as given."""
    out = borrowed(out)
    top = view.table
    on = view.rules
    hand = subtract(view.hand, chosen)
    gave = union(view.gave, chosen)
    at = _put_cards(out, 0, hand)
    at = _put_cards(out, at, cards(top))
    at = _put_cards(out, at, view.unseen)
    at = _put_cards(out, at, gave)
    at = _put_cards(out, at, view.received)
    at = _put_bits(out, at, view.locked_suits, 4)
    at = _put_numbers(
        out, at, (on.jack_back, on.suit_lock, on.spade_three, on.fallen_millionaire, on.no_exchange)
    )
    at = _put_numbers(out, at, (rank(top), size(top)))
    at = _put_numbers(out, at, (is_sequence(top), view.revolution, view.jack_back, view.inverted))
    at = _put_numbers(out, at, (view.to_give - size(chosen), view.hand_number, view.hand_count))
    # The usual number of players gets code of its own, in which every place is a constant.
    at = _put_seats(out, at, view, 4) if on.players == 4 else _put_seats(out, at, view, on.players)
    version = format_for(seen_by(view).rules)
    if version == 1:
        return at
    at = _put_format_2(out, at, view)
    return _put_format_3(out, at, view) if version == 3 else at


@kernel
def _observation(view: View, chosen: Cards) -> Observation:
    """A view's observation, in a new array of the length that its rules call for."""
    out = np.empty(_LONGEST, np.int16)
    return out[: write(view, chosen, out)].copy()


@jitable
def observe(view: View, chosen: Move = 0) -> Observation:
    """What an environment with this view's rules would show. It works in compiled code too.

    For a later card of a gift, `chosen` has those before it.
    """
    card = cards(chosen)
    if card and (size(card) >= view.to_give or card & ~view.hand):
        raise InputError("chosen must be cards of the hand, and fewer than are to be given back.")
    return _observation(widest(view), card)  # with six seats, so that the kernel compiles once
