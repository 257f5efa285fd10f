"""Starting a match from cards that the user chose."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from daifugo_sim.core.advance import advance, step
from daifugo_sim.core.cards import CARDS, Cards
from daifugo_sim.core.effects import NO_EFFECTS
from daifugo_sim.core.masks import Masks, has_fouls
from daifugo_sim.core.match.dealing import defender_after
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.moves import PASS
from daifugo_sim.core.seats import members, seat_bit, set_of
from daifugo_sim.core.table import Table, opening
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.notation.cards import format_move
from daifugo_sim.notation.positions import parse_hand, parse_hands, table_after
from daifugo_sim.notation.starts import titles_from


class Trick(NamedTuple):
    """What a user says of the table. The fields are `Game.from_position`'s arguments."""

    plays: str | Sequence[str]
    seat: int | None
    revolution: bool
    direction: int = 1
    barred: Sequence[int] = ()


def _seats_among(name: str, seats: Sequence[int], among: int, which: str) -> int:
    """A user's list of seats as a set, if all are `among` those that `which` describes."""
    if not {*seats} <= {*members(among)}:
        raise InputError(f"{name} can list only {which}, {members(among)}, and not {list(seats)}.")
    return set_of(seats)


def _after_going_out(table: Table, finished: Sequence[int], fouled: int, rules: Masks) -> Table:
    """The table with its places taken, when these seats have gone out in this order."""
    places = opening(0, table.defender, rules.players)
    for seat in finished:
        if places.alive & seat_bit(seat):  # else it has fallen
            effects = NO_EFFECTS._replace(goes_out=1, fouls=(fouled >> seat) & 1)
            places = advance(places._replace(seat=seat), PASS, effects, 0, rules)[0]
    if places.alive != table.alive:
        raise InputError(
            "The last Millionaire fell when another went out first, so holds no cards."
        )
    return table._replace(risen=places.risen, sunk=places.sunk)


def _ways_to(
    table: Table, owners: Sequence[int], rules: Masks
) -> Iterator[tuple[list[int], Table]]:
    """For each seat that can have made the top play: all who have moved since, and the table."""
    quiet = NO_EFFECTS._replace(pile=table.pile)
    effects = quiet._replace(skips=step(table, CARDS, table.top, rules).effects.skips)
    for owner in owners:
        now = advance(table._replace(seat=owner), table.top, effects, 0, rules)[0]
        seats = [owner]
        while now.top and now.seat != table.seat:
            seats.append(now.seat)
            now = advance(now, PASS, quiet, 0, rules)[0]
        if now.top and not table.passed & seat_bit(owner):
            yield seats, now


def _answering(table: Table, maker: int | None, rules: Masks) -> tuple[list[int], Table]:
    """The seats that have moved since the top play was made, its maker first, and the table.

    With no `maker` given, it takes a seat that is still in, and then the one with the fewest passes
    since.
    """
    if maker is None:
        owners = [seat for seat in range(rules.players) if seat != table.seat]
    else:
        owners = [whole_number("table_seat", maker, 0, rules.players - 1)]
    if table.seat in owners and not rules.open_table:
        raise InputError("A player never has to cover their own play. Choose another table_seat.")
    if not (ways := list(_ways_to(table, owners, rules))):
        raise InputError(
            f"Seat {table.seat} would have no turn after {format_move(table.top)}, since it or "
            "the maker is barred, or it is skipped. Choose another seat or table_seat."
        )
    return min(ways, key=lambda way: (not table.alive & seat_bit(way[0][0]), len(way[0])))


def _table_for(trick: Trick, rules: Masks, held: Cards, alive: int) -> Table:
    """The table that a user's `trick` describes, checked, with no seat in turn yet."""
    table = table_after(trick.plays, trick.revolution, rules, held)[0]
    if trick.seat is not None and not table.top:
        raise InputError("table_seat says who made the play on the table, so give a table too.")
    if trick.direction not in (1, -1):
        raise InputError(f"direction must be 1 or -1, not {trick.direction!r}.")
    if trick.direction < 0 and not rules.reverse:
        raise InputError("Play never turns round at this table. Add a rule such as reverse=9.")
    if len(trick.barred) and not (rules.pass_lock and (table.top or rules.open_table)):
        raise InputError("A seat can be barred only under pass-lock, with a play on the table.")
    barred = _seats_among("barred", trick.barred, alive, "seats that are in")
    return table._replace(alive=alive, backward=int(trick.direction < 0), passed=barred, turn=0)


def set_position(
    state: MatchState,
    texts: Sequence[str],
    seat: int,
    trick: Trick,
    finished: Sequence[int] | None = None,
    fouled: Sequence[int] = (),
    titles: Sequence[int] | None = None,
) -> None:
    """Put a new match state at a position in mid-hand. The arguments are `Game.from_position`'s."""
    rules = state.rules
    seats = range(rules.players)
    turns = []
    hands, held = parse_hands(texts, rules, lambda text: parse_hand(text, rules, least=0))
    seat = whole_number("seat", seat, 0, seats[-1])
    out = [each for each in seats if not hands[each]]
    if len(out) > len(seats) - 2 or seat in out:
        raise InputError("The seat in turn and at least one other must hold cards.")
    if sorted(finished := out if finished is None else list(finished)) != out:
        raise InputError(
            f"finished must list the seats with no cards, {out}, in the order they left."
        )
    if len(fouled) and not has_fouls(rules):
        raise InputError("This table has no fouls. Leave out fouled, or add a rule like foul-two.")

    last_titles = titles_from(titles, len(seats))
    table = _table_for(trick, rules, held, set_of(seats) ^ set_of(out))
    table = table._replace(seat=seat, defender=defender_after(last_titles, rules))
    foulers = _seats_among("fouled", fouled, set_of(out), "seats that are out")
    table = _after_going_out(table, finished, foulers, rules)
    if table.top:
        movers, table = _answering(table, trick.seat, rules)
        turns = [(movers[0], table.top), *((each, PASS) for each in movers[1:])]
    elif table.passed:  # U14: the first of them led
        before = [each % len(seats) for each in range(seat - 1, seat - len(seats), -1)]
        passers = [each for each in before if hands[each]][: table.passed.bit_count()]
        leader = passers[-1]
        if set_of(passers) != table.passed:
            raise InputError(
                f"On an empty table, only the seats just before seat {seat} can have passed and "
                f"be barred, such as {passers[::-1]}."
            )
        table = table._replace(
            owner=leader, waiting=table.alive & ~table.passed, idle=table.passed.bit_count()
        )
    state.edit(
        hand_number=state.setup.hands,
        last_titles=last_titles,
        phase=Phase.PLAY,
        table=table,
        turns=turns,
        hands=hands,
    )
