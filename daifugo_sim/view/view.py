"""What a strategy sees. Each getter is written once, for Python and for compiled code alike.

A view is two records: `SEEN`, what one seat may know, and `SCRATCH`, its memory and random stream.
Filling them for every decision is costly, so getters reach them only through accessors. Compiling a
call of an accessor sets usage flags (`calling.USAGE_FLAGS`) on the caller's object code, and the
lanes loop fills only the parts of a view that a strategy's flags name. So use the first accessor
here that covers the fields you read. A field outside its parts may be unfilled.

    accessor                    flags
    at_hand, top_and_order      none
    table_of                    TABLE
    with_counts                 TABLE, COUNTS
    seen_by                     TABLE, COUNTS, HISTORY
    scratch_of                  OWN

In Python the accessors set no flags, and differ only in speed.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba.extending import typeof_impl
from numpy.typing import NDArray

from daifugo_sim.core import table as tables
from daifugo_sim.core.cards import Cards, subtract, union
from daifugo_sim.core.choices import BOMB, DISCARD, GIVE, count_owed
from daifugo_sim.core.masks import deck_of
from daifugo_sim.core.match.calling import (
    COUNTS,
    HISTORY,
    OWN,
    TABLE,
    USAGE_FLAGS,
    VIEW,
    ViewType,
)
from daifugo_sim.core.match.memory import SCRATCH, SEEN
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.moves import Move, cards
from daifugo_sim.core.own_effects import merged
from daifugo_sim.core.own_rules import OwnRule
from daifugo_sim.core.rules import Rules
from daifugo_sim.core.seats import MAX_SEATS, seat_bit
from daifugo_sim.core.streams import FRACTION_BITS, draw
from daifugo_sim.core.table import Table, read_table
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import compiled_as, expose, jitable
from daifugo_sim.jit.opaque import (
    lower_accessor,
    lower_constructor,
    lower_keeping,
    lower_retyping,
    unbox_from_attributes,
)
from daifugo_sim.jit.records import Record
from daifugo_sim.jit.words import Words, words_type
from daifugo_sim.notation.cards import format_cards, format_move
from daifugo_sim.view.by_seat import members_by_seat, nibbles_by_seat, words_by_seat
from daifugo_sim.view.rules_in_force import in_force, in_force_from

BySeat = tuple[int, ...]
T = TypeVar("T")

_SeenWords, _ScratchWords = words_type(SEEN), words_type(SCRATCH)
_OPTIONS_AT: int = SEEN.fields["options"][1]  # type: ignore[index]


class _Cached:
    """As `functools.cached_property`, without the lock that slows it before Python 3.12.

    The value goes into the view's own dictionary, where later reads find it with no call at all.
    """

    def __init__(self, getter: Callable[[Any], Any]) -> None:
        self._getter, self._name, self.__doc__ = getter, getter.__name__, getter.__doc__

    def __get__(self, view: "View | None", owner: type | None = None) -> Any:
        if view is None:
            return self
        value = view.__dict__[self._name] = self._getter(view)
        return value


class View:
    """All that the player in one seat may know, and nothing else. It is read-only.

    A value by seat is a tuple with an entry for each player. A title is a place: 0 for the
    Millionaire, and so on to the Beggar.
    """

    _bytes: bytes
    _scratch: Record

    def __init__(self, seen: bytes, scratch: Record, scratch_words: Words | None = None) -> None:
        own = self.__dict__  # which spares the calls of `__setattr__`
        own["_bytes"], own["_scratch"] = seen, scratch
        if scratch_words is not None:  # from a caller that makes many views of one scratch
            own["_scratch_words"] = scratch_words

    @property
    def _seen(self) -> Record:
        return np.frombuffer(self._bytes, SEEN)[0]

    @property
    def _seen_words(self) -> Record:
        return _SeenWords(memoryview(self._bytes).cast("q"))

    @property
    def _scratch_words(self) -> Words:
        return words_of_scratch(self._scratch)

    @property
    def _table(self) -> Table:
        return Table._make(self._seen_words.table.tolist())

    @property
    def _seats(self) -> int:
        """The length of its tuples by seat."""
        return self.rules.players

    def __setattr__(self, name: str, value: object) -> None:
        if name in VIEW_NAMES:
            raise AttributeError(f"A view is read-only, so view.{name} cannot be set.")
        super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy starts with nothing cached. A record that is pickled bare cannot be written to.
        return _restored, (self._bytes, np.asarray(self._scratch).reshape(1), self.rules.own)

    def __bytes__(self) -> bytes:
        return self._bytes + bytes(self._scratch.tobytes())

    def __repr__(self) -> str:
        table = format_move(self.table) if self.table else "empty"
        return f"<View of seat {self.seat}: holds {format_cards(self.hand)}; table {table}>"

    @property
    def seat(self) -> int:
        """Your seat, from 0."""
        return int(at_hand(self).seat)

    @property
    def hand(self) -> Cards:
        """Your cards, as a bitboard."""
        return int(at_hand(self).hand)

    @property
    def unseen(self) -> Cards:
        """The cards that are neither yours, played nor discarded."""
        return int(with_counts(self).unseen)

    @property
    def played(self) -> Cards:
        """The cards that are out of play in this hand, face up. Those on the table count."""
        return _played(self)

    @property
    def table(self) -> Move:
        """The play to cover, or `PASS` on a lead."""
        return top_and_order(self).top

    @property
    def table_seat(self) -> int:
        """Who made the play on the table, or -1 on a lead."""
        return where(table_of(self).top, table_of(self).owner, -1)

    @property
    def locked_suits(self) -> int:
        """The locked suits as four bits, clubs lowest, or 0 if there is no lock."""
        return table_of(self).lock

    @property
    def rank_locked(self) -> bool:
        """Whether a cover must be next in rank, under `rank-lock`."""
        return table_of(self).rank_lock != 0

    @property
    def revolution(self) -> bool:
        """Whether a revolution is in force."""
        return top_and_order(self).revolution != 0

    @property
    def jack_back(self) -> bool:
        """Whether a jack has flipped the order until the table clears."""
        return top_and_order(self).jack_back != 0

    @property
    def inverted(self) -> bool:
        """Whether the order now in force is inverted, with revolution and jack back counted."""
        return tables.inverted(top_and_order(self)) != 0

    @property
    def direction(self) -> int:
        """1 while play goes up the seats, and -1 while it has been turned round."""
        return 1 - 2 * table_of(self).backward

    @property
    def passed(self) -> tuple[bool, ...]:
        """For each seat, whether it has passed on this play, or under `pass-lock` on this table."""
        table = table_of(self)
        return members_by_seat(self, table.passed & table.alive)

    @property
    def waiting(self) -> tuple[bool, ...]:
        """For each seat, whether it is yet to answer the play on the table."""
        table = table_of(self)
        return members_by_seat(self, where(table.owed, 0, table.waiting))

    @property
    def counts(self) -> BySeat:
        """How many cards each seat holds: 0 once it is out."""
        return words_by_seat(self, with_counts(self).counts)

    @property
    def turns(self) -> NDArray[np.int64]:
        """This hand's plays and passes so far: a row of seat and move for each."""
        turns = seen_by(self)["turns"][: tables.plays_so_far(table_of(self))]
        return _in_seen(self, _read_only(turns))

    @property
    def to_give(self) -> int:
        """How many cards are to be picked now: a gift's, 1 for a choice, and 0 for a play."""
        return int(at_hand(self).count)

    @property
    def task(self) -> str:
        """What is being decided: "play", "exchange", "give", "discard" or "bomb"."""
        phase = at_hand(self).phase
        if phase == Phase.GIFT:
            return "exchange"
        if phase == Phase.GIVE:
            return "give"
        if phase == Phase.DISCARD:
            return "discard"
        return "bomb" if phase == Phase.BOMB else "play"

    @property
    def owed(self) -> tuple[int, int, int]:
        """The bombs, gives and discards that the seat in turn has yet to make, with any now due."""
        owed = table_of(self).owed
        return count_owed(owed, BOMB), count_owed(owed, GIVE), count_owed(owed, DISCARD)

    @property
    def discarded(self) -> BySeat:
        """For each seat, the cards that it has discarded, or lost to a bomb, in this hand."""
        return words_by_seat(self, with_counts(self).discarded)

    @property
    def handed_on(self) -> BySeat:
        """For each seat, the unseen cards that you gave away in mid-hand and that it may hold."""
        return words_by_seat(self, with_counts(self).handed_on)

    @property
    def handed_in(self) -> Cards:
        """The cards that you have been given in mid-hand."""
        return int(with_counts(self).handed_in)

    @property
    def gave(self) -> Cards:
        """The cards that you gave in this hand's exchange."""
        return int(with_counts(self).gave)

    @property
    def received(self) -> Cards:
        """The cards that you received in this hand's exchange. Under `uecda`, no tribute shows."""
        return int(with_counts(self).received)

    @property
    def titles(self) -> BySeat:
        """Each seat's title from the last hand, or -1 in hand 1."""
        spare_seats = -1 << (4 * rules_of(self).players)  # 15 in each nibble, which reads as -1
        return nibbles_by_seat(self, at_hand(self).last_titles | spare_seats)

    @property
    def finished(self) -> BySeat:
        """Each seat's title in this hand, or -1 while it is still in."""
        table = table_of(self)
        players = rules_of(self).players
        # A nibble of 15 reads as -1. Once the hand is over, whoever is left has the next place.
        still_in = where(tables.in_play(table), 15, tables.stack_size(table.risen))
        spare_seats = -1 << (4 * players)
        return nibbles_by_seat(self, tables.titles_at(table, players, still_in) | spare_seats)

    @property
    def points(self) -> BySeat:
        """Each seat's points from the hands that have ended."""
        return words_by_seat(self, at_hand(self).points)

    @property
    def hand_number(self) -> int:
        """Which hand of the match this is, from 1."""
        return int(at_hand(self).hand_number)

    @property
    def hand_count(self) -> int:
        """How many hands the match has."""
        return int(at_hand(self).hand_count)

    @property
    def rules(self) -> Rules:
        """The rules, with the fields of `Rules`."""
        return rules_of(self)

    @property
    def memory(self) -> NDArray[np.int64]:
        """128 integers that are yours to write. They are zero when a match starts."""
        memory: NDArray[np.int64] = scratch_of(self)["memory"]
        return _in_scratch(self, memory)

    @property
    def float_memory(self) -> NDArray[np.float64]:
        """128 floats that are yours to write. They are zero when a match starts."""
        memory: NDArray[np.float64] = scratch_of(self)["float_memory"]
        return _in_scratch(self, memory)

    def random(self) -> float:
        """A uniform float in [0, 1) from your own stream, which the seed fixes."""
        return next_fraction(self) / (1 << FRACTION_BITS)

    def random_below(self, bound: int) -> int:
        """A uniform integer from 0 to `bound - 1`, from your own stream, which the seed fixes."""
        if bound < 1:
            raise ValueError("random_below needs a bound of at least 1")
        return int(self.random() * bound)


