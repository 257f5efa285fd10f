"""Why a move is illegal, in words."""

from daifugo_sim.core.cards import JOKER, SECOND_JOKER, Cards, jokers_in
from daifugo_sim.core.legality import Fault, fault, stronger
from daifugo_sim.core.masks import INNER, Masks
from daifugo_sim.core.match import is_gift
from daifugo_sim.core.moves import (
    JOKER_PAIR,
    LONE_JOKER,
    Move,
    cards,
    is_sequence,
    rank,
    size,
)
from daifugo_sim.core.table import Table
from daifugo_sim.errors import IllegalMoveError
from daifugo_sim.notation.cards import format_cards, format_move

_SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")


def locked_suits(table: Table) -> str:
    """The suits that are locked, in words."""
    return " and ".join(name for suit, name in enumerate(_SUIT_NAMES) if table.lock >> suit & 1)


def _shape(play: Move) -> str:
    if size(play) == 1:
        return "a single card"
    return f"a {'sequence' if is_sequence(play) else 'group'} of {size(play)}"


def _no_play(move: Move) -> IllegalMoveError:
    if move == cards(move):
        what = f"{move} is the bare bitboard of {format_cards(move)}"
    else:
        what = f"{move} is no group or sequence"
    return IllegalMoveError(f"{what}, and a move must be one of the legal moves themselves", "P1")


def lacking_jokers(count: int, rules: Masks) -> str:
    """Why there cannot be so many jokers, and the fix; or nothing, if there can."""
    if count <= rules.jokers:
        return ""
    deck = ("no joker", "one joker", "two jokers")[rules.jokers]
    fix = f"add the rule jokers={count}" if count <= 2 else "no deck has more"
    return f"That takes {count} JK, and the deck has {deck}: {fix}"


def _not_held(hand: Cards, move: Move, rules: Masks, clause: str) -> IllegalMoveError:
    if reason := lacking_jokers(jokers_in(move), rules):
        return IllegalMoveError(reason, "V2")
    missing = "a second JK" if hand & JOKER and cards(move) & ~hand == SECOND_JOKER else ""
    return IllegalMoveError(
        f"The player does not hold {missing or format_cards(move & ~hand)}", clause
    )


def _too_weak(move: Move, table: Table, rules: Masks) -> IllegalMoveError:
    text, top = format_move(move), format_move(table.top)
    if table.top == LONE_JOKER:
        return IllegalMoveError(f"{text} does not cover the lone joker", "C3")
    if table.top == JOKER_PAIR:
        return IllegalMoveError(f"{text} does not cover the pair of jokers", "V2")
    if stronger(table, rules._replace(no_overlap=0)) >> 4 * rank(move) & 1:
        return IllegalMoveError(f"{text} overlaps {top}", "V6")
    order = {
        (0, 0): "the order is normal",
        (1, 0): "the order is inverted by a revolution",
        (0, 1): "the order is inverted by jack-back",
        (1, 1): "jack-back undoes the revolution",
    }[table.revolution, table.jack_back]
    falls_short = "is weaker" if rules.equal_covers and not is_sequence(move) else "is not stronger"
    return IllegalMoveError(f"{text} {falls_short} than {top} while {order}", "P5")


def check_move(hand: Cards, table: Table, rules: Masks, move: Move) -> None:
    """Raise `IllegalMoveError` unless the move is legal."""
    match fault(hand, table, rules, move):
        case Fault.PASS_ON_LEAD:
            raise IllegalMoveError("The table is empty, and the leader may not pass", "P4")
        case Fault.NO_PLAY:
            raise _no_play(move)
        case Fault.BIG_GROUP:
            reason = f"{format_move(move)} is {_shape(move)}, and a group has 1 to 4 cards"
            raise IllegalMoveError(reason, "P1")
        case Fault.NO_SEQUENCES:
            raise IllegalMoveError(f"{format_move(move)} is a sequence, and there are none", "V3")
        case Fault.JOKER_MISPLACED:
            place = "at an end of" if rules.sequence_jokers == INNER else "in"
            raise IllegalMoveError(f"{format_move(move)} has a joker {place} a sequence", "V3")
        case Fault.NOT_HELD:
            raise _not_held(hand, move, rules, "C4")
        case Fault.WRONG_SHAPE:
            raise IllegalMoveError(
                f"{format_move(move)} is {_shape(move)}, but {format_move(table.top)} can only "
                f"be covered by {_shape(table.top)}",
                "P5",
            )
        case Fault.TOO_WEAK:
            raise _too_weak(move, table, rules)
        case Fault.LOCKED:
            raise IllegalMoveError(
                f"{format_move(move)} breaks the lock on {locked_suits(table)}", "H2"
            )


def check_gift(hand: Cards, count: int, rules: Masks, gift: Cards) -> None:
    """Raise `IllegalMoveError` unless these are `count` cards of the hand."""
    if not is_gift(gift, count):
        given = format_cards(gift) if 0 < gift < 1 << 59 else gift or "pass"
        wanted = "2 cards" if count == 2 else "1 card"
        raise IllegalMoveError(f"The player must give back {wanted}, not {given}", "M4")
    if cards(gift) & ~hand:
        raise _not_held(hand, gift, rules, "M4")
