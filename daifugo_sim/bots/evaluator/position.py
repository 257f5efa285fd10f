"""The features that a decision's moves share: the rules, the table, the rivals and the match.

They are found in lanes, one for each decision. Their rows are listed in an array, `active`, whose
first places are kept for the gates. A function that appends to it gives the list's new length. A
lane with fewer features than another has `NOTHING` in their places.
"""

from typing import NamedTuple

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.evaluator import features as f
from daifugo_sim.bots.evaluator.counting import (
    Threats,
    above,
    by_strength,
    count_in,
    hand_shape,
    held,
    in_order,
    level_at,
    strength_of,
    threats_in,
)
from daifugo_sim.bots.evaluator.situation import (
    Situation,
    hand_in,
    read_seat,
    read_situation,
    unseen_in,
)
from daifugo_sim.bots.evaluator.unusual import append_unusual_rows
from daifugo_sim.core.plays import RUN, Suits, any_suit, size_in
from daifugo_sim.helpers.consequences import (
    can_foul,
    stop_ranks,
)
from daifugo_sim.jit.accumulator import Shorts, append_rows, row_in
from daifugo_sim.jit.bits import lanes_where, lowest_bit, lowest_index, popcount, where
from daifugo_sim.jit.compiling import jitable

OWN_ORDER = 5  # stands for the player itself, where a rival's order is wanted
PASSING, SINGLE, PAIR, TRIPLE, FOUR, SHORT_RUN, LONG_RUN, GIFT = range(f.SHAPES)
MOST_ROWS = 17 + 4 * 5 + 7 + 13  # with those of each rival, the unseen cards and each rank held

_NONE_PASSED = 1 << 13  # beyond every strength


class Rivals(NamedTuple):
    """The rivals still in."""

    number: int
    next_cards: int  # how many the next to play holds
    shortest: int  # the fewest cards that one holds
    longest: int
    shortests_order: int  # of the first that holds the fewest


@jitable
def play_shape(code: int) -> int:
    """The shape of the play with this code, from `PASSING` to `LONG_RUN`."""
    size = where(size_in(code) < FOUR, size_in(code), FOUR)
    return where(code & RUN, size + SHORT_RUN - TRIPLE, size)


@jitable
def rivals_in(words: Shorts, players: int) -> Rivals:
    """A summary of the rivals in each lane of some situations' `words`."""
    number = next_cards = longest = shortests_order = read_seat(words, 0).cards & 0
    shortest = longest + 99
    for steps in range(1, players):
        cards = read_seat(words, steps).cards
        is_shorter = (cards != 0) & (cards < shortest)
        shortest = where(is_shorter, cards, shortest)
        shortests_order = where(is_shorter, number, shortests_order)
        number += cards != 0
        next_cards = where(next_cards, next_cards, cards)
        longest = where(cards > longest, cards, longest)
    return Rivals(number, next_cards, shortest, longest, shortests_order)


@jitable
def _title_class(rules: ds.Rules, title: int) -> int:
    """A title on one scale for any number of players: 0 for the Millionaire to 4 for the Beggar.

    It is 5 if no cards changed hands.
    """
    from_last = rules.players - 1 - title
    title_class = where(title < 2, title, 2) + where(from_last < 2, 2 - from_last, 0)
    return where((title < 0) | rules.no_exchange, 5, title_class)


@jitable
def _at_least_zero(number: int) -> int:
    return where(number < 0, 0, number)


@jitable
def _append_rival_rows(
    rules: ds.Rules, words: Shorts, still_in: int, active: Shorts, length: int
) -> int:
    """Append the rows of each rival, and then those of the match and of the table's owner."""
    situation, own = read_situation(words), read_seat(words, 0)
    order = own.cards & 0
    least_lead = order + 99
    owners_order = where((situation.top == 0) | (situation.owner == own.number), OWN_ORDER, 0)
    owners_cards = where(situation.owner == own.number, own.cards, 0)
    for steps in range(1, rules.players):
        rival = read_seat(words, steps)
        is_in, is_owner = rival.cards != 0, rival.number == situation.owner
        order_and_rivals = ((still_in * (still_in - 1)) >> 1) + order  # an index into a triangle
        role = where((situation.waiting >> rival.number) & 1, 0, 2 - is_owner)
        single = lowest_index(rival.passed_singles | _NONE_PASSED)  # the weakest
        pair = lowest_index(rival.passed_pairs | _NONE_PASSED)
        single_bucket = where(single > 5, single - 5, single >> 2)  # strong ranks have one each
        lead = _at_least_zero(rival.lead + 4)
        length = append_rows(  # times 0, a row is `NOTHING`
            active,
            length,
            is_in * row_in(f.RIVAL_CARDS, order_and_rivals, rival.cards - 1),
            is_in * row_in(f.RIVAL_ROLE, order, _title_class(rules, rival.title), role),
            is_in * row_in(f.RIVAL_PASSES, order, single_bucket, pair >> 2),
            is_in * row_in(f.RIVAL_POINTS, order, situation.hands_left, lead),
        )
        owners_order = where(is_owner & is_in, order, owners_order)
        owners_cards = where(is_owner, rival.cards, owners_cards)
        least_lead = where(rival.lead < least_lead, rival.lead, least_lead)
        order += is_in
    rivals_waiting = _at_least_zero(popcount(situation.waiting) - 1)
    return append_rows(
        active,
        length,
        row_in(f.MATCH, situation.hands_left, _at_least_zero(least_lead + 6)),
        row_in(f.OWNER, owners_order, owners_cards, rivals_waiting),
    )


