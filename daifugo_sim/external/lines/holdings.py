"""Who holds what, by a request: the cards, the counts and the titles."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from daifugo_sim.core.cards import REAL, Cards, subtract
from daifugo_sim.core.masks import Masks, deck_of, largest_hand, trade_size
from daifugo_sim.core.match.dealing import NO_TITLES
from daifugo_sim.core.match.exchange import trading_pairs, tribute_to
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.moves import PASS, Move, cards, size
from daifugo_sim.core.seats import going_round, seat_bit, set_of
from daifugo_sim.errors import IllegalMoveError, InputError
from daifugo_sim.external.lines.following import Turns
from daifugo_sim.external.lines.request import Request, move_in
from daifugo_sim.game.knowledge import likely_counts
from daifugo_sim.notation.cards import parse_cards
from daifugo_sim.notation.positions import joined_cards, most_cards, spelling_at
from daifugo_sim.notation.spellings import Written, as_text
from daifugo_sim.notation.starts import titles_from

_LARGEST_TRIBUTE = 3


class Holdings(NamedTuple):
    """What the seat that is to decide knows of everyone's cards."""

    seat: int
    hand: Cards
    unseen: Cards
    counts: Sequence[int]
    discarded: Sequence[Cards]
    turns: Turns
    plays: Sequence[Move]  # on the table, as far as they are given
    titles: int  # from the hand before, packed
    to_give: int

    @property
    def alive(self) -> int:
        """The seats that are still in."""
        return set_of(seat for seat, count in enumerate(self.counts) if count)


@contextlib.contextmanager
def in_key(key: str) -> Iterator[None]:
    """Name the key that a complaint is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f'In "{key}": {str(error).removesuffix(".")}.') from None


def cards_of(key: str, written: Written | None) -> Cards:
    """The cards under a key. If it is left out, there are none."""
    if not written:
        return 0
    with in_key(key):
        return parse_cards(as_text(written))


def checked_seat(key: str, seat: int, rules: Masks) -> int:
    """A seat under a key, if the table has it."""
    if not 0 <= seat < rules.players:
        raise InputError(f'"{key}" has seat {seat}. Seats count from 0, to {rules.players - 1}.')
    return seat


def by_seat(request: Request, key: str, default: Any, rules: Masks) -> Sequence[Any]:
    """The list under a key, with an entry for each seat."""
    if (values := getattr(request, key)) is None:
        return [default] * rules.players
    if len(values) != rules.players:
        raise InputError(
            f'"{key}" must have an entry for each of the {rules.players} seats, your own too, '
            f"and has {len(values)}."
        )
    return list(values)


def _plays(request: Request, rules: Masks) -> list[Move]:
    """The plays on the table, oldest first. Where the hand is a list, one may be cards."""
    table, spelling = request.table or [], spelling_at(rules)
    texts = [table] if isinstance(table, str) else [*map(as_text, table)]
    are_cards = all(isinstance(each, str) and " " not in each for each in table)
    with in_key("table"):
        if isinstance(request.hand, list) and are_cards:
            with contextlib.suppress(IllegalMoveError):
                return [*filter(None, [move_in(texts, Phase.PLAY, spelling)])]
        return [*filter(None, (move_in(text, Phase.PLAY, spelling) for text in texts))]


def _turns(request: Request, top: Move, seat: int, phase: int, rules: Masks) -> Turns:
    """The turns, with the play on the table as the last play even if they lack it."""
    spelling, turns, passes = spelling_at(rules), Turns(), 0
    with in_key("turns"):
        for mover, written in request.turns or ():
            turns.append((mover, move := move_in(written, Phase.PLAY, spelling)))
            passes = 0 if move else passes + 1
            if passes >= (rules.draw_after or 2 * rules.players):
                raise InputError(f"No hand has {passes} passes in a row and goes on")
    for mover in {mover for mover, _ in turns}:
        checked_seat("turns", mover, rules)
    if top and top != next((move for _, move in reversed(turns) if move), PASS):
        turns.append((_likely_maker(request, seat, phase, rules), top))
    return turns


def _likely_maker(request: Request, seat: int, phase: int, rules: Masks) -> int:
    """Who made the play on the table: as given, or the last seat that can have."""
    if request.table_seat is not None:
        return checked_seat("table_seat", request.table_seat, rules)
    if phase != Phase.PLAY:
        return seat
    counts, passed = by_seat(request, "counts", 1, rules), by_seat(request, "passed", False, rules)
    others = [each for each in range(rules.players) if each != seat and not passed[each]]
    makers = set_of(each for each in others if counts[each]) or set_of(others) or seat_bit(seat)
    return going_round(makers, seat_bit(seat), request.direction != -1, 1).bit_length() - 1


def _unseen(request: Request, hand: Cards, shown: Sequence[Sequence[Cards]], rules: Masks) -> Cards:
    """The unseen cards: as given, or all that are not in the hand, played or `shown`."""
    twice = (
        "{} is there twice, among the hand, the table, the turns and the cards played or unseen."
    )
    gone = cards_of("played", request.played)
    for parts in shown:  # each account may overlap the others
        gone |= joined_cards(parts, rules, twice)
    unseen = cards_of("unseen", request.unseen)
    known = joined_cards([hand, gone, unseen], rules, twice)
    return subtract(deck_of(rules), known) if request.unseen is None else unseen


def _likely_counts(request: Request, known: Holdings, rules: Masks) -> list[int]:
    """The rivals' cards, shared out so that all would have begun with as many."""
    finished, seat = by_seat(request, "finished", -1, rules), known.seat
    rivals = [each for each in range(rules.players) if each != seat and finished[each] < 0]
    held = sum(likely_counts(known.hand, known.unseen, rules))
    if request.unseen is not None or request.played:
        held = size(known.unseen) - rules.blind
    spent = [size(each) for each in known.discarded]
    for mover, move in known.turns:
        spent[mover] += size(move)
    counts = [int(request.finished is not None and each in rivals) for each in range(rules.players)]
    for _ in range(held - sum(counts)):
        if takers := [each for each in rivals if counts[each] < largest_hand(rules)]:
            counts[min(takers, key=lambda each: spent[each] + counts[each])] += 1
    counts[seat] = size(known.hand)
    return counts


