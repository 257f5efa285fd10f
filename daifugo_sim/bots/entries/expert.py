"""`expert`, for many decisions at once."""

from daifugo_sim.bots.evaluator.choosing import experts_move
from daifugo_sim.bots.evaluator.evaluation import (
    EVALUATION,
    add_decision,
    clear,
    evaluate,
    has_room,
)
from daifugo_sim.bots.evaluator.weights import weights_for
from daifugo_sim.bots.expert import expert
from daifugo_sim.core.match.calling import moves_in, question_at, view_for
from daifugo_sim.jit.addresses import value_at
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import on_stack

_PATIENCE, _NOISE, _WEIGHTS, _LEVEL = map(
    [*expert.parameters].index, ("patience", "noise", "weights", "level")
)


def entry(questions: int, waiting: int) -> int:
    """Answer in rounds. Each takes those with the parameters of the first, while there is room."""
    evaluation = on_stack(EVALUATION)
    while waiting:
        first, taken = question_at(questions, lowest_index(waiting)), 0
        clear(evaluation)
        for index in members_of(waiting):
            question = question_at(questions, index)
            if question.values == first.values and has_room(evaluation, question.count):
                add_decision(evaluation, view_for(question), moves_in(question), 0)
                taken |= 1 << index
        weights = weights_for(view_for(first), int(value_at(first.values, _WEIGHTS)))
        evaluate(evaluation, view_for(first), weights)
        patience, noise = value_at(first.values, _PATIENCE), value_at(first.values, _NOISE)
        level = int(value_at(first.values, _LEVEL))
        for decision, index in enumerate(members_of(taken)):
            question = question_at(questions, index)
            question.answer = experts_move(
                view_for(question), evaluation, decision, patience, noise, level
            )
        waiting ^= taken
    return 0
