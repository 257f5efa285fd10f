"""What a match keeps of its choices in mid-hand (V15): the list of them, and who knows what.

A given card is seen by two seats only. The list has it, but lies outside all that a seat is shown.
What each giver still knows is kept instead as, for each seat, the cards that this seat may hold. At
first that is the taker alone. Each time that a seat which may hold a card gives one unseen, its
taker may hold that card too.
"""

import numpy as np

from daifugo_sim.core.cards import JOKER, JOKERS, REAL, Cards, jokers_in, jokers_of, subtract, union
from daifugo_sim.core.choices import (
    BOMB,
    GIVE,
    Choice,
    as_listed,
    bombed_cards,
    move_cards,
    packed_choice,
    unpacked_choice,
)
from daifugo_sim.core.masks import Masks
from daifugo_sim.core.moves import Move, as_group, cards
from daifugo_sim.core.seats import MAX_SEATS, seat_bit
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record

_CARD_SHIFT, _TURN_SHIFT = 12, 18  # in a word of the list, above its packed `Choice`


@jitable
def forget_choices(match: Record) -> None:
    """Clear all that the choices of an earlier hand have left."""
    seen = match.seen
    seen.givers = seen.takers = seen.handed_in = 0
    for seat in range(MAX_SEATS):
        seen.discarded[seat] = seen.handed_on[seat] = match.handed_in[seat] = 0
        for holder in range(MAX_SEATS):
            match.handed_on[seat, holder] = 0


@jitable
def _lose_track_of_jokers(match: Record, knower: int, seat: int, shown: Cards) -> None:
    """Jokers are alike, so any that a seat shows may be those that the `knower` was following."""
    gone = min(jokers_in(shown), jokers_in(match.handed_on[knower, seat]))
    for holder in range(MAX_SEATS if gone else 0):
        followed = match.handed_on[knower, holder]
        left = max(0, jokers_in(followed) - gone)
        match.handed_on[knower, holder] = followed & REAL | jokers_of(left)


@jitable
def spend(match: Record, seat: int, spent: Cards, rules: Masks) -> None:
    """Take from a seat's hand the cards that it plays."""
    match.hands[seat] = subtract(match.hands[seat], spent)
    for knower in range(rules.players if rules.give and spent >= JOKER else 0):
        _lose_track_of_jokers(match, knower, seat, spent)


@jitable
def _follow_gift(match: Record, giver: int, taker: int, card: Cards, players: int) -> None:
    """Bring what each seat knows up to date, as a card is given."""
    for knower in range(players):
        if knower == taker:
            _lose_track_of_jokers(match, knower, giver, card)
        elif knower != giver:
            match.handed_on[knower, taker] |= match.handed_on[knower, giver]
        match.handed_on[giver, knower] &= ~card | JOKERS  # if it had gone round and come back
    match.handed_on[giver, taker] = union(match.handed_on[giver, taker], card)
    match.handed_in[taker] = union(match.handed_in[taker], card)
    match.seen.givers |= seat_bit(giver)
    match.seen.takers |= seat_bit(taker)


@jitable
def make_choice(match: Record, choice: Choice, move: Move, turn: int, number: int) -> int:
    """Move the cards of a legal choice, which is this `number` of the hand's, and note it.

    It gives the seats that are left with no cards.
    """
    seen, players = match.seen, match.seen.rules.players
    move = as_listed(move, choice.kind)
    word = packed_choice(choice) | lowest_index(move) << _CARD_SHIFT | turn << _TURN_SHIFT
    match.chosen[number] = word
    if choice.kind == BOMB:
        for seat in members_of(choice.targets):
            seen.discarded[seat] |= match.hands[seat] & bombed_cards(move)
    elif choice.kind == GIVE:
        _follow_gift(match, choice.seat, lowest_index(choice.targets), cards(move), players)
    else:
        seen.discarded[choice.seat] = union(seen.discarded[choice.seat], cards(move))
        for knower in range(players):
            _lose_track_of_jokers(match, knower, choice.seat, cards(move))
    return move_cards(match.hands, choice, move)


@jitable
def choice_made(match: Record, number: int) -> tuple[Choice, Move, int]:
    """One of the hand's choices so far, with its move and the number of turns before it."""
    word = int(np.int64(match.chosen[number]))
    return unpacked_choice(word), as_group(1 << ((word >> _CARD_SHIFT) & 63)), word >> _TURN_SHIFT


@jitable
def show_gifts(match: Record, seat: int) -> None:
    """Put in `match.seen`, which must have its unseen cards, what a seat knows of given cards."""
    match.seen.handed_in = match.handed_in[seat]
    for holder in range(MAX_SEATS):
        followed = 0 if holder == seat else match.handed_on[seat, holder]
        match.seen.handed_on[holder] = followed & match.seen.unseen
