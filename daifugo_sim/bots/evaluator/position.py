"""The features that all of a turn's moves share: the rules, the table, the rivals and the match.

Their rows are listed in an array, `active`, whose first places are kept for the gates. A function
that appends to it gives the list's new length.
"""

from typing import NamedTuple

import numpy as np

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.effects import CLUBS, revolts_by_options
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import (
    Threats,
    above,
    by_strength,
    hand_shape,
    held,
    level_of,
)
from daifugo_sim.core.plays import any_suit, multiples
from daifugo_sim.helpers.consequences import can_foul, points_per_place
from daifugo_sim.jit.accumulator import Shorts, append_rows, row_in
from daifugo_sim.jit.bits import lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of

OWN_ORDER = 5  # stands for the player itself, where a rival's order is wanted
PASSING, SINGLE, PAIR, TRIPLE, FOUR, RUN, LONG_RUN, GIFT = range(f.SHAPES)

_REMEMBERED = 8  # turns for each rival, in which passes are looked for
_EACH_SUIT = 0x1000100010001  # the weakest rank in each suit of a `_stacked` word
_MOST_LEAD = 99  # in points, either way. It is added to a lead to keep that in a byte
_SCALE_BITS = 24  # of the fraction by which a lead is scaled
_NO_TITLE = 6
_TITLE_CLASSES = np.array(  # by players less three, and then by title or `_NO_TITLE`
    [[0, 2, 4, 5, 5, 5, 5], [0, 1, 3, 4, 5, 5, 5], [0, 1, 2, 3, 4, 5, 5], [0, 1, 2, 2, 3, 4, 5]]
)


class Rivals(NamedTuple):
    """The rivals still in. The last four fields leave out any that a pass has locked out."""

    counts: int  # a byte for each seat, with how many cards it holds
    orders: int  # a nibble for each seat, with its order of play
    number: int
    next_cards: int  # how many the next to play holds
    shortest: int  # the fewest cards that one holds
    longest: int
    sizes: int  # bit n is set if one holds n cards
    able: int  # nibble n has how many hold more than n cards
    passed_singles: int  # nibble n has how many have passed on a single of strength n or less
    passed_pairs: int


@jitable
def play_shape(move: int) -> int:
    """A move's shape, from `PASSING` to `LONG_RUN`."""
    size = min(ds.size(move), FOUR)
    return where(ds.is_sequence(move), size + RUN - TRIPLE, size)


@jitable
def _packed(by_seat: tuple[int, ...]) -> int:
    """A tuple as one word with a byte for each seat, since a loop that indexes a tuple branches."""
    word = 0
    for seat, each in enumerate(by_seat):
        word |= (each & 255) << 8 * seat
    return word


@jitable
def _byte_at(word: int, seat: int) -> int:
    """A seat's byte of a `_packed` word."""
    return (word >> 8 * seat) & 255


@jitable
def _title_class(view: ds.View, title: int) -> int:
    """A title on one scale for any number of players: 0 for the Millionaire to 4 for the Beggar.

    It is 5 if no cards changed hands.
    """
    title = where(view.rules.no_exchange, _NO_TITLE, title)
    return int(_TITLE_CLASSES[(view.rules.players - 3) & 3, title & 7])


@jitable
def _read_passes(view: ds.View, passes: ds.Moves) -> None:
    """Fill in a word for each seat, with what it has lately passed on, since any revolution.

    Bit n is for a single of strength n, and bit 16 + n for a pair.
    """
    passes[:] = 0
    turns = view.turns
    top_bit = owner = 0  # of the latest play
    for turn in range(max(0, len(turns) - _REMEMBERED * (view.rules.players - 1)), len(turns)):
        seat, move = turns[turn & 2047, 0] & 7, turns[turn & 2047, 1]
        if ds.size(move) > 3 and revolts_by_options(view, move):
            passes[:] = 0
        strength = abs(ds.rank(move) - 12 * view.revolution)
        place = strength + 16 * min(ds.size(move) - 1, 2)
        top_bit = where(move, 1 << (place & 63), top_bit)
        owner = where(move, seat, owner)
        passes[seat] |= where(seat == owner, 0, top_bit)


