"""From the evaluator's logits to a choice."""

import numpy as np
from numba import types

from daifugo_sim.bots import api as ds
from daifugo_sim.bots.choices import choice_cost, is_choosing
from daifugo_sim.bots.evaluator.candidates import spare_cards
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, Floats, best_move, judge_alone, judged
from daifugo_sim.core.match.calling import VIEW
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.bits import where
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.records import Record, on_stack
from daifugo_sim.jit.separate import separate_jitable
from daifugo_sim.jit.weight_registry import WEIGHT_MATRIX

TOP_LEVEL = 10

_LOGITS_PER_COST = 1.5  # of a choice, by the rule of thumb
_PLAUSIBLE = 4  # how many of its best moves a lower level chooses between
_TEMPERATURES = np.array([400, 86, 54, 39, 30.5, 24, 18.4, 13.5, 8.3, 0])
"""By level, from 1: `python -m benchmarks levels` shows that they make even steps."""


@jitable
def argmax(logits: Floats) -> int:
    """The index of the first of the highest."""
    best, highest = 0, -np.inf
    for index, logit in enumerate(logits):
        best = where(logit > highest, index, best)
        highest = max(highest, logit)
    return best


@jitable
def softmax(logits: Floats, temperature: float) -> None:
    """Replace logits by probabilities: those of `expert` with a `noise` of `temperature`."""
    highest = logits[argmax(logits)]
    total = 0.0
    for index in range(len(logits)):
        logits[index] = np.exp((logits[index] - highest) / temperature)
        total += logits[index]
    for index in range(len(logits)):
        logits[index] /= total


@jitable
def _add_noise(view: ds.View, logits: Floats, temperature: float) -> None:
    """Add Gumbel noise, so that taking the highest logit draws a move from their softmax."""
    for index in range(len(logits) if temperature else 0):
        logits[index] -= temperature * np.log(-np.log(view.random() + 1e-300))


@jitable
def _keep_highest(logits: Floats, count: int) -> None:
    """Rule out all but so many logits. Of equal ones, the first stay."""
    for index, logit in enumerate(logits):
        higher = 0
        for other in range(len(logits)):
            higher += (logits[other] > logit) | ((logits[other] == logit) & (other < index))
        logits[index] = logit if higher < count else -np.inf


@jitable
def experts_move(
    view: ds.View, evaluation: Record, decision: int, patience: float, noise: float, level: int
) -> int:
    """The candidate that `expert` plays with these parameters. It may change the logits."""
    if not (patience or noise or level < TOP_LEVEL):
        return best_move(evaluation, decision)
    candidates, logits = judged(evaluation, decision)
    logits[0] += patience * (candidates[0] == ds.PASS)
    _add_noise(view, logits, noise)
    if level < TOP_LEVEL:
        _keep_highest(logits, _PLAUSIBLE)
        _add_noise(view, logits, _TEMPERATURES[max(level, 1) - 1])
    return int(candidates[argmax(logits)])


@jitable
def count_costs(evaluation: Record, decision: int, view: ds.View) -> None:
    """Finish the logits of a choice in mid-hand. The network only corrects a rule of thumb."""
    candidates, logits = judged(evaluation, decision)
    for index, candidate in enumerate(candidates):
        logits[index] -= _LOGITS_PER_COST * choice_cost(view, int(candidate))
    evaluation.best[decision] = evaluation.starts[decision] + argmax(logits)


@separate_jitable(VIEW, types.int64[::1], WEIGHT_MATRIX)
def best_gift(view: ds.View, gifts: ds.Moves, weights: Shorts) -> int:
    """The best choice in mid-hand, or the best gift. That is chosen a card at a time."""
    given = 0
    evaluation, workspace = on_stack(EVALUATION), np.empty(64, np.int64)
    if is_choosing(view):
        judge_alone(evaluation, view, gifts, 0, weights)
        count_costs(evaluation, 0, view)
        return best_move(evaluation, 0)
    for _ in range(view.to_give):
        offered = 0  # the cards that some gift has beside those given so far
        for gift in gifts:
            offered |= where((gift & given) == given, ds.cards(gift) ^ given, 0)
        judge_alone(evaluation, view, spare_cards(offered, workspace), given, weights)
        card = ds.cards(best_move(evaluation, 0))
        given |= card if card & offered else offered & -offered  # the second joker
    for gift in gifts:
        if ds.cards(gift) == given:
            return int(gift)
    return int(gifts[0])
