"""The one function that moves a hand on, by the steps of "After a play" in docs/rules.md.

It branches only on the rules, so it serves lanes too. A choice (V15) needs no step of its own: to
the table it is the top play made again, with one choice fewer and with the effects that waited.
"""

from typing import NamedTuple

from daifugo_sim.core.cards import Cards
from daifugo_sim.core.choices import is_choosing
from daifugo_sim.core.effects import Effects, effects_at, is_stop
from daifugo_sim.core.masks import Masks, has_choices
from daifugo_sim.core.moves import PASS, Move, cards
from daifugo_sim.core.seats import going_round, seat_bit
from daifugo_sim.core.specialising import fits_specialisation, specialised
from daifugo_sim.core.table import DEFERRED_STOP, Table, in_play, pushed
from daifugo_sim.jit.bits import any_lane, lowest_index, where
from daifugo_sim.jit.compiling import jitable


class Step(NamedTuple):
    """The table after a move, and all that happened on the way."""

    table: Table
    effects: Effects
    skipped: int  # seats
    fallen: int  # seats


class _Places(NamedTuple):
    """Who is in and who is out, as in a `Table`, and who has just fallen."""

    alive: int
    risen: int
    sunk: int
    fallen: int


@jitable
def _go_out(
    places: _Places, seat: int, goes_out: int, fouls: int, defender: int, rules: Masks
) -> _Places:
    """The places once a seat has taken one, if it `goes_out` (M1, V14, H4)."""
    alive, risen, sunk, fallen = places
    rises = goes_out ^ fouls
    alive &= ~where(goes_out, seat_bit(seat), 0)
    sunk = where(fouls, pushed(sunk, seat), sunk)
    if rules.fallen_millionaire:
        falls = alive & where(rises & (risen == 0) & (alive != defender), defender, 0)
        alive, fallen = alive ^ falls, fallen | falls
        sunk = where(falls, pushed(sunk, lowest_index(falls)), sunk)
    return _Places(alive, where(rises, pushed(risen, seat), risen), sunk, fallen)


@jitable
def _go_out_bombed(places: _Places, bombed: int, table: Table, rules: Masks) -> _Places:
    """The places once the rivals that a bomb has emptied have taken theirs, in turn order (V15)."""
    while True:
        bombed &= where(places.alive & (places.alive - 1), places.alive, 0)  # M1: one is left in
        if not any_lane(bombed):
            return places
        first = going_round(bombed, seat_bit(table.seat), table.backward, rules.reverse)
        goes_out = where(first, 1, 0)
        places = _go_out(places, lowest_index(first) & 7, goes_out, 0, table.defender, rules)


@jitable
def _skipped(waiting: int, skips: int, mover: int, backward: int, rules: Masks) -> int:
    """The first `skips` of the seats that are `waiting` to answer (V11)."""
    rest = waiting
    while any_lane(where(skips > 0, rest, 0)):
        rest ^= where(skips > 0, going_round(rest, mover, backward, rules.reverse), 0)
        skips -= 1
    return waiting ^ rest


@jitable
def lock_after(table: Table, effects: Effects) -> int:
    """The locked suits after a move, unless it clears the table (H2, V17, U13)."""
    return where(effects.unlocks, 0, table.lock | effects.locks_suits)


