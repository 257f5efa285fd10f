"""The optimiser: AdamW on floating-point weights, of which matches see quantised copies.

The learning rate depends only on how many steps came before, so a run can stop at any moment, and
the seed fixes the weights after any number of steps.
"""

import concurrent.futures
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.evaluation import GATE_SCALE, UNIT_SCALE
from daifugo_sim.bots.evaluator.features import GATES_END, NOTHING, ROWS
from daifugo_sim.bots.evaluator.stakes import AMBITION
from daifugo_sim.bots.evaluator.storage import LARGEST, Fitted
from daifugo_sim.bots.training.gradients import Gradients
from daifugo_sim.bots.training.practice import LANE, practise
from daifugo_sim.core.match.deciding import OUTSIDE, PLAYER
from daifugo_sim.core.match.memory import set_terms
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.core.seats import MAX_SEATS
from daifugo_sim.jit.accumulator import UNITS, Shorts
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.lanes import WIDTH
from daifugo_sim.jit.records import Records
from daifugo_sim.jit.weight_registry import aligned

Floats = NDArray[np.float32]

_HANDS_PER_STEP = 1200
_LONGEST_MATCH = 20  # hands. The features count leads in a longer match as in a shorter
_WARM_UP = 20  # steps over which the learning rate rises, while the moments are still rough
_HEAD_START = 1500  # steps that weights from other rules count as having behind them

_LEARNING_RATE = 6e-3  # at the first step
_ANNEALING_STEPS = 1000  # it is divided by the root of 1 + steps / this
_BETA1, _BETA2 = 0.9, 0.995
_EPSILON = 1500.0  # a gradient this small, as of a row that is seldom met, gets half a step
_WEIGHT_DECAY = 0.02
_DENORMAL_GUARD = 1e-20  # keeps a fading moment from the floats on which processors are slow
_INITIAL_STD, _INITIAL_GATE_STD = 0.03, 0.13  # of random weights

_WEIGHTS, _AVERAGE, _FIRST_MOMENT, _SECOND_MOMENT = range(4)  # the parts of the optimiser's state


@jitable
def _gather(gradients: Gradients, row: int) -> None:
    """Move every thread's gradient for a row into the first thread's."""
    for thread in range(1, len(gradients)):
        for unit in range(UNITS):
            gradients[0, row, unit] += gradients[thread, row, unit]
            gradients[thread, row, unit] = 0


@jitable
def _moved_moment(moment: np.float32, sample: np.float32, share: np.float32) -> np.float32:
    """One of Adam's moments after a new `sample`, which gets this `share`: 1 - β."""
    return moment + (share * (sample - moment) + np.float32(_DENORMAL_GUARD))


@kernel
def _adam_step(
    state: Floats,
    gradients: Gradients,
    scales: Floats,
    rates: tuple[float, float, float],
    quantised: Shorts,
) -> None:
    """Take the weights a step up their `gradients`, which are by thread, and set those to zero.

    `rates` are the learning rate, 1 - β₂, and the new weights' share in their running average.
    `quantised` gets the new weights times their rows' `scales`. All sums are in single precision.
    """
    weights, average = state[_WEIGHTS], state[_AVERAGE]
    first_moments, second_moments = state[_FIRST_MOMENT], state[_SECOND_MOMENT]
    learning_rate = np.float32(rates[0])
    first_share = np.float32(1 - _BETA1)
    second_share = np.float32(rates[1])
    average_share = np.float32(rates[2])
    for row in range(NOTHING + 1, len(quantised)):
        _gather(gradients, row)
        limit = np.float32(LARGEST) / scales[row]
        for unit in range(UNITS):
            gradient = np.float32(gradients[0, row, unit])
            gradients[0, row, unit] = 0
            first = _moved_moment(first_moments[row, unit], gradient, first_share)
            second = _moved_moment(second_moments[row, unit], gradient * gradient, second_share)
            first_moments[row, unit] = first
            second_moments[row, unit] = second

            weight = weights[row, unit]
            direction = first / (np.sqrt(second) + np.float32(_EPSILON))
            weight += learning_rate * (direction - np.float32(_WEIGHT_DECAY) * weight)
            weight = min(limit, max(-limit, weight))
            weights[row, unit] = weight
            average[row, unit] += average_share * (weight - average[row, unit])
            quantised[row, unit] = np.rint(weight * scales[row])