@jitable
def _append_table_rows(
    view: ds.View, situation: Situation, title: int, rivals: Rivals, active: Shorts, length: int
) -> int:
    """Append the rows of the rules, of the player's `title` and of the play to cover."""
    rules = view.rules
    nobody_is_out = rivals.number == rules.players - 1
    can_fall = rules.fallen_millionaire & nobody_is_out & (title >= 0)
    top_strength = strength_of(situation.top, situation.revolution ^ situation.jack_back)
    return append_rows(
        active,
        length,
        row_in(f.HOUSE, rules.jack_back, rules.suit_lock, rules.spade_three, can_foul(view)),
        row_in(f.DECK, rules.jokers, rules.no_sequences, rules.no_revolution, rules.equal_covers),
        row_in(f.TURNS, rules.pass_lock, rules.uecda, popcount(stop_ranks(view))),
        row_in(f.SEAT, rules.players - 3, _title_class(rules, title), rivals.number - 1),
        row_in(f.FALL, can_fall * (1 + (title != 0)), situation.to_give),
        row_in(f.TABLE, play_shape(situation.top), top_strength),
    )


@jitable
def _partner_row(rules: ds.Rules, words: Shorts, threats: Threats) -> int:
    """The row for the cards that the player gave in the exchange, if its partner may hold any."""
    gave, title = in_order(read_situation(words).gave, threats.inverted), read_seat(words, 0).title
    order = partners_order = partners_cards = gave & 0
    for steps in range(1, rules.players):
        rival = read_seat(words, steps)
        is_partner = rival.title + title == rules.players - 1
        partners_order = where(is_partner, order, partners_order)
        partners_cards = where(is_partner, rival.cards, partners_cards)
        order += rival.cards != 0
    level = level_at(threats, lowest_bit(gave))
    row = row_in(f.PARTNER, partners_order, gave & (gave - 1), level, partners_cards - 1)
    return where((gave != 0) & (partners_cards != 0), row, f.NOTHING)


@jitable
def _append_gate_rows(
    view: ds.View, situation: Situation, cards: int, rivals: Rivals, active: Shorts
) -> int:
    """Start the list with the gates' rows."""
    task, is_usual = where(situation.to_give, 2, situation.top == 0), situation.choice == 0
    of_players = row_in(f.GATE_PLAYERS, view.rules.players - 3)
    of_choice = row_in(f.GATE_CHOICE, situation.choice - 1, (cards - 1) >> 2)
    return append_rows(
        active,
        0,
        is_usual * row_in(f.GATE_TASK, task, rivals.number - 1),
        is_usual * row_in(f.GATE_CARDS, cards),
        is_usual * row_in(f.GATE_SHORTEST, rivals.shortest),
        where(is_usual, of_players, of_choice),
    )


@jitable
def _append_unseen_rows(situation: Situation, threats: Threats, active: Shorts, length: int) -> int:
    """Append the rows of the order of strength, and of the unseen cards."""
    has_four = held(threats.unseen, 4 - threats.jokers) != 0
    length = append_rows(
        active,
        length,
        row_in(f.ORDER, situation.revolution, situation.jack_back, situation.lock, has_four),
        row_in(f.UNSEEN, 6, count_in(threats.unseen, 1 << 12), threats.jokers),
    )
    for pair in range(6):  # the other twelve strengths, two to a row
        weaker = count_in(threats.unseen, 1 << 2 * pair)
        stronger = count_in(threats.unseen, 2 << 2 * pair)
        length = append_rows(active, length, row_in(f.UNSEEN, pair, weaker, stronger))
    return length


@jitable
def _append_rank_rows(
    rules: ds.Rules, real: Suits, threats: Threats, lanes: int, active: Shorts, length: int
) -> int:
    """Append a row for each rank that is held, until none of these `lanes` has another."""
    loose_cards, ranks = hand_shape(rules, real, threats).loose, any_suit(real)
    while lanes_where(ranks) & lanes:
        rank = lowest_bit(ranks)
        loose = count_in(loose_cards, rank)
        covering = held(threats.unseen, where(loose, loose, 4)) & above(rank)
        level = where(threats.stops & rank, f.LEVELS, level_at(threats, rank))
        row = row_in(f.RANK_HELD, loose, level, popcount(covering))
        length = append_rows(active, length, where(rank, row, f.NOTHING))
        ranks ^= rank
    return length


@jitable
def list_position_rows(view: ds.View, words: Shorts, lanes: int, active: Shorts) -> int:
    """List the rows of the situations in some `lanes`, and give the list's length.

    The `view` is only for their rules.
    """
    rules, situation, own = view.rules, read_situation(words), read_seat(words, 0)
    rivals, inverted = rivals_in(words, rules.players), situation.revolution
    threats = threats_in(
        view, unseen_in(situation), situation.levels_per_card, inverted, rivals.longest
    )
    length = _append_gate_rows(view, situation, own.cards, rivals, active)
    length = append_unusual_rows(view, situation, active, length)
    length = append_rows(active, length, _partner_row(rules, words, threats))
    length = _append_table_rows(view, situation, own.title, rivals, active, length)
    length = _append_rival_rows(rules, words, rivals.number, active, length)
    length = _append_unseen_rows(situation, threats, active, length)
    real = by_strength(hand_in(situation), inverted)
    return _append_rank_rows(rules, real, threats, lanes, active, length)
