"""What a move would bring about under the rules in force, as the engine's own step tells it."""

from daifugo_sim.core.cards import JOKER, REAL, THREES, Cards, subtract
from daifugo_sim.core.effects import Effects, effects_of, is_foul
from daifugo_sim.core.masks import has_fouls
from daifugo_sim.core.moves import Move, as_group, cards
from daifugo_sim.core.plays import play_of
from daifugo_sim.core.table import Table, inverted, step
from daifugo_sim.helpers.tiering import view_helper
from daifugo_sim.jit.bits import lowest_bit, lowest_index, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.view.view import View, at_hand, table_of


@jitable
def _effects(view: View, move: Move) -> Effects:
    """What one of the seat's legal moves would set off."""
    top = play_of(view.table).code
    revolution = table_of(view).revolution
    goes_out = view.hand == cards(move)
    return effects_of(play_of(int(move)), top, goes_out, revolution, at_hand(view).rules)


@jitable
def _table_after(view: View, move: Move) -> Table:
    return step(table_of(view), view.hand, int(move), at_hand(view).rules).table


@view_helper
def stop_cards(view: View) -> Cards:
    """Every card whose rank clears the table, as a bitboard: the 8s in the standard game."""
    ranks = int(at_hand(view).rules.stop)
    found = 0
    while ranks:
        found |= THREES << (4 * lowest_index(ranks))
        ranks &= ranks - 1
    return found


@view_helper
def stops(view: View, move: Move) -> bool:
    """Whether one of your legal moves clears the table at once, by its rank or as a spade three."""
    effects = _effects(view, move)
    return bool(effects.stops or effects.covers_joker)


@view_helper
def flips(view: View, move: Move) -> bool:
    """Whether the order in force after one of your legal moves is not the one in force now."""
    return bool(inverted(_table_after(view, move)) != view.inverted)


@view_helper
def next_seat(view: View, move: Move) -> int:
    """Who has the turn after one of your legal moves. It is you if you keep the lead."""
    return int(_table_after(view, move).seat)


@view_helper
def fouls(view: View, move: Move) -> bool:
    """Whether one of your legal moves is your last, and a foul."""
    return bool(_effects(view, move).fouls)


@view_helper
def leaves_foul(view: View, move: Move) -> bool:
    """Whether you would have cards left after this move, and could go out only on a foul.

    It reckons with the revolution as the move leaves it.
    """
    rules = at_hand(view).rules
    if not has_fouls(rules):
        return False
    rest = subtract(view.hand, cards(move))
    revolution = table_of(view).revolution ^ _effects(view, move).is_revolution
    with_joker = where(rest & JOKER, rules.foul_joker ^ 1, 0)  # a clean last play by itself
    # Drop each card that would be a foul as a last single. Any that stays is a clean way out.
    while rest & REAL and is_foul(play_of(as_group(lowest_bit(rest))), revolution, rules):
        rest &= rest - 1
    return bool(view.hand != cards(move) and not (rest & REAL or with_joker))


@jitable
def can_foul(view: View) -> bool:
    """For the built-ins: whether any last play is a foul under the view's rules."""
    return has_fouls(at_hand(view).rules)
