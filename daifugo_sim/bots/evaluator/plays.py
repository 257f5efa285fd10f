"""The features of a move itself: what it is, and who can answer it.

Each move is first unpacked into a column of 16-bit words. The features are then found for many
columns at once, in lanes, which is why this code chooses with `where` and not with `if`.
"""

from typing import NamedTuple

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import (
    Threats,
    above,
    by_strength,
    count_in,
    held,
    jokers_in,
    level_of,
    near_runs_in,
    runs_in,
)
from daifugo_sim.bots.evaluator.position import GIFT, PASSING, Rivals, play_shape
from daifugo_sim.core.plays import EVERY_RANK, Suits, any_suit, multiples, subtract_suits
from daifugo_sim.helpers.consequences import reaches_beyond
from daifugo_sim.jit.accumulator import Shorts, row_in
from daifugo_sim.jit.bits import any_lane, highest_bit, lowest_bit, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import load

SPADE_THREE = ds.parse_cards("3s")
PLAY_WORDS = 13  # in a `Play`, with one for each suit


class Play(NamedTuple):
    """A move, unpacked. For the pass, the fields from `span` on are of the play on the table."""

    real: Suits
    jokers: int
    shape: int
    span: int  # the ranks that it takes up, by strength, with any that a joker stands for
    size: int
    is_run: int
    suits: int
    able: int  # how many rivals have enough cards to answer it
    passers: int  # how many of those have passed on a play as weak
    may_finish_rival: int  # whether a rival holds just as many cards as it has


@jitable
def store_play(
    view: ds.View, move: int, inverted: bool, rivals: Rivals, words: Shorts, column: int
) -> None:
    """Write the fields of a move's `Play` down a column of `words`."""
    play = where(move, move, view.table)
    size = ds.size(play)
    is_run = ds.is_sequence(play)
    strength = ds.strength(play, inverted)
    length = where(is_run, size, 1)
    weakest = strength - (length - 1) * inverted
    # Shifting one too far and back lets a run start at the place below the weakest rank.
    span = ((((1 << length) - 1) << ((weakest + 1) & 15)) >> 1) & EVERY_RANK

    able = (rivals.able >> 4 * ((size - 1) & 15)) & 15
    passed = where(size == 1, rivals.passed_singles, where(size == 2, rivals.passed_pairs, 0))
    passers = (passed >> 4 * (strength & 15)) & 15
    may_finish_rival = (rivals.sizes >> size) & 1

    shape = where(view.to_give, GIFT, play_shape(move))
    of_move = *by_strength(move, inverted), jokers_in(move), shape
    of_play = span, size, int(is_run), ds.suits(play), able, passers, may_finish_rival
    for index, word in enumerate(of_move + of_play):
        words[index, column] = word


@jitable
def load_plays(words: Shorts, column: int) -> Play:
    """The plays that `store_play` wrote from a column on, one in each lane."""

    def lanes(index: int) -> int:
        return load(words[index, column:])

    real = lanes(0), lanes(1), lanes(2), lanes(3)
    of_play = lanes(6), lanes(7), lanes(8), lanes(9), lanes(10), lanes(11), lanes(12)
    return Play(real, lanes(4), lanes(5), *of_play)


@jitable
def _in_suits(cards: Suits, suits: int) -> Suits:
    """Those of some cards that have one of these `suits`, which are four bits."""
    clubs, diamonds = where(suits & 1, cards[0], 0), where(suits & 2, cards[1], 0)
    return clubs, diamonds, where(suits & 4, cards[2], 0), where(suits & 8, cards[3], 0)


@jitable
def _run_starts(suit: int, jokers: int) -> int:
    """Where a run of three can start in a suit, with so many jokers to fill its gaps."""
    with_two_jokers = suit | (suit >> 1) | (suit >> 2)
    return where(jokers, where(jokers > 1, with_two_jokers, near_runs_in(suit)), runs_in(suit))


@jitable
def _matching_ranks(view: ds.View, cards: Suits, jokers: int, play: Play) -> int:
    """The ranks at which some cards can make a play of the same kind and size as `play`.

    It errs on the high side, and takes any run for one of three.
    """
    ranks = held(cards, play.size - jokers)
    if any_lane(play.is_run):
        runs = _run_starts(cards[0], jokers) | _run_starts(cards[1], jokers)
        runs |= _run_starts(cards[2], jokers) | _run_starts(cards[3], jokers)
        fitting = EVERY_RANK >> (2 - reaches_beyond(view))
        ranks = where(play.is_run, runs & fitting, ranks)
    return ranks


@jitable
def _covering_ranks(view: ds.View, play: Play, is_turned: int) -> int:
    """The ranks at which a cover of `play` could start. If a jack `is_turned`, they are below."""
    lowest = lowest_bit(play.span)
    edge = where(play.is_run & view.rules.no_overlap, highest_bit(play.span), lowest)
    equal = where(play.is_run, 0, lowest * view.rules.equal_covers)
    ranks = where(is_turned & (lowest != 0), lowest - 1, above(edge))
    if view.rank_locked:
        return ranks & ((lowest << 1) | (lowest >> 1))
    return ranks | equal


