"""What a hand can play, and what can be played on top of it, by the engine's own generators."""

import numpy as np
from numba import types

from daifugo_sim.core.advance import step
from daifugo_sim.core.cards import CARDS, Cards, jokers_in, normalised
from daifugo_sim.core.legality import (
    Fault,
    fault,
    is_exceptional,
    is_play,
    stronger,
    unlocked,
    unranked_cover,
)
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.core.movegen import Moves, list_moves
from daifugo_sim.core.moves import MAX_MOVES, PASS, Move, room_for_moves, size
from daifugo_sim.core.plays import by_suit, play_of
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.suited.uniform import count_plays
from daifugo_sim.core.table import Table, cleared
from daifugo_sim.helpers.tiering import view_helper
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.view.view import View, at_hand, table_of, with_counts


@jitable
def as_hand(view: View, hand: Cards) -> Cards:
    """A user's cards, checked against the deck, and with a lone joker at its own bit."""
    if hand & ~CARDS or jokers_in(hand) > at_hand(view).rules.jokers:
        raise ValueError("a hand must be cards of this table's deck: for a move, use ds.cards")
    return normalised(int(hand))


@separate_jitable(VIEW, *[types.int64] * 4, types.int64[::1])
def _list(view: View, hand: Cards, top: Move, inverted: int, lock: int, out: Moves) -> int:
    """Write a hand's moves to `out`, on a table of this top, order and lock. Give their count."""
    if top != PASS and not is_play(top):
        raise ValueError("legal_moves needs a play or ds.PASS for its table")
    if not 0 <= lock <= 15 or (lock and top == PASS):
        raise ValueError("locked_suits is four bits, as from ds.suits, and 0 on a lead")
    now = table_of(view)
    jack_back = now.jack_back if inverted == view.inverted else 0  # own rules may tell them apart
    rank_lock = now.rank_lock if top == now.top else 0
    order = inverted ^ jack_back, jack_back
    table = Table(0, top, 0, 0, 0, 0, *order, lock, 0, 0, 0, 0, 0, 0, 0, 0, rank_lock, 0, 0, 0, 0)
    return list_moves(as_hand(view, hand), table, at_hand(view).rules, out)


@jitable
def _count_listed(view: View, table: Table, longest: int) -> int:
    """How many plays of `longest` cards at most the unseen cards could make on a table."""
    found, count = np.empty(MAX_MOVES, np.int64), 0
    for index in range(list_moves(view.unseen, table, at_hand(view).rules, found)):
        count += 0 < size(found[index]) <= longest
    return count


@separate_jitable(VIEW, types.int64, types.boolean)
def _count(view: View, play: Move, lead: bool) -> int:
    """The work of `count_covers`: make the play, and count the unseen cards' answers to it."""
    seen = with_counts(view)
    table = cleared(table_of(view), view.seat) if lead else table_of(view)
    if not lead and (view.to_give or table.seat != view.seat):
        raise ValueError("count_covers needs lead=True when it is not your turn to play")
    if play == PASS or fault(view.hand, table, seen.rules, play) != Fault.NONE:
        raise ValueError("count_covers needs a legal play, not the pass; for a lead use lead=True")
    after = step(table, view.hand, play, seen.rules).table
    while after.owed:  # the choices are taken to change no hand
        after = step(after, view.hand, play, seen.rules).table
    longest = 0  # of the hands that are yet to answer
    for seat in members_of(after.waiting & ~seat_bit(view.seat)):
        longest = max(longest, int(seen.counts[seat]))
    if after.top == PASS or not longest:
        return 0
    if is_exceptional(view.unseen, after, seen.rules):
        return _count_listed(view, after, longest)
    if longest < size(play):
        return 0
    if size(play) == 1:  # the commonest, and far quicker so
        singles = unlocked(view.unseen, after) & (stronger(after, seen.rules) >> 4)
        return size(singles) + size(unranked_cover(view.unseen, after, seen.rules))
    options = options_for(by_suit(view.unseen), play_of(after.top).code, after, seen.rules)
    return int(count_plays(options, seen.rules)) - 1  # the pass is among them


@view_helper
def legal_moves(
    view: View, hand: Cards, table: Move, inverted: bool, locked_suits: int = 0
) -> Moves:
    """The moves of any hand on any table, under the view's rules and in the order of `moves`.

    `table` is the play to cover, or `PASS` for a lead. A rank lock counts on the view's own table.
    """
    found = np.empty(room_for_moves(size(hand)), np.int64)
    count = _list(view, int(hand), int(table), 1 if inverted else 0, int(locked_suits), found)
    return found[:count].copy()


@view_helper
def count_covers(view: View, play: Move, lead: bool = False) -> int:
    """How many different plays the unseen cards could make on top of yours. At 0 it is unbeatable.

    The play is one of your legal ones, or with `lead` any that you could lead on an empty table.
    """
    return _count(view, int(play), bool(lead))
