"""Which plays are legal, and what each one does.

A rule of one's own (V21) needs the order before a play, so only `effect_of`, `is_inverted` and the
moves heed it. `is_revolution`, `clears`, `reverses`, `skips` and `is_foul` say what the options do.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import combinations, pairwise, takewhile
from typing import Any, NamedTuple, NotRequired, TypedDict

from daifugo_sim.testing.reference import own
from daifugo_sim.testing.reference.cards import DECK, JOKER, PASS, RANKS, SUITS, cards_of
from daifugo_sim.testing.reference.options import Options, read_options

STANDARD = Options()


class Position(TypedDict):
    """All that decides which moves are legal: the arguments of `legal_moves`."""

    hand: str
    table: list[str]
    revolution: bool
    rules: list[Any]  # names, and then the callables of V21
    inverted: NotRequired[bool]  # only with such callables


class Play(NamedTuple):
    """What the rules need to know about a group or a sequence."""

    is_sequence: bool
    size: int
    rank: int  # P6: a group's rank or a sequence's lowest, as an index into RANKS; V3, U6: or -1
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
    elif size <= 4 or read_options(rules).big_groups:  # V4
        by_rank = ([rank + suit for suit in SUITS if rank + suit in held] for rank in RANKS)
        found = (group for same in by_rank for group in combinations(same + jokers, size))
        plays = dict.fromkeys(map(" ".join, found))  # V2: either joker makes the same move
        for play in plays:
            if play.endswith(JOKER) and size <= 4 and read_options(rules).uecda:  # U5
                yield from (f"{play}={play[0]}{suit}" for suit in SUITS if suit not in play)
            else:
                yield play


def sequences(cards: Collection[str], size: int, rules: object = STANDARD) -> Iterator[str]:
    """P2: the sequences of one size that can be made from these cards."""
    options, held = read_options(rules), set(cards)
    if size < 3 or options.no_sequences:  # V3
        return
    jokers = min(list(cards).count(JOKER), size - 2)  # V2: it needs two real cards
    wild = {"inner": slice(1, -1), "none": slice(0)}.get(options.sequence_jokers, slice(size))
    beyond = options.sequence_jokers == "beyond" and size <= len(RANKS)  # V3: 13 cards at most
    for suit in SUITS:
        whole_suit = [rank + suit for rank in RANKS]
        if beyond or options.uecda:  # V3, U6: a place beyond each end, which no real card can fill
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
    options, size = read_options(rules), describe(play).size
    if describe(play).is_sequence:  # V5
        return options.sequence_revolution is not None and size >= options.sequence_revolution
    return size >= 4 and not options.no_revolution  # T3, V4, V5


def _acting(play: str, ranks: str, options: Options) -> int:
    """How many cards of a play have the effect of one of these ranks. Only real cards do."""
    shape = describe(play)
    if shape.real_ranks.isdisjoint(ranks) or (options.quiet_sequences and shape.is_sequence):  # V12
        return 0
    return sum(card != JOKER and card[0] in ranks for card in play.split())


def _stops(play: str, options: Options) -> bool:
    """T2, V9: whether a play has a stopping rank."""
    shape = describe(play)
    if options.uecda and shape.is_sequence:  # U11: the joker in the 8's place cuts too
        return shape.rank <= RANKS.index("8") < shape.rank + shape.size
    return _acting(play, options.stop, options) > 0


def _completes(play: str, table: Sequence[str]) -> bool:
    """V18: whether a group and those of its rank directly beneath it hold all four real cards."""
    shape, downwards = describe(play), map(describe, [play, *reversed(table)])
    same = takewhile(lambda group: group.real_ranks == shape.real_ranks, downwards)
    suits = {suit for group in same for suit in group.real_suits}
    return not shape.is_sequence and len(suits) == len(SUITS)


def stops_on(play: str, table: Sequence[str], options: Options) -> bool:
    """H3, V18: whether a legal play is a stop because of what it is played on."""
    # All that covers the lone joker is the 3 of spades or a trump (V21), and both clear the table.
    return list(table[-1:]) == [JOKER] or (options.completion and _completes(play, table))


def clears(play: str, table: Sequence[str], rules: object = STANDARD) -> bool:
    """Whether a legal play on this table is a stop."""
    options = read_options(rules)
    return _stops(play, options) or stops_on(play, table, options)


def reverses(play: str, rules: object) -> bool:
    """V10: whether a play turns the direction round, which it does once at most."""
    options = read_options(rules)
    return _acting(play, options.reverse, options) > 0


def skips(play: str, rules: object) -> int:
    """V11: how many players lose their turn."""
    options = read_options(rules)
    return _acting(play, options.skip, options)


def is_foul(play: str, revolution: bool, rules: object) -> bool:
    """V14: whether one may not go out on this play. `revolution` is the one in force before it."""
    options, ranks = read_options(rules), describe(play).real_ranks
    return (
        (options.foul_joker and describe(play).has_joker)
        or (options.foul_eight and "8" in ranks)
        or (options.foul_spade_three and play == "3s")
        or (options.foul_two and ("3" if revolution else "2") in ranks)
    )


def _turns_back(play: str, options: Options) -> bool:
    """H1: whether a play flips the order until the table clears."""
    return options.jack_back and bool(_acting(play, "J", options))


def _facts(play: str, revolution: bool, inverted: bool) -> own.PlayFacts:
    shape = describe(play)
    places = (shape.rank + (step if shape.is_sequence else 0) for step in range(shape.size))
    ranks = tuple(RANKS[place] if place in range(len(RANKS)) else "" for place in places)
    return own.PlayFacts(tuple(cards_of(play)), ranks, shape.is_sequence, revolution, inverted)


def effect_of(play: str, revolution: bool, inverted: bool, rules: object) -> own.Effect:
    """What a play does in the order before it: by the options, and then by own rules (V21)."""
    options = read_options(rules)
    effect = own.Effect(
        stop=_stops(play, options),
        revolution=is_revolution(play, options),
        back=_turns_back(play, options),
        reverse=reverses(play, options),
        foul=is_foul(play, revolution, options),
        skip=skips(play, options),
        bomb=_acting(play, options.bomb, options),  # V15
        give=_acting(play, options.give, options),
        discard=_acting(play, options.discard, options),
    )
    if options.own:
        own.apply_rules(options.own, _facts(play, revolution, inverted), effect)
    return effect


@lru_cache(maxsize=64)
def check_own_rules(options: Options) -> None:
    """V21: rules that together ban a single card of the deck are a ValueError."""
    own.refuse_banned_singles(options.deck, partial(effect_of, rules=options))


def is_inverted(table: Sequence[str], revolution: bool, rules: object) -> bool:
    """H1: any number of real jacks on the table flip the order once, on top of a revolution.

    Under own rules (V21) the table may leave the order open, which is a ValueError.
    """
    options = read_options(rules)
    if options.own:
        jack_back = own.is_turned_back(table, revolution, partial(effect_of, rules=options))
    else:
        jack_back = any(_turns_back(play, options) for play in table)
    return revolution != jack_back


def strength(play: str, inverted: bool) -> int:
    """C3, P6, V2: greater for a stronger play. Jokers alone are on top in both orders."""
    rank = describe(play).rank
    return -rank if inverted and describe(play).real_ranks else rank


def locked_suits(table: Sequence[str], rules: object) -> frozenset[str] | None:
    """H2, U13: the suits that the table is locked to, if it is."""
    options = read_options(rules)
    if options.uecda and JOKER in table:  # U13: the lone joker switches the lock off
        return None
    if options.suit_lock:
        for pair in pairwise(map(describe, table)):
            definite = options.uecda or all(play.is_sequence or not play.has_joker for play in pair)
            if definite and pair[0].suits == pair[1].suits:
                return pair[0].suits
    return None


def _keeps_rank_lock(play: str, table: Sequence[str]) -> bool:
    """V16: once two successive groups were next in rank, so must every later one be."""

    def are_next(under: Play, over: Play) -> bool:
        return bool(under.real_ranks and over.real_ranks) and abs(under.rank - over.rank) == 1

    shape, laid = describe(play), list(map(describe, table))
    if shape.is_sequence or not shape.real_ranks:
        return True
    return are_next(laid[-1], shape) or not any(are_next(*pair) for pair in pairwise(laid))


def _keeps_partial_lock(play: str, table: Sequence[str]) -> bool:
    """V17: a play must hold every suit that real cards of two successive plays have shared."""
    shape, pairs = describe(play), pairwise(map(describe, table))
    locked = {suit for under, over in pairs for suit in under.real_suits & over.real_suits}
    return len(locked - shape.real_suits) <= (0 if shape.is_sequence else shape.jokers)


def _least_step(top: Play, options: Options) -> int:
    """P5: by how many ranks a cover must be stronger."""
    if top.is_sequence:
        return top.size if options.no_overlap else 1  # V6
    return 0 if options.equal_covers and top.real_ranks else 1  # V7


def _all_plays(cards: Sequence[str], options: Options) -> list[str]:
    """P1, P2: every group and sequence that can be made from these cards."""
    shapes = [(kind, n) for n in range(1, len(cards) + 1) for kind in (groups, sequences)]
    return [play for kind, n in shapes for play in kind(cards, n, options)]


def _covers(
    cards: Sequence[str], table: Sequence[str], inverted: bool, options: Options
) -> list[str]:
    """P5: the plays from these cards that cover the table, trumps and bans (V21) aside."""
    if table[-1] == JOKER and options.spade_three and "3s" in cards:  # H3
        return ["3s"]

    top = describe(table[-1])
    same_kind = sequences if top.is_sequence else groups
    needed = strength(table[-1], inverted) + _least_step(top, options)
    lock = locked_suits(table, options)
    return [
        play
        for play in same_kind(cards, top.size, options)
        if strength(play, inverted) >= needed  # P5
        and (lock is None or describe(play).suits <= lock)  # H2, U13
        and (not options.rank_lock or _keeps_rank_lock(play, table))
        and (not options.partial_lock or _keeps_partial_lock(play, table))
    ]


def legal_moves(
    hand: str,
    table: Sequence[str] = (),
    revolution: bool = False,
    rules: object = STANDARD,
    *,
    inverted: bool | None = None,
) -> list[str]:
    """Every legal move, sorted as text.

    `table` holds the plays since it last cleared, oldest first. `revolution` says that one is in
    force now, after those plays. `inverted` says the order now in force; without it, that is
    worked out by `is_inverted`.
    """
    options, cards = read_options(rules), hand.split()
    if inverted is None:
        inverted = is_inverted(table, revolution, options)
    leads = [] if table and not options.own else _all_plays(cards, options)
    covers = _covers(cards, table, inverted, options) if table else []
    if options.own:  # V21: any play that could be led may be a trump
        check_own_rules(options)
        effects = {play: effect_of(play, revolution, inverted, options) for play in leads}
        leads = [play for play in leads if not effects[play].banned]
        covers = [play for play in leads if play in covers or effects[play].trump]
    if table:  # P5
        return sorted([*covers, PASS])
    return sorted([*leads, PASS] if options.uecda else leads)  # P4, U14


def greedy_move(
    hand: str,
    table: Sequence[str] = (),
    revolution: bool = False,
    rules: object = STANDARD,
    *,
    inverted: bool | None = None,
) -> str:
    """The move of the `greedy` baseline, in the position that `legal_moves` takes."""
    if inverted is None:
        inverted = is_inverted(table, revolution, rules)

    def preference(text: str) -> tuple[int, int, int, bool, list[str]]:
        play = describe(text)
        suits = sorted(play.suits)  # their written order is alphabetical
        return play.jokers, strength(text, inverted), -play.size, play.is_sequence, suits

    moves = legal_moves(hand, table, revolution, rules, inverted=inverted)
    return min((move for move in moves if move != PASS), key=preference, default=PASS)
