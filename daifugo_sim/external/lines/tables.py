"""The table of a request. What it gives is believed, and the rest follows from its turns."""

from collections.abc import Sequence
from typing import TypeVar

from daifugo_sim.core.choices import BOMB, kind_due
from daifugo_sim.core.masks import Masks, masks_of
from daifugo_sim.core.match.dealing import defender_after
from daifugo_sim.core.match.phases import CHOICES, Phase
from daifugo_sim.core.moves import PASS, size
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import members, seat_bit, set_of
from daifugo_sim.core.table import Table, cleared, opening, pushed
from daifugo_sim.errors import InputError
from daifugo_sim.external.lines.following import followed
from daifugo_sim.external.lines.holdings import Holdings, by_seat, checked_seat, in_key
from daifugo_sim.external.lines.request import SUITS, Request
from daifugo_sim.notation.cards import format_move
from daifugo_sim.notation.positions import table_after
from daifugo_sim.notation.spellings import Written, as_text

T = TypeVar("T")

_FROM_PLAYS = "jack_back", "lock", "rank_lock", "pile"


def _given(value: T | None, otherwise: T) -> T:
    return otherwise if value is None else value


def _suits(key: str, written: Written | None, otherwise: int) -> int:
    """The suits under a key, as four bits."""
    if written is None:
        return otherwise
    if not (letters := {*as_text(written).lower()} - {" ", ","}) <= {*SUITS}:
        raise InputError(f'"{key}" must have letters of {SUITS}, as in "ch", or be "" for none.')
    return set_of(map(SUITS.index, letters))


def _seats(flags: Sequence[bool]) -> int:
    return set_of(seat for seat, flag in enumerate(flags) if flag)


def _after_turns(request: Request, known: Holdings, phase: int, rules: Rules) -> Table:
    """The table to which the turns lead. They may begin after a revolution, or a reversal."""
    masks = masks_of(rules)
    start = opening(known.seat, defender_after(known.titles, masks), masks.players)
    # A fallen Millionaire is out with cards in hand, which stay unseen (H4).
    unheld = size(known.unseen) + size(known.hand) - sum(known.counts) - masks.blind
    gone_out = start.alive & ~known.alive & ~(start.defender if unheld else 0)
    table = followed(start, known.turns, gone_out, phase in CHOICES, rules)
    backward = table.backward if request.direction is None else request.direction < 0
    start = start._replace(
        revolution=table.revolution ^ _given(request.revolution, table.revolution),
        backward=table.backward ^ backward,
    )
    if start.revolution or start.backward:
        table = followed(start, known.turns, gone_out, phase in CHOICES, rules)
    return table._replace(backward=int(backward))


def _with_places(table: Table, request: Request, known: Holdings, rules: Masks) -> Table:
    """A table with the places of those who are out: as given, as followed, or else by seat."""
    if request.finished is None and table.alive == known.alive:
        return table
    out = members(~known.alive & (1 << rules.players) - 1)
    seat_at = dict(enumerate(out))
    if request.finished is not None:
        finished = by_seat(request, "finished", -1, rules)
        seat_at = {place: seat for seat, place in enumerate(finished) if place != -1}
    placed, stacks = sorted(seat_at.values()), []
    for places in (range(rules.players), reversed(range(rules.players))):
        stacks.append(0)
        for place in places:
            if place not in seat_at:
                break
            stacks[-1] = pushed(stacks[-1], seat_at.pop(place))
    if placed != out or seat_at:
        raise InputError(
            '"finished" must have -1 for each seat that holds cards, and for the others the '
            f"places that they took, from 0 on or from {rules.players - 1} back."
        )
    return table._replace(alive=known.alive, risen=stacks[0], sunk=stacks[1])


def _with_top(table: Table, request: Request, known: Holdings, rules: Masks) -> Table:
    """A table with the play to cover, its maker, and who has yet to answer it."""
    top, own = table.top, seat_bit(known.seat)
    if request.table is not None:
        top = known.plays[-1] if known.plays else PASS
    if table.top and not top:
        table = cleared(table, known.seat)
    owner = next(seat for seat, move in reversed(known.turns) if move) if top else table.owner
    if top and request.table_seat is not None:
        owner = checked_seat("table_seat", request.table_seat, rules)
    passed, waiting = table.passed, table.waiting
    if request.passed is not None:
        passed = _seats(by_seat(request, "passed", False, rules)) | passed & ~table.alive
    if request.waiting is not None:
        waiting = _seats(by_seat(request, "waiting", False, rules))
    elif passed != table.passed or top != table.top:
        waiting = table.alive & ~passed & ~(0 if rules.open_table else seat_bit(owner))
    passed, waiting = passed & ~own, waiting & table.alive | own
    if not (top or (rules.open_table and passed)):
        passed = waiting = 0
    return table._replace(top=top, owner=owner, passed=passed, waiting=waiting)


