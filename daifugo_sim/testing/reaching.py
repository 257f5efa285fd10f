"""A way for a real game to reach a position, as the proof that one can.

Seat 0 is the one in turn at the end. Passing is always legal, so whoever leads can play what they
like while the others wait: seat 0 sheds its spare cards, another seat makes any revolution that is
older than the table, and the lead changes hands when one single covers another. Then the table is
laid. Nobody goes out, and any tributes are given straight back.

Under `uecda` the game is a reset game, and any seat can take the lead with a single card, because
those before it may pass on the empty table (U14).
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from daifugo_sim.testing import reference
from daifugo_sim.testing.playing_to import must_be_played_to
from daifugo_sim.testing.reference import JOKER, Options, Position, cards_of
from daifugo_sim.testing.reference.cards import REAL_CARDS

Trick = list[tuple[int, str]]  # the seats and their plays on one table; all other turns are passes


class Route(NamedTuple):
    """A deal, and the tricks that lead from it to a position. The last is still on the table."""

    deal: list[str]
    leader: int
    tricks: list[Trick]


def is_reachable(position: Position) -> bool:
    """Whether a route to the position is known. A few that a game can reach have none.

    At a table that has no routes, it asks only that the position keep the rules.
    """
    if must_be_played_to(reference.options_of(position["rules"])):
        return _keeps_the_rules(position)
    return route_to(position) is not None


def _keeps_the_rules(position: Position) -> bool:
    """Whether the deck has a position's cards, and its plays can be laid from some order."""
    options, table = reference.options_of(position["rules"]), position["table"]
    seen = Counter([*position["hand"].split(), *cards_of(" ".join(table))])
    ends = [_revolution_after(table, before, options) for before in (False, True)]
    is_told = ends.count(position["revolution"]) == 1  # or else the order would be in doubt
    return bool(position["hand"]) and not seen - Counter(options.deck) and is_told


def route_to(position: Position) -> Route | None:
    """A route to the position, if one is found."""
    options, table = reference.options_of(position["rules"]), position["table"]
    hand = position["hand"].split()
    seen = Counter([*hand, *cards_of(" ".join(table))])
    flips = sum(reference.is_revolution(play, options) for play in table)
    is_older = position["revolution"] != (flips % 2 == 1)
    if (
        not hand
        or seen - Counter(options.deck)
        or _revolution_after(table, is_older, options) is None
    ):
        return None
    spare = reference.without(options.deck, seen.elements())
    older = [play for play in revolutions(options) if set(play.split()) <= set(spare)][:is_older]
    if is_older and not older:
        return None
    spare = reference.without(spare, " ".join(older).split())
    firsts = reversed(range(options.players)) if table else [0]
    last_tricks = [_last_trick(table, first, options) for first in firsts]
    for last, sizes in product(last_tricks, options.hand_sizes):
        if last is not None and (route := _route(hand, older, last, spare, sizes, options)):
            return route
    return None


@lru_cache
def revolutions(options: Options) -> list[str]:
    """The shortest plays of each kind that make a revolution without a joker."""
    fours = reference.groups(REAL_CARDS, 4)
    runs = reference.sequences(REAL_CARDS, options.sequence_revolution or 0, options)
    return [play for play in (*fours, *runs) if reference.is_revolution(play, options)]


def stays(play: str, table: Sequence[str], options: Options) -> bool:
    """Whether a legal play can stay on the table: it is no stop, and does not skip everyone."""
    answers = options.players - 1 - reference.skips(play, options)
    return answers > 0 and not reference.clears(play, table, options)


def _revolution_after(table: list[str], revolution: bool, options: Options) -> bool | None:
    """Whether a revolution is in force after these plays, or None if they cannot share a table."""
    is_back = False
    by_the_table = options if options.uecda else replace(options, stop="", own=())  # H3 and V18
    for k, play in enumerate(table):
        hand, inverted = " ".join(cards_of(play)), revolution != is_back
        if play not in reference.legal_moves(
            hand, table[:k], revolution, options, inverted=inverted
        ):
            return None
        effect = reference.effect_of(play, revolution, inverted, options)
        is_stop = effect.stop or reference.clears(play, table[:k], by_the_table)
        if is_stop or effect.trump or effect.skip >= options.players - 1:
            return None
        revolution, is_back = revolution != effect.revolution, is_back or effect.back
    return revolution


