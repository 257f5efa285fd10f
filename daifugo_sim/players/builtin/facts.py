"""What `expert` notices about a position, and about each move. Facts are scaled to about 0 to 1."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.players import kit as ds
from daifugo_sim.players.builtin.effects import acting, revolts
from daifugo_sim.players.builtin.shapes import REAL, holding, layouts_of, split
from daifugo_sim.players.builtin.threats import (
    JACKS,
    SPADE_THREE,
    Threats,
    count_places,
    facing,
    suits_locked_by,
    threats_in,
)

Facts = NDArray[np.float32]

SINGLES = np.array([ds.parse_move(ds.format_cards(1 << bit)) for bit in range(53)])

POSITION_FACTS, PLAY_FACTS, REST_FACTS = 27, 14, 21
MOVE_FACTS = PLAY_FACTS + REST_FACTS


def describe_position(view: ds.View, row: Facts) -> None:
    """The facts that all moves share. The first nine are three for each of the next rivals."""
    counts, titles, players = view.counts, view.titles, view.rules.players
    has_traded, middle = titles[0] >= 0 and not view.rules.no_exchange, (players - 1) / 2
    seat, rivals, waiting, shortest, faces_millionaire = view.seat, 0, 0, 99, False
    for _ in range(players - 1):
        seat += view.direction
        seat += players * ((seat < 0) - (seat == players))
        count, title = counts[seat], titles[seat]
        if count and rivals < 3:
            row[3 * rivals], row[3 * rivals + 1] = 1 / count, count / 10
            row[3 * rivals + 2] = (1 - title / middle) * has_traded
        if count:
            rivals, shortest = rivals + 1, min(shortest, count)
            faces_millionaire |= title == 0
    for is_waiting in view.waiting:
        waiting += is_waiting
    waiting = min(3, waiting - 1 if view.table else rivals)  # of the rivals
    owner_count = counts[view.table_seat] if view.table else -1
    can_fall = view.rules.fallen_millionaire and rivals == players - 1
    row[9], row[10] = rivals == 1, rivals == 2
    row[11], row[12] = shortest == 1, shortest == 2
    row[13], row[14] = view.table == ds.PASS, ds.size(view.table) > 1
    row[15], row[16] = waiting / 2, waiting == 0
    row[17], row[18] = 1 / owner_count if owner_count > 0 else 0, owner_count == 0
    row[19], row[20], row[21] = view.jack_back, view.rules.jack_back, view.rules.suit_lock
    row[22], row[23] = can_fall and titles[view.seat] == 0, can_fall and faces_millionaire
    row[24], row[25] = ds.has_joker(view.unseen), view.to_give > 0
    row[26] = (1 - titles[view.seat] / middle) * has_traded


def describe_play(view: ds.View, threats: Threats, move: int, row: Facts) -> bool:
    """The facts of the move itself, or of a card given. Says whether it keeps the lead."""
    if move == ds.PASS or view.to_give:
        row[0], row[1], row[2] = 1, move & threats.stops != 0, ds.rank(move) / 12
        return False
    size, covers, active = ds.size(move), count_places(view, threats, move), acting(view, move)
    row[1], row[2] = active & threats.stops != 0, ds.strength(move, view.inverted) / 12
    row[3], row[4] = min(size, 5) / 3, size == 1
    row[5], row[6], row[7] = ds.is_sequence(move), ds.has_joker(move), revolts(view, move)
    row[8], row[9], row[10] = covers == 0, 2 / (2 + covers), covers / 20
    row[11] = covers > 0 and threats.counts >> size & 1  # a rival might go out on it
    row[12] = suits_locked_by(view, move) != 0
    row[13] = view.rules.jack_back and active & JACKS != 0
    return covers == 0


def describe_rest(view: ds.View, threats: Threats, rest: int, layouts: ds.Moves, row: Facts) -> int:
    """The facts of the cards that stay. Says how many of their plays might lose the lead."""
    plays, in_sequences = split(rest, layouts)
    real = facing(rest & ~in_sequences, threats.inverted)
    has_joker, may_turn = ds.has_joker(rest & ~in_sequences), not view.rules.no_revolution
    ranks, pairs, triples, fours = (
        holding(real, 1),
        holding(real, 2),
        holding(real, 3),
        holding(real, 4) * may_turn,
    )
    singles, sequences = ranks ^ pairs, plays - max(ds.size(ranks), 1 if has_joker else 0)

    stops = ranks & threats.stop_ranks
    safe = singles & threats.safe_singles | pairs & threats.safe_pairs
    safe |= triples & threats.safe_triples
    safe &= ~threats.back_ranks
    trumped = singles * (threats.jokers > 0) | (pairs ^ triples) * (threats.jokers > 1)
    sure = (safe & ~trumped | stops) & ~fours
    sequence_stops = (in_sequences & threats.stops != 0) & (not view.rules.quiet_sequences)
    risky = ds.size(ranks & ~sure) + sequences - sequence_stops

    # A weak group's burden is the share of the unseen cards that are above it.
    weak, share = ranks & ~(safe | stops), np.float32(1) / max(1, ds.size(threats.unseen))
    burden = single_burden = 0
    waiting = weak
    while waiting:
        above = ds.size(threats.unseen & -16 * (waiting & -waiting))
        burden += above
        single_burden += above * (waiting & -waiting & singles != 0)
        waiting &= waiting - 1
    but_weakest = weak & (weak - 1)

    row[0], row[1], row[2] = plays * 0.2, 1 / (1 + plays), ds.size(rest) / 8
    row[3], row[4], row[5] = ds.size(weak) / 4, but_weakest == 0, risky <= 1
    row[6], row[7] = burden * share / 4, single_burden * share / 4
    row[8] = ds.size(threats.unseen & -16 * (weak & -weak)) * share
    row[9] = ds.size(threats.unseen & -16 * (but_weakest & -but_weakest)) * share
    row[10], row[11] = ds.size(singles & threats.low) / 2, ds.size(pairs & threats.low) / 2
    row[12] = ds.size(real & 15 * threats.safe_singles) / 2
    row[13], row[14] = ds.size(real & 15 * threats.high) / 4, ds.size(pairs & safe) / 2
    row[15], row[16] = ds.size(singles) / 4, sequences / 2
    row[17] = min(4, ds.size(rest & threats.stops)) / 2
    row[18], row[19] = (
        has_joker,
        ((triples if has_joker else fours) != 0) & may_turn,
    )
    row[20] = view.rules.spade_three and rest & SPADE_THREE != 0 and ds.has_joker(view.unseen)
    return risky


def spare_cards(hand: int) -> ds.Moves:
    """The cards that might be given back, as singles: all but the strongest six."""
    cards = np.empty(ds.size(hand) - 6, np.int64)
    for index in range(len(cards)):
        cards[index], hand = SINGLES[ds.size((hand & -hand) - 1)], hand & (hand - 1)
    return cards


def are_alike(move: int, other: int, telling: int) -> bool:
    """Whether two moves have one shape and rank, and the same of the `telling` cards."""
    same_shape = ds.size(move) == ds.size(other) and ds.is_sequence(move) == ds.is_sequence(other)
    return same_shape and ds.rank(move) == ds.rank(other) and not (move ^ other) & telling


def describe(view: ds.View, hand: int, moves: ds.Moves) -> tuple[ds.Moves, Facts]:
    """The moves worth a look, with a row of facts for each and a last row for the position.

    Of groups that differ only in suits that do not matter, the first stands for all. If a move
    leaves no rival a way to stop the player from going out, it is the only one, and has no rows.
    """
    layouts, threats = layouts_of(hand, view.rules.no_sequences), threats_in(view, view.revolution)
    is_special = view.rules.spade_three or view.rules.foul_spade_three
    telling = -1 if view.rules.suit_lock else hand & ~REAL | SPADE_THREE * is_special
    for layout in layouts:
        telling |= ds.cards(layout)
    kept, rows = np.empty_like(moves), np.zeros((len(moves) + 1, MOVE_FACTS), np.float32)
    count = 0
    for move in moves:
        if count and are_alike(move, kept[count - 1], telling):
            continue
        row, rest = rows[count], hand ^ ds.cards(move)
        after = threats_in(view, not view.revolution) if revolts(view, move) else threats
        keeps_lead = describe_play(view, after, move, row)
        risky = describe_rest(view, after, rest, layouts, row[PLAY_FACTS:])
        kept[count], count = move, count + 1
        if not rest or (keeps_lead and risky <= 1):
            return kept[count - 1 : count], rows[:0]
    describe_position(view, rows[count])
    return kept[:count], rows[: count + 1]