def _check_counts(known: Holdings, phase: int, rules: Masks) -> None:
    counts, own = list(known.counts), size(known.hand)
    least, most = 0, most_cards(rules)
    if phase == Phase.GIFT:  # so that every gift which is yet due can be made
        least, most = _LARGEST_TRIBUTE, largest_hand(rules) + _LARGEST_TRIBUTE
    if not max(1, least) <= own <= most:
        raise InputError(f'"hand" must have {max(1, least)} to {most} cards here, not {own}.')
    if counts[known.seat] != own:
        raise InputError(
            f'"counts" gives seat {known.seat} {counts[known.seat]} cards, but "hand" has {own}. '
            'Give your own seat as "seat", counted from 0.'
        )
    if not least <= min(counts) <= max(counts) <= most:
        raise InputError(f'"counts" must be from {least} to {most} here, not {counts}.')
    if not (held := sum(counts) - own):
        raise InputError("Nobody else holds any cards, so the hand is over.")
    is_real = size(known.unseen & REAL) >= rules.blind  # V20: no joker is set aside
    if held > size(known.unseen) - rules.blind or not is_real:
        blind = f", and {rules.blind} of those are blind" * (rules.blind > 0)
        raise InputError(
            f"The others cannot hold {held} cards, since only {size(known.unseen)} are unseen"
            f"{blind}."
        )


def _titles(request: Request, seat: int, phase: int, rules: Masks) -> int:
    """The titles. A gift needs some, so if none are given, it has any that would call for it."""
    if {*(titles := by_seat(request, "titles", -1, rules))} != {-1}:
        return titles_from(titles, rules.players)
    if phase != Phase.GIFT:
        return NO_TITLES
    count = request.to_give or size(cards_of("received", request.received))
    pairs = [pair for pair in trading_pairs(rules) if count in (0, trade_size(pair, rules))]
    places = [
        (each - seat + min(pairs, default=0)) % rules.players for each in range(rules.players)
    ]
    return titles_from(places, rules.players)


def holdings_in(request: Request, phase: int, rules: Masks) -> Holdings:
    """What a request says of the cards, checked, with a guess at what it leaves out."""
    seat, hand = checked_seat("seat", request.seat or 0, rules), cards_of("hand", request.hand)
    plays = _plays(request, rules)
    turns = _turns(request, plays[-1] if plays else PASS, seat, phase, rules)
    titles = _titles(request, seat, phase, rules)
    discarded = [cards_of("discarded", each) for each in by_seat(request, "discarded", "", rules)]
    shown = [*(cards(move) for _, move in turns if move), *discarded]
    unseen = _unseen(request, hand, [shown, [*map(cards, plays)]], rules)
    to_give = max(0, tribute_to(titles, seat, rules)) if phase == Phase.GIFT else phase > Phase.PLAY
    if phase == Phase.GIFT and (turns or not to_give):
        why = "comes before any play" if turns else "has no gift by this seat, at these rules"
        raise InputError(f"The exchange {why}.")
    if request.to_give not in (None, to_give):
        raise InputError(
            f'"to_give" is {to_give:d} for this "task", title and rules, not {request.to_give}.'
        )
    known = Holdings(seat, hand, unseen, (), discarded, turns, plays, titles, int(to_give))
    is_guessed = request.counts is None
    counts = (
        _likely_counts(request, known, rules)
        if is_guessed
        else by_seat(request, "counts", 0, rules)
    )
    _check_counts(known := known._replace(counts=counts), phase, rules)
    return known
