"""The fast path for line-ups of `random` and `greedy` alone: one match in each vector lane.

It shares the deal, the step and the yardsticks' moves with `loop`, and the tests hold the two
equal match for match. Lanes start each hand together, so dealing is vectorised as well.
"""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.bits import where
from daifugo_sim.core.cards import JOKER, earliest, strongest
from daifugo_sim.core.compiling import jitable, kernel
from daifugo_sim.core.dealing import (
    Hands,
    deal,
    deals_for,
    first_table,
    holder,
    later_table,
    seating_for,
    traders,
)
from daifugo_sim.core.lanes import WIDTH, lane, lane_numbers
from daifugo_sim.core.outcome import outcome
from daifugo_sim.core.playout import hand_of, play_out, toggled
from daifugo_sim.core.streams import CHOICES, decision_stream, stream_for
from daifugo_sim.core.table import NO_EXCHANGE, SEATS, of_seat, seat_bit
from daifugo_sim.core.uniform import random_gift


@jitable
def _exchange(
    hands: Hands, titles: int, random_seats: int, choices: int, hand_number: int
) -> Hands:
    for count in range(1, 3):
        upper, lower = traders(titles, count)
        tribute = strongest(hand_of(hands, lower), count)
        held = hand_of(hands, upper) | tribute
        drawn = random_gift(held, count, decision_stream(choices, hand_number, 0, count))
        moved = tribute ^ where(random_seats & seat_bit(upper), drawn, earliest(held, count))
        hands = toggled(toggled(hands, upper, moved), lower, moved)
    return hands


@kernel
def play_in_lockstep(
    seed: int,
    first: int,
    balanced: int,
    rules: int,
    random_players: int,
    seatings: NDArray[np.uint8],
    outcomes: NDArray[np.uint32],
) -> None:
    """Fill a row of `seatings` and `outcomes` for each match from number `first` on.

    Bit n of `random_players` is set if player n is `random`.
    """
    matches, hand_count = outcomes.shape
    for row in range(0, matches, WIDTH):
        wanted = min(WIDTH, matches - row)
        number = first + row + lane_numbers()
        seating = seating_for(seed, number, balanced)
        deals, choices = deals_for(seed, number, balanced), stream_for(seed, CHOICES, number)
        titles = random_seats = number & 0
        for seat in range(SEATS):
            random_seats |= where(random_players >> of_seat(seating, seat) & 1, seat_bit(seat), 0)

        for hand_number in range(1, hand_count + 1):
            dealt = hands = deal(deals, hand_number)
            table = first_table(hands) if hand_number == 1 else later_table(titles, rules)
            if hand_number > 1 and not rules & NO_EXCHANGE:
                hands = _exchange(hands, titles, random_seats, choices, hand_number)
            table = play_out(hands, table, rules, random_seats, choices, hand_number)
            titles = table.titles
            packed = outcome(table, holder(dealt, JOKER), holder(hands, JOKER))
            for each in range(wanted):
                outcomes[row + each, hand_number - 1] = lane(packed, each)
        for each in range(wanted):
            seatings[row + each] = lane(seating, each)
