"""How well a guess at the rivals' cards explains their turns, if they play like the evaluator."""

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.choosing import softmax
from daifugo_sim.bots.evaluator.evaluation import (
    EVALUATION,
    Floats,
    add_decision,
    clear,
    evaluate,
    has_room,
    judged,
)
from daifugo_sim.bots.lookahead.clues import played_by_seat
from daifugo_sim.bots.lookahead.sampling import Worlds
from daifugo_sim.core.advance import step
from daifugo_sim.core.cards import REAL, subtract, union
from daifugo_sim.core.masks import deck_of
from daifugo_sim.core.match.imagining import enter, unheld_in
from daifugo_sim.core.match.memory import MATCH
from daifugo_sim.core.match.phases import Phase, expect
from daifugo_sim.core.match.transitions import list_choices, show
from daifugo_sim.core.moves import DECLARED_SHIFT, MAX_MOVES, cards, size
from daifugo_sim.core.table import opening, read_table, write_table
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.lanes import WIDTH
from daifugo_sim.jit.records import Record, record_type
from daifugo_sim.view.view import view_in

# Real rivals are not the evaluator, so its policy is flattened, and mixed with a uniform one.
_TEMPERATURE = 7.0
_UNIFORM_SHARE = 0.35
_ALL_BUT_SUITS = ((1 << DECLARED_SHIFT) - 1) & ~REAL  # a move's jokers, rank and kind


WORKSPACE = record_type(
    evaluation=EVALUATION,
    match=MATCH,
    moves=(np.int64, MAX_MOVES),
    worlds=(np.int64, WIDTH),  # of each decision in the evaluation
    choices=(np.int64, WIDTH),  # and how many legal moves it had
)


@jitable
def _probability(evaluation: Record, decision: int, choices: int, move: int) -> float:
    """The probability of a move, in any suits, in a decision between so many `choices`."""
    candidates, probabilities = judged(evaluation, decision)
    softmax(probabilities, _TEMPERATURE)
    probability = 0.0
    for index, other in enumerate(candidates):
        is_alike = (size(other) == size(move)) & (((other ^ move) & _ALL_BUT_SUITS) == 0)
        probability += probabilities[index] * is_alike
    return _UNIFORM_SHARE / choices + (1 - _UNIFORM_SHARE) * probability


@jitable
def _weigh_turn(
    work: Record, hands: Worlds, seat: int, move: int, weights: Shorts, likelihoods: Floats
) -> None:
    """Multiply each world's likelihood by the probability of a move at the table in `work`.

    `hands` has a row for each world: each seat's cards, and then those that are blind.
    """
    match, evaluation, rules = work.match, work.evaluation, work.match.seen.rules
    world = 0
    while world < len(hands):
        clear(evaluation)
        while world < len(hands):
            for each in range(rules.players):
                match.hands[each] = hands[world, each]
            match.blind = hands[world, rules.players]
            count = list_choices(match, rules, work.moves)
            if not has_room(evaluation, count):
                break
            if count > 1:
                show(match, seat, rules)
                view = view_in(match.seen, match.scratch[0])
                decision = add_decision(evaluation, view, work.moves[:count], 0)
                work.worlds[decision], work.choices[decision] = world, count
            world += 1
        evaluate(evaluation, view_in(match.seen, match.scratch[0]), weights)
        for decision in range(evaluation.decisions):
            probability = _probability(evaluation, decision, work.choices[decision], move)
            likelihoods[work.worlds[decision]] *= probability


@jitable
def _hands_at_the_start(seen: Record, worlds: Worlds, played: NDArray[np.int64]) -> Worlds:
    """Each world's hands with the cards that they have `played`, and then its blind cards."""
    now, players = read_table(seen.table), seen.rules.players
    hands = np.empty((len(worlds), players + 1), np.int64)
    for world in range(len(worlds)):
        unheld = seen.unseen
        for seat in range(players):
            hands[world, seat] = union(int(worlds[world, seat]), int(played[seat]))
            unheld = unheld if seat == seen.seat else subtract(unheld, int(worlds[world, seat]))
        hands[world, players] = 0 if now.defender & ~now.alive else unheld_in(seen, worlds[world])
        if now.defender & ~now.alive:  # H4: the cards that nobody holds are a fallen Millionaire's
            fallen = lowest_index(now.defender)
            hands[world, fallen] = union(int(hands[world, fallen]), unheld)
    return hands


@jitable
def weigh(work: Record, seen: Record, worlds: Worlds, weights: Shorts, likelihoods: Floats) -> None:
    """Fill in each world's likelihood: the probability of the rivals' turns, given its cards.

    The hand is replayed from its start, each turn in all the worlds at once. If it began midway, or
    has had a choice in mid-hand, every likelihood is 1.
    """
    match, now = work.match, read_table(seen.table)
    likelihoods[:] = 1
    played = played_by_seat(seen)
    missing = size(deck_of(seen.rules)) - size(seen.hand) - size(seen.unseen)
    for each in played:
        missing -= size(each)
    if missing or now.chosen or not (now.turn and len(worlds)):
        return
    enter(match, seen)
    expect(match.seen, Phase.PLAY.value, 0)
    hands = _hands_at_the_start(seen, worlds, played)
    table = opening(seen.turns[0, 0], now.defender, seen.rules.players)
    for turn in range(now.turn):
        seat, move = seen.turns[turn, 0], int(seen.turns[turn, 1])
        if seat != table.seat:
            break
        if seat != seen.seat and seen.counts[seat]:
            write_table(match.seen.table, table)
            _weigh_turn(work, hands, seat, move, weights, likelihoods)
        table = step(table, int(hands[0, seat]), move, seen.rules).table  # it is alike in all
        for world in range(len(hands)):
            hands[world, seat] = subtract(int(hands[world, seat]), cards(move))
    if table[:] != now[:]:  # the turns do not lead here from the start of a hand
        likelihoods[:] = 1
