"""Why a move is illegal, in words."""

from daifugo_sim.core.cards import JOKER, SECOND_JOKER, Cards, jokers_in
from daifugo_sim.core.choices import is_choice
from daifugo_sim.core.legality import Fault, fault, is_stronger
from daifugo_sim.core.masks import INNER, Masks
from daifugo_sim.core.match.exchange import is_gift
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.moves import (
    JOKER_PAIR,
    LONE_JOKER,
    Move,
    as_group,
    cards,
    is_sequence,
    rank,
    size,
)
from daifugo_sim.core.table import Table
from daifugo_sim.errors import IllegalMoveError
from daifugo_sim.notation.cards import format_cards, format_move, plays_of
from daifugo_sim.notation.turns import VERBS, format_turn

_SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
_AT_THE_CONTEST = {"C1": "U15", "C3": "U12", "C4": "U3", "P1": "U5", "P2": "U6", "P5": "U9"}
_AT_THE_CONTEST |= {"T1": "U16", "T2": "U11", "M1": "U18", "M2": "U4", "M3": "U21", "M4": "U22"}
_AT_THE_CONTEST |= {"H2": "U13", "H3": "U12", "V2": "U2", "V6": "U9", "V8": "U14", "V13": "U4"}


def cited(clause: str, rules: Masks) -> str:
    """A clause, or under `uecda` the contest's own on that matter."""
    return _AT_THE_CONTEST.get(clause, clause) if rules.declares else clause


def locked_suits(table: Table) -> str:
    """The suits that are locked, in words."""
    return " and ".join(name for suit, name in enumerate(_SUIT_NAMES) if (table.lock >> suit) & 1)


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
    if rules.declares:
        return f"That takes {count} JK, and under uecda the deck has one"
    fix = f"add the rule jokers={count}" if count <= 2 else "no deck has more"
    return f"That takes {count} JK, and the deck has {deck}: {fix}"


def _not_held(hand: Cards, move: Move, rules: Masks, clause: str) -> IllegalMoveError:
    if reason := lacking_jokers(jokers_in(move), rules):
        return IllegalMoveError(reason, "V2")
    lacks_second_joker = hand & JOKER and (cards(move) & ~hand) == SECOND_JOKER
    lacked = "a second JK" if lacks_second_joker else format_cards(move & ~hand)
    return IllegalMoveError(f"The player does not hold {lacked}", clause)


def _too_weak(move: Move, table: Table, rules: Masks) -> IllegalMoveError:
    text, top = format_move(move), format_move(table.top)
    if table.top == LONE_JOKER:
        return IllegalMoveError(f"{text} does not cover the lone joker", "C3")
    if table.top == JOKER_PAIR:
        return IllegalMoveError(f"{text} does not cover the pair of jokers", "V2")
    if is_stronger(move, table, rules._replace(rank_lock=0)):
        return IllegalMoveError(f"{text} is not next in rank to {top}, as the lock asks", "V16")
    if is_stronger(move, table, rules._replace(no_overlap=0)):
        return IllegalMoveError(f"{text} overlaps {top}", "V6")
    if table.rank_lock and rank(move) == rank(table.top):
        return IllegalMoveError(f"{text} is not stronger than {top}, as the lock asks", "V16")
    order = {
        (0, 0): "the order is normal",
        (1, 0): "the order is inverted by a revolution",
        (0, 1): "the order is inverted by jack-back",
        (1, 1): "jack-back undoes the revolution",
    }[table.revolution, table.jack_back]
    falls_short = "is weaker" if rules.equal_covers and not is_sequence(move) else "is not stronger"
    return IllegalMoveError(f"{text} {falls_short} than {top} while {order}", "P5")