@jitable
def _point_leads(view: ds.View, hands_left: int) -> tuple[int, int]:
    """The player's lead over each seat, as `_packed` with `_MOST_LEAD` added, and over the best.

    Luck grows as the root of the hands left, so with more than four, leads are scaled down to what
    they would mean with four. They are in places, whatever a place is worth.
    """
    own_points = 0
    for seat, points in enumerate(view.points):
        own_points = where(seat == view.seat, points, own_points)
    scale = 256 if hands_left <= 4 else int(512 / np.sqrt(hands_left))  # in 256ths
    scale <<= _SCALE_BITS - 8
    if points_per_place(view) != 1:
        scale = int(scale / points_per_place(view))
    leads, over_best = 0, _MOST_LEAD
    for seat, points in enumerate(view.points):
        lead = max(-_MOST_LEAD, min(_MOST_LEAD, ((own_points - points) * scale) >> _SCALE_BITS))
        leads |= (lead + _MOST_LEAD) << 8 * seat
        is_no_rival = (seat == view.seat) | (seat >= view.rules.players)
        over_best = where(is_no_rival, over_best, min(over_best, lead))
    return leads, over_best


@jitable
def _with_rival(
    rivals: Rivals, seat: int, cards: int, is_locked_out: int, single: int, pair: int
) -> Rivals:
    """`rivals` with one more, who plays after them and holds so many `cards`.

    `single` and `pair` are the strengths of the weakest that it has passed on. Adding a word with a
    1 in some nibbles counts the rival in all of those nibbles at once.
    """
    ones = where(is_locked_out, 0, CLUBS)  # a 1 in each of 13 nibbles
    return Rivals(
        counts=rivals.counts,
        orders=rivals.orders | (rivals.number << 4 * seat),
        number=rivals.number + 1,
        next_cards=rivals.next_cards or cards,
        shortest=min(rivals.shortest, cards),
        longest=max(rivals.longest, cards),
        sizes=rivals.sizes | ((ones & 1) << cards),
        able=rivals.able + (ones >> 4 * max(0, 13 - cards)),
        passed_singles=rivals.passed_singles + (ones & (-1 << 4 * single)),
        passed_pairs=rivals.passed_pairs + where(cards > 1, ones & (-1 << 4 * pair), 0),
    )


