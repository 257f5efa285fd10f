"""Counting cards: which plays can still be beaten, and in how many ways."""

from typing import NamedTuple

from daifugo_sim.players import kit as ds
from daifugo_sim.players.builtin.effects import acting
from daifugo_sim.players.builtin.shapes import CLUBS, REAL, holding

JACKS = ds.parse_cards("Jc Jd Jh Js")
SPADE_THREE = ds.parse_cards("3s")

_NINES, _BELOW_NINE, _LOWER_HALVES, _LOWER_ENDS = (
    15 * ds.parse_cards(clubs)  # a club stands for all of its rank
    for clubs in ("9c", "3c 4c 5c 6c 7c 8c", "3c 4c 5c Tc Jc Qc", "3c 6c Tc Kc")
)


class Threats(NamedTuple):
    """What the rivals may hold, in one order. Cards and ranks are as `facing` gives them."""

    inverted: bool
    counts: int  # bit n is set if a rival holds n cards
    unseen: int
    jokers: int  # how many are unseen
    stops: int  # the cards that clear the table, unmirrored
    stop_ranks: int
    back_ranks: int  # those that flip the order until the table clears
    safe_singles: int  # the ranks that no real card beats
    safe_pairs: int
    safe_triples: int
    high: int  # the ranks that at most one rank beats
    low: int  # the ranks below half of the unseen cards


def facing(cards: int, inverted: bool) -> int:
    """The real cards, mirrored if need be so that a higher bit is a stronger card."""
    real = cards & REAL
    if not inverted:
        return real
    # The nine stays. The six ranks on either side swap, then their halves, then the halves' ends.
    real = (real & _BELOW_NINE) << 28 | real & _NINES | real >> 28
    real = (real & _LOWER_HALVES) << 12 | real & _NINES | real >> 12 & _LOWER_HALVES
    ends = _LOWER_ENDS
    return (real & ends) << 8 | real & ~(ends | ends << 8) | real >> 8 & ends


def beaten_by(ranks: int) -> int:
    """The ranks below the highest of these."""
    for shift in (4, 8, 16, 32):
        ranks |= ranks >> shift
    return ranks >> 4


def threats_in(view: ds.View, inverted: bool) -> Threats:
    """The threats as they stand in this order."""
    unseen, jokers, counts = facing(view.unseen, inverted), ds.size(view.unseen & ~REAL), 0
    for seat, count in enumerate(view.counts):
        counts |= (seat != view.seat) << count
    ranks, stops, median = holding(unseen, 1), ds.stop_cards(view), 0
    for step in (32, 16, 8, 4):
        median += step * (2 * ds.size(unseen >> median + step) > ds.size(unseen))
    pairs = holding(unseen, 1 if jokers else 2) * (counts >> 2 > 0)
    triples = holding(unseen, 3 - jokers) * (counts >> 3 > 0)
    reach = 4 * view.rules.equal_covers  # as if each card were a rank higher
    return Threats(
        inverted,
        counts,
        unseen,
        jokers,
        stops,
        stop_ranks=facing(stops, inverted),
        back_ranks=facing(JACKS * view.rules.jack_back, inverted),
        safe_singles=CLUBS ^ beaten_by(ranks << reach),
        safe_pairs=CLUBS ^ beaten_by(pairs << reach),
        safe_triples=CLUBS ^ beaten_by(triples << reach),
        high=CLUBS ^ beaten_by(ranks & beaten_by(ranks)),
        low=CLUBS & (1 << median) - 1,
    )


def suits_locked_by(view: ds.View, play: int) -> int:
    """The suits that are locked after a play."""
    if view.locked_suits or not view.rules.suit_lock:
        return view.locked_suits
    is_definite = view.rules.uecda or ds.is_sequence(play) or not ds.has_joker(play | view.table)
    return ds.suits(play) if is_definite and ds.suits(play) == ds.suits(view.table) else 0


def count_places(view: ds.View, threats: Threats, play: int) -> int:
    """In how many places the unseen cards could cover a play: 0 only if it will keep the lead.

    It errs high, as it ignores lost turns and a table's limits on sequences.
    """
    size, jokers, active = ds.size(play), threats.jokers, acting(view, play)
    if active & threats.stops or ds.cards(view.table) == ds.JOKER or not threats.counts >> size:
        return 0
    if not play & REAL:
        return int(size == 1 and view.rules.spade_three and view.unseen & SPADE_THREE != 0)

    jack_back = view.jack_back or (view.rules.jack_back and active & JACKS != 0)
    shift = 4 * max(0, ds.rank(play))
    beyond = (1 << shift) - 1 if threats.inverted ^ jack_back else REAL & -16 << shift
    real = view.unseen & CLUBS * (suits_locked_by(view, play) or 15)
    if not ds.is_sequence(play):
        beyond |= 15 * view.rules.equal_covers << shift
        places = real if size == 1 else holding(real, max(1, size - jokers))
        return ds.size(places & beyond) + (jokers >= size)
    whole = nearly = barely = beyond & REAL >> 4 * (size - 1)  # where a run could start
    for step in range(size):
        held = real >> 4 * step
        whole, nearly, barely = whole & held, nearly & held | whole, barely & held | nearly
    return ds.size(barely if jokers == 2 else nearly if jokers else whole)
