"""A position from what people would say of it: hands, and the plays on the table."""

import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from daifugo_sim.core.advance import step
from daifugo_sim.core.cards import CARDS, REAL, Cards, jokers_in, subtract, union
from daifugo_sim.core.masks import Masks, deck_of, largest_hand, masks_of, most_held
from daifugo_sim.core.match.dealing import goes_round
from daifugo_sim.core.movegen import list_moves
from daifugo_sim.core.moves import (
    LONE_JOKER,
    MAX_MOVES,
    PASS,
    Move,
    cards,
    declared,
    has_joker,
    size,
)
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.core.table import Table, opening
from daifugo_sim.errors import IllegalMoveError, InputError, MalformedError
from daifugo_sim.notation.cards import format_cards, format_move, parse_cards, parse_move
from daifugo_sim.notation.faults import check_move, lacking_jokers
from daifugo_sim.notation.rules import RulesLike, rules_from

_USUAL_HAND = 14


def spelling_at(rules: Masks) -> str | None:
    """The `rules` argument with which `parse_move` reads plays under these rules."""
    return "uecda" if rules.declares else "sequence-jokers=beyond" if rules.beyond_ends else None


def most_cards(rules: Masks) -> int:
    """The most that a hand in a position may hold."""
    usual = _USUAL_HAND - rules.declares  # no sequence is longer than 13
    return most_held(rules) if rules.give else max(usual, largest_hand(rules))


def joined_cards(parts: Iterable[Cards], rules: Masks, twice: str) -> Cards:
    """Sets of cards as one, if a deck has them all. `twice` is the error for a repeated card."""
    whole, jokers = 0, 0
    for part in parts:
        if shared := whole & part & REAL:
            raise InputError(twice.format(format_cards(shared)))
        whole, jokers = union(whole, part), jokers + jokers_in(part)
    if reason := lacking_jokers(jokers, rules):
        raise MalformedError(f"{reason}.")
    return whole


def parse_hand(text: str, rules: Masks, least: int = 1) -> Cards:
    """The cards of a hand in play."""
    hand = joined_cards([parse_cards(text)], rules, "")
    if not least <= size(hand) <= most_cards(rules):
        raise InputError(f"A hand holds {least} to {most_cards(rules)} cards, not {size(hand)}.")
    return hand


def seats_in(texts: object) -> int:
    """How many players a list of hands is for."""
    if not isinstance(texts, list | tuple) or not 3 <= len(texts) <= MAX_SEATS:
        raise InputError("There must be a list of three to six hands, one for each seat.")
    return len(texts)


def parse_hands(
    texts: Sequence[str], rules: Masks, parse: Callable[[str], Cards]
) -> tuple[list[Cards], Cards]:
    """A hand for each seat, with no card in two of them; and all their cards."""
    if seats_in(texts) != rules.players:
        raise InputError(
            f"There are {len(texts)} hands for {rules.players} players. "
            f"For that table, add the rule players={len(texts)}."
        )
    hands = [parse(text) for text in texts]
    return hands, joined_cards(hands, rules, "Two seats hold {}.")


def parse_deal(texts: Sequence[str], rules: Masks) -> list[Cards]:
    """The deck less any blind cards, in hands of the sizes that dealing gives (C4, V1, V20)."""
    hands, dealt = parse_hands(texts, rules, parse_cards)
    missing = subtract(deck_of(rules), dealt)
    if size(missing) != rules.blind or has_joker(missing):
        blind = f", but under blind={rules.blind} must lack {rules.blind} real cards and no more"
        raise InputError(
            f"The deal lacks {format_cards(missing) or 'none'}{blind * (rules.blind > 0)}."
        )
    if not goes_round(hands, rules):
        share, extra = divmod(size(dealt), rules.players)
        sizes, due = [*map(size, hands)], [share + 1] * extra + [share] * (rules.players - extra)
        raise InputError(f"A deal gives {due} cards, in turn from any seat, not {sizes}.")
    return hands


def _after_play(table: Table, play: Move, rules: Masks) -> Table:
    """The table after a play that is not a last one, and after any choices that it brings."""
    table = step(table, CARDS, play, rules).table
    while table.owed:
        table = step(table, CARDS, LONE_JOKER, rules).table
    return table._replace(chosen=0)


def _tables_before(plays: Sequence[Move], revolution: bool, rules: Masks) -> list[Table]:
    """The empty tables from which some plays leave this order. Own rules may allow 0, or 2."""
    empty = [opening(0, 0, rules.players)._replace(revolution=each) for each in (0, 1)]
    after = functools.partial(_after_play, rules=rules)
    return [each for each in empty if functools.reduce(after, plays, each).revolution == revolution]


def _laid(plays: Sequence[Move], table: Table, rules: Masks) -> Table:
    """An empty table with some plays on it. If they could not lie there, it is an `InputError`."""
    for move in plays:
        if move == PASS:
            raise InputError("The table lists plays only. Leave the passes out.")
        try:
            check_move(cards(move), table, rules, move)
        except IllegalMoveError as error:
            raise InputError(
                f"That table could not have happened: {error}. List its plays oldest first."
            ) from None
        table = _after_play(table, move, rules)
        if table.top == PASS:
            raise InputError(
                f"That table could not have happened: {format_move(move)} clears it. "
                "List only the plays since it last cleared."
            )
    return table


def table_after(
    plays: str | Sequence[str], revolution: bool, rules: Masks, elsewhere: Cards
) -> tuple[Table, Cards]:
    """The table that these plays leave, oldest first, and their cards. It has no one's turn.

    `revolution` says whether one is in force now. `elsewhere` are cards that cannot be in them.
    """
    moves = [
        parse_move(text, spelling_at(rules))
        for text in ([plays] if isinstance(plays, str) else plays)
    ]
    twice = "{} is there twice. The deck has one of each."
    rules = rules._replace(skip=0)
    joined_cards([elsewhere, *map(cards, moves)], rules, twice)
    left = "no revolution" if revolution else "a revolution"
    refusal = InputError(f"That table could not have happened: those plays leave {left} in force.")
    tables = []
    for empty in _tables_before(moves, bool(revolution), rules):
        try:
            tables.append(_laid(moves, empty, rules))
        except InputError as error:
            refusal = error
    if not tables:
        raise refusal
    if tables[0].jack_back != tables[-1].jack_back:
        raise InputError(
            "Under these rules, the order after that table depends on whether a revolution came "
            "before it. Start a Game from the empty table, and make its plays."
        )
    return tables[0], joined_cards(map(cards, moves), rules, twice)


def moves(
    hand: str, table: str | Sequence[str] = (), *, revolution: bool = False, rules: RulesLike = None
) -> list[str]:
    """The legal moves of a hand, as text, in the order in which a strategy gets them.

    `table` has each play since the table last cleared, oldest first: locks and jack-back follow
    from them. `revolution` says that one is in force now.
    """
    masks = masks_of(rules_from(rules))
    held, buffer = parse_hand(hand, masks), np.empty(MAX_MOVES, np.int64)
    # A joker that has declared a suit on the table counts as that card (U7), and not as a joker.
    now, on_table = table_after(table, revolution, masks, held & REAL)
    joined_cards([held, on_table & REAL if declared(now.top) else on_table], masks, "")
    count = list_moves(held, now, masks, buffer)
    return [format_move(move) for move in buffer[:count].tolist()]
