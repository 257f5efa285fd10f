"""Noting what all of a turn's moves share: the rules, the table, the rivals and the match."""

from typing import NamedTuple

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import CLUBS, revolts
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import Threats, above, facing, held, level_of, shape_of
from daifugo_sim.core.plays import any_suit, multiples
from daifugo_sim.helpers.consequences import can_foul
from daifugo_sim.jit.accumulator import Shorts, note, row_in
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of

OWN_ORDER = 5
PASSING, SINGLE, PAIR, TRIPLE, FOUR, RUN, LONG_RUN, GIFT = range(f.SHAPES)

_REMEMBERED = 8  # turns for each rival
_EACH_SUIT = 0x1000100010001
_STANDINGS = np.array(  # by players less three, and then title or none: all six, as at a full table
    [[0, 2, 4, 5, 5, 5, 5], [0, 1, 3, 4, 5, 5, 5], [0, 1, 2, 3, 4, 5, 5], [0, 1, 2, 2, 3, 4, 5]]
)


class Rivals(NamedTuple):
    """The seats still in. The last four are of those who would answer a play."""

    counts: int  # a byte for each seat
    orders: int  # a nibble for each seat
    number: int
    nearest: int  # the cards of the next to play
    shortest: int
    longest: int
    sizes: int  # bit n is set if one holds n cards
    able: int  # nibble n has how many hold more than n cards
    passed_singles: int  # nibble n has how many have passed on a single of strength n or less
    passed_pairs: int


@jitable
def shape_in(move: int) -> int:
    """Which of the shapes a move has."""
    size = min(ds.size(move), FOUR)
    return where(ds.is_sequence(move), size + RUN - TRIPLE, size)


@jitable
def _packed(by_seat: tuple[int, ...]) -> int:
    """A byte for each seat, since a loop that reads a tuple jumps at every step."""
    word = 0
    for seat, each in enumerate(by_seat):
        word |= (each & 255) << 8 * seat
    return word


@jitable
def byte_at(word: int, seat: int) -> int:
    """One of those."""
    return word >> 8 * seat & 255


@jitable
def _standing(view: ds.View, title: int) -> int:
    """From 0 for the Millionaire to 4 for the Beggar, or 5 if no cards changed hands."""
    return int(_STANDINGS[view.rules.players - 3 & 3, where(view.rules.no_exchange, 6, title) & 7])


@jitable
def _read_passes(view: ds.View, passes: ds.Moves) -> None:
    """For each seat: the strengths of the singles that it has passed on, and from bit 16 pairs'."""
    passes[:] = 0
    turns, top, owner = view.turns, 0, 0
    for turn in range(max(0, len(turns) - _REMEMBERED * (view.rules.players - 1)), len(turns)):
        seat, move = turns[turn & 2047, 0] & 7, turns[turn & 2047, 1]
        if ds.size(move) > 3 and revolts(view, move):
            passes[:] = 0
        place = abs(ds.rank(move) - 12 * view.revolution) + 16 * min(ds.size(move) - 1, 2)
        top, owner = where(move, 1 << (place & 63), top), where(move, seat, owner)
        passes[seat] |= where(seat == owner, 0, top)