def _restored(seen: bytes, scratches: NDArray[np.record], own: tuple[OwnRule, ...]) -> View:
    """A view from the parts that `View.__reduce__` gives."""
    if own:
        merged(own)  # for this process to find
    return View(seen, scratches[0])


def seen_by(view: View) -> Record:
    """A view's `SEEN` record, for any field. It flags the table, the counts and the history."""
    return view._seen


def at_hand(view: View) -> Record:
    """A view's `SEEN` record, for the fields that are always filled. It sets no usage flag.

    Python gets the record's `Words`, which are quicker to read.
    """
    return view._seen_words


def with_counts(view: View) -> Record:
    """A view's `SEEN` record, for any field but the turns. It flags the table and the counts."""
    return view._seen_words


def _with_table(view: View) -> Record:
    """A view's `SEEN` record, for the whole of its `table` field. It flags the table."""
    return view._seen_words


def scratch_of(view: View) -> Record:
    """A view's `SCRATCH` record: the seat's own memory and random stream. It flags `OWN`."""
    return view._scratch


def stream_of(view: View) -> Record:
    """A view's `SCRATCH` record, for its random stream. Python gets the record's `Words`."""
    return view._scratch_words


def is_imagined(view: View) -> bool:
    """Whether a view is of a `State`. A real one has counted the decision that it is for."""
    return not stream_of(view).decisions


