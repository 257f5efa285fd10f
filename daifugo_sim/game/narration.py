"""A position, and the result of a hand or a match, in words."""

from collections.abc import Iterator, Sequence

from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.seats import members, seat_bit, unpacked
from daifugo_sim.core.table import Table, final_titles, finish_of, in_play
from daifugo_sim.notation.cards import format_cards, format_move, titles_for
from daifugo_sim.notation.commands import printable
from daifugo_sim.notation.faults import locked_suits

PERSON = "you"
"""Among a match's players, whoever took a seat with `play`."""

_TASKS: dict[int, str] = {
    Phase.BOMB: "bombs a rank",
    Phase.GIVE: "gives a card",
    Phase.DISCARD: "discards a card",
}
_SYMBOLS = str.maketrans("cdhs", "♣♦♥♠")


def seat_names(players: Sequence[str] | None, count: int) -> list[str]:
    """What to call each seat: of these players, or of `count` nameless ones."""
    if not players:
        return [f"seat {seat}" for seat in range(count)]
    return [f"seat {seat} ({printable(name)})" for seat, name in enumerate(players)]


def seats_text(seats: int) -> str:
    """A set of seats: `seats 1 and 3`."""
    *others, last = map(str, members(seats))
    return f"seats {', '.join(others)} and {last}" if others else f"seat {last}"


def title_names(table: Table, players: int) -> list[str]:
    """Each seat's title. It is right for those who are out, and for all once the hand is over."""
    return [titles_for(players)[title] for title in unpacked(final_titles(table, players), players)]


def with_symbols(text: str) -> Iterator[tuple[str, bool]]:
    """Each card of some card text with its suit's symbol, and whether it is red."""
    for card in text.split():
        yield (
            (card, False)
            if card.islower() and card.isalpha()
            else (card.translate(_SYMBOLS), card[-1] in "dh")
        )


def in_force(table: Table) -> list[str]:
    """The changes of order and of direction, and the locks."""
    parts = ["revolution"] * table.revolution + ["jack-back"] * table.jack_back
    parts += [f"locked to {locked_suits(table)}"] * bool(table.lock)
    return parts + ["locked to the next rank"] * table.rank_lock + ["reversed"] * table.backward


def table_line(table: Table, rules: Masks) -> str:
    """The play on the table, and all that is in force."""
    parts = [f"{format_move(table.top)} from seat {table.owner}" if table.top else "empty"]
    parts += in_force(table)
    if barred := table.passed & (table.alive * rules.pass_lock):
        parts.append(f"{seats_text(barred)} barred")
    return ", ".join(parts)


def headline(state: MatchState) -> str:
    """Where the match stands, and who is to do what."""
    due, table = state.pending, state.table
    hand = f"Hand {state.hand_number} of {state.setup.hands}"
    if due.kind == Phase.OVER:
        return "The match is over"
    if due.kind == Phase.GIFT:
        return f"{hand}, exchange: seat {due.seat} gives back {due.count}"
    deed = _TASKS.get(due.kind) or ("follows" if table.top else "leads")
    return f"{hand}, turn {table.turn + 1}: seat {table.seat} {deed}"


def _seat_rows(state: MatchState, players: Sequence[str] | None) -> Iterator[tuple[str, str, str]]:
    """For each seat: its name, its points, and its cards or else its title."""
    table, titles = state.table, title_names(state.table, state.rules.players)
    for seat, name in enumerate(seat_names(players, len(titles))):
        is_in = in_play(table) and table.alive & seat_bit(seat)
        holding = format_cards(state.held[seat]) if is_in else titles[seat]
        yield name, f"points {state.points[seat]:>2}", holding


def position_text(state: MatchState, players: Sequence[str] | None) -> str:
    """The position, for a terminal."""
    rows = list(_seat_rows(state, players))
    width = max(len(name) for name, _, _ in rows)
    lines = [headline(state)]
    if in_play(state.table):
        lines.append(f"Table: {table_line(state.table, state.rules)}")
    lines += [f"  {name:<{width}}  {points}  {holding}" for name, points, holding in rows]
    return "\n".join(lines)


def result_line(table: Table, players: int) -> str:
    """The titles of a finished hand."""
    places = zip(titles_for(players), finish_of(table, players), strict=True)
    return ", ".join(f"{title} seat {seat}" for title, seat in places)


def winners_line(points: Sequence[int], players: Sequence[str] | None) -> str:
    """Who won a finished match."""
    best = [
        name
        for seat, name in enumerate(seat_names(players, len(points)))
        if points[seat] == max(points)
    ]
    return f"{'Winner' if len(best) == 1 else 'Joint winners'}: {', '.join(best)}"