@jitable
def advance(
    table: Table, play: int, effects: Effects, bombed: int, rules: Masks
) -> tuple[Table, int, int]:
    """The table after a legal move, which is 0 for the pass; who is skipped; and who falls.

    `bombed` has the rivals that the move leaves with no cards. Once the hand is over, a pass
    changes neither the titles nor the counts.
    """
    mover, backward = seat_bit(table.seat), table.backward ^ effects.reverses  # V10
    skipped = zero = mover & 0
    places = _Places(table.alive, table.risen, table.sunk, zero)
    places = _go_out(places, table.seat, effects.goes_out, effects.fouls, table.defender, rules)
    if rules.bomb:
        places = _go_out_bombed(places, bombed, table, rules)
    alive = places.alive
    if has_choices(rules):
        play = where(table.owed, table.top, play)

    passed = where(play, table.passed & -rules.pass_lock, table.passed | mover)  # P5, V8
    waiting = where(play, alive, table.waiting) & ~(mover | passed)  # T1
    owner, idle = where(play, table.seat, table.owner), table.idle
    if rules.draw_after:  # U17
        idle = where(play, 0, idle + 1)
        alive = where(idle == rules.draw_after, 0, alive)
    if rules.open_table:  # U14 to U16: until somebody plays, the table is its first leader's
        waiting, owner = alive & ~passed, where(table.waiting, owner, table.seat)
    waiting = where(is_stop(effects), 0, waiting)  # T2
    if rules.skip:
        skipped = _skipped(waiting, effects.skips, mover, backward, rules)
        waiting ^= skipped
    owed, deferred, chosen = table.owed, table.deferred, table.chosen
    if has_choices(rules):  # V15: the table waits for the maker alone, until the last choice
        chosen += owed != 0
        owed = where(where(alive & mover, alive ^ mover, 0), effects.choices, 0)
        deferred = where(owed, where(is_stop(effects), DEFERRED_STOP, effects.skips), 0)
        waiting, skipped = where(owed, mover, waiting), where(owed, 0, skipped)

    # What lasts until the table clears.
    jack_back, lock, rank_lock, pile = table.jack_back, table.lock, table.rank_lock, table.pile
    if rules.back:  # H1
        jack_back = where(waiting, jack_back | effects.turns_back, 0)
    if rules.suit_lock | rules.partial_lock:
        lock = where(waiting, lock_after(table, effects), 0)
    if rules.rank_lock:  # V16
        rank_lock = where(waiting, rank_lock | effects.locks_rank, 0)
    if rules.completion:  # V18
        pile = where(waiting, effects.pile, 0)

    # T1: the owner leads, or the next one in. U15: the mover is the last to answer.
    start = seat_bit(where(waiting, table.seat + rules.open_table, owner))
    following = going_round(where(waiting, waiting, alive), start, backward, rules.reverse)
    after = Table(
        seat=lowest_index(following) & 7,
        top=where(waiting, where(play, play, table.top), PASS),
        owner=owner,
        waiting=waiting,
        passed=where(waiting, passed, 0),
        backward=backward,
        revolution=table.revolution ^ effects.is_revolution,  # T3
        jack_back=jack_back,
        lock=lock,
        alive=alive,
        risen=places.risen,
        sunk=places.sunk,
        defender=table.defender,
        turn=table.turn + in_play(table),
        revolutions=table.revolutions + effects.is_revolution,
        stops=table.stops + effects.stops,
        idle=idle,
        rank_lock=rank_lock,
        pile=pile,
        owed=owed,
        deferred=deferred,
        chosen=chosen,
    )
    return after, skipped, places.fallen


@jitable
def _step(table: Table, hand: Cards, move: Move, emptied: int, rules: Masks) -> Step:
    mover, goes_out = seat_bit(table.seat), hand == cards(move)
    if is_choosing(table, rules):
        goes_out = emptied & mover != 0
    effects = effects_at(table, move, goes_out, rules)
    after, skipped, fallen = advance(table, move, effects, emptied & ~mover, rules)
    return Step(after, effects, skipped, fallen)


@jitable
def step(table: Table, hand: Cards, move: Move, rules: Masks, emptied: int = 0) -> Step:
    """What comes of a legal `move` in a single game, by the player in turn, who held `hand`.

    For a choice, `emptied` must have the seats that it leaves with no cards.
    """
    if fits_specialisation(rules):
        return _step(table, hand, move, emptied, specialised(rules))
    return _step(table, hand, move, emptied, rules)