def _with_effects(table: Table, request: Request, known: Holdings, rules: Masks) -> Table:
    """A table with its order and its locks, if the rules and its top play allow for them."""
    if len(known.plays) > 1:
        with in_key("table"):
            is_revolution = _given(request.revolution, bool(table.revolution))
            laid = table_after([*map(format_move, known.plays)], is_revolution, rules, 0)[0]
        table = table._replace(**{name: getattr(laid, name) for name in _FROM_PLAYS})
    jack_back = int(_given(request.jack_back, table.jack_back))
    revolution = int(_given(request.revolution, table.revolution))
    if request.inverted not in (None, revolution ^ jack_back):
        if request.revolution is None:
            revolution ^= 1
        elif request.jack_back is None:
            jack_back ^= 1
        else:
            raise InputError('"inverted" is true if just one of "revolution" and "jack_back" is.')
    table = table._replace(
        revolution=revolution,
        jack_back=jack_back,
        lock=_suits("locked_suits", request.locked_suits, table.lock),
        rank_lock=int(_given(request.rank_locked, table.rank_lock)),
        pile=_suits("pile", request.pile, table.pile),
    )
    for key, is_set, is_allowed, option in [
        ("jack_back", table.jack_back, rules.back, "jack-back"),
        ("locked_suits", table.lock, rules.suit_lock | rules.partial_lock, "suit-lock"),
        ("rank_locked", table.rank_lock, rules.rank_lock, "rank-lock"),
        ("pile", table.pile, rules.completion, "completion"),
    ]:
        if is_set and not is_allowed:
            raise InputError(f'"{key}" cannot be so under these rules. Add {option} to "rules".')
        if is_set and not table.top:
            raise InputError(f'"{key}" ends when the table clears. Give the "table" too.')
    return table


def _with_choices(table: Table, request: Request, phase: int, rules: Masks) -> Table:
    """A table with the choices that are owed, of which the task must be the first."""
    if phase not in CHOICES:
        if any(request.owed or ()):
            raise InputError('A choice is "owed", so the "task" must be that choice.')
        return table._replace(owed=0, deferred=0)
    verb = Phase(phase).name.lower()
    if not getattr(rules, verb):
        raise InputError(
            f'No play lets you {verb} under these rules. Add one such as {verb}=7 to "rules". '
            'For the gift that starts a hand, the "task" is "exchange".'
        )
    is_followed = table.owed and kind_due(table.owed) == phase
    owed = table.owed if is_followed else 1 << 4 * (phase - BOMB)
    if request.owed is not None:
        owed = sum(count << 4 * kind for kind, count in enumerate(request.owed))
    if kind_due(owed) != phase:
        raise InputError(f'"owed" counts bombs, gives and discards, and must start with a {verb}.')
    deferred = _given(request.deferred, table.deferred)
    return table._replace(owed=owed, deferred=deferred, waiting=seat_bit(table.seat))


def table_in(request: Request, known: Holdings, phase: int, rules: Rules) -> Table:
    """The table at which a request's decision is made."""
    masks = masks_of(rules)
    if phase == Phase.GIFT:
        return opening(known.seat, 0, masks.players)
    if request.direction not in (None, 1, -1 if masks.reverse else 1):
        raise InputError('"direction" is 1, or -1 under a rule such as reverse=9.')
    table = _after_turns(request, known, phase, rules)
    table = _with_top(_with_places(table, request, known, masks), request, known, masks)
    table = _with_effects(table._replace(seat=known.seat), request, known, masks)
    table = _with_choices(table, request, phase, masks)
    chosen = int(bool(table.chosen or request.givers or any(known.discarded)))  # any, or none
    passes = next((n for n, (_, move) in enumerate(reversed(known.turns)) if move != PASS), None)
    idle = _given(passes, len(known.turns)) if masks.draw_after else 0
    return table._replace(turn=len(known.turns) + chosen, chosen=chosen, idle=idle)
