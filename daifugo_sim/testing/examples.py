"""Varied positions that a real game can reach, built directly instead of played to.

Passing is always legal, so the other three seats can lay any legal table while the seat in turn
waits, and that seat can first shed its other cards one at a time. What remains to check is in
`is_reachable`.
"""

import random
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, Protocol, TypeVar

from daifugo_sim.testing import reference
from daifugo_sim.testing.reference import DECK, HOUSE_RULES, JOKER, PASS, Position, describe

T = TypeVar("T")
Shape = tuple[bool, int]  # whether a sequence, and how many cards

# Each list of options starts with the simplest, and repeats an option to make it more likely.
_SHAPES = [
    *((False, size) for size in (1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4)),
    *((True, size) for size in (3, 3, 3, 3, 3, 3, 4, 4, 5, 6, 7, 9, 12)),
]
_TABLE_LENGTHS = (0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5)
_FOURS = [{rank + suit for suit in reference.SUITS} for rank in reference.RANKS]


class Pick(Protocol):
    """A source of choices, such as `random.choice`."""

    def __call__(self, options: Sequence[T], /) -> T: ...


def example_positions(
    count: int, seed: int = 0, rules: Collection[str] | None = None
) -> Iterator[dict[str, Any]]:
    """A lazy, seeded stream of reachable positions with their legal moves, ready for `json.dumps`.

    Each has the keys case, hand, table, revolution, rules and moves. `rules` fixes the rule set;
    by default it varies over all 16.
    """
    if count < 0:
        raise ValueError(f"count must be 0 or more, not {count}")
    names = None if rules is None else reference.rule_names(rules)
    pick = random.Random(seed).choice
    built = (build_position(pick, names) for _ in range(count))
    return (
        {"case": f"seed {seed} position {k}", **p, "moves": reference.legal_moves(**p)}
        for k, p in enumerate(built)
    )


def build_position(pick: Pick, rules: Collection[str] | None = None) -> Position:
    """A reachable position. Earlier options from `pick` give a smaller one."""
    names = build_rules(pick) if rules is None else reference.rule_names(rules)
    revolution = _chance(pick, 1, 3)
    gone = pick(_FOURS) if revolution else set()  # the cards that made that revolution
    free = [card for card in DECK if card not in gone]
    table: list[str] = []
    for _ in range(pick(_TABLE_LENGTHS)):
        if table:
            plays = reference.legal_moves(" ".join(free), table, revolution, names)
        else:
            plays = [play for play in _plays(pick(_SHAPES)) if gone.isdisjoint(play.split())]
        plays = [play for play in plays if play != PASS and not reference.clears(play, table)]
        if not plays:
            break
        table.append(_pick_play(pick, plays, table))
        revolution ^= reference.is_revolution(table[-1])
        free = [card for card in free if card not in table[-1].split()]
    hand = _build_hand(pick, free, table, revolution)[: 13 if gone else 14]
    return Position(hand=reference.written(hand), table=table, revolution=revolution, rules=names)


def build_rules(pick: Pick) -> list[str]:
    """One of the 16 sets of house rules."""
    return [name for name in HOUSE_RULES if _chance(pick, 2, 3)]


def is_reachable(position: Position) -> bool:
    """Whether a built position is still reachable after cards, plays or rules are taken from it."""
    hand, table = position["hand"].split(), position["table"]
    revolution = position["revolution"] ^ (sum(map(reference.is_revolution, table)) % 2 == 1)
    seen = [*hand, *" ".join(table).split()]
    if revolution and (len(hand) > 13 or not any(four.isdisjoint(seen) for four in _FOURS)):
        return False  # one that is older than the table took cards
    for k, play in enumerate(table):
        legal = reference.legal_moves(play, table[:k], revolution, position["rules"])
        if play not in legal or reference.clears(play, table[:k]):
            return False
        revolution ^= reference.is_revolution(play)
    return bool(hand)


def _chance(pick: Pick, times: int, out_of: int) -> bool:
    return pick(range(out_of)) >= out_of - times


@cache
def _plays(shape: Shape) -> list[str]:
    is_sequence, size = shape
    return list((reference.sequences if is_sequence else reference.groups)(DECK, size))


def _pick_play(pick: Pick, plays: list[str], table: list[str]) -> str:
    """One of the plays, with a taste for those that the house rules are about."""
    if _chance(pick, 1, 4 if table else 7):
        plays = [play for play in plays if describe(play).has_joker] or plays
    else:
        plays = [play for play in plays if not describe(play).has_joker] or plays
    if table and _chance(pick, 3, 4):  # a lock or, with the joker, nearly one
        suits = describe(table[-1]).real_suits
        nested = [p for p in plays if (own := describe(p).real_suits) <= suits or own >= suits]
        plays = nested or plays
    if _chance(pick, 1, 5):
        plays = [play for play in plays if "J" in describe(play).real_ranks] or plays
    if table and _chance(pick, 2, 3):  # a small step leaves room to cover it
        steps = [abs(describe(play).rank - describe(table[-1]).rank) for play in plays]
        plays = [play for play, step in zip(plays, steps, strict=True) if step <= 3] or plays
    return pick(plays)


def _build_hand(pick: Pick, free: list[str], table: list[str], revolution: bool) -> list[str]:
    """Free cards in clumps: whole or broken plays, many in the shape of the one to cover."""
    wanted = [card for card in (JOKER, "3s") if _chance(pick, 1, 2)]
    if table and _chance(pick, 2, 3):  # a cover in one order or the other, lock or no lock
        real = " ".join(card for card in free if card != JOKER)
        covers = reference.legal_moves(real, table[-1:], revolution ^ _chance(pick, 1, 3))
        wanted += pick(covers).split()
    for _ in range(pick(range(7))):
        shape = pick(_SHAPES)
        if table and _chance(pick, 2, 3):
            shape = (describe(table[-1]).is_sequence, describe(table[-1]).size)
        wanted += [card for card in pick(_plays(shape)).split() if card != JOKER]
    return [card for card in dict.fromkeys(wanted) if card in free] or [pick(free)]
