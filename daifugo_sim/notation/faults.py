"""Why a move is illegal, in words."""

from daifugo_sim.core.cards import DECK, Cards
from daifugo_sim.core.legality import Fault, fault
from daifugo_sim.core.moves import LONE_JOKER, Move, as_group, cards, is_sequence, size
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
    if 0 < move <= DECK:
        what = f"{move} is the bare bitboard of {format_cards(move)}"
    else:
        what = f"{move} is no group or sequence"
    return IllegalMoveError(f"{what}, and a move must be one of the legal moves themselves", "P1")


def _too_weak(move: Move, table: Table) -> IllegalMoveError:
    if table.top == LONE_JOKER:
        return IllegalMoveError(f"{format_move(move)} does not cover the lone joker", "C3")
    order = {
        (0, 0): "the order is normal",
        (1, 0): "the order is inverted by a revolution",
        (0, 1): "the order is inverted by jack-back",
        (1, 1): "jack-back undoes the revolution",
    }[table.revolution, table.jack_back]
    return IllegalMoveError(
        f"{format_move(move)} is not stronger than {format_move(table.top)} while {order}", "P5"
    )


def check_move(hand: Cards, table: Table, rules: int, move: Move) -> None:
    """Raise `IllegalMoveError` unless the move is legal."""
    match fault(hand, table, rules, move):
        case Fault.PASS_ON_LEAD:
            raise IllegalMoveError("The table is empty, and the leader may not pass", "P4")
        case Fault.NO_PLAY:
            raise _no_play(move)
        case Fault.NOT_HELD:
            raise IllegalMoveError(f"The player does not hold {format_cards(move & ~hand)}", "C4")
        case Fault.WRONG_SHAPE:
            raise IllegalMoveError(
                f"{format_move(move)} is {_shape(move)}, but {format_move(table.top)} can only "
                f"be covered by {_shape(table.top)}",
                "P5",
            )
        case Fault.TOO_WEAK:
            raise _too_weak(move, table)
        case Fault.LOCKED:
            raise IllegalMoveError(
                f"{format_move(move)} breaks the lock on {locked_suits(table)}", "H2"
            )


def check_gift(hand: Cards, count: int, gift: Cards) -> None:
    """Raise `IllegalMoveError` unless these are `count` cards of the hand."""
    is_gift = gift == cards(gift) or gift == as_group(cards(gift))
    if not is_gift or size(gift) != count:
        given = format_cards(gift) if 0 < gift < 1 << 58 else gift or "pass"
        wanted = "2 cards" if count == 2 else "1 card"
        raise IllegalMoveError(f"The player must give back {wanted}, not {given}", "M4")
    if cards(gift) & ~hand:
        raise IllegalMoveError(f"The player does not hold {format_cards(gift & ~hand)}", "M4")
