"""V21: what a rule of one's own is told of a play, and what it may change."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from daifugo_sim.testing.reference.cards import JOKER

SWITCHES = ("stop", "revolution", "back", "reverse", "foul", "trump", "banned")
COUNTS = ("skip", "bomb", "give", "discard")


@dataclass(frozen=True, slots=True)
class PlayFacts:
    """The `play` that a rule is given: the play, and the order before it."""

    cards: tuple[str, ...]  # in written order, so a sequence has each joker in its place
    ranks: tuple[str, ...]  # the letter that each card stands for, or "" for a joker with none
    is_sequence: bool
    revolution: bool
    inverted: bool

    @property
    def size(self) -> int:
        return len(self.cards)

    @property
    def jokers(self) -> int:
        return self.cards.count(JOKER)

    def count(self, rank: str) -> int:
        """How many real cards have this rank letter."""
        return sum(card != JOKER and card[0] == rank for card in self.cards)


@dataclass(slots=True)
class Effect:
    """What a play does, whatever it covers. The stops of H3 and V18 are no part of it."""

    stop: bool = False  # T2
    revolution: bool = False  # T3
    back: bool = False  # H1
    reverse: bool = False  # V10
    foul: bool = False  # V14, if it is a last play
    skip: int = 0  # V11
    bomb: int = 0  # V15
    give: int = 0  # V15
    discard: int = 0  # V15
    trump: bool = False
    banned: bool = False


OwnRule = Callable[[PlayFacts, Effect], object]
Judge = Callable[[str, bool, bool], Effect]  # from a play, and `revolution` and `inverted` before


def own_name(rule: OwnRule) -> str:
    """What a record calls a rule."""
    return getattr(rule, "label", None) or rule.__name__


def apply_rules(rules: Iterable[OwnRule], play: PlayFacts, effect: Effect) -> None:
    """Let each rule in turn change the effect. A count left outside 0 to 13 is a ValueError."""
    for rule in rules:
        rule(play, effect)
    for field in SWITCHES:
        setattr(effect, field, bool(getattr(effect, field)))
    for field in COUNTS:
        count = getattr(effect, field)
        if count not in range(14):
            cards = " ".join(play.cards)
            raise ValueError(f"{field} must be from 0 to 13, not {count!r} as it is for {cards}")
        setattr(effect, field, int(count))


def refuse_banned_singles(deck: Iterable[str], judge: Judge) -> None:
    """A ban on a single card in any order is a ValueError, since a leader might have no move."""
    for card, revolution, inverted in product(deck, (False, True), (False, True)):
        if judge(card, revolution, inverted).banned:
            raise ValueError(f"the rules ban the single card {card} ({revolution=}, {inverted=})")


def is_turned_back(table: Sequence[str], revolution: bool, judge: Judge) -> bool:
    """H1: whether some play on the table had `back`, given the revolution after them all.

    The plays are judged from both orders that the table may have started in. If `revolution` does
    not tell which it was, and it matters, that is a ValueError.
    """
    outcomes = []
    for now in (False, True):
        back = False
        for play in table:
            effect = judge(play, now, now != back)
            now, back = now != effect.revolution, back or effect.back
        outcomes.append((now, back))
    answers = {back for now, back in outcomes if now == revolution}
    answers = answers or {back for _, back in outcomes}
    if len(answers) > 1:
        raise ValueError(f"the order after {list(table)} cannot be worked out: give `inverted`")
    return answers.pop()