def words_of_scratch(scratch: Record) -> Words:
    """The `Words` of a `SCRATCH` record, which share its memory."""
    return _ScratchWords(np.frombuffer(np.asarray(scratch), np.int64).data)


def widest(view: View) -> View:
    """The view with entries for six seats, the spare ones out. A kernel then compiles only once.

    In compiled code it owns nothing, so it is good only while its caller holds `view`.
    """
    wide = View(view._bytes, view._scratch, view._scratch_words)
    vars(wide)["_seats"] = MAX_SEATS
    return wide


def view_in(seen: Record, scratch: Record) -> View:
    """The view of a match's records, for code that plays one out by itself."""
    return View(seen.tobytes(), scratch)


def _rules_compiled(view: View) -> Rules:
    return _in_seen(view, in_force(at_hand(view).options))


@compiled_as(_rules_compiled)
def rules_of(view: View) -> Rules:
    """The rules that a view shows. Python is slow to reach a record within a record."""
    return in_force_from(view._bytes[_OPTIONS_AT:])


@jitable
def _out_of_hands(view: View) -> Cards:
    """The deck, less the seat's own cards and the unseen ones."""
    seen = with_counts(view)
    return subtract(subtract(deck_of(seen.rules), seen.hand), seen.unseen)


@compiled_as(_out_of_hands)
def _played(view: View) -> Cards:
    """The cards played in this hand.

    Python may have the view of a fallen Millionaire, whose own cards it no longer shows. Those
    would count as played, so the turns are added up instead.
    """
    if not view.hand and table_of(view).defender == seat_bit(view.seat):
        shown = *map(cards, view.turns[:, 1].tolist()), *view.discarded
        return functools.reduce(union, shown, 0)
    return _out_of_hands(view)


