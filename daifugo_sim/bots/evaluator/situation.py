"""What the evaluator knows of a decision, in 16-bit words, so that each lane can have its own.

This is the only part of the evaluator that reads a position from a view. Each decision is written
down a column of an array, and a row of that array then has one word of every decision.
"""

import itertools
from typing import NamedTuple

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import revolts_by_options
from daifugo_sim.bots.evaluator.counting import jokers_in, levels_per_card
from daifugo_sim.core.plays import EVERY_RANK, Suits, any_suit, by_suit, play_of
from daifugo_sim.helpers.consequences import has_own_points, places_left, points_per_place
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import tuple_access

BOMBING, GIVING, DISCARDING = range(1, 4)

_REMEMBERED = 8  # turns for each rival, in which passes are looked for
_MOST = 99  # of a lead either way, and of the hands left. Features tell far less apart
_SCALE_BITS = 25  # of the fraction by which a lead is scaled

# By the revolution and a play's size and rank. For a strength of n, a pass on a single sets bit n,
# a pass on a pair 16 + n, and making a play of up to three cards 32 + n.
_PLAYED = 32
_PASSED = (1 << _PLAYED) - 1
_BITS = np.zeros((2, 64, 16), np.int64)
for _revolution, _size, _rank in itertools.product((0, 1), range(1, 4), range(14)):
    _strength = abs(_rank - 12 * _revolution)
    _passed = 1 << 16 * (_size - 1) if _size < 3 else 0
    _BITS[_revolution, _size, _rank] = (_strength < 13) * (_passed | 1 << _PLAYED) << _strength


class Situation(NamedTuple):
    """A decision, but for its moves and its `Seat`s. Cards are as from `by_suit`."""

    clubs: int  # the hand, less any cards that are already picked for a gift
    diamonds: int
    hearts: int
    spades: int
    unseen_clubs: int
    unseen_diamonds: int
    unseen_hearts: int
    unseen_spades: int
    jokers: int  # in the whole hand
    levels_per_card: int
    to_give: int  # how many cards are yet to be picked
    top: int  # the code of the play to cover
    owner: int  # its seat, or -1
    revolution: int
    jack_back: int
    lock: int
    rank_locked: int
    waiting: int  # seats
    locked_out: int  # the seats that a pass has locked out
    hands_left: int
    choice: int  # `BOMBING`, `GIVING`, `DISCARDING`, or 0 for none
    owed: int  # how many choices the player has yet to make
    stakes: int  # as from `_stakes`
    gave: int  # the ranks that it gave in the exchange and has not seen since, with jokers as 2s
    first_revolution: int  # the place among the candidates from which on they are revolutions


class Seat(NamedTuple):
    """One player. The last three fields are strengths that it has lately passed on or played."""

    number: int
    cards: int
    title: int  # from the last hand, or -1
    lead: int  # in places, of the player who decides over this one
    passed_singles: int
    passed_pairs: int
    played: int


_read_situation, _write_situation = tuple_access(Situation)
_read_seat, _write_seat = tuple_access(Seat)
_SEATS_START, _SEAT_WORDS = len(Situation._fields), len(Seat._fields)


@jitable
def words_for(players: int) -> int:
    """The length of a decision's column at a table of so many."""
    return _SEATS_START + _SEAT_WORDS * players


@jitable
def read_situation(words: Shorts) -> Situation:
    """The situation in each lane of some decisions' `words`."""
    return _read_situation(words, 0)  # type: ignore[no-any-return]


@jitable
def read_seat(words: Shorts, steps: int) -> Seat:
    """The seat that is so many steps on from the player's own, in the direction of play."""
    return _read_seat(words, words_for(steps))  # type: ignore[no-any-return]


@jitable
def hand_in(situation: Situation) -> Suits:
    """A situation's hand."""
    return situation.clubs, situation.diamonds, situation.hearts, situation.spades


@jitable
def unseen_in(situation: Situation) -> Suits:
    """A situation's unseen cards."""
    clubs, diamonds = situation.unseen_clubs, situation.unseen_diamonds
    return clubs, diamonds, situation.unseen_hearts, situation.unseen_spades


@jitable
def _set_of(flags: tuple[bool, ...]) -> int:
    """A bit for each seat whose flag is set."""
    seats = 0
    for seat, flag in enumerate(flags):
        seats |= flag << seat
    return seats


