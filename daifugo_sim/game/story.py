"""A whole match as text, turn by turn."""

from collections.abc import Iterator, Sequence

from daifugo_sim.core.match.phases import Phase
from daifugo_sim.game.events import DEAL, Event, events_in
from daifugo_sim.game.history import History
from daifugo_sim.game.narration import result_line, seat_names, winners_line
from daifugo_sim.notation.cards import format_cards
from daifugo_sim.notation.turns import format_turn


def title_of(history: History) -> str:
    """What to call a match."""
    state = history.state
    return f"Match {state.number} of seed {state.setup.seed}" if history.is_seeded else "A match"


def winners_of(history: History) -> list[str]:
    """The line that names the winners, if the match is over."""
    state = history.state
    is_over = state.phase == Phase.OVER and state.hand_number == state.setup.hands
    return [winners_line(state.points, history.players)] * is_over


def _wrapped(happened: Sequence[str]) -> Iterator[str]:
    """The lines of a story that tell what a turn brought about. A bomb may need several."""
    line = f"              * {happened[0]}"
    for event in happened[1:]:
        if " loses " in line and len(line) + len(event) > 77:
            yield f"{line};"
            line = f"                {event}"
        else:
            line += f"; {event}"
    yield line


def _lines(event: Event) -> Iterator[str]:
    kind, seat, taker, move = event.action
    if event.action == DEAL:
        yield f"\nHand {event.hand}"
        for seat, dealt in enumerate(event.held):
            yield f"      seat {seat}  holds {format_cards(dealt) or 'nothing'}"
    elif not event.turn:
        yield f"      seat {seat}  gives {format_cards(move)} to seat {taker}"
    else:
        turn = f"{event.turn:>4}  seat {seat}  {format_turn(kind, move):<17}"
        left = format_cards(event.held[seat])
        yield (f"{turn} | {left}" if move and left else turn).rstrip()
        if event.effects:
            yield from _wrapped(event.effects)
        if event.ends_hand:
            yield result_line(event.table, len(event.held))
            yield "Points by seat: " + " ".join(map(str, event.points))


def story_of(history: History) -> str:
    """The match so far. After each play stand the cards left in that hand."""
    lines = [f"{title_of(history)}. Rules: {history.state.setup.rules}"]
    lines += [f"  {name}" for name in seat_names(history.players, 0)]
    lines += [line for event in events_in(history) for line in _lines(event)]
    return "\n".join([*lines, *(f"\n{line}" for line in winners_of(history))])
