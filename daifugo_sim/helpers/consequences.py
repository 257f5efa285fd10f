"""What a move would bring about under the rules in force, as the engine's own step tells it."""

from numba import types

from daifugo_sim.core.advance import step
from daifugo_sim.core.cards import (
    REAL,
    SECOND_JOKER,
    THREES,
    Cards,
    normalised,
    ranks_holding,
    subtract,
)
from daifugo_sim.core.choices import BOMB, DISCARD, GIVE, bombed_cards, count_owed
from daifugo_sim.core.effects import Effects, effects_at, is_foul, is_stop, own_changes
from daifugo_sim.core.masks import Masks, has_choices, has_fouls, option_bits, usual_gap
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.core.match.transitions import points_now
from daifugo_sim.core.moves import Move, as_group, cards, size
from daifugo_sim.core.own_rules import FOUL, REVOLUTION
from daifugo_sim.core.plays import play_of
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.table import Table, inverted, stack_size
from daifugo_sim.helpers.tiering import view_helper
from daifugo_sim.jit.bits import lowest_bit, lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.view.view import View, at_hand, table_of

_POINTS = option_bits(["points", "final-points"])


@jitable
def _effects(view: View, move: Move) -> Effects:
    """What one of the seat's legal moves would set off. A choice sets off nothing new."""
    return effects_at(table_of(view), int(move), view.hand == cards(move), at_hand(view).rules)


@jitable
def _table_after(view: View, move: Move) -> Table:
    table = table_of(view)
    emptied = where(table.owed and view.hand == cards(move), seat_bit(table.seat), 0)
    return step(table, view.hand, int(move), at_hand(view).rules, emptied).table


@jitable
def left_after_choices(rest: Cards, bombs: int, others: int) -> int:
    """How few of some cards their holder can be left with, after so many bombs and others."""
    for _ in range(bombs):  # each takes the rank that is most often held
        ranks = 0
        for count in range(1, 5):
            ranks = ranks_holding(rest & REAL, count) or ranks
        rest &= ~bombed_cards(lowest_bit(ranks))
    return max(0, size(rest) - others)


@jitable
def _left_after(rest: Cards, effects: Effects) -> int:
    """How few of some cards can be left after the choices that a move brings."""
    others = count_owed(effects.choices, GIVE) + count_owed(effects.choices, DISCARD)
    return left_after_choices(rest, count_owed(effects.choices, BOMB), others)


@view_helper
def stop_cards(view: View) -> Cards:
    """Every card whose rank clears the table, as a bitboard: the 8s in the standard game."""
    ranks = stop_ranks(view)
    found = 0
    while ranks:
        found |= THREES << (4 * lowest_index(ranks))
        ranks &= ranks - 1
    return found


@view_helper
def stops(view: View, move: Move) -> bool:
    """Whether one of your legal moves is a stop: it clears the table, and nobody answers it."""
    return bool(is_stop(_effects(view, move)))


@view_helper
def sheds(view: View, move: Move) -> int:
    """The most cards that one of your legal plays can rid you of, with the choices that follow."""
    rest = subtract(view.hand, cards(move))
    return size(view.hand) - _left_after(rest, _effects(view, move))


@view_helper
def points_for(view: View, place: int) -> int:
    """What a place, from 0 for the first, is worth in this hand."""
    if not 0 <= place < view.rules.players:
        raise ValueError("a place is from 0 to one less than the players")
    return points_now(at_hand(view), int(place), at_hand(view).rules)


@view_helper
def flips(view: View, move: Move) -> bool:
    """Whether the order in force after one of your legal moves is not the one in force now."""
    return bool(inverted(_table_after(view, move)) != view.inverted)


@view_helper
def next_seat(view: View, move: Move) -> int:
    """Who has the turn after one of your legal moves: you, if you lead again or must choose."""
    return int(_table_after(view, move).seat)


@view_helper
def fouls(view: View, move: Move) -> bool:
    """Whether one of your legal moves is your last, and a foul."""
    return bool(_effects(view, move).fouls)


@jitable
def only_fouls(view: View, held: Cards, revolution: int) -> bool:
    """Whether there are some cards, and each would be a foul as a last single."""
    rules, order = at_hand(view).rules, 1 if revolution else 0
    for card in members_of(normalised(held) & ~SECOND_JOKER):
        single = play_of(as_group(1 << card))
        by_own_rules = own_changes(single, order, order, rules) & FOUL != 0
        if (is_foul(single, order, rules) != 0) == by_own_rules:
            return False
    return held != 0


@view_helper
def leaves_foul(view: View, move: Move) -> bool:
    """Whether you would have cards left after this move, and could go out only on a foul.

    It reckons with the revolution as the move leaves it, and with any choices that follow.
    """
    if not can_foul(view):
        return False
    rest, effects = subtract(view.hand, cards(move)), _effects(view, move)
    if effects.choices and not _left_after(rest, effects):
        return False
    return only_fouls(view, rest, table_of(view).revolution ^ effects.is_revolution)


@jitable
def stop_ranks(view: View) -> int:
    """For the built-ins: the ranks that clear the table, with bit n for rank n."""
    return int(at_hand(view).rules.stop)


@jitable
def can_foul(view: View) -> bool:
    """For the built-ins: whether any last play is a foul under the view's rules."""
    return has_fouls(at_hand(view).rules)


@jitable
def can_choose(view: View) -> bool:
    """For the built-ins: whether any play is followed by a choice under the view's rules."""
    return has_choices(at_hand(view).rules)


@jitable
def reaches_beyond(view: View) -> bool:
    """For the built-ins: whether a sequence has a place below the 3, and one above the 2."""
    return bool(at_hand(view).rules.beyond_ends)


@jitable
def has_own_rules(view: View) -> bool:
    """For the built-ins: whether the options may be wrong about what a play does."""
    return bool(at_hand(view).rules.own)


@separate_jitable(VIEW, types.int64)
def overturns_revolution(view: View, move: Move) -> int:
    """For the built-ins: whether own rules undo what the options say of a move's revolution."""
    changes = own_changes(play_of(int(move)), view.revolution, view.inverted, at_hand(view).rules)
    return changes & REVOLUTION != 0


@jitable
def places_left(view: View) -> tuple[int, int]:
    """For the built-ins: the best place that nobody has taken yet, and how many are still free."""
    return stack_size(table_of(view).risen), popcount(table_of(view).alive)


@jitable
def has_own_points(view: View) -> bool:
    """For the built-ins: whether the places are worth anything but the usual."""
    return bool(at_hand(view).rules.changed & _POINTS)


@jitable
def masks_in(view: View) -> Masks:
    """For the built-ins: the view's rules, as the engine reads them."""
    return at_hand(view).rules  # type: ignore[no-any-return]


@jitable
def points_per_place(view: View) -> float:
    """For the built-ins: the mean gap between two places in a hand but the last. As a rule, 1."""
    gap, steps = usual_gap(at_hand(view).rules), at_hand(view).rules.players - 1
    return 1.0 if gap == steps else float(gap / steps)
