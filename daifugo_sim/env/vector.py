"""A Gymnasium vector environment: one learner against three compiled strategies."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.core.course import Course, copy_of
from daifugo_sim.core.deciding import OUTSIDE
from daifugo_sim.core.setup import MAX_SEED
from daifugo_sim.core.state import blank
from daifugo_sim.core.table import SEATS
from daifugo_sim.env import observations
from daifugo_sim.env.actions import ACTIONS, format_action, move_of
from daifugo_sim.env.rewards import pays_for_wins
from daifugo_sim.env.stepping import GAME, LEARNER, SHARED, step_games
from daifugo_sim.errors import IllegalMoveError, InputError, import_extra, whole_number
from daifugo_sim.game import failures
from daifugo_sim.game.game import StrategyError, game_of
from daifugo_sim.game.history import History
from daifugo_sim.notation.faults import check_gift
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.players.lookup import StrategyLike, looked_up_again
from daifugo_sim.players.player import Player

if not TYPE_CHECKING:
    import_extra("gymnasium", "env")

from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

MAX_GAMES = 1 << 17  # 20 kB each

Array = NDArray[Any]


class DaifugoVectorEnv(VectorEnv[Array, Array, Array]):
    """Game i plays matches i, i + num_envs, … of the seed, with fixed seats."""

    def __init__(self, num_envs: int, plan: Plan, named: list[bool], reward: str) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_GAMES)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        bounds = observations.LOW, observations.HIGH
        self.single_observation_space = spaces.Box(*bounds, dtype=np.int16)
        self.single_action_space = spaces.Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._named, self._shared, self._is_ready = named, blank(SHARED), False
        self._shared.seed, self._shared.for_wins = plan.setup.seed, pays_for_wins(reward)
        self._seat_players(plan)
        self._games = np.zeros(self.num_envs, GAME)
        self._games["number"] = np.arange(-self.num_envs, 0)
        seen = self._games["match"]["seen"]
        seen["rules"], seen["hand_count"] = plan.setup.rules, plan.setup.hands
        self._masks = np.zeros((self.num_envs, len(ACTIONS)), np.bool_)
        self._ended = np.zeros(self.num_envs, np.bool_)

    def _seat_players(self, plan: Plan) -> None:
        if OUTSIDE in plan.entries["plays"]:
            raise InputError(
                "The opponents must be compiled. For those with jit=False, use aec_env."
            )
        self._plan, players = plan, self._shared.seated.players
        players[LEARNER], players[1:] = (OUTSIDE, OUTSIDE, 0), plan.entries

    def _read_opponents_again(self) -> None:
        if not all(each._built_in for each in self._plan.strategies):
            pairs = zip(self._plan.strategies, self._named, strict=True)
            now = tuple(looked_up_again(each) if is_named else each for each, is_named in pairs)
            self._seat_players(Plan(now, self._plan.setup))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy needs its own addresses for the opponents, above all in another process."""
        vars(self).update(state, _shared=copy_of(state["_shared"]))
        self._seat_players(self._plan)

    def _require_reset(self) -> None:
        if not self._is_ready:
            raise ResetNeeded("Call reset first, and again after an opponent has failed.")

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Start every game: from the seed's first matches, or with no seed from the next ones."""
        if options:
            raise InputError("reset takes no options. Give the rules to vector_env.")
        self._read_opponents_again()
        if seed is not None:
            self._shared.seed = whole_number("seed", seed, 0, MAX_SEED)
            self._games["number"] = np.arange(-self.num_envs, 0)
            super().reset(seed=int(seed))
        self._games["over"], self._masks[:] = 1, False
        return self._step(np.zeros(self.num_envs, np.int64))[0], {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Act in every game. One illegal action raises, and changes none of them.

        A game that has just ended ignores its action, and starts its next match.
        """
        self._require_reset()
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(f"step needs {self.num_envs} whole numbers, one for each game.")
        in_range = actions.astype(np.int64).clip(0, len(ACTIONS) - 1)
        is_marked = self._masks[np.arange(self.num_envs), in_range]
        legal = is_marked & (in_range == actions) | self._ended
        if not legal.all():
            self._refuse(index := int(legal.argmin()), int(actions[index]))
        return *self._step(in_range), np.zeros(self.num_envs, np.bool_), {}

    def action_masks(self) -> NDArray[np.bool_]:
        """For each game, which actions are legal now."""
        self._require_reset()
        return self._masks.copy()

    def _step(self, actions: NDArray[np.int64]) -> tuple[Array, Array, Array]:
        seen = np.empty((self.num_envs, observations.LENGTH), np.int16)
        rewards = np.empty(self.num_envs)
        self._is_ready = False  # and so it stays if an opponent fails half-way through the games
        try:
            kept_rules = step_games(
                self._games, self._shared, actions, seen, self._masks, rewards, self._ended
            )
        except Exception as error:
            raise self._failure(failures.raised, error) from error
        if not kept_rules:
            raise self._failure(failures.refused, self._shared.seated.refused)
        self._is_ready = True
        return seen, rewards, self._ended.copy()

    def _course(self, index: int) -> Course:
        setup = self._plan.setup._replace(seed=int(self._shared.seed))
        course = Course(setup, int(self._games[index].number))
        course.memory[:] = self._games[index].match.tobytes()
        return course

    def _failure(self, message: Callable[[Course, Player, Any], str], cause: Any) -> StrategyError:
        course = self._course(self._shared.current)
        player, history = self._plan.players[course.table.seat - 1], History(course, None, False)
        return StrategyError(message(course, player, cause), game_of(history))

    def _refuse(self, index: int, action: int) -> None:
        if not 0 <= action < len(ACTIONS):
            raise InputError(f"Game {index} got {action}, but actions are 0 to {len(ACTIONS) - 1}.")
        course, move, text = self._course(index), move_of(action), format_action(action)
        try:
            if course.to_give:
                check_gift(course.held[LEARNER] ^ int(self._games[index].chosen), 1, move)
            failures.check(course, move)
        except IllegalMoveError as error:
            reason = f"Action {action} ({text}) is illegal in game {index}. {error.reason}"
            raise IllegalMoveError(reason, error.clause) from None


def vector_env(
    num_envs: int,
    *,
    opponents: StrategyLike | Sequence[StrategyLike] = "greedy",
    rules: RulesLike = None,
    hands: int = 5,
    reward: str = "points",
) -> DaifugoVectorEnv:
    """`num_envs` games in which a learner in seat 0 meets three `opponents`, or copies of one.

    An episode is a match of `hands` hands, and the learner acts only where it has a choice.
    `reward` is `points`, paid as each hand ends, or `win`, the share of the win at the end.
    """
    names: Any = opponents if isinstance(opponents, list | tuple) else [opponents] * (SEATS - 1)
    strategies = strategies_from(names, SEATS - 1, SEATS - 1)
    plan = Plan(strategies, setup_from(None, rules, hands, "fixed"))
    return DaifugoVectorEnv(num_envs, plan, [isinstance(name, str) for name in names], reward)