def _last_trick(table: list[str], first: int, options: Options) -> Trick | None:
    """Who lays each play if `first` leads, so long as seat 0 is then to answer."""
    trick, waiting, direction = [], [first], 1
    for play in table:
        may_pass = waiting[0] == 0 and len(waiting) > 1 and not options.pass_lock
        seat = waiting[may_pass]  # seat 0 keeps its cards when it can
        trick.append((seat, play))
        direction *= -1 if reference.reverses(play, options) else 1
        steps = range(1 + reference.skips(play, options), options.players)
        waiting = [(seat + step * direction) % options.players for step in steps]
    return trick if 0 in waiting else None


def _route(
    hand: list[str],
    older: list[str],
    last: Trick,
    spare: list[str],
    sizes: list[int],
    options: Options,
) -> Route | None:
    """The route that ends with `last` from hands of these sizes, if the cards allow it."""
    # Who must hold the lead, in order. The `maker` plays the `older` revolution, if there is one.
    laid = sum(len(play.split()) for seat, play in last if seat == 0)
    maker = min(range(1, options.players), key=[seat for seat, _ in last].count)
    leaders = [maker] * len(older) + [last[0][0] if last else 0]
    if last and len(hand) + laid < sizes[0]:  # seat 0 has cards to shed before the table is laid
        leaders.insert(0, 0)

    # The tricks before the last. A `plain` card has no effect, so two of them hand the lead on.
    acting = "J" + options.stop + options.reverse + options.skip
    plain = [card for card in spare if card != JOKER and card[0] not in acting]
    tricks: list[Trick] = []
    if options.uecda:  # U14: nobody has to be handed the lead
        leaders, tricks = leaders[-1:], [[(maker, play)] for play in older]
        if last and spare:
            tricks.append([(leaders[0], spare[0])])
            spare = spare[1:]
    for leader, heir in pairwise(leaders):
        if leader == maker:
            tricks.append([(maker, older[0])])
        if leader != heir:
            if not plain or plain[0][0] == plain[-1][0]:
                return None
            singles = [plain.pop(0), plain.pop()][:: -1 if leader == maker else 1]
            tricks.append(list(zip((leader, heir), singles, strict=True)))
            spare = reference.without(spare, singles)

    # The deal: each seat gets what it plays, and spare cards fill the hands, the opener first.
    held = [list(hand), *([] for _ in sizes[1:])]
    for seat, play in (turn for trick in [*tricks, last] for turn in trick):
        held[seat] += cards_of(play)
    unfilled = [size - len(cards) for size, cards in zip(sizes, held, strict=True)]
    if unfilled[0] < 0 or min(unfilled[1:]) < 1:
        return None
    spare = sorted(spare, key=lambda card: card != options.opener)
    for seat in sorted(range(options.players), key=lambda seat: seat != leaders[0]):
        held[seat] += spare[: unfilled[seat]]
        spare = spare[unfilled[seat] :]
    if options.uecda:  # U4
        leaders[0] = next(seat for seat, cards in enumerate(held) if options.opener in cards)
    elif options.leader == "opener" and options.opener not in [*held[leaders[0]], "drawn"]:
        return None
    # Seat 0 leads its spare cards one by one, and is left with the position's hand.
    shed = [[(0, card)] for card in held[0][sizes[0] - unfilled[0] :]]
    tricks = shed + tricks if last else tricks + shed

    # If those tricks turn the direction round, the same route works in the mirror.
    turns = sum(reference.reverses(play, options) for trick in tricks for _, play in trick)
    mirror = [seat * (-1) ** turns % options.players for seat in range(options.players)]
    return Route(
        deal=[reference.written(held[seat]) for seat in mirror],
        leader=mirror[leaders[0]],
        tricks=[[(mirror[seat], play) for seat, play in trick] for trick in [*tricks, last]],
    )
