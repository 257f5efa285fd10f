"""What the page draws after each event."""

from collections.abc import Iterator, Sequence

from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.seats import seat_bit
from daifugo_sim.core.table import inverted
from daifugo_sim.game.events import DEAL, Event, events_in
from daifugo_sim.game.history import History
from daifugo_sim.game.narration import in_force, title_names
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.notation.turns import VERBS, format_turn
from daifugo_sim.records.writing import Json


def _status(event: Event, seat: int, rules: Masks) -> str:
    """A seat's title once it is out, or else its part in the turn that is due."""
    table, own = event.table, seat_bit(seat)
    if event.ends_hand or not table.alive & own:
        return title_names(table, rules.players)[seat]
    if event.turn and table.seat == seat:
        return "next"
    return ("barred" if rules.pass_lock else "passed") if table.passed & own else ""


def _deed(event: Event) -> Json:
    """An event's action."""
    kind, seat, taker, move = event.action
    if event.action == DEAL:
        return {"kind": "deal"}
    cards = format_turn(kind, move).removeprefix(f"{VERBS.get(kind)} ")
    name = Phase(kind).name.lower() if move else "pass"
    return {"kind": name, "seat": seat, "taker": taker, "cards": cards if move else ""}


def frames_of(history: History) -> Iterator[Json]:
    """A frame for each event. The plays stay in it until the event after they are cleared."""
    rules, plays = history.state.rules, list[tuple[int, str]]()
    for event in events_in(history):
        table, (kind, seat, _, move) = event.table, event.action
        if event.action == DEAL:  # a game from a position may start with a play on the table
            plays = [(table.owner, format_move(table.top))] if table.top else []
        elif kind == Phase.PLAY and move:
            plays = [*plays, (seat, format_move(move))]
        frame = {
            "hand": event.hand,
            "turn": event.turn,
            "deed": _deed(event),
            "effects": event.effects[kind == Phase.GIVE :],  # the deed has a give's taker
            "plays": plays,
            "isCleared": not table.top,
            "inForce": in_force(table) + ["3 is strongest"] * inverted(table),
            "isLast": event.ends_hand,
            "points": event.points,
            "status": [_status(event, each, rules) for each in range(rules.players)],
        }
        yield frame | {f"held{each}": format_cards(cards) for each, cards in enumerate(event.held)}
        plays = plays if table.top else []


def changes(frames: Sequence[Json]) -> list[Json]:
    """Each frame less what it shares with the one before, which keeps the page small."""
    pairs = zip([{}, *frames], frames, strict=False)
    return [{key: now[key] for key in now if now[key] != last.get(key)} for last, now in pairs]
