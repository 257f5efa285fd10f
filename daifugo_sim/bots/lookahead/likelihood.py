"""How well a guess at the rivals' cards explains their turns, if they play like the evaluator."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.evaluation import evaluate, softmax
from daifugo_sim.bots.lookahead.clues import played_by_seat
from daifugo_sim.bots.lookahead.playout import blind_in, enter
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.core.advance import step
from daifugo_sim.core.cards import REAL, subtract, union
from daifugo_sim.core.masks import deck_of
from daifugo_sim.core.match.phases import Phase, expect
from daifugo_sim.core.match.transitions import list_choices, show
from daifugo_sim.core.moves import DECLARED_SHIFT, cards, size
from daifugo_sim.core.table import opening, read_table, write_table
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record
from daifugo_sim.view.view import view_in

# Real rivals are not the evaluator, so its policy is flattened, and mixed with a uniform one.
_TEMPERATURE = 7.0
_UNIFORM_SHARE = 0.35
_ALL_BUT_SUITS = ((1 << DECLARED_SHIFT) - 1) & ~REAL  # a move's jokers, rank and kind


@jitable
def _move_probability(work: Record, seat: int, move: int, weights: Shorts) -> float:
    """The probability that `seat`, whose turn it is in `work`, makes this move, in any suits."""
    match, evaluation = work.match, work.evaluation
    moves = work.moves[: list_choices(match, match.seen.rules, work.moves)]
    if len(moves) == 1:
        return 1.0
    show(match, seat, match.seen.rules)
    count = evaluate(view_in(match.seen, match.scratch[0]), moves, 0, weights, evaluation)
    softmax(evaluation, count, _TEMPERATURE)
    probability = 0.0
    for index in range(count):
        other = evaluation.moves[index]
        is_alike = (size(other) == size(move)) & (((other ^ move) & _ALL_BUT_SUITS) == 0)
        probability += evaluation.logits[index] * is_alike
    return _UNIFORM_SHARE / len(moves) + (1 - _UNIFORM_SHARE) * probability


@jitable
def weigh(
    work: Record, seen: Record, worlds: Worlds, weights: Shorts, likelihoods: NDArray[np.float64]
) -> None:
    """Fill in each world's likelihood: the probability of the rivals' turns, given its cards.

    The hand is replayed from its start in each world. If it began midway, or has had a choice in
    mid-hand, every likelihood is 1.
    """
    enter(work, seen)
    match, now, players = work.match, read_table(seen.table), seen.rules.players
    expect(match.seen, Phase.PLAY.value, 0)
    likelihoods[:] = 1
    played = played_by_seat(seen)
    missing = size(deck_of(seen.rules)) - size(seen.hand) - size(seen.unseen)
    for each in played:
        missing -= size(each)
    for world in range(len(worlds) if now.turn and not (missing or now.chosen) else 0):
        # Give each seat back the cards that it has played.
        unheld = seen.unseen
        for seat in range(players):
            match.hands[seat] = union(int(worlds[world, seat]), int(played[seat]))
            unheld = unheld if seat == seen.seat else subtract(unheld, int(worlds[world, seat]))
        match.blind = 0 if now.defender & ~now.alive else blind_in(seen, worlds[world])
        if now.defender & ~now.alive:  # H4: the cards that nobody holds are a fallen Millionaire's
            fallen = lowest_index(now.defender)
            match.hands[fallen] = union(int(match.hands[fallen]), unheld)

        table = opening(seen.turns[0, 0], now.defender, players)
        for turn in range(now.turn):
            seat, move = seen.turns[turn, 0], int(seen.turns[turn, 1])
            if seat != table.seat:
                break
            hand = int(match.hands[seat])
            if seat != seen.seat and seen.counts[seat]:
                write_table(match.seen.table, table)
                likelihoods[world] *= _move_probability(work, seat, move, weights)
            table = step(table, hand, move, seen.rules).table
            match.hands[seat] = subtract(hand, cards(move))
        if table[:] != now[:]:  # the turns do not lead here from the start of a hand
            likelihoods[:] = 1
            return