def _why_illegal(hand: Cards, table: Table, rules: Masks, move: Move) -> IllegalMoveError | None:
    match fault(hand, table, rules, move):
        case Fault.PASS_ON_LEAD:
            return IllegalMoveError("The table is empty, and the leader may not pass", "P4")
        case Fault.NO_PLAY:
            return _no_play(move)
        case Fault.BIG_GROUP:
            reason = f"{format_move(move)} is {_shape(move)}, and a group has 1 to 4 cards"
            return IllegalMoveError(reason, "P1")
        case Fault.NO_SEQUENCES:
            return IllegalMoveError(f"{format_move(move)} is a sequence, and there are none", "V3")
        case Fault.JOKER_MISPLACED:
            place = "at an end of" if rules.sequence_jokers == INNER else "in"
            return IllegalMoveError(f"{format_move(move)} has a joker {place} a sequence", "V3")
        case Fault.UNDECLARED:
            example = format_move(plays_of(cards(move), at_the_contest=True)[0])
            return IllegalMoveError(f"The joker must declare its suit, as in {example}", "U5")
        case Fault.ONLY_AT_THE_CONTEST:
            return IllegalMoveError(f"{format_move(move)} is a play only under uecda", "P1")
        case Fault.BEYOND_THE_ENDS:
            reason = "is a play only under uecda or sequence-jokers=beyond"
            return IllegalMoveError(f"{format_move(move)} {reason}", "P2")
        case Fault.BANNED:
            return IllegalMoveError(f"A rule of this table bans {format_move(move)}", "V21")
        case Fault.NOT_HELD:
            return _not_held(hand, move, rules, "U24" if rules.declares else "C4")
        case Fault.WRONG_SHAPE:
            return IllegalMoveError(
                f"{format_move(move)} is {_shape(move)}, but {format_move(table.top)} can only "
                f"be covered by {_shape(table.top)}",
                "P5",
            )
        case Fault.TOO_WEAK:
            return _too_weak(move, table, rules)
        case Fault.LOCKED:
            reason = f"{format_move(move)} breaks the lock on {locked_suits(table)}"
            return IllegalMoveError(reason, "V17" if rules.partial_lock else "H2")
    return None


def check_move(hand: Cards, table: Table, rules: Masks, move: Move) -> None:
    """Raise `IllegalMoveError` unless the move is legal."""
    if error := _why_illegal(hand, table, rules, move):
        raise IllegalMoveError(error.reason, cited(error.clause, rules))


def check_gift(hand: Cards, count: int, rules: Masks, gift: Cards) -> None:
    """Raise `IllegalMoveError` unless these are `count` cards of the hand."""
    if not is_gift(gift, count, gift):
        given = format_cards(gift) if 0 < gift < (1 << 59) else gift or "pass"
        wanted = "1 card" if count == 1 else f"{count} cards"
        raise IllegalMoveError(
            f"The player must give back {wanted}, not {given}", cited("M4", rules)
        )
    if cards(gift) & ~hand:
        raise _not_held(hand, gift, rules, cited("M4", rules))


def check_kind(due: int, kind: int, move: Move) -> None:
    """Raise `IllegalMoveError` if a turn is of another kind than the one that is `due`."""
    if kind == due:
        return
    made = format_turn(kind, move)
    if due not in VERBS:
        raise IllegalMoveError(f"No choice is due, so the player cannot {made}", "V15")
    example = format_turn(due, as_group(1 << 4 * 2))
    raise IllegalMoveError(f"A choice is due, such as {example}, and not {made}", "V15")


def check_choice(hand: Cards, kind: int, rules: Masks, move: Move) -> None:
    """Raise `IllegalMoveError` unless this is a legal choice of that kind."""
    if not is_choice(move, move, kind):
        given = format_cards(move) if 0 < move < (1 << 59) else move or "pass"
        what = "name a rank by one card" if kind == Phase.BOMB else f"{VERBS[kind]} one card"
        raise IllegalMoveError(f"The player must {what}, not {given}", "V15")
    if not is_choice(move, hand, kind):
        raise _not_held(hand, move, rules, "V15")
