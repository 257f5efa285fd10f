"""The rows of a move itself: what it is, and who can answer it. They are found in lanes."""

from typing import NamedTuple

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import (
    Threats,
    above,
    count_in,
    facing,
    held,
    jokers_in,
    level_of,
    near_runs_in,
    runs_in,
)
from daifugo_sim.bots.evaluator.position import GIFT, Rivals, shape_in
from daifugo_sim.core.plays import EVERY_RANK, Suits, any_suit, multiples, subtract_suits
from daifugo_sim.jit.accumulator import Shorts, row_in
from daifugo_sim.jit.bits import any_lane, highest_bit, lowest_bit, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import load

SPADE_THREE = ds.parse_cards("3s")
WORDS = 13


class Play(NamedTuple):
    """A move. For the pass, all from `span` on tell of the play on the table."""

    real: Suits
    jokers: int
    shape: int
    span: int  # the ranks of its places
    size: int
    is_run: int
    suits: int
    able: int  # rivals who have enough cards to answer it
    doubts: int  # those of them who have passed on one as weak
    is_last: int  # whether one holds just so many


@jitable
def put_play(
    view: ds.View, move: int, inverted: bool, rivals: Rivals, words: Shorts, column: int
) -> None:
    """Write a move's `Play` in a column."""
    play = where(move, move, view.table)
    size, is_run, strength = ds.size(play), ds.is_sequence(play), ds.strength(play, inverted)
    length = where(is_run, size, 1)
    span = (1 << length) - 1 << (strength + 1 - (length - 1) * inverted & 15) >> 1 & EVERY_RANK
    able = rivals.able >> 4 * (size - 1 & 15) & 15
    passed = where(size == 1, rivals.passed_singles, where(size == 2, rivals.passed_pairs, 0))
    doubts, shape = passed >> 4 * (strength & 15) & 15, where(view.to_give, GIFT, shape_in(move))
    own = *facing(move, inverted), jokers_in(move), shape
    shown = span, size, int(is_run), ds.suits(play), able, doubts, rivals.sizes >> size & 1
    for index, word in enumerate(own + shown):
        words[index, column] = word


@jitable
def plays_at(words: Shorts, column: int) -> Play:
    """The plays from a column on."""

    def lanes(index: int) -> int:
        return load(words[index, column:])

    real = lanes(0), lanes(1), lanes(2), lanes(3)
    shown = lanes(6), lanes(7), lanes(8), lanes(9), lanes(10), lanes(11), lanes(12)
    return Play(real, lanes(4), lanes(5), *shown)


@jitable
def _in_suits(cards: Suits, suits: int) -> Suits:
    clubs, diamonds = where(suits & 1, cards[0], 0), where(suits & 2, cards[1], 0)
    return clubs, diamonds, where(suits & 4, cards[2], 0), where(suits & 8, cards[3], 0)


@jitable
def _starts(suit: int, jokers: int) -> int:
    return where(
        jokers, where(jokers > 1, suit | suit >> 1 | suit >> 2, near_runs_in(suit)), runs_in(suit)
    )


@jitable
def _places(view: ds.View, cards: Suits, jokers: int, play: Play) -> int:
    """Where some cards have a play of the same kind. It errs high, and takes any run for three."""
    places = held(cards, play.size - jokers)
    if any_lane(play.is_run):
        runs = _starts(cards[0], jokers) | _starts(cards[1], jokers)
        runs |= _starts(cards[2], jokers) | _starts(cards[3], jokers)
        places = where(play.is_run, runs & EVERY_RANK >> 2 - view.rules.uecda, places)
    return places


@jitable
def _stronger(view: ds.View, play: Play, is_turned: int) -> int:
    """The ranks at which a cover could start."""
    lowest = lowest_bit(play.span)
    edge = where(play.is_run & view.rules.no_overlap, highest_bit(play.span), lowest)
    equal = where(play.is_run, 0, lowest * view.rules.equal_covers)
    return where(is_turned & (lowest != 0), lowest - 1, above(edge)) | equal


@jitable
def _lock_after(view: ds.View, play: Play) -> int:
    is_wild = (play.jokers != 0) | ds.has_joker(view.table)
    is_definite = play.is_run | view.rules.uecda | (is_wild == 0)
    locks = is_definite & view.rules.suit_lock & (play.suits == ds.suits(view.table))
    return where(locks & (play.shape != 0), play.suits, view.locked_suits)


@jitable
def play_rows(
    view: ds.View, play: Play, hand: Suits, threats: Threats, nearest: int
) -> tuple[tuple[int, ...], int, int]:
    """Its rows; one more, for tables with locks; and whether it is sure to keep the lead."""
    rules, rest, jokers = (
        view.rules,
        subtract_suits(hand, play.real),
        jokers_in(view.hand) - play.jokers,
    )
    acting = where(play.is_run & rules.uecda, play.span, any_suit(play.real))
    acting = where(play.is_run & rules.quiet_sequences, 0, acting)
    turns_back, is_single = acting & threats.jacks != 0, play.size == 1
    stronger, lock = _stronger(view, play, turns_back | view.jack_back), _lock_after(view, play)
    lock = where(view.locked_suits, view.locked_suits, lock)
    suits, kind = where(lock, lock, 15), where(play.shape, where(play.size > 3, 3, play.size), 0)
    kind = where(play.shape == GIFT, 4, kind)

    unseen = _in_suits(threats.unseen, suits)
    theirs = _places(view, unseen, threats.jokers, play) & stronger
    has_trump = rules.spade_three & (view.unseen & SPADE_THREE != 0)
    trumps = where(play.span, threats.jokers >= play.size, is_single & has_trump)
    covers = where(is_single, count_in(unseen, stronger), popcount(theirs)) + trumps
    on_joker = (ds.cards(view.table) == ds.JOKER) & (play.shape != 0)
    able = where((acting & threats.stops) | on_joker, 0, play.able)
    covers, doubts = where(able, covers, 0), where(able, play.doubts, 0)
    level = level_of(threats, covers)
    own = _places(view, _in_suits(rest, suits), jokers, play) & stronger
    reply = where(own, where(own >= highest_bit(theirs), 3, 1 + (own & threats.stops != 0)), 0)

    once, twice, _, _ = multiples(rest)
    broken = popcount(once & play.span) + (twice & play.span != 0)
    strength = popcount(lowest_bit(play.span) - 1 & EVERY_RANK)
    is_new, revolts = lock != view.locked_suits, threats.inverted != view.revolution
    rows = (
        row_in(f.PLAY, play.shape, strength, broken),
        row_in(f.TAKEN, play.shape, level, broken),
        row_in(f.COVERS, kind, level, able),
        row_in(f.EFFECTS, play.jokers, revolts, turns_back, (lock != 0) + is_new, view.table == 0),
        row_in(f.REPLY, kind, reply, lock, level + 1 >> 1),
        row_in(f.DOUBTS, kind, doubts, able - doubts, (covers > 0) & play.is_last),
        row_in(f.NEXT, kind, nearest - 1, level + 1 >> 1),
    )
    suited = f.NOTHING
    if rules.suit_lock:
        theirs = _places(view, _in_suits(threats.unseen, play.suits), 0, play) & stronger
        own = _places(view, _in_suits(rest, play.suits), 0, play) & stronger
        suited = row_in(f.SUITED, kind, (own != 0) + (own > theirs), popcount(theirs), lock)
    return rows, suited, (play.shape != 0) & (play.shape != GIFT) & (covers == 0)
