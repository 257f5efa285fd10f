"""Varied positions that a real game can reach, built directly instead of played to."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Protocol, TypeVar

from daifugo_sim.testing import reference
from daifugo_sim.testing.playing_to import must_be_played_to, position_played_to
from daifugo_sim.testing.reaching import is_reachable, revolutions, stays
from daifugo_sim.testing.reference import (
    HOUSE_RULES,
    JOKER,
    PASS,
    RANKS,
    Options,
    Position,
    cards_of,
    describe,
)
from daifugo_sim.testing.tables_given import for_the_reference

T = TypeVar("T")
Shape = tuple[bool, int]  # whether a sequence, and how many cards

# Each list of options starts with the simplest, and repeats an option to make it more likely.
_SHAPES = [
    *((False, size) for size in (1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4)),
    *((True, size) for size in (3, 3, 3, 3, 3, 3, 4, 4, 5, 6, 7, 9, 12)),
]
_BIG_GROUPS = [(False, size) for size in (5, 5, 5, 6, 6)]
_TABLE_LENGTHS = (0, 0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5)


class Pick(Protocol):
    """A source of choices, such as `random.choice`."""

    def __call__(self, options: Sequence[T], /) -> T: ...


def example_positions(count: int, seed: int = 0, rules: object = None) -> Iterator[dict[str, Any]]:
    """A lazy, seeded stream of reachable positions with their legal moves, ready for `json.dumps`.

    Each has the keys case, hand, table, revolution, rules and moves. `rules` names any table; by
    default it varies over the 16 sets of house rules.
    """
    if count < 0:
        raise ValueError(f"count must be 0 or more, not {count}")
    return (
        {"case": f"seed {seed} position {k}", **p}
        | {"rules": reference.rule_names(p["rules"]), "moves": reference.legal_moves(**p)}
        for k, p in enumerate(seeded_positions(count, seed, rules))
    )


def seeded_positions(count: int, seed: int, rules: object) -> Iterator[Position]:
    """The positions of `example_positions`. Their rules have any own rules as functions."""
    options = None if rules is None else for_the_reference(rules)
    pick = random.Random(seed).choice
    return (build_position(pick, options) for _ in range(count))


def build_position(pick: Pick, rules: object = None) -> Position:
    """A reachable position. Earlier options from `pick` give a smaller one."""
    options = reference.options_of(build_rules(pick) if rules is None else rules)
    if must_be_played_to(options):
        return position_played_to(options, random.Random(pick(range(2**32))))
    names = reference.rule_names(options)
    revolution = _chance(pick, 1, 3) and bool(revolutions(options))
    gone = pick(revolutions(options)).split() if revolution else []  # the cards that made it
    free = reference.without(options.deck, gone)
    table: list[str] = []
    for _ in range(pick(_TABLE_LENGTHS)):
        if table:
            plays = reference.legal_moves(" ".join(free), table, revolution, options)
        else:
            plays = _all_plays(pick(_shapes(options)), options)
            plays = [play for play in plays if set(gone).isdisjoint(play.split())]
        plays = [play for play in plays if play != PASS and stays(play, table, options)]
        if not plays:
            break
        if options.uecda and _chance(pick, 1, 4):
            plays = list(filter(is_uecda_only, plays)) or plays
        table.append(_pick_play(pick, _narrow(pick, plays, table), table))
        revolution ^= reference.is_revolution(table[-1], options)
        free = reference.without(free, cards_of(table[-1]))
    hand = _build_hand(pick, free, table, revolution, options)
    wanted = Counter(_telling_cards(pick, free, table, options)) | Counter(hand)
    hand = list((wanted & Counter(free)).elements())
    hand = hand[: max(options.hand_sizes[0]) - bool(gone)]
    position = Position(hand=" ".join(hand), table=table, revolution=revolution, rules=names)
    while not is_reachable(position):
        position = _cut_down(position)
    return {**position, "hand": reference.written(position["hand"].split())}


def build_rules(pick: Pick) -> list[str]:
    """One of the 16 sets of house rules."""
    return [name for name in HOUSE_RULES if _chance(pick, 2, 3)]


def _cut_down(p: Position) -> Position:
    """Leave out a card of the hand if that may help, or else the last play or the revolution."""
    hand = p["hand"].split()
    if is_reachable({**p, "hand": hand[0]}):
        return {**p, "hand": " ".join(hand[:-1])}
    if p["table"]:
        revolution = p["revolution"] != reference.is_revolution(p["table"][-1], p["rules"])
        return {**p, "table": p["table"][:-1], "revolution": revolution}
    return {**p, "revolution": False}


def _chance(pick: Pick, times: int, out_of: int) -> bool:
    """True with a chance of `times` in `out_of`. The simplest pick gives False."""
    return pick(range(out_of)) >= out_of - times


def _plays(cards: list[str], shape: Shape, options: Options) -> list[str]:
    is_sequence, size = shape
    return list((reference.sequences if is_sequence else reference.groups)(cards, size, options))


@lru_cache(maxsize=1024)
def _all_plays(shape: Shape, options: Options) -> list[str]:
    return _plays(options.deck, shape, options)


@lru_cache
def _shapes(options: Options) -> list[Shape]:
    """The shapes that plays can have under these options."""
    shapes = [*_SHAPES, *_BIG_GROUPS]
    if options.sequence_revolution:
        shapes += [(True, options.sequence_revolution)] * 3
    exist = {shape for shape in set(shapes) if _all_plays(shape, options)}
    return [shape for shape in shapes if shape in exist]


def _narrow(pick: Pick, plays: list[str], table: list[str]) -> list[str]:
    """Now and then, only the plays with two jokers, or those nearest in rank to the last."""
    if _chance(pick, 1, 6):
        return [play for play in plays if describe(play).jokers == 2] or plays
    if table and _chance(pick, 1, 3):
        steps = [abs(describe(play).rank - describe(table[-1]).rank) for play in plays]
        nearest = min(steps)
        return [play for play, step in zip(plays, steps, strict=True) if step == nearest]
    return plays


def is_uecda_only(play: str) -> bool:
    """Whether the joker has a declared suit (U5), or stands beyond an end (U6) or as an 8 (U11)."""
    shape = describe(play)
    if not (shape.is_sequence and shape.has_joker):
        return "=" in play
    return shape.rank + play.split().index(JOKER) in (-1, RANKS.index("8"), len(RANKS))


def _pick_play(pick: Pick, plays: list[str], table: list[str]) -> str:
    """One of the plays, with a taste for those that the house rules are about."""
    if _chance(pick, 1, 4 if table else 7):
        plays = [play for play in plays if describe(play).has_joker] or plays
    else:
        plays = [play for play in plays if not describe(play).has_joker] or plays
    if table and _chance(pick, 3, 4):  # a lock or, with the joker, nearly one
        suits = describe(table[-1]).suits
        nested = [p for p in plays if (own := describe(p).suits) <= suits or own >= suits]
        plays = nested or plays
    if _chance(pick, 1, 5):
        plays = [play for play in plays if "J" in describe(play).real_ranks] or plays
    if table and _chance(pick, 2, 3):  # a small step leaves room to cover it
        steps = [abs(describe(play).rank - describe(table[-1]).rank) for play in plays]
        plays = [play for play, step in zip(plays, steps, strict=True) if step <= 3] or plays
    return pick(plays)


def _build_hand(
    pick: Pick, free: list[str], table: list[str], revolution: bool, options: Options
) -> list[str]:
    """Free cards in clumps: whole or broken plays, many in the shape of the one to cover."""
    wanted = [card for card in (JOKER, "3s") if _chance(pick, 1, 2)]
    if table and _chance(pick, 2, 3):  # a cover in one order or the other, lock or no lock
        real = " ".join(card for card in free if card != JOKER)
        covers = reference.legal_moves(real, table[-1:], revolution ^ _chance(pick, 1, 3))
        wanted += pick(covers).split()
    shapes = _shapes(options)
    for _ in range(pick(range(7))):
        shape = pick(shapes)
        if table and _chance(pick, 2, 3):
            shape = (describe(table[-1]).is_sequence, describe(table[-1]).size)
        wanted += [card for card in cards_of(pick(_all_plays(shape, options))) if card != JOKER]
    return [card for card in dict.fromkeys(wanted) if card in free] or [pick(free)]


def _telling_cards(pick: Pick, free: list[str], table: list[str], options: Options) -> list[str]:
    """What rarer rules are about: both jokers, a play that only just covers, and a long suit."""
    wanted = [JOKER, JOKER] if _chance(pick, 1, 3) else []
    if table and _chance(pick, 1, 2):  # or only just fails to: equal, overlapping or adjacent
        top = describe(table[-1])
        reach = top.size if top.is_sequence else 1
        step = pick((0, reach, -reach, reach - 1, 1 - reach))
        plays = _plays(free, (top.is_sequence, top.size), options)
        near = [play for play in plays if describe(play).rank == top.rank + step]
        wanted += cards_of(pick(near)) if near else []
    if options.uecda and _chance(pick, 1, 3):
        last = [(describe(play).is_sequence, describe(play).size) for play in table[-1:]]
        rare = list(filter(is_uecda_only, _plays(free, pick(last or _shapes(options)), options)))
        wanted += cards_of(pick(rare)) if rare else []
    if _chance(pick, 1, 6):
        suit = pick(reference.SUITS)
        wanted += sorted(free, key=lambda card: card[1] != suit)[: max(options.hand_sizes[0])]
    return wanted