@jitable
def _lock_after(view: ds.View, play: Play) -> int:
    """The suits that are locked once `play` is made, or 0 for none."""
    is_wild = (play.jokers != 0) | ds.has_joker(view.table)
    is_definite = play.is_run | view.rules.uecda | (is_wild == 0)
    locks = is_definite & view.rules.suit_lock & (play.suits == ds.suits(view.table))
    new_lock = where(locks & (play.shape != PASSING), play.suits, view.locked_suits)
    return where(view.locked_suits, view.locked_suits, new_lock)


@jitable
def _count_covers(
    view: ds.View, play: Play, threats: Threats, suits: int, covering: int
) -> tuple[int, int]:
    """The ranks at which unseen cards of these `suits` cover `play`, and how many covers there are.

    Covers of a single count by the card, and others by the rank. Jokers alone count as one more,
    as does the 3 of spades against a lone joker, which has no span.
    """
    is_single = play.size == 1
    unseen = _in_suits(threats.unseen, suits)
    ranks = _matching_ranks(view, unseen, threats.jokers, play) & covering
    spade_three_is_out = view.rules.spade_three & ((view.unseen & SPADE_THREE) != 0)
    trumps = where(play.span, threats.jokers >= play.size, is_single & spade_three_is_out)
    return ranks, where(is_single, count_in(unseen, covering), popcount(ranks)) + trumps


@jitable
def _suited_row(
    view: ds.View, play: Play, rest: Suits, threats: Threats, covering: int, kind: int, lock: int
) -> int:
    """The row for who has covers in the suits of `play`, which would start a lock or follow one."""
    theirs = _matching_ranks(view, _in_suits(threats.unseen, play.suits), 0, play) & covering
    own = _matching_ranks(view, _in_suits(rest, play.suits), 0, play) & covering
    none_some_or_best = (own != 0) + (own > theirs)
    return row_in(f.SUITED, kind, none_some_or_best, popcount(theirs), lock)


@jitable
def play_rows(
    view: ds.View, play: Play, hand: Suits, threats: Threats, next_rival_cards: int
) -> tuple[tuple[int, ...], int, int]:
    """The features of a move that is made from `hand`.

    Gives the rows that always count, the row that counts only under suit locks, and whether the
    move is sure to keep the lead.
    """
    rules = view.rules
    rest = subtract_suits(hand, play.real)
    jokers_left = jokers_in(view.hand) - play.jokers
    is_play = play.shape != PASSING
    kind = where(play.shape, where(play.size > 3, 3, play.size), 0)
    kind = where(play.shape == GIFT, 4, kind)

    # What the move does to the table, and so what a cover would need.
    acting = where(play.is_run & rules.uecda, play.span, any_suit(play.real))
    acting = where(play.is_run & rules.quiet_sequences, 0, acting)  # the ranks that take effect
    turns_back = (acting & threats.jacks) != 0
    revolts = threats.inverted != view.revolution
    covering = _covering_ranks(view, play, turns_back | view.jack_back)
    lock = _lock_after(view, play)
    none_old_or_new_lock = (lock != 0) + (lock != view.locked_suits)
    suits = where(lock, lock, 15)
    if rules.partial_lock:  # a lock on fewer suits than there are cards bars none outright
        suits = where((popcount(lock) < play.size) & (play.is_run == 0), 15, suits)

    # What the rivals can do about it. Nobody answers a stop, or a play on a lone joker.
    their_ranks, covers = _count_covers(view, play, threats, suits, covering)
    on_joker = (ds.cards(view.table) == ds.JOKER) & is_play
    able = where((acting & threats.stops) | on_joker, 0, play.able)
    covers = where(able, covers, 0)
    passers = where(able, play.passers, 0)
    level = level_of(threats, covers)
    coarse_level = (level + 1) >> 1

    # Whether this seat could cover it in turn: 0 no, 1 yes, 2 with a stop, 3 with the best cover.
    own_ranks = _matching_ranks(view, _in_suits(rest, suits), jokers_left, play) & covering
    has_stop = (own_ranks & threats.stops) != 0
    reply = where(own_ranks, where(own_ranks >= highest_bit(their_ranks), 3, 1 + has_stop), 0)

    once, twice, _, _ = multiples(rest)
    left_of_its_ranks = popcount(once & play.span) + ((twice & play.span) != 0)
    strength = popcount((lowest_bit(play.span) - 1) & EVERY_RANK)  # 13 for jokers alone
    rows = (
        row_in(f.PLAY, play.shape, strength, left_of_its_ranks),
        row_in(f.TAKEN, play.shape, level, left_of_its_ranks),
        row_in(f.COVERS, kind, level, able),
        row_in(f.EFFECTS, play.jokers, revolts, turns_back, none_old_or_new_lock, view.table == 0),
        row_in(f.REPLY, kind, reply, lock, coarse_level),
        row_in(f.PASSED, kind, passers, able - passers, (covers > 0) & play.may_finish_rival),
        row_in(f.NEXT, kind, next_rival_cards - 1, coarse_level),
    )
    suited_row = f.NOTHING
    if rules.suit_lock:
        suited_row = _suited_row(view, play, rest, threats, covering, kind, lock)
    return rows, suited_row, is_play & (play.shape != GIFT) & (covers == 0)
