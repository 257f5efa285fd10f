"""A match as a series of events, which the story, the page and `play` each tell in their way."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from daifugo_sim.core.cards import Cards, subtract, union
from daifugo_sim.core.choices import bombed_cards, choice_due
from daifugo_sim.core.effects import COMPLETES, IS_TRUMP, ON_JOKER, Effects
from daifugo_sim.core.match.log import NOBODY, Action, actions_in, dealt_in
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import PASS, Move, has_eight
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import members, seat_bit
from daifugo_sim.core.table import Table, in_play, is_drawn
from daifugo_sim.game.history import History
from daifugo_sim.game.narration import seats_text, title_names
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.faults import locked_suits

DEAL = Action(Phase.OVER, NOBODY, NOBODY, PASS)
"""The action of the event that starts a hand."""


class Event(NamedTuple):
    """A deal, a tribute, a gift or a turn, and the position that it leaves."""

    hand: int
    turn: int  # from 1, or 0 before the first
    action: Action
    effects: Sequence[str]  # what else it brought about
    held: Sequence[Cards]
    table: Table
    points: Sequence[int]

    @property
    def ends_hand(self) -> bool:
        """Whether it is the last of its hand."""
        return not in_play(self.table)

    def is_seen_by(self, seat: int) -> bool:
        """Whether a seat sees the action's cards. Only two see those that change hands."""
        return self.action.taker == NOBODY or seat in (self.action.seat, self.action.taker)


def _stop_name(effects: Effects, move: Move, rules: Rules) -> str:
    """What to call the stop that a move makes, if it makes one."""
    names = {IS_TRUMP: "trump", ON_JOKER: "spade three", COMPLETES: "all four cards are down"}
    by_rank = "eight stop" if rules.stop == "8" and (rules.uecda or has_eight(move)) else "stop"
    found = (name for why, name in names.items() if effects.clears & why)
    return next(found, by_rank if effects.stops else "")


def _choice_effects(state: MatchState, move: Move) -> Iterator[str]:
    """Who gets a given card, or who loses which cards to a bomb."""
    choice = choice_due(state.table, state.rules)
    for seat in members(choice.targets):
        if choice.kind == Phase.GIVE:
            yield f"to seat {seat}"
        elif lost := state.held[seat] & bombed_cards(move):
            yield f"seat {seat} loses {format_cards(lost)}"


def effects_of(state: MatchState, move: Move) -> list[str]:
    """What a legal move will bring about, as the step tells it."""
    before = state.table
    after, effects, skipped, fallen = state.step(move)
    titles = title_names(after, state.rules.players)
    happened = list(_choice_effects(state, move))
    if effects.is_revolution:
        happened.append("revolution" if after.revolution else "counter-revolution")
    if after.jack_back > before.jack_back:
        happened.append("jack-back")
    if after.lock & ~before.lock:
        happened.append(f"locked to {locked_suits(after)}")
    if after.rank_lock > before.rank_lock:
        happened.append("locked to the next rank")
    if effects.reverses:
        happened.append("play turns round")
    if stop := _stop_name(effects, move, state.setup.rules):
        happened.append(stop)
    if effects.goes_out:
        verb = "fouls, and is out" if effects.fouls else "is out"
        happened.append(f"seat {before.seat} {verb} as {titles[before.seat]}")
    bombed = before.alive & ~(after.alive | fallen | seat_bit(before.seat)) if before.owed else 0
    happened += [f"seat {seat} is out as {titles[seat]}" for seat in members(bombed)]
    happened += [f"seat {seat} falls to {titles[seat]}" for seat in members(fallen)]
    if in_play(after) and skipped:
        happened.append(f"{seats_text(skipped)} skipped")
    if is_drawn(after):
        happened.append(f"a draw after {after.idle} passes: the other places go by lot")
    return happened + ["the table clears"] * (in_play(after) and not (after.top or stop))


def event_of(state: MatchState, move: Move) -> Event:
    """Make a legal move, and give its event. The state stays within its hand."""
    kind, seat, _ = state.pending
    turn, effects = state.turn, [] if kind == Phase.GIFT else effects_of(state, move)
    state.apply(move)
    taker = actions_in(state.log(), Phase(kind))[-1].taker if kind != Phase.PLAY else NOBODY
    action = Action(kind, seat, taker, move)
    return Event(state.hand_number, turn, action, effects, state.held, state.table, state.points)


def _opening(state: MatchState) -> Iterator[Event]:
    """A hand's deal, and its exchange so far."""
    log = state.log()
    held = dealt_in(log) if log["dealt"].any() else state.held
    yield (deal := Event(state.hand_number, 0, DEAL, (), tuple(held), state.table, state.points))
    for action in actions_in(log, Phase.TRIBUTE, Phase.GIFT):
        held[action.seat] = subtract(held[action.seat], action.move)
        held[action.taker] = union(held[action.taker], action.move)
        yield deal._replace(action=action, held=tuple(held))


def events_in(history: History) -> Iterator[Event]:
    """All that has happened in a match."""
    yield from _opening(state := history.start.copy())
    for move in history.moves:
        yield (event := event_of(state, move))
        if event.ends_hand and state.hand_number < history.state.hand_number:
            state.move_on()
            yield from _opening(state)
