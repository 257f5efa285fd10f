"""The replayer: taking a match through actions that were made before.

Our own logs are trusted, so a caller loops over `deal_again` and applies each action. A user's
record is not, and goes through `replay`, which stops at the first action that is wrong.
"""

from daifugo_sim.core.masks import PAIRS, Masks, trade_size
from daifugo_sim.core.match.dealing import leader_is_drawn
from daifugo_sim.core.match.exchange import pair_in_turn, swap_tribute, traders
from daifugo_sim.core.match.phases import Phase, pending
from daifugo_sim.core.match.transitions import allows, apply, start_hand
from daifugo_sim.core.moves import PASS
from daifugo_sim.core.seats import going_round, seat_bit
from daifugo_sim.core.table import SEAT, read_table
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, Records

EXPLICIT = -1
"""For `leads`: every pass is written."""


@jitable
def lots_led_by(seat: int) -> int:
    """A match's `lots` under which this seat is the one drawn to lead (V13). They are never 0."""
    return seat | (seat ^ 1) << 4


@jitable
def _first_after(log: Record, kind: int) -> int:
    """The place of a finished log's first action whose phase comes after this one."""
    at = 0
    while log.actions[at].kind <= kind:
        at += 1
    return at


@jitable
def deal_again(match: Record, log: Record) -> int:
    """Start the hand of a log, with its tributes paid. The result is where its decisions start.

    The log must be a loop's, which pays the very tributes that the engine picks.
    """
    match.titles = log.last_titles
    for seat in range(log.players):
        match.dealt[seat] = log.dealt[seat]
    start_hand(match, match.seen.rules)
    return _first_after(log, Phase.TRIBUTE.value)


@jitable
def deal_unseeded(match: Record, log: Record) -> int:
    """As `deal_again`, for a match that lacks the log's seed, and so could not draw its leader."""
    match.lots = lots_led_by(log.actions[_first_after(log, Phase.GIFT.value)].seat)
    match.lots *= leader_is_drawn(log.last_titles, match.seen.rules)
    return deal_again(match, log)


@jitable
def _nth_trading_pair(number: int, rules: Masks) -> int:
    """The pair whose tribute has this number among a hand's, or `PAIRS` if there are fewer."""
    for pair in range(PAIRS):
        number -= trade_size(pair, rules) > 0
        if number < 0:
            return pair
    return PAIRS


@jitable
def _take(match: Record, action: Record, place: int) -> bool:
    """Make the action at this place in a hand's list, if it is legal. It says whether it was."""
    seen, rules, move = match.seen, match.seen.rules, int(action.move)
    if action.kind == Phase.TRIBUTE:
        pair = _nth_trading_pair(place, rules)
        if seen.phase != Phase.GIFT or pair == PAIRS:
            return False
        upper, lower = traders(seen.last_titles, pair, rules.players)
        return action.seat == lower and action.taker == upper and swap_tribute(match, pair, move)
    is_first_turn = seen.phase == Phase.PLAY and not read_table(seen.table).turn
    if is_first_turn and leader_is_drawn(seen.last_titles, rules) and action.seat < rules.players:
        seen.table[SEAT] = action.seat  # V13: any seat may have been drawn
    due = pending(seen)
    if action.kind != due.kind or action.seat != due.seat or not allows(match, move):
        return False
    if due.kind == Phase.GIFT:
        _, lower = traders(seen.last_titles, pair_in_turn(seen), rules.players)
        if action.taker != lower:
            return False
    apply(match, move)
    return True


@jitable
def _supply_passes(match: Record, action: Record, leads: int) -> int:
    """Have others pass until an action's seat can make it. The result is the rest of `leads`.

    After a player goes out, the next one's play may be either a cover or, once all have passed, a
    lead. Each such doubt uses up the lowest bit of `leads`, which is set for a lead.
    """
    seen = match.seen
    if action.kind != Phase.PLAY:  # no pass comes before a choice
        return leads
    table = read_table(seen.table)
    while seen.phase == Phase.PLAY and table.top and table.seat != action.seat:
        apply(match, PASS)
        table = read_table(seen.table)
    would_lead = going_round(table.alive, seat_bit(table.owner), table.backward, 1)
    is_play_on_a_top = seen.phase == Phase.PLAY and action.move != PASS and table.top != PASS
    if not (is_play_on_a_top and would_lead == seat_bit(table.seat)):
        return leads
    if leads & 1 or not allows(match, int(action.move)):
        while read_table(seen.table).top:
            apply(match, PASS)
    return leads >> 1


@jitable
def replay(match: Record, actions: Records, leads: int) -> int:
    """Take actions while they are legal, and say how many were.

    Unless `leads` is `EXPLICIT`, the actions may leave passes out, and those are supplied.
    """
    for index in range(len(actions)):
        if leads != EXPLICIT:
            leads = _supply_passes(match, actions[index], leads)
        if not _take(match, actions[index], index):
            return index
    return len(actions)