def _annealing(steps: int) -> float:
    """The factor on the learning rate after so many steps."""
    return float((1 + steps / _ANNEALING_STEPS) ** -0.5)


class Field(NamedTuple):
    """Who sits at the table, as `PLAYER` records. The evaluator takes the `OUTSIDE` places."""

    lineup: Records
    is_self_contained: bool = True  # as for a `Plan`. If not, its matches go one after another

    def lanes(self, setup: Setup) -> Records:
        """New `LANE` records for matches against it. Used ones hold what other rules have left."""
        lanes = np.zeros(WIDTH if self.is_self_contained else 1, LANE)
        set_terms(lanes["match"], setup)
        # The longer the match, the less one hand can do for winning it but to score.
        lanes["ambition"] = AMBITION * min(1, DEFAULT_HANDS / setup.hands)
        return lanes


_SELF_PLAY = Field(np.array([(OUTSIDE, OUTSIDE, 0, 0)] * MAX_SEATS, PLAYER))


class Learner:
    """Trains the evaluator under each of `setups` in turn, by self-play or against a `field`.

    `rules` names those in the file. It begins from `start`, or else from random weights.
    """

    def __init__(
        self,
        setups: Sequence[Setup],
        rules: str,
        start: Fitted | None,
        threads: int,
        field: Field | None = None,
    ) -> None:
        self._seed = setups[0].seed
        self._rules = rules
        self._start = start
        self._steps = 0
        self._hands = min(setups[0].hands, _LONGEST_MATCH)
        self._setups = [each._replace(hands=self._hands) for each in setups]
        self._field = field or _SELF_PLAY
        self._earlier_hands = start.hands if start and start.rules == rules else 0
        self._earlier_steps = (
            max(self._earlier_hands // _HANDS_PER_STEP, _HEAD_START) if start else 0
        )

        is_gate = np.arange(ROWS)[:, None] < GATES_END
        self._scales = np.where(is_gate, GATE_SCALE, UNIT_SCALE).astype(np.float32)
        weights = np.random.default_rng(self._seed).normal(size=(ROWS, UNITS))
        weights *= np.where(is_gate, _INITIAL_GATE_STD, _INITIAL_STD)
        weights = start.weights / self._scales if start else weights
        weights[NOTHING] = 0
        self._state = np.zeros((4, ROWS, UNITS), np.float32)
        self._state[_WEIGHTS] = self._state[_AVERAGE] = weights
        self._quantised = aligned(ROWS)
        self._quantised[:] = np.rint(weights * self._scales)
        self._gradients = np.zeros((threads, ROWS, UNITS), np.int32)

    @property
    def matches(self) -> int:
        """How many matches this learner has played."""
        return self._steps * (_HANDS_PER_STEP // self._hands)

    @property
    def fitted(self) -> Fitted:
        """The weights, as an average over about the last fifth of the steps."""
        weights = np.rint(self._state[_AVERAGE] * self._scales).astype(np.int16)
        if not self._start:
            never_met = self._state[_SECOND_MOMENT].max(axis=1) < 1e-9
            weights[never_met] = 0  # those rows are still random
        return Fitted(weights, self._rules, self._earlier_hands + self.matches * self._hands)

    def step(self, pool: concurrent.futures.Executor) -> bool:
        """Play a batch of matches, and learn from them. It is false if the field broke a rule."""
        threads, setup = len(self._gradients), self._setups[self._steps % len(self._setups)]
        first = self._earlier_hands // self._hands + self.matches
        count = _HANDS_PER_STEP // self._hands
        lineup = self._field.lineup[: setup.players]

        def play(thread: int) -> int:
            numbers = first + count * thread // threads, first + count * (thread + 1) // threads
            lanes, gradients = self._field.lanes(setup), self._gradients[thread]
            return int(practise(lanes, lineup, self._seed, numbers, self._quantised, gradients))

        if any([*pool.map(play, range(threads))]):
            return False
        self._steps += 1
        rate = _LEARNING_RATE * _annealing(self._earlier_steps + self._steps)
        rate *= min(1, self._steps / _WARM_UP) if self._start else 1
        # At first the second moment is a plain mean, which needs no correction for bias.
        second_share, average_share = max(1 - _BETA2, 1 / self._steps), 4 / (self._steps + 3)
        rates = rate, second_share, average_share
        _adam_step(self._state, self._gradients, self._scales[:, 0].copy(), rates, self._quantised)
        return True
