"""The weights while they learn: Adam's steps on floats, of which matches see rounded copies.

Each step's size depends only on how many came before, so a run can stop at any moment, and the
seed fixes the weights after any number of steps.
"""

import concurrent.futures
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.bots.evaluator.evaluation import GATE_SCALE, UNIT_SCALE
from daifugo_sim.bots.evaluator.features import GATES_END, NOTHING, ROWS
from daifugo_sim.bots.evaluator.storage import LARGEST, Fitted
from daifugo_sim.bots.training.critic import SECRETS
from daifugo_sim.bots.training.self_play import CRITIC, PLAYER, WORKSPACE, Sums, practise
from daifugo_sim.core.match.memory import MATCH, set_terms
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.jit.accumulator import UNITS, Shorts
from daifugo_sim.jit.compiling import kernel
from daifugo_sim.jit.weight_registry import aligned

Floats = NDArray[np.float32]

_HANDS = 1200  # in a step
_LONGEST = 20  # hands in a match. The features count leads in a longer one as in a shorter
_WARM_UP = 60  # steps in which only the critic learns, if the player has a start
_HEAD_START = 1500  # steps that weights from another table count as having behind them
_RATE, _SETTLING = 3e-3, 1000  # the first step's size, and the steps in which its square halves
_BOLDNESS = 0.012  # the reward for even odds, which falls likewise
_DECAY = 0.02
_DAMPING = 1500.0  # a slope this small, as of a row that is seldom met, gets half a step
_TINY = 1e-20  # keeps a moment that fades from the floats on which processors are slow
_SPREAD, _GATE_SPREAD = 0.03, 0.13  # of weights that start from chance


@kernel
def _step(
    state: Floats, sums: Sums, scales: Floats, shares: tuple[float, float, float], table: Shorts
) -> None:
    """`state` has the weights, their running mean, and Adam's two moments. `sums` is emptied."""
    single, weights, means, drift, square = np.float32, state[0], state[1], state[2], state[3]
    rate, ripeness, recency = single(shares[0]), single(shares[1]), single(shares[2])
    for row in range(NOTHING + 1, len(table)):
        for thread in range(1, len(sums)):
            for unit in range(UNITS):
                sums[0, row, unit] += sums[thread, row, unit]
                sums[thread, row, unit] = 0
        most = single(LARGEST) / scales[row]
        for unit in range(UNITS):
            slope, sums[0, row, unit] = single(sums[0, row, unit]), 0
            drift[row, unit] += single(0.1) * (slope - drift[row, unit]) + single(_TINY)
            square[row, unit] += ripeness * (slope * slope - square[row, unit]) + single(_TINY)
            push = drift[row, unit] / (np.sqrt(square[row, unit]) + single(_DAMPING))
            weight = weights[row, unit] + rate * (push - single(_DECAY) * weights[row, unit])
            weights[row, unit] = weight = min(most, max(-most, weight))
            means[row, unit] += recency * (weight - means[row, unit])
            table[row, unit] = np.rint(weight * scales[row])


class Learner:
    """Self-play at some tables in turn, which `rules` names, from a `start` or else from chance."""

    def __init__(
        self, setups: Sequence[Setup], rules: str, start: Fitted | None, threads: int
    ) -> None:
        self._seed, self._rules, self._start, self._steps = setups[0].seed, rules, start, 0
        self._hands = min(setups[0].hands, _LONGEST)
        self._earlier = start.hands if start and start.rules == rules else 0
        self._age = max(self._earlier // _HANDS, _HEAD_START) if start else 0
        self._starts = np.zeros(len(setups), MATCH)
        for index, setup in enumerate(setups):
            set_terms(self._starts[index : index + 1], setup._replace(hands=self._hands))

        rows = SECRETS.stop
        is_gate = np.arange(rows)[:, None] < GATES_END
        self._scales = np.where(is_gate, GATE_SCALE, UNIT_SCALE).astype(np.float32)
        weights = np.random.default_rng(self._seed).normal(size=(2, rows, UNITS))
        weights *= np.where(is_gate, _GATE_SPREAD, _SPREAD)
        if start:
            weights[PLAYER, :ROWS] = start.table / self._scales[:ROWS]
        weights[:, NOTHING] = 0
        self._state = np.zeros((2, 4, rows, UNITS), np.float32)
        self._state[:, :2] = weights[:, None]
        self._tables = aligned(2 * rows).reshape(2, rows, UNITS)
        self._tables[:] = np.rint(weights * self._scales)
        self._workspaces = np.zeros((threads, 1), WORKSPACE)
        self._sums = np.zeros((2, threads, rows, UNITS), np.int32)

    @property
    def matches(self) -> int:
        """How many have been played."""
        return self._steps * (_HANDS // self._hands)

    @property
    def fitted(self) -> Fitted:
        """The player's weights, as a mean over about the last tenth of the steps."""
        _, means, _, square = self._state[PLAYER, :, :ROWS]
        table = np.rint(means * self._scales[:ROWS]).astype(np.int16)
        if not self._start:
            table[square.max(axis=1) < 1e-9] = 0  # rows that were never met are only chance
        return Fitted(table, self._rules, self._earlier + self.matches * self._hands)

    def step(self, pool: concurrent.futures.Executor) -> None:
        """Play some matches, and learn from them."""
        first, threads = self._earlier // self._hands + self.matches, len(self._workspaces)
        stop, ages = first + _HANDS // self._hands, (self._age + self._steps, self._steps)
        paces = [(1 + age / _SETTLING) ** -0.5 for age in ages]
        boldness = _BOLDNESS * paces[PLAYER]
        paces[PLAYER] *= not self._start or self._steps >= _WARM_UP

        def play(thread: int) -> None:
            numbers, sums = (first + thread, stop, threads), self._sums[:, thread]
            work, both = self._workspaces[thread], (sums[PLAYER], sums[CRITIC])
            practise(work, self._starts, self._seed, numbers, self._tables, boldness, both)

        def learn(who: int) -> None:
            shares = _RATE * paces[who], max(0.005, 1 / self._steps), 10 / (self._steps + 9)
            _step(
                self._state[who],
                self._sums[who],
                self._scales[:, 0].copy(),
                shares,
                self._tables[who],
            )

        list(pool.map(play, range(threads)))
        self._steps += 1
        list(pool.map(learn, (PLAYER, CRITIC)))
