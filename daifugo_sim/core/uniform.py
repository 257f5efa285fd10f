"""`random`'s move: count the legal moves and build only the chosen one. It serves lanes too.

Plays come in families. A family is a shape, a bitboard of the places where the hand can make
it, and a number of variants at each place, which differ in their use of the joker.
"""

from typing import NamedTuple

from daifugo_sim.core.bits import any_lane, nth_index, popcount, small_quotient, where
from daifugo_sim.core.cards import CLUBS, JOKER, REAL, Cards
from daifugo_sim.core.compiling import jitable
from daifugo_sim.core.covering import longer_runs, sequence_at, stronger, trump, unlocked
from daifugo_sim.core.moves import PASS, Move, as_group, is_group, is_sequence, ranked, size
from daifugo_sim.core.streams import below, draw
from daifugo_sim.core.table import Table


class _Pick(NamedTuple):
    """A walk through the families, which keeps the one that holds the move sought."""

    ahead: int  # moves still to skip; negative once that family is behind us
    number: int  # the move's number within the family
    places: Cards
    variants: int
    shape: int  # a group's suits, counted round from its place; or minus a sequence's length


@jitable
def _offer(pick: _Pick, places: Cards, variants: int, shape: int) -> _Pick:
    sought = pick.ahead >= 0
    return _Pick(
        pick.ahead - popcount(places) * variants,
        where(sought, pick.ahead, pick.number),
        where(sought, places, pick.places),
        where(sought, variants, pick.variants),
        where(sought, shape, pick.shape),
    )


@jitable
def _offer_groups(pick: _Pick, places: Cards, suits: int, needed: int, joker: int) -> _Pick:
    """Offer these suits as they are and with the joker, as far as `needed` cards allows."""
    count = popcount(suits)
    plain = where((needed == 0) | (needed == count), 1, 0)
    return _offer(
        pick, places, plain + where((needed == 0) | (needed == count + 1), joker, 0), suits
    )


@jitable
def _next_suit(real: Cards) -> Cards:
    """Each card moved to the suit before its own, and clubs round to spades."""
    return real >> 1 & CLUBS * 7 | (real & CLUBS) << 3


@jitable
def _walk(hand: Cards, table: Table, number: int) -> _Pick:
    """Walk all groups and sequences but the trump, in search of the one with this number."""
    real, joker, allowed = unlocked(hand, table), hand >> 52, stronger(table)
    needed, no = size(table.top), hand & 0
    pick = _Pick(no + number, no, no, no + 1, no)

    singles = where(is_sequence(table.top), 0, real & allowed)
    pick = _offer_groups(pick, singles, 0b0001, needed, joker)
    neighbours = singles & _next_suit(singles)
    triples = singles & _next_suit(neighbours)
    pick = _offer_groups(pick, neighbours, 0b0011, needed, joker)
    pick = _offer_groups(pick, singles & singles >> 2 & CLUBS * 3, 0b0101, needed, joker)
    pick = _offer_groups(pick, triples, 0b0111, needed, joker)
    pick = _offer_groups(pick, triples & singles >> 3 & CLUBS, 0b1111, needed, 0)

    allowed = where(is_group(table.top), 0, allowed)
    whole, nearly = longer_runs(real, real & allowed, allowed, 2)
    length = 3
    whole, nearly = longer_runs(real, whole, nearly, length)
    while any_lane(where(joker, nearly, whole)):
        fits = (needed == 0) | (needed == length)
        pick = _offer(pick, where(fits, whole, 0), where(joker, 1 + length, 1), -length)
        pick = _offer(pick, where(fits & joker, nearly & ~whole, 0), 1, -length)
        length += 1
        whole, nearly = longer_runs(real, whole, nearly, length)
    return pick


@jitable
def _build(hand: Cards, table: Table, pick: _Pick) -> Move:
    place = small_quotient(pick.number, pick.variants)
    variant = pick.number - place * pick.variants
    index = nth_index(pick.places, place)

    suits = (pick.shape & 15) << (index & 3)
    wild = (variant != 0) | (popcount(suits) < size(table.top))
    move = ranked(((suits | suits >> 4) & 15) << (index & 60) | where(wild, JOKER, 0), index)
    if any_lane(pick.shape < 0):
        replaced = where(variant, 1 << (index + 4 * variant - 4 & 63), 0)
        sequence = sequence_at(hand & REAL & ~replaced, index, -pick.shape & 15)
        move = where(pick.shape < 0, sequence, move)
    return move


@jitable
def _unranked(hand: Cards, table: Table, rules: int) -> int:
    """How many of the pass and the trump are legal."""
    return where(table.top, 1, 0) + where(trump(hand, table, rules), 1, 0)


@jitable
def count_moves(hand: Cards, table: Table, rules: int) -> int:
    """How many moves are legal."""
    return _unranked(hand, table, rules) - _walk(hand, table, 0).ahead


@jitable
def nth_move(hand: Cards, table: Table, rules: int, number: int) -> Move:
    """A different legal move for each `number` below their count, in no public order."""
    number -= _unranked(hand, table, rules)
    move = where(number == -1, trump(hand, table, rules), PASS)
    if any_lane(number >= 0):
        move = where(number >= 0, _build(hand, table, _walk(hand, table, number)), move)
    return move


@jitable
def random_move(hand: Cards, table: Table, rules: int, stream: int) -> Move:
    """The move that `random` makes."""
    fraction = draw(stream, 0)
    if not any_lane(size(table.top) != 1):  # the commonest turn: the same choice, by a shorter way
        real, unranked = unlocked(hand, table) & stronger(table), _unranked(hand, table, rules)
        number = below(fraction, unranked + popcount(real)) - unranked
        single = as_group(1 << nth_index(real, number & 15) & real)
        return where(number >= 0, single, where(number == -1, trump(hand, table, rules), PASS))
    return nth_move(hand, table, rules, below(fraction, count_moves(hand, table, rules)))


@jitable
def random_gift(hand: Cards, count: int, stream: int) -> Cards:
    """The `count` cards that `random` gives back."""
    gift = hand & 0
    for number in range(count):
        rest = hand ^ gift
        gift |= 1 << nth_index(rest, below(draw(stream, number), popcount(rest)))
    return gift
