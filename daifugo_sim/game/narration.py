"""A position, and a whole match, in words."""

import html
from collections.abc import Iterator, Sequence

from daifugo_sim.core.choices import bombed_cards, choice_due
from daifugo_sim.core.effects import COMPLETES, IS_TRUMP, ON_JOKER, Effects
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match.log import actions_in, dealt_in
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import Move, has_eight
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import members, seat_bit, unpacked
from daifugo_sim.core.table import Table, final_titles, finish_of, in_play, is_drawn
from daifugo_sim.notation.cards import TITLE_NAMES, format_cards, format_move, titles_for
from daifugo_sim.notation.commands import printable
from daifugo_sim.notation.faults import locked_suits
from daifugo_sim.notation.turns import format_turn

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


def _seats(seats: int) -> str:
    *others, last = map(str, members(seats))
    return f"seats {', '.join(others)} and {last}" if others else f"seat {last}"


def _title_names(table: Table, players: int) -> list[str]:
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


def table_line(table: Table, rules: Masks) -> str:
    """The play on the table, and all that is in force."""
    parts = [f"{format_move(table.top)} from seat {table.owner}" if table.top else "empty"]
    parts += ["revolution"] * table.revolution + ["jack-back"] * table.jack_back
    parts += [f"locked to {locked_suits(table)}"] * bool(table.lock)
    parts += ["locked to the next rank"] * table.rank_lock + ["reversed"] * table.backward
    if barred := table.passed & (table.alive * rules.pass_lock):
        parts.append(f"{_seats(barred)} barred")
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
    table, titles = state.table, _title_names(state.table, state.rules.players)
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


def _coloured(text: str) -> str:
    red = '<span style="color:#d22">{}</span>'
    return " ".join(red.format(card) if is_red else card for card, is_red in with_symbols(text))


def position_html(state: MatchState, players: Sequence[str] | None) -> str:
    """The position, for a notebook."""
    rows = ""
    for name, points, holding in _seat_rows(state, players):
        texts = (
            html.escape(name),
            points,
            holding if holding in TITLE_NAMES else _coloured(holding),
        )
        cells = "".join(f'<td style="text-align:left">{text}</td>' for text in texts)
        rows += f"<tr>{cells}</tr>"
    table = f"<br>Table: {table_line(state.table, state.rules)}" * in_play(state.table)
    return f"<p><b>{headline(state)}</b>{table}</p><table>{rows}</table>"


def _stop_name(effects: Effects, move: Move, rules: Rules) -> str:
    """What to call the stop that a move makes, if it makes one."""
    names = {IS_TRUMP: "trump", ON_JOKER: "spade three", COMPLETES: "all four cards are down"}
    by_rank = "eight stop" if rules.stop == "8" and (rules.uecda or has_eight(move)) else "stop"
    found = (name for why, name in names.items() if effects.clears & why)
    return next(found, by_rank if effects.stops else "")


def _choice_events(state: MatchState, move: Move) -> Iterator[str]:
    """Who gets a given card, or who loses which cards to a bomb."""
    choice = choice_due(state.table, state.rules)
    for seat in members(choice.targets):
        if choice.kind == Phase.GIVE:
            yield f"to seat {seat}"
        elif lost := state.held[seat] & bombed_cards(move):
            yield f"seat {seat} loses {format_cards(lost)}"


def events(state: MatchState, move: Move) -> list[str]:
    """What a legal move will bring about, as the step tells it."""
    before = state.table
    after, effects, skipped, fallen = state.step(move)
    titles = _title_names(after, state.rules.players)
    happened = list(_choice_events(state, move))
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
        happened.append(f"{_seats(skipped)} skipped")
    if is_drawn(after):
        happened.append(f"a draw after {after.idle} passes: the other places go by lot")
    return happened + ["the table clears"] * (in_play(after) and not (after.top or stop))


def result_line(state: MatchState) -> str:
    """The titles of a finished hand."""
    players = state.rules.players
    places = zip(titles_for(players), finish_of(state.table, players), strict=True)
    return ", ".join(f"{title} seat {seat}" for title, seat in places)


def winners_line(points: Sequence[int], players: Sequence[str] | None) -> str:
    """Who won a finished match."""
    best = [
        name
        for seat, name in enumerate(seat_names(players, len(points)))
        if points[seat] == max(points)
    ]
    return f"{'Winner' if len(best) == 1 else 'Joint winners'}: {', '.join(best)}"


def _opening_lines(state: MatchState) -> Iterator[str]:
    """The start of a hand's story: its number, the deal, and the exchange so far."""
    log = state.log()
    yield f"\nHand {state.hand_number}"
    for seat, dealt in enumerate(dealt_in(log) if log["dealt"].any() else state.held):
        yield f"      seat {seat}  holds {format_cards(dealt) or 'nothing'}"
    for _, giver, taker, gift in actions_in(log, Phase.TRIBUTE, Phase.GIFT):
        yield f"      seat {giver}  gives {format_cards(gift)} to seat {taker}"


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


def story(state: MatchState, moves: Sequence[Move], last_hand: int) -> Iterator[str]:
    """Tell these moves, a line at a time, as they move `state` on to no later hand than this."""
    yield from _opening_lines(state)
    for move in moves:
        before, kind, is_gift = state.table, state.phase, state.phase == Phase.GIFT
        happened = [] if is_gift else events(state, move)
        state.apply(move)
        left = format_cards(state.held[before.seat])
        if is_gift:
            taker = actions_in(state.log(), Phase.GIFT)[-1].taker
            yield f"      seat {before.seat}  gives {format_cards(move)} to seat {taker}"
            continue
        turn = f"{before.turn + 1:>4}  seat {before.seat}  {format_turn(kind, move):<17}"
        yield (f"{turn} | {left}" if move and left else turn).rstrip()
        if happened:
            yield from _wrapped(happened)
        if not in_play(state.table):
            yield result_line(state)
            yield "Points by seat: " + " ".join(map(str, state.points))
            if state.hand_number < last_hand:
                state.move_on()
                yield from _opening_lines(state)
