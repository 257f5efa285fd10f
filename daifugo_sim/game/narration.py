"""A position, and a whole match, in words."""

import html
from collections.abc import Iterator, Sequence

from daifugo_sim.core.course import Course, dealt_in, transfers_of
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.moves import Move, cards
from daifugo_sim.core.seats import members, seat_bit, unpacked
from daifugo_sim.core.table import Table, final_titles, finish_of, in_play, is_drawn
from daifugo_sim.notation.cards import TITLE_NAMES, format_cards, format_move, titles_for
from daifugo_sim.notation.commands import printable
from daifugo_sim.notation.faults import locked_suits

PERSON = "you"
"""Among a match's players, whoever took a seat with `play`."""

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
    """By seat. It is right for those who are out, and for all once the hand is over."""
    return [titles_for(players)[title] for title in unpacked(final_titles(table, players), players)]


def with_symbols(text: str) -> Iterator[tuple[str, bool]]:
    """Each card of some card text with its suit's symbol, and whether it is red."""
    for card in text.split():
        yield (card, False) if card == "pass" else (card.translate(_SYMBOLS), card[-1] in "dh")


def table_line(table: Table, rules: Masks) -> str:
    """The play on the table, and all that is in force."""
    parts = [f"{format_move(table.top)} from seat {table.owner}" if table.top else "empty"]
    parts += ["revolution"] * table.revolution + ["jack-back"] * table.jack_back
    parts += [f"locked to {locked_suits(table)}"] * bool(table.lock) + ["reversed"] * table.backward
    if barred := table.passed & table.alive * rules.pass_lock:
        parts.append(f"{_seats(barred)} barred")
    return ", ".join(parts)


def headline(course: Course) -> str:
    """Where the match stands, and who is to do what."""
    table, hand = course.table, f"Hand {course.hand_number} of {course.setup.hands}"
    if not in_play(table):
        return "The match is over"
    if course.to_give:
        return f"{hand}, exchange: seat {table.seat} gives back {course.to_give}"
    return f"{hand}, turn {table.turn + 1}: seat {table.seat} {'follows' if table.top else 'leads'}"


def _seat_rows(course: Course, players: Sequence[str] | None) -> Iterator[tuple[str, str, str]]:
    """For each seat: its name, its points, and its cards or else its title."""
    table, titles = course.table, _title_names(course.table, course.rules.players)
    for seat, name in enumerate(seat_names(players, len(titles))):
        is_in = in_play(table) and table.alive & seat_bit(seat)
        state = format_cards(course.held[seat]) if is_in else titles[seat]
        yield name, f"points {course.points[seat]:>2}", state


def position_text(course: Course, players: Sequence[str] | None) -> str:
    """The position, for a terminal."""
    rows = list(_seat_rows(course, players))
    width = max(len(name) for name, _, _ in rows)
    lines = [headline(course)] + [f"Table: {table_line(course.table, course.rules)}"] * in_play(
        course.table
    )
    lines += [f"  {name:<{width}}  {points}  {state}" for name, points, state in rows]
    return "\n".join(lines)


def _coloured(text: str) -> str:
    red = '<span style="color:#d22">{}</span>'
    return " ".join(red.format(card) if is_red else card for card, is_red in with_symbols(text))


def position_html(course: Course, players: Sequence[str] | None) -> str:
    """The position, for a notebook."""
    rows = ""
    for name, points, state in _seat_rows(course, players):
        texts = (html.escape(name), points, state if state in TITLE_NAMES else _coloured(state))
        cells = "".join(f'<td style="text-align:left">{text}</td>' for text in texts)
        rows += f"<tr>{cells}</tr>"
    table = f"<br>Table: {table_line(course.table, course.rules)}" * in_play(course.table)
    return f"<p><b>{headline(course)}</b>{table}</p><table>{rows}</table>"


def events(course: Course, move: Move) -> list[str]:
    """What a legal move will bring about, as the step tells it."""
    before, (after, effects, skipped, fallen) = course.table, course.step(move)
    titles, is_stopped = (
        _title_names(after, course.rules.players),
        effects.stops or effects.covers_joker,
    )
    happened = []
    if effects.is_revolution:
        happened.append("revolution" if after.revolution else "counter-revolution")
    if after.jack_back > before.jack_back:
        happened.append("jack-back")
    if after.lock and not before.lock:
        happened.append(f"locked to {locked_suits(after)}")
    if effects.reverses:
        happened.append("play turns round")
    if is_stopped:
        stop = "eight stop" if course.setup.rules.stop == "8" else "stop"
        happened.append("spade three" if effects.covers_joker else stop)
    if effects.goes_out:
        verb = "fouls, and is out" if effects.fouls else "is out"
        happened.append(f"seat {before.seat} {verb} as {titles[before.seat]}")
    happened += [f"seat {seat} falls to {titles[seat]}" for seat in members(fallen)]
    if in_play(after) and skipped:
        happened.append(f"{_seats(skipped)} skipped")
    if is_drawn(after):
        happened.append(f"a draw after {after.idle} passes: the other places go by lot")
    return happened + ["the table clears"] * (in_play(after) and not (after.top or is_stopped))


def result_line(course: Course) -> str:
    """The titles of a finished hand."""
    players = course.rules.players
    places = zip(titles_for(players), finish_of(course.table, players), strict=True)
    return ", ".join(f"{title} seat {seat}" for title, seat in places)


def winners_line(points: Sequence[int], players: Sequence[str] | None) -> str:
    """Who won a finished match."""
    best = [
        name
        for seat, name in enumerate(seat_names(players, len(points)))
        if points[seat] == max(points)
    ]
    return f"{'Winner' if len(best) == 1 else 'Joint winners'}: {', '.join(best)}"


def _opening_lines(course: Course) -> Iterator[str]:
    log = course.log()
    yield f"\nHand {course.hand_number}"
    for seat, dealt in enumerate(dealt_in(log) if log["dealt"].any() else course.held):
        yield f"      seat {seat}  holds {format_cards(dealt) or 'nothing'}"
    for giver, taker, gift in transfers_of(log):
        yield f"      seat {giver}  gives {format_cards(gift)} to seat {taker}"


def story(course: Course, moves: Sequence[Move]) -> Iterator[str]:
    """Tell these moves, a line at a time, as they move `course` on."""
    yield from _opening_lines(course)
    for move in moves:
        before, is_gift = course.table, course.to_give
        left = format_cards(course.held[before.seat] & ~cards(move))
        happened = [] if is_gift else events(course, move)
        course.apply(move)
        if is_gift:
            taker = transfers_of(course.log())[-1][1]
            yield f"      seat {before.seat}  gives {format_cards(move)} to seat {taker}"
            continue
        turn = f"{before.turn + 1:>4}  seat {before.seat}  {format_move(move):<17}"
        yield (f"{turn} | {left}" if move and left else turn).rstrip()
        if happened:
            yield f"              * {'; '.join(happened)}"
        if not in_play(course.table):
            yield result_line(course)
            yield "Points by seat: " + " ".join(map(str, course.points))
            if course.hand_number < course.setup.hands:
                course.move_on()
                yield from _opening_lines(course)