def _read_only(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """An array that compiled code may not write to."""
    return rows  # Python's view is a copy in immutable bytes


def _in_seen(view: View, part: T) -> T:
    """A part of a view's `SEEN` record. In compiled code it keeps an imagined view's alive."""
    return part


def _in_scratch(view: View, part: T) -> T:
    """A part of a view's `SCRATCH` record. In compiled code it keeps an imagined view's alive."""
    return part


lower_keeping(_in_seen, "seen")
lower_keeping(_in_scratch, "scratch")
lower_retyping(widest, lambda view: VIEW(VIEW) if isinstance(view, ViewType) else None)
lower_retyping(_read_only, lambda rows: rows.copy(readonly=True)(rows))


lower_constructor(view_in, VIEW)


def _lower_flagging(getter: Callable[[View], Record], record: str, *parts: int) -> None:
    """Compile a getter as one of the view's pointers, and flag its callers as reading `parts`."""
    lower_accessor(getter, ViewType, record, [USAGE_FLAGS[part] for part in parts])


_lower_flagging(at_hand, "seen")
_lower_flagging(_with_table, "seen", TABLE)
_lower_flagging(with_counts, "seen", TABLE, COUNTS)
_lower_flagging(seen_by, "seen", TABLE, COUNTS, HISTORY)
_lower_flagging(scratch_of, "scratch", OWN)
_lower_flagging(stream_of, "scratch", OWN)


def _table_compiled(view: View) -> Table:
    return read_table(_with_table(view).table)


def _top_and_order_compiled(view: View) -> Table:
    return read_table(at_hand(view).table)


@compiled_as(_table_compiled)
def table_of(view: View) -> Table:
    """The whole table that a view shows. It flags `TABLE`."""
    return view._table


@compiled_as(_top_and_order_compiled)
def top_and_order(view: View) -> Table:
    """A view's table, for its `top`, `revolution` and `jack_back` only. It sets no usage flag."""
    return view._table


@jitable
def next_fraction(view: View) -> int:
    """The next number of the decision's random stream."""
    scratch = stream_of(view)
    drawn = scratch.draws
    scratch.draws = drawn + 1
    return draw(scratch.stream, drawn)


VIEW_NAMES = [name for name in vars(View) if not name.startswith("_")]
for _name in VIEW_NAMES:
    expose(ViewType, _name, vars(View)[_name])

# What a view shows never changes, so Python works out each property only once.
for _name, _member in list(vars(View).items()):
    if isinstance(_member, property) and _member.fget:
        setattr(View, _name, _Cached(_member.fget))

typeof_impl.register(View)(lambda view, context: ViewType(view._seats))


unbox_from_attributes(ViewType, "_")
