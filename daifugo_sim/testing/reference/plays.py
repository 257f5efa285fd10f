"""Which plays are legal, and what each one does."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple, TypedDict

from daifugo_sim.testing.reference.cards import DECK, JOKER, PASS, RANKS, SUITS, cards_of
from daifugo_sim.testing.reference.options import Options, options_of

STANDARD = Options()


class Position(TypedDict):
    """All that decides which moves are legal: the arguments of `legal_moves`."""

    hand: str
    table: list[str]
    revolution: bool
    rules: list[str]


class Play(NamedTuple):
    """What the rules need to know about a group or a sequence."""

    is_sequence: bool
    size: int
    rank: int  # P6: a group's rank or a sequence's lowest, as an index into RANKS; U6: or -1
    jokers: int
    real_ranks: frozenset[str]
    real_suits: frozenset[str]
    suits: frozenset[str]  # U7: with the one that the joker declares

    @property
    def has_joker(self) -> bool:
        return self.jokers > 0


@cache
def describe(play: str) -> Play:
    """Read a play, which must be a group or a sequence in its written form."""
    cards = cards_of(play)
    real = [card for card in cards if card != JOKER]
    ranks = frozenset(card[0] for card in real)
    suits = frozenset(card[1] for card in real)
    # P6: jokers that open a sequence stand for the ranks below the first real card.
    rank = RANKS.index(real[0][0]) - cards.index(real[0]) if real else len(RANKS)
    with_declared = frozenset(card[-1] for card in play.split() if card != JOKER)
    return Play(len(ranks) > 1, len(cards), rank, cards.count(JOKER), ranks, suits, with_declared)


def groups(cards: Collection[str], size: int, rules: object = STANDARD) -> Iterator[str]:
    """P1: the groups of one size that can be made from these cards."""
    held, jokers = set(cards), [card for card in cards if card == JOKER]
    if size == 1:
        yield from (card for card in DECK if card in held)
    elif size <= 4 or options_of(rules).big_groups:  # V4
        by_rank = ([rank + suit for suit in SUITS if rank + suit in held] for rank in RANKS)
        found = (group for same in by_rank for group in combinations(same + jokers, size))
        plays = dict.fromkeys(map(" ".join, found))  # V2: either joker makes the same move
        for play in plays:
            if play.endswith(JOKER) and size <= 4 and options_of(rules).uecda:  # U5
                yield from (f"{play}={play[0]}{suit}" for suit in SUITS if suit not in play)
            else:
                yield play


def sequences(cards: Collection[str], size: int, rules: object = STANDARD) -> Iterator[str]:
    """P2: the sequences of one size that can be made from these cards."""
    options, held = options_of(rules), set(cards)
    if size < 3 or options.no_sequences:  # V3
        return
    jokers = min(list(cards).count(JOKER), size - 2)  # V2: it needs two real cards
    wild = {"any": slice(size), "inner": slice(1, -1), "none": slice(0)}[options.sequence_jokers]
    for suit in SUITS:
        whole_suit = [rank + suit for rank in RANKS]
        if options.uecda:  # U6: a place beyond each end, which no real card can fill
            whole_suit = ["below", *whole_suit, "above"]
        if len(held.intersection(whole_suit)) + jokers < size:
            continue
        for low in range(len(whole_suit) - size + 1):
            run = whole_suit[low : low + size]
            missing = set(run) - held
            for used in range(len(missing), jokers + 1):
                for replaced in combinations(run[wild], used):  # V3
                    if missing <= set(replaced):  # P3: a joker may stand for a card that is held
                        yield " ".join(JOKER if card in replaced else card for card in run)


def is_revolution(play: str, rules: object = STANDARD) -> bool:
    """Whether a play flips the order until the next such play."""
    options, size = options_of(rules), describe(play).size
    if describe(play).is_sequence:  # V5
        return options.sequence_revolution is not None and size >= options.sequence_revolution
    return size >= 4 and not options.no_revolution  # T3, V4, V5


def _acting(play: str, ranks: str, options: Options) -> int:
    """How many cards of a play have the effect of one of these ranks. Only real cards do."""
    shape = describe(play)
    if shape.real_ranks.isdisjoint(ranks) or (options.quiet_sequences and shape.is_sequence):  # V12
        return 0
    return sum(card != JOKER and card[0] in ranks for card in play.split())


def clears(play: str, table: Sequence[str], rules: object = STANDARD) -> bool:
    """Whether a legal play on this table is a stop."""
    options = options_of(rules)
    shape = describe(play)
    if options.uecda and shape.is_sequence:  # U11: the joker in the 8's place cuts too
        return shape.rank <= RANKS.index("8") < shape.rank + shape.size
    # T2, V9: a stopping rank. H3: the 3 of spades, which is all that ever covers the lone joker.
    return _acting(play, options.stop, options) > 0 or list(table[-1:]) == [JOKER]


def reverses(play: str, rules: object) -> bool:
    """V10: whether a play turns the direction round, which it does once at most."""
    options = options_of(rules)
    return _acting(play, options.reverse, options) > 0


def skips(play: str, rules: object) -> int:
    """V11: how many players lose their turn."""
    options = options_of(rules)
    return _acting(play, options.skip, options)


def is_foul(play: str, revolution: bool, rules: object) -> bool:
    """V14: whether one may not go out on this play. `revolution` is the one in force before it."""
    options, ranks = options_of(rules), describe(play).real_ranks
    return (
        (options.foul_joker and describe(play).has_joker)
        or (options.foul_eight and "8" in ranks)
        or (options.foul_spade_three and play == "3s")
        or (options.foul_two and ("3" if revolution else "2") in ranks)
    )


def is_inverted(table: Sequence[str], revolution: bool, rules: object) -> bool:
    """H1: any number of real jacks on the table flip the order once, on top of a revolution."""
    options = options_of(rules)
    jack_back = options.jack_back and any(_acting(play, "J", options) for play in table)
    return revolution != jack_back


def strength(play: str, inverted: bool) -> int:
    """C3, P6, V2: greater for a stronger play. Jokers alone are on top in both orders."""
    rank = describe(play).rank
    return -rank if inverted and describe(play).real_ranks else rank


def locked_suits(table: Sequence[str], rules: object) -> frozenset[str] | None:
    """H2, U13: the suits that the table is locked to, if it is."""
    options = options_of(rules)
    if options.uecda and JOKER in table:  # U13: the lone joker switches the lock off
        return None
    if options.suit_lock:
        for pair in pairwise(map(describe, table)):
            definite = options.uecda or all(play.is_sequence or not play.has_joker for play in pair)
            if definite and pair[0].suits == pair[1].suits:
                return pair[0].suits
    return None


def _least_step(top: Play, options: Options) -> int:
    """P5: by how many ranks a cover must be stronger."""
    if top.is_sequence:
        return top.size if options.no_overlap else 1  # V6
    return 0 if options.equal_covers and top.real_ranks else 1  # V7


def legal_moves(
    hand: str, table: Sequence[str] = (), revolution: bool = False, rules: object = STANDARD
) -> list[str]:
    """Every legal move, sorted as text.

    `table` holds the plays since it last cleared, oldest first. `revolution` says that one is in
    force now, after those plays.
    """
    options, cards = options_of(rules), hand.split()
    if not table:  # P4
        shapes = [(kind, n) for n in range(1, len(cards) + 1) for kind in (groups, sequences)]
        leads = [play for kind, n in shapes for play in kind(cards, n, options)]
        return sorted([*leads, PASS] if options.uecda else leads)  # U14

    if table[-1] == JOKER and options.spade_three and "3s" in cards:  # H3
        return ["3s", PASS]

    top = describe(table[-1])
    same_kind = sequences if top.is_sequence else groups
    inverted = is_inverted(table, revolution, options)
    needed = strength(table[-1], inverted) + _least_step(top, options)
    lock = locked_suits(table, options)
    covers = [
        play
        for play in same_kind(cards, top.size, options)
        if strength(play, inverted) >= needed  # P5
        and (lock is None or describe(play).suits <= lock)  # H2, U13
    ]
    return sorted([*covers, PASS])  # P5


def greedy_move(
    hand: str, table: Sequence[str] = (), revolution: bool = False, rules: object = STANDARD
) -> str:
    """The move of the `greedy` baseline."""
    inverted = is_inverted(table, revolution, rules)

    def preference(text: str) -> tuple[int, int, int, bool, list[str]]:
        play = describe(text)
        suits = sorted(play.suits)  # their written order is alphabetical
        return play.jokers, strength(text, inverted), -play.size, play.is_sequence, suits

    plays = [move for move in legal_moves(hand, table, revolution, rules) if move != PASS]
    return min(plays, key=preference, default=PASS)
