"""The optimiser: AdamW on floating-point weights, of which matches see quantised copies.

The learning rate depends only on how many steps came before, so a run can stop at any moment, and
the seed fixes the weights after any number of steps.
"""

import concurrent.futures
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.evaluation import GATE_SCALE, UNIT_SCALE
from daifugo_sim.bots.evaluator.features import GATES_END, NOTHING, ROWS
from daifugo_sim.bots.evaluator.storage import LARGEST, Fitted
from daifugo_sim.bots.training.critic import CRITIC_FEATURES
from daifugo_sim.bots.training.self_play import CRITIC, POLICY, WORKSPACE, Gradients, practise
from daifugo_sim.core.match.memory import MATCH, set_terms
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.jit.accumulator import UNITS, Shorts
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.weight_registry import aligned

Floats = NDArray[np.float32]

_HANDS_PER_STEP = 1200
_LONGEST_MATCH = 20  # hands. The features count leads in a longer match as in a shorter
_CRITIC_WARM_UP = 60  # steps in which only the critic learns, if the policy is already trained
_HEAD_START = 1500  # steps that weights from other rules count as having behind them

_LEARNING_RATE = 3e-3  # at the first step
_ENTROPY_COEFFICIENT = 0.012  # at the first step
_ANNEALING_STEPS = 1000  # both are divided by the root of 1 + steps / this
_BETA1, _BETA2 = 0.9, 0.995
_EPSILON = 1500.0  # a gradient this small, as of a row that is seldom met, gets half a step
_WEIGHT_DECAY = 0.02
_DENORMAL_GUARD = 1e-20  # keeps a fading moment from the floats on which processors are slow
_INITIAL_STD, _INITIAL_GATE_STD = 0.03, 0.13  # of random weights

_WEIGHTS, _AVERAGE, _FIRST_MOMENT, _SECOND_MOMENT = range(4)  # the parts of a network's state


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
    """Take one network a step up its `gradients`, which are by thread, and set those to zero.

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
    """The factor on the learning rate and the entropy coefficient after so many steps."""
    return float((1 + steps / _ANNEALING_STEPS) ** -0.5)


class Learner:
    """Trains the policy and its critic by self-play under each of `setups` in turn.

    `rules` names those in the file. The policy begins from `start`, or else from random weights.
    """

    def __init__(
        self, setups: Sequence[Setup], rules: str, start: Fitted | None, threads: int
    ) -> None:
        self._seed = setups[0].seed
        self._rules = rules
        self._start = start
        self._steps = 0
        self._hands = min(setups[0].hands, _LONGEST_MATCH)
        self._earlier_hands = start.hands if start and start.rules == rules else 0
        self._earlier_steps = (
            max(self._earlier_hands // _HANDS_PER_STEP, _HEAD_START) if start else 0
        )
        self._starts = np.zeros(len(setups), MATCH)
        for index, setup in enumerate(setups):
            set_terms(self._starts[index : index + 1], setup._replace(hands=self._hands))

        # The first axis of these arrays is the network. The policy uses only its first `ROWS` rows.
        rows = CRITIC_FEATURES.stop
        is_gate = np.arange(rows)[:, None] < GATES_END
        self._scales = np.where(is_gate, GATE_SCALE, UNIT_SCALE).astype(np.float32)
        weights = np.random.default_rng(self._seed).normal(size=(2, rows, UNITS))
        weights *= np.where(is_gate, _INITIAL_GATE_STD, _INITIAL_STD)
        if start:
            weights[POLICY, :ROWS] = start.weights / self._scales[:ROWS]
        weights[:, NOTHING] = 0
        self._state = np.zeros((2, 4, rows, UNITS), np.float32)
        self._state[:, _WEIGHTS] = self._state[:, _AVERAGE] = weights
        self._quantised = aligned(2 * rows).reshape(2, rows, UNITS)
        self._quantised[:] = np.rint(weights * self._scales)
        self._gradients = np.zeros((2, threads, rows, UNITS), np.int32)
        self._workspaces = np.zeros((threads, 1), WORKSPACE)

    @property
    def matches(self) -> int:
        """How many matches this learner has played."""
        return self._steps * (_HANDS_PER_STEP // self._hands)

    @property
    def fitted(self) -> Fitted:
        """The policy's weights, as an average over about the last tenth of the steps."""
        state = self._state[POLICY, :, :ROWS]
        weights = np.rint(state[_AVERAGE] * self._scales[:ROWS]).astype(np.int16)
        if not self._start:
            never_met = state[_SECOND_MOMENT].max(axis=1) < 1e-9
            weights[never_met] = 0  # those rows are still random
        return Fitted(weights, self._rules, self._earlier_hands + self.matches * self._hands)

    def step(self, pool: concurrent.futures.Executor) -> None:
        """Play a batch of matches, and update both networks by their gradients."""
        threads = len(self._workspaces)
        first = self._earlier_hands // self._hands + self.matches
        stop = first + _HANDS_PER_STEP // self._hands
        policy_annealing = _annealing(self._earlier_steps + self._steps)
        entropy_coefficient = _ENTROPY_COEFFICIENT * policy_annealing
        is_warming_up = self._start and self._steps < _CRITIC_WARM_UP
        learning_rates = {
            POLICY: 0.0 if is_warming_up else _LEARNING_RATE * policy_annealing,
            CRITIC: _LEARNING_RATE * _annealing(self._steps),
        }

        def play(thread: int) -> None:
            practise(
                self._workspaces[thread],
                self._starts,
                self._seed,
                (first + thread, stop, threads),
                self._quantised,
                entropy_coefficient,
                (self._gradients[POLICY, thread], self._gradients[CRITIC, thread]),
            )

        def update(network: int) -> None:
            # At first the second moment is a plain mean, which needs no correction for bias.
            second_share = max(1 - _BETA2, 1 / self._steps)
            average_share = 10 / (self._steps + 9)
            _adam_step(
                self._state[network],
                self._gradients[network],
                self._scales[:, 0].copy(),
                (learning_rates[network], second_share, average_share),
                self._quantised[network],
            )

        list(pool.map(play, range(threads)))
        self._steps += 1
        list(pool.map(update, (POLICY, CRITIC)))
