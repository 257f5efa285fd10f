"""A position from what people would say of it: hands, and the plays on the table."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from daifugo_sim.core.cards import DECK, MAX_HAND, Cards
from daifugo_sim.core.dealing import Hands
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import MAX_MOVES, PASS, cards, size
from daifugo_sim.core.table import SEATS, Table, opening, step
from daifugo_sim.errors import IllegalMoveError, InputError
from daifugo_sim.notation.cards import format_cards, format_move, parse_cards, parse_move
from daifugo_sim.notation.faults import check_move
from daifugo_sim.notation.rules import RulesLike, rule_bits


def parse_hand(text: str, least: int = 1) -> Cards:
    """The cards of a hand in play."""
    hand = parse_cards(text)
    if not least <= size(hand) <= MAX_HAND:
        raise InputError(f"A hand holds {least} to {MAX_HAND} cards, not {size(hand)}.")
    return hand


def parse_hands(texts: Sequence[str], parse: Callable[[str], Cards]) -> Hands:
    """A hand for each seat, with no card in two of them."""
    if not isinstance(texts, list | tuple) or len(texts) != SEATS:
        raise InputError("There must be a list of four hands, one for each seat.")
    hands = [parse(text) for text in texts]
    for first, second in combinations(hands, 2):
        if first & second:
            raise InputError(f"Two seats hold {format_cards(first & second)}.")
    return hands[0], hands[1], hands[2], hands[3]


def parse_deal(texts: Sequence[str]) -> Hands:
    """The whole deck in four hands (C4)."""
    hands = parse_hands(texts, parse_cards)
    if missing := DECK ^ sum(hands):
        raise InputError(f"The deal lacks {format_cards(missing)}.")
    if sorted(sizes := [hand.bit_count() for hand in hands]) != [13, 13, 13, 14]:
        raise InputError(f"A deal gives 13 cards to three seats and 14 to one, not {sizes}.")
    return hands


def table_after(
    plays: str | Sequence[str], revolution: bool, rules: int, elsewhere: Cards
) -> tuple[Table, Cards]:
    """The table that these plays leave, oldest first, and their cards.

    `revolution` says whether one is in force now. `elsewhere` are cards that cannot be in them.
    """
    moves = [parse_move(text) for text in ([plays] if isinstance(plays, str) else plays)]
    table, played = opening(0, 0), 0
    for move in moves:  # a first pass, to learn the order under which the table began
        table = step(table, DECK, move, rules)
    table = opening(0, 0)._replace(revolution=int(bool(revolution) ^ table.revolution))

    for move in moves:
        if move == PASS:
            raise InputError("The table lists plays only. Leave the passes out.")
        if twice := cards(move) & (played | elsewhere):
            raise InputError(f"{format_cards(twice)} is there twice. The deck has one of each.")
        try:
            check_move(cards(move), table, rules, move)
        except IllegalMoveError as error:
            raise InputError(
                f"That table could not have happened: {error}. List its plays oldest first."
            ) from None
        table, played = step(table, DECK, move, rules), played | cards(move)
        if table.top == PASS:
            raise InputError(
                f"That table could not have happened: {format_move(move)} clears it. "
                "List only the plays since it last cleared."
            )
    return table, played


def moves(
    hand: str, table: str | Sequence[str] = (), *, revolution: bool = False, rules: RulesLike = None
) -> list[str]:
    """The legal moves of a hand, as text, in the order in which a strategy gets them.

    `table` has each play since the table last cleared, oldest first: locks and jack-back follow
    from them. `revolution` says that one is in force now.
    """
    held, bits = parse_hand(hand), rule_bits(rules)
    buffer = np.empty(MAX_MOVES, np.int64)
    count = list_moves(held, table_after(table, revolution, bits, held)[0], bits, buffer)
    return [format_move(move) for move in buffer[:count].tolist()]
