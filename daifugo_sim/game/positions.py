"""Starting a match from cards that the user chose."""

from collections.abc import Sequence

from daifugo_sim.core.course import Course
from daifugo_sim.core.dealing import later_table
from daifugo_sim.core.moves import PASS
from daifugo_sim.core.state import NO_TITLES, write_table
from daifugo_sim.core.table import BEGGAR, SEATS, Table, packed_by_seat, seat_bit
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.notation.positions import parse_hand, parse_hands, table_after


def _titles(finished: Sequence[int], alive: int, defender: int) -> int:
    """The table's titles, when these seats have gone out in this order."""
    fallen = defender if finished and seat_bit(finished[0]) != defender else 0
    if fallen & alive:
        raise InputError(
            "The last Millionaire fell when another went out first, so holds no cards."
        )
    order = [seat for seat in finished if seat_bit(seat) != fallen]
    titles = sum(title * seat_bit(seat) for title, seat in enumerate(order))
    return titles + len(order) * alive + BEGGAR * fallen


def _passes(table: Table) -> list[int]:
    """The seats still in that sit between the maker of the top play and the seat in turn."""
    distance = (table.seat - table.owner) % SEATS
    between = ((table.owner + step) % SEATS for step in range(1, distance))
    return [seat for seat in between if table.alive & seat_bit(seat)]


def _owner(table: Table, table_seat: int | None) -> int:
    """Who made the top play: by default the nearest seat before the one in turn that is in."""
    if table_seat is None:
        before = ((table.seat - step) % SEATS for step in range(1, SEATS))
        return next(seat for seat in before if table.alive & seat_bit(seat))
    if (owner := whole_number("table_seat", table_seat, 0, SEATS - 1)) == table.seat:
        raise InputError("A player never has to cover their own play. Choose another table_seat.")
    return owner


def set_position(
    course: Course,
    texts: Sequence[str],
    seat: int,
    plays: str | Sequence[str],
    table_seat: int | None,
    revolution: bool,
    finished: Sequence[int] | None,
    titles: Sequence[int] | None,
) -> None:
    """Put a new course at a position in mid-hand. The arguments are `Game.from_position`'s."""
    hands = parse_hands(texts, lambda text: parse_hand(text, least=0))
    seat = whole_number("seat", seat, 0, SEATS - 1)
    out = [each for each in range(SEATS) if not hands[each]]
    if len(out) > 2 or seat in out:
        raise InputError("The seat in turn and at least one other must hold cards.")
    if sorted(finished := out if finished is None else list(finished)) != out:
        raise InputError(
            f"finished must list the seats with no cards, {out}, in the order they left."
        )
    if titles is not None and sorted(titles) != [0, 1, 2, 3]:
        raise InputError("titles must give each seat a different number from 0 to 3.")

    rules, seen = course.setup.rules, course.match.seen
    alive = sum(seat_bit(each) for each in range(SEATS) if hands[each])
    last_titles = packed_by_seat(titles or ())
    defender = later_table(last_titles, rules).defender if titles else 0
    table = table_after(plays, revolution, rules, sum(hands))[0]._replace(
        seat=seat, alive=alive, titles=_titles(finished, alive, defender), defender=defender, turn=0
    )
    if table_seat is not None and not table.top:
        raise InputError("table_seat says who made the play on the table, so give a table too.")
    if table.top:
        table = table._replace(owner=_owner(table, table_seat))
        turns = [(table.owner, table.top), *((each, PASS) for each in _passes(table))]
        seen.turns[: len(turns)] = turns
        waiting = alive & ~sum(seat_bit(each) for each, _ in turns)
        table = table._replace(waiting=waiting, turn=len(turns))
    course.match.hands[:] = hands
    seen.hand_number, seen.last_titles = course.setup.hands, last_titles if titles else NO_TITLES
    write_table(seen.table, table)
