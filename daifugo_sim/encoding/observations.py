"""A view as a flat array of numbers, in the order of `fields`.

Each `_put_` function writes from `out[at]` on. Those that return give the place of the next field.
"""

import numpy as np

from daifugo_sim.core.cards import RANKS, Cards, jokers_in, subtract, union
from daifugo_sim.core.masks import option_bits
from daifugo_sim.core.moves import Move, cards, declared, is_sequence, rank, size
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.encoding.fields import REAL_CARDS, SHOWN_IN_FORMAT_1, Observation, layout_of
from daifugo_sim.errors import InputError
from daifugo_sim.jit.bits import lowest_index, where
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.view.view import View, seen_by, table_of, widest

_NEED_FORMAT_2 = ~option_bits(SHOWN_IN_FORMAT_1)
_FORMAT_1_LENGTH = len(layout_of(Rules()).low)
_LENGTHS = np.array([len(layout_of(Rules(players=n, jokers=2)).low) for n in range(3, 7)])
_UECDA_LENGTH = len(layout_of(Rules(uecda=True)).low)
_BITS_OF = ((np.arange(256)[:, None] >> np.arange(8)) & 1).astype(np.int16)  # by byte


@jitable
def _put_bits(out: Observation, at: int, bits: int, count: int) -> int:
    """Write the lowest `count` bits of a word, one to a number."""
    part = out[at : at + count]
    for bit in range(count):
        part[bit] = (bits >> bit) & 1
    return at + count


@jitable
def _put_cards(out: Observation, at: int, held: Cards) -> int:
    """Write a 0 or a 1 for each real card, and then the number of jokers.

    It goes by whole bytes, so it writes past its end. Later fields write over that.
    """
    part = out[at:]
    for start in range(0, REAL_CARDS, 8):
        bits = _BITS_OF[(held >> start) & 255]
        for bit in range(8):
            part[start + bit] = bits[bit]
    part[REAL_CARDS] = jokers_in(held)
    return at + REAL_CARDS + 1


@jitable
def _put_numbers(out: Observation, at: int, numbers: tuple[int, ...]) -> int:
    for index in range(len(numbers)):
        out[at + index] = numbers[index]
    return at + len(numbers)


@jitable
def _put_by_seat(out: Observation, at: int, values: tuple[int, ...], view: View) -> int:
    """Write a value for each player, starting with the view's own seat and going round."""
    own, players = view.seat, view.rules.players
    for seat in range(MAX_SEATS):
        if seat < players:
            out[at + seat - own + where(seat < own, players, 0)] = values[seat]
    return at + players


@jitable
def _put_format_2(out: Observation, at: int, view: View) -> None:
    """Write the fields that format 2 adds to format 1."""
    on, masks = view.rules, seen_by(view).rules
    at = _put_by_seat(out, at, view.waiting, view)
    at = _put_numbers(out, at, (view.direction, on.players, on.jokers))
    at = _put_numbers(out, at, (masks.sequence_jokers, masks.leader, on.sequence_revolution))
    at = _put_numbers(out, at, (lowest_index(masks.opener),))
    for ranks in (masks.stop, masks.reverse, masks.skip):
        at = _put_bits(out, at, ranks, RANKS)
    at = _put_numbers(out, at, (on.no_sequences, on.big_groups, on.no_revolution, on.no_overlap))
    at = _put_numbers(out, at, (on.equal_covers, on.pass_lock, on.quiet_sequences))
    at = _put_numbers(out, at, (on.foul_joker, on.foul_eight, on.foul_spade_three, on.foul_two))
    if on.uecda:
        at = _put_bits(out, at, declared(view.table), 4)
        _put_numbers(out, at, (table_of(view).idle,))


@kernel
def write(view: View, chosen: Cards, out: Observation) -> None:
    """Fill `out`, which has its rule set's length. The `chosen` card of a gift counts as given."""
    top = view.table
    on = view.rules
    hand = subtract(view.hand, chosen)
    gave = union(view.gave, chosen)
    at = 0
    for held in (hand, cards(top), view.unseen, gave, view.received):
        at = _put_cards(out, at, held)
    at = _put_bits(out, at, view.locked_suits, 4)
    at = _put_numbers(
        out, at, (on.jack_back, on.suit_lock, on.spade_three, on.fallen_millionaire, on.no_exchange)
    )
    at = _put_numbers(out, at, (rank(top), size(top)))
    at = _put_numbers(out, at, (is_sequence(top), view.revolution, view.jack_back, view.inverted))
    at = _put_numbers(out, at, (view.to_give - size(chosen), view.hand_number, view.hand_count))
    at = _put_by_seat(out, at, view.counts, view)
    maker = where(top, 1 << ((view.table_seat - view.seat) % on.players), 0)
    at = _put_bits(out, at, maker, on.players)
    at = _put_by_seat(out, at, view.passed, view)
    for values in (view.titles, view.finished, view.points):
        at = _put_by_seat(out, at, values, view)
    if at < len(out):
        _put_format_2(out, at, view)


@kernel
def _observation(view: View, chosen: Cards) -> Observation:
    """A view's observation, in a new array of the length that its rules call for."""
    rules = seen_by(view).rules
    length = _UECDA_LENGTH if view.rules.uecda else _LENGTHS[rules.players - 3]
    out = np.empty(length if rules.changed & _NEED_FORMAT_2 else _FORMAT_1_LENGTH, np.int16)
    write(view, chosen, out)
    return out


@jitable
def observe(view: View, chosen: Move = 0) -> Observation:
    """What an environment with this view's rules would show. It works in compiled code too.

    For the second card of a gift of two, `chosen` is the first.
    """
    card = cards(chosen)
    if card and (view.to_give != 2 or size(card) != 1 or not card & view.hand):
        raise InputError("chosen must be one card of the hand, when two are to be given back.")
    return _observation(widest(view), card)  # with six seats, so that the kernel compiles once