@jitable
def _append_rival_rows(view: ds.View, passes: ds.Moves, active: Shorts) -> tuple[int, Rivals]:
    """List the rows of the match and of each rival, in order of play, after the gates' places.

    Gives the list's length, and the summary of the rivals that the moves' features need.
    """
    hands_left = view.hand_count - view.hand_number
    leads, over_best = _point_leads(view, hands_left)
    halving = 1 if hands_left else 0  # leads count in twos until the last hand
    match_row = row_in(f.MATCH, hands_left, max(0, (over_best >> halving) + 6))
    length = append_rows(active, f.GATES, match_row)

    counts = _packed(view.counts)
    titles = _packed(view.titles)
    waiting = _packed(view.waiting)
    locked_out = _packed(view.passed) * view.rules.pass_lock
    # Adding 127 carries into the top bit of each byte that is above 0.
    still_in = popcount((counts + 0x7F7F7F7F7F7F) & 0x808080808080) - 1

    seat, players = view.seat, view.rules.players
    rivals = Rivals(counts, OWN_ORDER << 4 * seat, 0, 0, 99, 0, 0, 0, 0, 0)  # none as yet
    while rivals.number < still_in:
        seat += view.direction
        seat += players * ((seat < 0) - (seat == players))  # wrap round, with no division
        cards = _byte_at(counts, seat)
        if not cards:
            continue
        order = rivals.number
        order_and_rivals = still_in * (still_in - 1) // 2 + order  # an index into a triangle
        title = _title_class(view, min(_NO_TITLE, _byte_at(titles, seat)))
        role = where(_byte_at(waiting, seat), 0, where(seat == view.table_seat, 1, 2))
        single = min(13, lowest_index(passes[seat & 7] & 0xFFFF))  # the weakest, or 13 for none
        pair = min(13, lowest_index((passes[seat & 7] >> 16) & 0xFFFF))
        single_bucket = max(single - 5, single // 4)  # the strong ranks have one each
        lead = (_byte_at(leads, seat) - _MOST_LEAD) >> halving
        length = append_rows(
            active,
            length,
            row_in(f.RIVAL_CARDS, order_and_rivals, cards - 1),
            row_in(f.RIVAL_ROLE, order, title, role),
            row_in(f.RIVAL_PASSES, order, single_bucket, pair // 4),
            row_in(f.RIVAL_POINTS, order, hands_left, max(0, lead + 4)),
        )
        rivals = _with_rival(rivals, seat, cards, _byte_at(locked_out, seat), single, pair)
    return length, rivals


@jitable
def list_position_rows(
    view: ds.View, to_give: int, passes: ds.Moves, active: Shorts
) -> tuple[int, Rivals]:
    """List the gates' rows, and then all of the position's but those of `append_card_rows`.

    Gives the list's length, and a summary of the rivals. `passes` is workspace, by seat.
    """
    rules = view.rules
    _read_passes(view, passes)
    length, rivals = _append_rival_rows(view, passes, active)
    title = min(_NO_TITLE, _byte_at(_packed(view.titles), view.seat))
    nobody_is_out = rivals.number == rules.players - 1
    can_fall = rules.fallen_millionaire & nobody_is_out & (title < _NO_TITLE)
    owner = view.table_seat & 7
    owners_order = where(view.table, (rivals.orders >> 4 * owner) & 7, OWN_ORDER)
    rivals_waiting = max(0, popcount(_packed(view.waiting)) - 1)
    append_rows(
        active,
        0,
        row_in(f.GATE_TASK, where(to_give, 2, view.table == ds.PASS), rivals.number - 1),
        row_in(f.GATE_CARDS, ds.size(view.hand)),
        row_in(f.GATE_SHORTEST, rivals.shortest),
    )
    length = append_rows(
        active,
        length,
        row_in(f.HOUSE, rules.jack_back, rules.suit_lock, rules.spade_three, can_foul(view)),
        row_in(f.DECK, rules.jokers, rules.no_sequences, rules.no_revolution, rules.equal_covers),
        row_in(f.TURNS, rules.pass_lock, rules.uecda, popcount(ds.stop_cards(view)) // 4),
        row_in(f.SEAT, rules.players - 3, _title_class(view, title), rivals.number - 1),
        row_in(f.FALL, can_fall * (1 + (title != 0)), to_give),
        row_in(f.TABLE, play_shape(view.table), ds.strength(view.table, view.inverted)),
        row_in(f.OWNER, owners_order, _byte_at(rivals.counts, owner), rivals_waiting),
    )
    return length, rivals


@jitable
def _stacked(cards: tuple[int, int, int, int]) -> int:
    """All four suits in one word, 16 bits each, in which one `popcount` counts a rank's cards."""
    return cards[0] | (cards[1] << 16) | (cards[2] << 32) | (cards[3] << 48)


@jitable
def append_card_rows(
    view: ds.View, hand: int, threats: Threats, active: Shorts, length: int
) -> int:
    """Append the rows of the order of strength, of the unseen cards, and of each rank in `hand`."""
    unseen = _stacked(threats.unseen)
    shape = hand_shape(view, by_strength(hand, threats.inverted), threats)
    has_four = held(threats.unseen, 4 - threats.jokers) != 0
    length = append_rows(
        active,
        length,
        row_in(f.ORDER, view.revolution, view.jack_back, view.locked_suits, has_four),
        row_in(f.UNSEEN, 6, popcount(unseen & (_EACH_SUIT << 12)), threats.jokers),
    )
    for pair in range(6):  # the other twelve strengths, two to a row
        weaker = popcount(unseen & (_EACH_SUIT << 2 * pair))
        stronger = popcount(unseen & (_EACH_SUIT << (2 * pair + 1)))
        length = append_rows(active, length, row_in(f.UNSEEN, pair, weaker, stronger))

    by_size = _stacked(multiples(threats.unseen))  # the ranks with an unseen single, pair and so on
    for strength in members_of(any_suit(shape.real)):
        higher = above(1 << strength)
        loose = popcount(_stacked(shape.loose) & (_EACH_SUIT << strength))
        covering = (by_size >> 16 * ((loose - 1) & 3)) & higher
        is_stop = (threats.stops >> strength) & 1
        level = level_of(threats, popcount(unseen & (_EACH_SUIT * higher)))
        row = row_in(f.RANK_HELD, loose, where(is_stop, f.LEVELS, level), popcount(covering))
        length = append_rows(active, length, row)
    return length