@jitable
def _read_passes(view: ds.View, passes: ds.Moves) -> None:
    """Fill in a word for each seat, with its `_BITS` of late, since any revolution."""
    passes[:] = 0
    turns, bits = view.turns, _BITS[int(view.revolution)]
    top_bit = owner = 0  # of the latest play
    for turn in turns[-_REMEMBERED * (view.rules.players - 1) :]:
        seat, move = turn[0] & 7, turn[1]
        if ds.size(move) > 3 and revolts_by_options(view, move):
            passes[:] = 0
        played = bits[ds.size(move), ds.rank(move) & 15]
        top_bit = where(move, played & _PASSED, top_bit)
        owner = where(move, seat, owner)
        passes[seat] |= where(seat == owner, played & ~_PASSED, top_bit)


@jitable
def _lead_scale(view: ds.View, hands_left: int) -> int:
    """What a lead of one point counts for, as a fraction of `_SCALE_BITS`.

    Leads are in places, whatever a place is worth, and in twos until the last hand. Luck grows as
    the root of the hands left, so with more than four, they are scaled to what they would mean with
    four.
    """
    scale = 256 if hands_left <= 4 else int(512 / np.sqrt(hands_left))  # in 256ths
    scale <<= 16
    if points_per_place(view) != 1:
        scale = int(scale / points_per_place(view))
    return scale if hands_left else 2 * scale


@jitable
def _write_seats(view: ds.View, hands_left: int, passes: ds.Moves, column: Shorts) -> None:
    """Write each `Seat` in a decision's column, in order of play from the player's own."""
    _read_passes(view, passes)
    scale, players = _lead_scale(view, hands_left), view.rules.players
    counts, titles, own, direction = view.counts, view.titles, view.seat, view.direction
    own_points = 0
    for seat, points in enumerate(view.points):
        own_points = where(seat == own, points, own_points)
    for seat, points in enumerate(view.points):
        if seat < players:
            steps = (seat - own) * direction
            steps += where(steps < 0, players, 0)
            lead = max(-_MOST, min(_MOST, ((own_points - points) * scale) >> _SCALE_BITS))
            singles, pairs = passes[seat] & 0x7FFF, (passes[seat] >> 16) & 0x7FFF
            played = passes[seat] >> _PLAYED
            facts = Seat(seat, counts[seat], titles[seat], lead, singles, pairs, played)
            _write_seat(column, words_for(steps), facts)


@jitable
def _ranks_in(cards: int) -> int:
    """The ranks of a bitboard's cards, with jokers as 2s."""
    return (any_suit(by_suit(cards)) & EVERY_RANK) | (ds.has_joker(cards) << 12)


@jitable
def _stakes(view: ds.View) -> int:
    """What this hand's next three places are worth, each over the one below it.

    Each gap has three bits, from 0 for nothing, by 2 for the usual, to 4 for twice that or more.
    """
    (best, left), stakes = places_left(view), 0
    for step in range(3):
        gap = 2.0
        if step + 1 < left:
            gap *= ds.points_for(view, best + step) - ds.points_for(view, best + step + 1)
            gap /= points_per_place(view)
        stakes |= min(4, int(gap + 0.6)) << (3 * step)
    return stakes


@jitable
def write_situation(
    view: ds.View, given: int, first_revolution: int, passes: ds.Moves, column: Shorts
) -> None:
    """Write a decision down a column. `passes` is workspace, by seat."""
    hands_left = view.hand_count - view.hand_number
    bombs, gives, discards = view.owed
    stakes = _stakes(view) if has_own_points(view) else 0
    situation = Situation(
        *by_suit(view.hand ^ given),
        *by_suit(view.unseen),
        jokers_in(view.hand),
        levels_per_card(view.unseen),
        view.to_give - ds.size(given),
        play_of(view.table).code,
        view.table_seat,
        int(view.revolution),
        int(view.jack_back),
        view.locked_suits,
        int(view.rank_locked),
        _set_of(view.waiting),
        _set_of(view.passed) * view.rules.pass_lock,
        min(hands_left, _MOST),
        where(bombs, BOMBING, where(gives, GIVING, where(discards, DISCARDING, 0))),
        bombs + gives + discards,
        stakes,
        _ranks_in(view.gave & view.unseen),
        first_revolution,
    )
    _write_situation(column, 0, situation)
    _write_seats(view, hands_left, passes, column)
