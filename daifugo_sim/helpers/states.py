"""`State`: an imagined hand that a strategy steps, in compiled code and outside it.

A state is one `STATE` record in an array of its own. What changes it is separately compiled, and
takes its address, so Python and every user's strategy share that code. The `SEEN` record in it is
always that of the seat in turn.

A view shares its seat's scratch, and has a copy of that record, which it keeps alive. Most views
are dropped before the next is taken. So in compiled code a state lends out one copy of its own,
which it need only bring up to date, and makes a new copy while that one is still held.
"""

from typing import Any, NoReturn

import numba
import numpy as np
from numba import types
from numba.extending import typeof_impl
from numpy.typing import NDArray

from daifugo_sim.core.masks import Masks
from daifugo_sim.core.match import imagining, transitions
from daifugo_sim.core.match.calling import ViewType
from daifugo_sim.core.match.imagining import World
from daifugo_sim.core.match.memory import MATCH, MEMORY, SEEN
from daifugo_sim.core.match.phases import CHOICES, Phase
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import MAX_MOVES, Move
from daifugo_sim.core.own_effects import merged
from daifugo_sim.core.own_rules import OwnRule
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.streams import substream
from daifugo_sim.core.table import ALIVE, SEAT, Table
from daifugo_sim.errors import IllegalMoveError, InputError, some_of
from daifugo_sim.helpers.arguments import check, public
from daifugo_sim.jit import view_methods  # noqa: F401  (it lets numba take `state.view`)
from daifugo_sim.jit.addresses import array_at, place_of
from daifugo_sim.jit.compiling import compiled_as, expose, jitable
from daifugo_sim.jit.opaque import (
    Opaque,
    lower_accessor,
    lower_owning_constructor,
    pass_as_words,
)
from daifugo_sim.jit.records import Record, on_stack, record_type
from daifugo_sim.jit.separate import separate_kernel
from daifugo_sim.jit.words import Words, words_type
from daifugo_sim.notation.faults import check_choice, check_gift, check_move
from daifugo_sim.notation.turns import format_turn
from daifugo_sim.view.by_seat import words_by_seat
from daifugo_sim.view.calls import as_moves, separate_view_kernel
from daifugo_sim.view.view import View, next_fraction, rules_of, seen_by, widest, words_of_scratch

STATE = record_type(
    # Those of `lent`: 0 until it is filled in, and then the state and each view that has it. It
    # comes first, so its address is the state's.
    "holders",
    points=(np.int64, MAX_SEATS),  # what each seat has won in this hand
    match=MATCH,
    lent=SEEN,
)
"""An imagined match, as a `State` keeps it."""

_LIST = record_type(moves=(np.int64, MAX_MOVES))
_WORDS = STATE.itemsize // 8
_SEEN_AT: int = (STATE.fields["match"][1] + MATCH.fields["seen"][1]) // 8  # type: ignore[index]
_SeenWords, _StateWords = words_type(SEEN), words_type(STATE)

_OVER = "The imagined hand is over, so no seat is in turn. Test state.over first."


@jitable
def _state_at(address: int) -> Record:
    return array_at(address, STATE, 1)[0]


@jitable
def _show_turn(match: Record) -> None:
    """Make `match.seen` what the seat in turn knows."""
    transitions.show(match, match.seen.table[SEAT] & 7, match.seen.rules)


@separate_view_kernel(types.int64[::1], types.int64)
def _begin(view: View, world: World, address: int) -> int:
    state, seen = _state_at(address), seen_by(view)
    match = state.match
    imagining.check_world(seen, world)
    imagining.enter(match, seen)
    imagining.deal_world(match, seen, world)
    match.deals = next_fraction(view)  # U17, V13: any lots come from this, in the copies too
    imagining.set_streams(match, substream(match.deals, 0))
    for seat in range(seen.rules.players):
        scratch = match.scratch[seat]
        scratch.decisions = 0  # and it stays so, which tells an imagined view from a real one
        for index in range(MEMORY):
            scratch.memory[index] = scratch.float_memory[index] = 0
    state.holders = 0
    imagining.fill_points(match.seen, state.points, 0)
    _show_turn(match)
    return 0


@separate_kernel(types.int64, types.int64)
def _copy(address: int, twins_address: int) -> int:
    """The twin's streams come from the original's key, which then moves on for the next twin."""
    state, twin = _state_at(address), _state_at(twins_address)
    twin.holders = 0
    imagining.copy_match(twin.match, state.match)
    for seat in range(MAX_SEATS):
        twin.points[seat] = state.points[seat]
    imagining.set_streams(twin.match, substream(state.match.choices, -2))
    state.match.choices = substream(state.match.choices, -3)
    return 0


