"""A Gymnasium vector environment: one learner against compiled strategies."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.batch.plan import Plan, rivals_for
from daifugo_sim.core.cards import less
from daifugo_sim.core.course import Course, copy_of
from daifugo_sim.core.deciding import OUTSIDE
from daifugo_sim.core.setup import MAX_SEED
from daifugo_sim.core.state import blank, set_terms
from daifugo_sim.env.rewards import pays_for_wins
from daifugo_sim.env.spaces import Spaces, note_numbering
from daifugo_sim.env.stepping import GAME, LEARNER, NO_GAME, SHARED, step_games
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

from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

MAX_GAMES = 1 << 17  # 35 kB each

Array = NDArray[Any]


class DaifugoVectorEnv(VectorEnv[Array, Array, Array]):
    """Game i plays matches i, i + num_envs, … of the seed, with fixed seats."""

    def __init__(self, num_envs: int, plan: Plan, named: list[bool], reward: str) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_GAMES)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.spaces = spaces = Spaces(plan.setup.rules)
        self.single_observation_space = Box(spaces.low, spaces.high, dtype=np.int16)
        self.single_action_space = Discrete(len(spaces.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

        self._named, self._shared, self._is_ready = named, blank(SHARED), False
        self._shared.seed, self._shared.for_wins = plan.setup.seed, pays_for_wins(reward)
        self._seat_players(plan)
        self._games = np.zeros(self.num_envs, GAME)
        self._games["number"] = np.arange(-self.num_envs, 0)
        set_terms(self._games["match"]["seen"], plan.setup)
        self._masks = np.zeros((self.num_envs, len(spaces.actions)), np.bool_)
        self._ended = np.zeros(self.num_envs, np.bool_)

    def _seat_players(self, plan: Plan) -> None:
        if OUTSIDE in plan.entries["plays"]:
            raise InputError(
                "The opponents must be compiled. For those with jit=False, use aec_env."
            )
        self._plan, players = plan, self._shared.seated.players
        players[LEARNER], players[1 : plan.setup.players] = (OUTSIDE, OUTSIDE, 0, 0), plan.entries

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
        self._games["over"], self._masks[:], self._shared.current = 1, False, NO_GAME
        return self._step(np.zeros(self.num_envs, np.int64))[0], {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Act in every game. One illegal action raises, and changes none of them.

        A game that has just ended ignores its action, and starts its next match.
        """
        self._require_reset()
        actions = np.asarray(actions)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(f"step needs {self.num_envs} whole numbers, one for each game.")
        in_range = actions.astype(np.int64).clip(0, len(self.spaces.actions) - 1)
        is_marked = self._masks[np.arange(self.num_envs), in_range]
        legal = is_marked & (in_range == actions) | self._ended
        if not legal.all():
            error = self._refusal(index := int(legal.argmin()), int(actions[index]))
            note_numbering(error, self.spaces)
            raise error
        return *self._step(in_range), np.zeros(self.num_envs, np.bool_), {}

    def action_masks(self) -> NDArray[np.bool_]:
        """For each game, which actions are legal now."""
        self._require_reset()
        return self._masks.copy()

    def _step(self, actions: NDArray[np.int64]) -> tuple[Array, Array, Array]:
        seen = np.empty((self.num_envs, len(self.spaces.low)), np.int16)
        moves, rewards = self.spaces.actions[actions], np.empty(self.num_envs)
        self._is_ready = False  # and so it stays if an opponent fails half-way through the games
        try:
            kept_rules = step_games(
                self._games, self._shared, moves, seen, self._masks, rewards, self._ended
            )
        except Exception as error:
            if self._shared.current == NO_GAME:  # the kernel never ran, so no opponent did
                raise
            raise self._failure(failures.raised, error) from error
        if not kept_rules:
            raise self._failure(failures.refused, self._shared.seated.answer)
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

    def _refusal(self, index: int, action: int) -> InputError:
        last = len(self.spaces.actions) - 1
        if not 0 <= action <= last:
            return InputError(f"Game {index} got {action}, but actions are 0 to {last}.")
        course, move = self._course(index), int(self.spaces.actions[action])
        try:
            if course.to_give:
                hand = less(course.held[LEARNER], int(self._games[index].chosen))
                check_gift(hand, 1, course.rules, move)
            failures.check(course, move)
        except IllegalMoveError as error:
            what = f"Action {action} ({self.spaces.format_action(action)})"
            return IllegalMoveError(
                f"{what} is illegal in game {index}. {error.reason}", error.clause
            )
        raise AssertionError(f"the mask lacks the legal action {action}")


def vector_env(
    num_envs: int,
    *,
    opponents: StrategyLike | Sequence[StrategyLike] = "greedy",
    rules: RulesLike = None,
    hands: int = 5,
    reward: str = "points",
) -> DaifugoVectorEnv:
    """`num_envs` games in which a learner in seat 0 meets 2 to 5 `opponents`, or copies of one.

    An episode is a match of `hands` hands, and the learner acts only where it has a choice.
    `reward` is `points`, paid as each hand ends, or `win`, the share of the win at the end.
    """
    strategies, table = rivals_for(opponents, rules)
    names: Any = opponents if isinstance(opponents, list | tuple) else [opponents]
    named = [isinstance(name, str) for name in names] * (len(strategies) // len(names))
    plan = Plan(strategies, setup_from(None, table, hands, "fixed"))
    return DaifugoVectorEnv(num_envs, plan, named, reward)
