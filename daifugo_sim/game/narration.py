"""A position, and a whole match, in words."""

import html
from collections.abc import Iterator, Sequence

from daifugo_sim.core.course import Course, transfers_of
from daifugo_sim.core.moves import Move, cards, has_eight
from daifugo_sim.core.table import BEGGAR, SEATS, Table, in_play, of_seat, seat_bit
from daifugo_sim.notation.cards import TITLE_NAMES, format_cards, format_move
from daifugo_sim.notation.faults import locked_suits

_SYMBOLS = str.maketrans("cdhs", "♣♦♥♠")


def printable(name: str) -> str:
    """A name from outside, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)


def seat_names(players: Sequence[str] | None) -> list[str]:
    """What to call each seat."""
    return [f"seat {n}" + (f" ({printable(players[n])})" if players else "") for n in range(SEATS)]


def with_symbols(text: str) -> Iterator[tuple[str, bool]]:
    """Each card of some card text with its suit's symbol, and whether it is red."""
    for card in text.split():
        yield (card, False) if card == "pass" else (card.translate(_SYMBOLS), card[-1] in "dh")


def table_line(table: Table) -> str:
    """The play on the table, and all that is in force."""
    parts = [f"{format_move(table.top)} from seat {table.owner}" if table.top else "empty"]
    parts += ["revolution"] * table.revolution + ["jack-back"] * table.jack_back
    return ", ".join(parts + [f"locked to {locked_suits(table)}"] * bool(table.lock))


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
    table = course.table
    for seat, name in enumerate(seat_names(players)):
        is_in = in_play(table) and table.alive & seat_bit(seat)
        title = TITLE_NAMES[of_seat(table.titles, seat)]
        state = format_cards(course.held[seat]) if is_in else title
        yield name, f"points {course.match.seen.points[seat]:>2}", state


def position_text(course: Course, players: Sequence[str] | None) -> str:
    """The position, for a terminal."""
    rows = list(_seat_rows(course, players))
    width = max(len(name) for name, _, _ in rows)
    lines = [headline(course)] + [f"Table: {table_line(course.table)}"] * in_play(course.table)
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
    table = f"<br>Table: {table_line(course.table)}" * in_play(course.table)
    return f"<p><b>{headline(course)}</b>{table}</p><table>{rows}</table>"


def events(before: Table, move: Move, after: Table) -> list[str]:
    """What a move brought about."""
    happened = []
    if after.revolution != before.revolution:
        happened.append("revolution" if after.revolution else "counter-revolution")
    if after.jack_back > before.jack_back:
        happened.append("jack-back")
    if after.lock and not before.lock:
        happened.append(f"locked to {locked_suits(after)}")
    if move and not after.top:
        happened.append("eight stop" if has_eight(move) else "spade three")
    for seat in sorted(range(SEATS), key=lambda seat: seat != before.seat):
        if (before.alive ^ after.alive) & seat_bit(seat):
            title = TITLE_NAMES[of_seat(after.titles, seat)]
            verb = "is out as" if seat == before.seat else "falls to"
            happened.append(f"seat {seat} {verb} {title}")
    return happened + ["the table clears"] * (not move and not after.top)


def result_line(titles: int) -> str:
    """The titles of a finished hand."""
    seats = {of_seat(titles, seat): seat for seat in range(SEATS)}
    return ", ".join(f"{TITLE_NAMES[title]} seat {seats[title]}" for title in range(BEGGAR + 1))


def winners_line(points: Sequence[int], players: Sequence[str] | None) -> str:
    """Who won a finished match."""
    best = [name for seat, name in enumerate(seat_names(players)) if points[seat] == max(points)]
    return f"{'Winner' if len(best) == 1 else 'Joint winners'}: {', '.join(best)}"


def _opening_lines(course: Course) -> Iterator[str]:
    log = course.log()
    yield f"\nHand {course.hand_number}"
    for seat, dealt in enumerate(log["dealt"].tolist() if log["dealt"].any() else course.held):
        yield f"      seat {seat}  holds {format_cards(dealt) or 'nothing'}"
    for giver, taker, gift in transfers_of(log):
        yield f"      seat {giver}  gives {format_cards(gift)} to seat {taker}"


def story(course: Course, moves: Sequence[Move]) -> Iterator[str]:
    """Tell these moves, a line at a time, as they move `course` on."""
    yield from _opening_lines(course)
    for move in moves:
        before, is_gift = course.table, course.to_give
        left = format_cards(course.held[before.seat] & ~cards(move))
        course.apply(move)
        if is_gift:
            taker = transfers_of(course.log())[-1][1]
            yield f"      seat {before.seat}  gives {format_cards(move)} to seat {taker}"
            continue
        turn = f"{before.turn + 1:>4}  seat {before.seat}  {format_move(move):<17}"
        yield (f"{turn} | {left}" if move and left else turn).rstrip()
        if happened := events(before, move, course.table):
            yield f"              * {'; '.join(happened)}"
        if not in_play(course.table):
            yield result_line(course.table.titles)
            yield "Points by seat: " + " ".join(map(str, course.match.seen.points))
            if course.hand_number < course.setup.hands:
                course.start_hand()
                yield from _opening_lines(course)
