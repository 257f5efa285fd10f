"""A fast, strong player: the evaluator's first choice."""

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.choices import is_choosing, sensible_choice
from daifugo_sim.bots.evaluator.choosing import best_gift, experts_move
from daifugo_sim.bots.evaluator.evaluation import (
    EVALUATION,
    add_decision,
    clear,
    evaluate,
    has_room,
    judge_alone,
)
from daifugo_sim.bots.evaluator.weights import SHIPPED, weights_for
from daifugo_sim.core.match.calling import JOINT_ENTRIES, moves_in, question_at, viewer_for
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.addresses import value_at
from daifugo_sim.jit.bits import lowest_index
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.members import members_of
from daifugo_sim.jit.records import Record, on_stack


def give_back(view: ds.View, gifts: ds.Moves, weights: int = SHIPPED) -> int:
    """The gift of the card that `expert` will miss least, and then of the next."""
    if is_choosing(view):
        return sensible_choice(view, gifts)
    evaluation = on_stack(EVALUATION)
    return best_gift(view, gifts, weights_for(view, weights), evaluation)


@ds.strategy(give_back=give_back, ranges={"patience": (-10, 10), "noise": (0, 10)})
def expert(
    view: ds.View,
    moves: ds.Moves,
    patience: float = 0.0,
    noise: float = 0.0,
    weights: int = SHIPPED,
) -> int:
    """Counts cards, plans its finish, and weighs the rest as it learnt to in self-play.

    `patience` is added to the worth of the pass. With a `noise` of 1, it draws each move by its
    odds instead of taking the best. `weights` is a file from `daifugo train`.
    """
    evaluation = on_stack(EVALUATION)
    judge_alone(evaluation, view, moves, 0, weights_for(view, weights))
    return experts_move(view, evaluation, 0, patience, noise)


_PATIENCE, _NOISE, _WEIGHTS = map([*expert.parameters].index, ("patience", "noise", "weights"))
_view_at = viewer_for(MAX_SEATS)


@jitable
def _view_in(question: Record) -> ds.View:
    view: ds.View = _view_at(question.seen, question.scratch)
    return view


def _answer_together(questions: int, waiting: int) -> int:
    """The entry of `expert`, which gives the evaluator many decisions at once.

    Each round takes those that have the same parameters as the first, as far as there is room.
    """
    evaluation = on_stack(EVALUATION)
    while waiting:
        first, taken = question_at(questions, lowest_index(waiting)), 0
        clear(evaluation)
        for index in members_of(waiting):
            question = question_at(questions, index)
            if question.values == first.values and has_room(evaluation, question.count):
                add_decision(evaluation, _view_in(question), moves_in(question), 0)
                taken |= 1 << index
        weights = weights_for(_view_in(first), int(value_at(first.values, _WEIGHTS)))
        evaluate(evaluation, _view_in(first), weights)
        patience, noise = value_at(first.values, _PATIENCE), value_at(first.values, _NOISE)
        for decision, index in enumerate(members_of(taken)):
            question = question_at(questions, index)
            question.answer = experts_move(
                _view_in(question), evaluation, decision, patience, noise
            )
        waiting ^= taken
    return 0


JOINT_ENTRIES[expert.definition.plays] = _answer_together