@separate_kernel(types.int64, types.int64)
def _list(address: int, lists_address: int) -> int:
    """Write the legal moves in a `_LIST`, and say how many they are."""
    match = _state_at(address).match
    if match.seen.phase == Phase.OVER:
        return 0
    return transitions.list_choices(
        match, match.seen.rules, array_at(lists_address, np.int64, MAX_MOVES)
    )


@separate_kernel(types.int64, types.int64)
def _step(address: int, move: Move) -> int:
    """Make a move if it is legal, and say whether it was."""
    state = _state_at(address)
    match = state.match
    if match.seen.phase == Phase.OVER:
        raise InputError(_OVER)
    if not transitions.allows(match, move):
        return 0
    alive = match.seen.table[ALIVE]
    transitions.apply(match, move)
    if match.seen.table[ALIVE] != alive:
        imagining.fill_points(match.seen, state.points, 0)
    _show_turn(match)
    return 1


class State:
    """The rest of one hand, with every seat's cards guessed. `imagine` makes one.

    It waits at every decision, even one with a single move: the gifts of the exchange, the plays
    and passes, and any choices in mid-hand.
    """

    def __init__(self, words: NDArray[np.int64]) -> None:
        self._words, self._address = words, place_of(words)
        self._record: Any = _StateWords(words.data)
        self._seen: Any = _SeenWords(words.data[_SEEN_AT : _SEEN_AT + SEEN.itemsize // 8])
        self._scratches: dict[int, tuple[Record, Words]] = {}  # by seat, as views need them

    @property
    def _seats(self) -> int:
        return int(self._seen.rules.players)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (bytes(self), rules_of(self._view_of(0)).own)

    def __copy__(self) -> "State":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.copy()

    def __bytes__(self) -> bytes:
        return self._words.tobytes()

    def __repr__(self) -> str:
        now = f"over, with points {self.points}" if self.over else f"with seat {self.seat} in turn"
        return f"<State {now}>"

    @property
    def over(self) -> bool:
        """Whether the hand has ended."""
        return bool(_seen_in(self).phase == Phase.OVER)

    @property
    def seat(self) -> int:
        """The seat that is to play, to choose or to give back, or -1 once the hand is over."""
        return -1 if self.over else int(_seen_in(self).table[SEAT])

    @property
    def points(self) -> tuple[int, ...]:
        """What each seat's place in this hand is worth, or 0 while it is still in."""
        return words_by_seat(self, _record_in(self).points)

    def moves(self) -> Moves:
        """The legal moves, gifts or choices, in a new array. There are none at the end."""
        moves = np.empty(MAX_MOVES, np.int64)
        return moves[: _list(self._address, place_of(moves))].copy()

    def play(self, move: Move) -> None:
        """Make one of `moves()`."""
        if not try_move(self, move):
            refuse(self, move)

    def view(self) -> View:
        """What the seat in turn would know. It stays as it is when the state moves on.

        Its memory and its random stream are that seat's in this state. The memory starts as zeros.
        """
        if self.over:
            raise InputError(_OVER)
        return self._view_of(self.seat)

    def _view_of(self, seat: int) -> View:
        if seat not in self._scratches:
            scratch = self._words.view(STATE)["match"]["scratch"][0, seat]
            self._scratches[seat] = scratch, words_of_scratch(scratch)
        return View(self._seen.words.tobytes(), *self._scratches[seat])

    def copy(self) -> "State":
        """A state that goes its own way from here, with random numbers of its own."""
        twin = _new_state(self)
        _copy(_address_of(self), _address_of(twin))
        return twin


STATE_NAMES = [name for name in vars(State) if not name.startswith("_")]


def _restored(content: bytes, own: tuple[OwnRule, ...] = ()) -> State:
    """A state from the parts that `State.__reduce__` gives."""
    if own:
        merged(own)  # for this process to find
    return State(np.frombuffer(content, np.int64).copy())


class StateType(Opaque):
    """A state in compiled code. Its points, and its views' tuples by seat, have this `length`."""

    RECORDS = {"state": numba.from_dtype(STATE)}  # noqa: RUF012

    def __init__(self, seats: int) -> None:
        super().__init__(f"State of {seats} seats", owners=1)
        self.length = seats


def _record_in(state: State) -> Record:
    """A state's `STATE` record. Python gets the record's `Words`."""
    return state._record


def _state_like(like: Any, record: Record, owner: Any) -> State:
    """The state in a record, with as many seats as `like`. Only compiled code calls this."""
    raise NotImplementedError


def _view_like(like: State, seen: Record, scratch: Record, count_at: int, *owners: Any) -> View:
    """The view of two records, each with its owner. Only compiled code calls this."""
    raise NotImplementedError


lower_accessor(_record_in, StateType, "state")
lower_owning_constructor(_state_like, lambda like: StateType(like.length))
lower_owning_constructor(_view_like, lambda like: ViewType(like.length, owners=3))


@compiled_as(lambda state: _record_in(state).match.seen)
def _seen_in(state: State) -> Record:
    return state._seen


@compiled_as(lambda state: place_of(_record_in(state)))
def _address_of(state: State) -> int:
    return state._address


def _new_state_compiled(like: Any) -> State:
    records = np.empty(1, STATE)
    return _state_like(like, records[0], records)


@compiled_as(_new_state_compiled)
def _new_state(like: State | View) -> State:
    """A state that is yet to be filled in, with as many seats as `like`."""
    return State(np.zeros(_WORDS, np.int64))


@compiled_as(lambda state, move: _step(_address_of(state), move) != 0)
def try_move(state: State, move: Move) -> bool:
    """Make a move if it is legal, and say whether it was."""
    if not isinstance(move, int | np.int64):  # which spares most moves the slower check
        check(State.play, [("move", move)])
    return -(2**63) <= move < 2**63 and _step(state._address, int(move)) != 0


def _refuse_compiled(state: State, move: Move, opening: str = "") -> None:
    raise IllegalMoveError("A move in an imagined hand must be one of state.moves()", "P1")


@compiled_as(_refuse_compiled)
def refuse(state: State, move: Move, opening: str = "") -> NoReturn:
    """Raise `IllegalMoveError` for a move that a state does not allow. Python also says why."""
    seen = state._seen
    rules, table = Masks._make(seen.rules.words.tolist()), Table._make(seen.table.tolist())
    try:
        if seen.phase == Phase.GIFT:
            check_gift(seen.hand, seen.count, rules, int(move))
        elif seen.phase in CHOICES:
            check_choice(seen.hand, seen.phase, rules, int(move))
        else:
            check_move(seen.hand, table, rules, int(move))
    except IllegalMoveError as error:
        legal = some_of([format_turn(seen.phase, each) for each in state.moves().tolist()], 12)
        fix = f"In this imagined hand, seat {state.seat} has these moves: {legal}"
        raise IllegalMoveError(f"{opening}{error.reason}. {fix}", error.clause) from None
    raise AssertionError(f"a state refused the legal move {move}")


def _moves_compiled(state: State) -> Moves:
    listed = on_stack(_LIST)
    moves = np.empty(_list(_address_of(state), place_of(listed)), np.int64)
    for index in range(len(moves)):
        moves[index] = listed.moves[index]
    return moves


def _view_compiled(state: State) -> View:
    if state.over:
        raise InputError(_OVER)
    record = _record_in(state)
    seen, scratch = record.match.seen, record.match.scratch[record.match.seen.seat & 7]
    if record.holders > 1:
        copies = np.empty(1, SEEN)
        imagining.copy_seen(copies[0], seen)
        return _view_like(state, copies[0], scratch, 0, copies, state)
    if record.holders:
        imagining.update_seen(record.lent, seen)
    else:
        imagining.copy_seen(record.lent, seen)
    record.holders = 2
    return _view_like(state, record.lent, scratch, _address_of(state), state, state)


_COMPILED = {"moves": _moves_compiled, "view": _view_compiled}
for _name in STATE_NAMES:
    expose(StateType, _name, _COMPILED.get(_name, vars(State)[_name]))

typeof_impl.register(State)(lambda state, context: StateType(state._seats))
pass_as_words(StateType, "_words", _restored)


@public
def imagine(view: View, world: World) -> State:
    """The rest of this hand, as a `State`, if the seats held the cards of a `world`.

    That is one row of `sample_worlds`. The state has all that the view shows, and nothing else of
    the true match. Its random numbers come from one draw of the view's own stream.
    """
    state = _new_state(view)
    _begin(widest(view), as_moves(world), _address_of(state))
    return state
