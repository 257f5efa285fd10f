"""Many games, each with a learner in seat 0, stepped in one compiled call."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.calling import view_of
from daifugo_sim.core.cards import together
from daifugo_sim.core.deciding import HAND_OVER, ILLEGAL, SEATED, play_on
from daifugo_sim.core.match import apply, deal_next, look, start_match
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import cards
from daifugo_sim.core.state import MATCH, OFFER, Record, record_type
from daifugo_sim.env import observations
from daifugo_sim.env.actions import fill_mask
from daifugo_sim.env.rewards import earned
from daifugo_sim.jit.compiling import jitable, kernel

LEARNER, NO_GAME = 0, -1

GAME = record_type(
    "number",  # of its match
    "over",
    "chosen",  # the first card of a gift of two
    match=MATCH,
    offer=OFFER,
)

SHARED = record_type(
    "seed",
    "for_wins",
    "current",  # the game being stepped, if any, so that a failure can be placed
    seated=SEATED,
)


@jitable
def _play_to_learner(game: Record, shared: Record, stride: int) -> int:
    """Play until the learner has a choice or the match ends. A game that is over starts anew."""
    match, seen, is_new = game.match, game.match.seen, game.over
    while True:
        if game.over:
            game.number += stride
            game.over = game.chosen = 0
            start_match(match, shared.seed, game.number, 0, seen.rules.players)
            deal_next(match, seen.rules)
        status = play_on(match, shared.seated, game.offer)
        if status != HAND_OVER:
            return status
        if seen.hand_number < seen.hand_count:
            deal_next(match, seen.rules)
        else:
            game.over = 1
            if not is_new:  # else the learner never had a choice, and there is no episode in it
                return status


@kernel
def step_games(
    games: NDArray[np.record],
    shared: Record,
    moves: Moves,
    seen: NDArray[np.int16],
    masks: NDArray[np.bool_],
    rewards: NDArray[np.float64],
    ended: NDArray[np.bool_],
) -> bool:
    """Make a legal move in each game, and say whether the opponents kept to the rules too.

    `masks` must be as the last call left it: only the marks that it made are cleared.
    """
    for index in range(len(games)):
        game, mask = games[index], masks[index]
        match, points, paid = game.match, game.match.seen.points, 0.0
        shared.current = index
        mask[0] = False
        if not game.over:
            for each in range(game.offer.count):
                mask[game.offer.moves[each]] = False
            paid, move = earned(points, LEARNER, shared.for_wins, False), moves[index]
            if match.seen.to_give == 2 and not game.chosen:
                game.chosen = cards(move)
            else:
                apply(match, together(move, game.chosen))
                game.chosen = 0
        is_new = game.over
        if _play_to_learner(game, shared, len(games)) == ILLEGAL:
            return False

        rewards[index] = 0 if is_new else earned(points, LEARNER, shared.for_wins, game.over) - paid
        ended[index] = game.over
        if game.over:
            look(match, LEARNER, match.seen.rules)
            mask[0] = True  # the next action is ignored, but a sampler needs one to choose
        else:
            fill_mask(match, game.offer, game.chosen, mask)
        observations.write(view_of(match.seen, match.scratch[LEARNER]), game.chosen, seen[index])
    shared.current = NO_GAME
    return True