@jitable
def _note_rivals(view: ds.View, passes: ds.Moves, notes: Shorts) -> tuple[int, Rivals]:
    counts, titles, seat = _packed(view.counts), _packed(view.titles), view.seat
    waiting, barred = _packed(view.waiting), _packed(view.passed) * view.rules.pass_lock
    rivals = popcount(counts + 0x7F7F7F7F7F7F & 0x808080808080) - 1  # the bytes above 0
    hands_left, own_points, leads, least = view.hand_count - view.hand_number, 0, 0, 99
    for each, points in enumerate(view.points):
        own_points = where(each == seat, points, own_points)
    scale = 256 if hands_left <= 4 else int(512 / np.sqrt(hands_left))  # as if four were left
    for each, points in enumerate(view.points):
        lead = max(-99, min(99, (own_points - points) * scale >> 8))
        leads |= lead + 99 << 8 * each
        least = where((each == seat) | (each >= view.rules.players), least, min(least, lead))
    step = 1 if hands_left else 0  # leads count in twos until the last hand
    noted = note(notes, f.GATES, row_in(f.MATCH, hands_left, max(0, (least >> step) + 6)))

    order = nearest = longest = sizes = able = singles = pairs = 0
    orders, shortest, players = OWN_ORDER << 4 * seat, 99, view.rules.players
    while order < rivals:
        seat += view.direction
        seat += players * ((seat < 0) - (seat == players))
        count = byte_at(counts, seat)
        if not count:
            continue
        single = min(13, lowest_index(passes[seat & 7] & 0xFFFF))
        pair = min(13, lowest_index(passes[seat & 7] >> 16 & 0xFFFF))
        role = where(byte_at(waiting, seat), 0, where(seat == view.table_seat, 1, 2))
        lead = byte_at(leads, seat) - 99 >> step
        noted = note(
            notes,
            noted,
            row_in(f.RIVAL_CARDS, rivals * (rivals - 1) // 2 + order, count - 1),
            row_in(f.RIVAL_ROLE, order, _standing(view, min(6, byte_at(titles, seat))), role),
            row_in(f.RIVAL_PASSES, order, max(single - 5, single // 4), pair // 4),
            row_in(f.RIVAL_POINTS, order, hands_left, max(0, lead + 4)),
        )
        answers = where(byte_at(barred, seat), 0, CLUBS)
        orders, order = orders | order << 4 * seat, order + 1
        nearest, shortest, longest = nearest or count, min(shortest, count), max(longest, count)
        sizes, able = sizes | (answers & 1) << count, able + (answers >> 4 * max(0, 13 - count))
        singles += answers & -1 << 4 * single
        pairs += where(count > 1, answers & -1 << 4 * pair, 0)
    return noted, Rivals(
        counts, orders, rivals, nearest, shortest, longest, sizes, able, singles, pairs
    )


@jitable
def note_position(
    view: ds.View, to_give: int, passes: ds.Moves, notes: Shorts
) -> tuple[int, Rivals]:
    """Start a list with the gates, and note all but the cards. `passes` is room for each seat."""
    _read_passes(view, passes)
    rules, (noted, rivals) = view.rules, _note_rivals(view, passes, notes)
    title, owner = min(6, byte_at(_packed(view.titles), view.seat)), view.table_seat & 7
    can_fall = rules.fallen_millionaire & (rivals.number == rules.players - 1) & (title < 6)
    owners_order = where(view.table, rivals.orders >> 4 * owner & 7, OWN_ORDER)
    waiting = max(0, popcount(_packed(view.waiting)) - 1)
    note(
        notes,
        0,
        row_in(f.GATE_TASK, where(to_give, 2, view.table == ds.PASS), rivals.number - 1),
        row_in(f.GATE_CARDS, ds.size(view.hand)),
        row_in(f.GATE_SHORTEST, rivals.shortest),
    )
    noted = note(
        notes,
        noted,
        row_in(f.HOUSE, rules.jack_back, rules.suit_lock, rules.spade_three, can_foul(view)),
        row_in(f.DECK, rules.jokers, rules.no_sequences, rules.no_revolution, rules.equal_covers),
        row_in(f.TURNS, rules.pass_lock, rules.uecda, popcount(ds.stop_cards(view)) // 4),
        row_in(f.SEAT, rules.players - 3, _standing(view, title), rivals.number - 1),
        row_in(f.FALL, can_fall * (1 + (title != 0)), to_give),
        row_in(f.TABLE, shape_in(view.table), ds.strength(view.table, view.inverted)),
        row_in(f.OWNER, owners_order, byte_at(rivals.counts, owner), waiting),
    )
    return noted, rivals


@jitable
def _stacked(cards: tuple[int, int, int, int]) -> int:
    """All four suits in one word, in which a rank's cards are counted at a stroke."""
    return cards[0] | cards[1] << 16 | cards[2] << 32 | cards[3] << 48


@jitable
def note_ranks(view: ds.View, hand: int, threats: Threats, notes: Shorts, noted: int) -> int:
    """Add the unseen cards, and each rank that is held."""
    unseen, shape = (
        _stacked(threats.unseen),
        shape_of(view, facing(hand, threats.inverted), threats),
    )
    has_four = held(threats.unseen, 4 - threats.jokers) != 0
    noted = note(
        notes,
        noted,
        row_in(f.ORDER, view.revolution, view.jack_back, view.locked_suits, has_four),
        row_in(f.UNSEEN, 6, popcount(unseen & _EACH_SUIT << 12), threats.jokers),
    )
    for pair in range(6):
        weaker, stronger = unseen & _EACH_SUIT << 2 * pair, unseen & _EACH_SUIT << 2 * pair + 1
        noted = note(notes, noted, row_in(f.UNSEEN, pair, popcount(weaker), popcount(stronger)))
    multiple = _stacked(multiples(threats.unseen))
    for strength in members_of(any_suit(shape.real)):
        rank, stronger = _EACH_SUIT << strength, above(1 << strength)
        loose = popcount(_stacked(shape.loose) & rank)
        stops, covering = threats.stops >> strength & 1, multiple >> 16 * (loose - 1 & 3) & stronger
        level = where(stops, f.LEVELS, level_of(threats, popcount(unseen & _EACH_SUIT * stronger)))
        noted = note(notes, noted, row_in(f.STANDING, loose, level, popcount(covering)))
    return noted
