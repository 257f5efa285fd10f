"""Bringing a lane's match record up to date, so that a strategy can be shown its view.

As a rule, a seat that is called has its own hand kept up as it plays, and the rest is caught up
only for a strategy that reads it. Under *irregular* rules the record is caught up before every
call, since a choice changes other seats' hands, and any seat may have to be asked.
"""

from daifugo_sim.core.cards import Cards, subtract
from daifugo_sim.core.choices import unpacked_choice
from daifugo_sim.core.masks import Masks, has_choices, has_exceptions
from daifugo_sim.core.match.choosing import make_choice, spend
from daifugo_sim.core.moves import cards
from daifugo_sim.core.table import Table, read_table, with_top
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record
from daifugo_sim.loops.lanes.workspace import RING, SEAT, move_in


@jitable
def is_irregular(rules: Masks) -> bool:
    """Whether some turns of these rules cannot be listed from the lanes' masks."""
    return has_choices(rules) or has_exceptions(rules)


@jitable
def keep_up(match: Record, seat: int, spent: Cards, rules: Masks) -> None:
    """Take cards from a seat's hand in a lane's match record, under regular rules."""
    hand = match.hands[seat]
    match.hands[seat] = subtract(hand, spent) if rules.jokers == 2 else hand ^ spent


@jitable
def catch_up(work: Record, index: int, rules: Masks) -> None:
    """Note a lane's turns so far in its match record, and make those that it has not kept up."""
    lane, match = work.lanes[index], work.lanes[index].match
    began, called = lane.began, work.called_seats[index]
    for turn in range(lane.caught_up & RING, work.clock - began):  # masked, so never negative
        rows = work.turns[began + turn & RING]
        choice, move = unpacked_choice(int(rows[SEAT, index])), move_in(rows, index, rules)
        if has_choices(rules) and choice.kind:
            make_choice(match, choice, move, turn, lane.chosen)
            lane.chosen += 1
            continue
        seat, at = choice.seat, (turn - lane.chosen if has_choices(rules) else turn)
        match.seen.turns[at, 0], match.seen.turns[at, 1] = seat, move
        if is_irregular(rules):
            spend(match, seat, cards(move), rules)
        else:
            keep_up(match, seat, where(called >> seat & 1, 0, cards(move)), rules)
    lane.caught_up = work.clock - began


@jitable
def table_in(work: Record, index: int, rules: Masks) -> Table:
    """One lane's table, with a move for its top."""
    return with_top(read_table(work.games.table[:, index]), move_in(work.top, index, rules))
