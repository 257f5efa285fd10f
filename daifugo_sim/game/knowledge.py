"""The view of a player who can tell only part of what they have seen."""

from collections.abc import Sequence

from daifugo_sim.core.cards import DECK, MAX_HAND, Cards
from daifugo_sim.core.course import Course, copy_of
from daifugo_sim.core.moves import size
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import Record
from daifugo_sim.core.table import SEATS
from daifugo_sim.errors import InputError, whole_number
from daifugo_sim.game.positions import set_position
from daifugo_sim.notation.cards import format_cards, parse_cards
from daifugo_sim.notation.positions import parse_hand, table_after
from daifugo_sim.players.view import View, scratch_of, seen_by

_RIVALS = SEATS - 1


def _likely_counts(hand: Cards, unseen: Cards) -> list[int]:
    """The unseen cards shared evenly, unless so many that some must have been left out."""
    share, extra = divmod(size(unseen), _RIVALS)
    if share > size(hand) + 3 or size(unseen) > _RIVALS * MAX_HAND - 2:
        return [min(size(hand), share)] * _RIVALS
    return [share + (rival < extra) for rival in range(_RIVALS)]


def _checked_counts(counts: Sequence[int], unseen: Cards) -> list[int]:
    if not isinstance(counts, Sequence) or isinstance(counts, str) or len(counts) != _RIVALS:
        raise InputError("counts must be three numbers: the cards of each player after you.")
    counts = [whole_number("each count", count, 0, MAX_HAND) for count in counts]
    if sum(counts) > size(unseen):
        raise InputError(
            f"The others cannot hold {sum(counts)} cards, since only {size(unseen)} are unseen."
        )
    return counts


def _any_hands(unseen: Cards, counts: Sequence[int]) -> list[str]:
    cards = format_cards(unseen).split()
    return [" ".join(cards.pop() for _ in range(count)) for count in counts]


def view_from(
    setup: Setup,
    hand: str,
    table: str | Sequence[str],
    table_seat: int | None,
    revolution: bool,
    seen: str,
    counts: Sequence[int] | None,
) -> tuple[Course, View, list[str]]:
    """Seat 0's view of a position, a course that stands there, and what had to be assumed."""
    held, gone = parse_hand(hand), parse_cards(seen)
    if held & gone:
        raise InputError(
            f"{format_cards(held & gone)} is both in the hand and seen. Leave it out of one."
        )
    on_table = table_after(table, revolution, setup.rules, held)[1]
    unseen, assumed = DECK & ~(held | gone | on_table), []
    if counts is None:
        counts = _likely_counts(held, unseen)
        assumed.append("the others hold {}, {} and {} cards (--counts)".format(*counts))
    counts = _checked_counts(counts, unseen)
    if missing := size(unseen) - sum(counts):
        assumed.append(f"any {missing} of the unseen cards may have been played (--seen)")

    course, hands = Course(setup, 0), [hand, *_any_hands(unseen, counts)]
    set_position(course, hands, 0, table, table_seat, revolution, None, None)
    if on_table and table_seat is None:
        assumed.append("nobody has passed on the last play (--table-seat)")
    assumed.append("there was no exchange")
    view = View(*course.look(0))
    known: Record = copy_of(seen_by(view))
    known["unseen"] = unseen
    return course, View(known.tobytes(), scratch_of(view)), assumed
