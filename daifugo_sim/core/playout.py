"""Hands played out by the yardsticks, all in registers: one game, or one in each lane."""

from daifugo_sim.core.bits import any_lane, where
from daifugo_sim.core.cards import Cards
from daifugo_sim.core.compiling import jitable
from daifugo_sim.core.dealing import Hands
from daifugo_sim.core.greedy import greedy_move
from daifugo_sim.core.moves import PASS, cards
from daifugo_sim.core.streams import decision_stream
from daifugo_sim.core.table import Table, in_play, seat_bit, step
from daifugo_sim.core.uniform import random_move


@jitable
def hand_of(hands: Hands, seat: int) -> Cards:
    """`hands[seat]`, where each lane may ask for another seat."""
    return where(seat & 2, where(seat & 1, hands[3], hands[2]), where(seat & 1, hands[1], hands[0]))


@jitable
def toggled(hands: Hands, seat: int, moved: Cards) -> Hands:
    """The hands after `moved` leaves one seat, or comes to it."""
    return (
        hands[0] ^ where(seat == 0, moved, 0),
        hands[1] ^ where(seat == 1, moved, 0),
        hands[2] ^ where(seat == 2, moved, 0),
        hands[3] ^ where(seat == 3, moved, 0),
    )


@jitable
def play_out(
    hands: Hands, table: Table, rules: int, random_seats: int, choices: int, hand_number: int
) -> Table:
    """The table at the end of the hand, with `random` in a set of seats and `greedy` in the rest.

    Lanes that finish early pass until the last is done.
    """
    any_random, any_greedy = any_lane(random_seats), any_lane(table.alive & ~random_seats)
    while any_lane(in_play(table)):
        hand = hand_of(hands, table.seat)
        move = hand & 0
        if any_greedy:
            move = greedy_move(hand, table, rules)
        if any_random:
            stream = decision_stream(choices, hand_number, table.turn, 0)
            is_random = random_seats & seat_bit(table.seat)
            move = where(is_random, random_move(hand, table, rules, stream), move)
        move = where(in_play(table), move, PASS)
        hands = toggled(hands, table.seat, cards(move))
        table = step(table, hand, move, rules)
    return table
