"""A plain Gymnasium environment, for trainers that make their own copies of one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.env.vector import Array, DaifugoVectorEnv, Info, vector_env
from daifugo_sim.errors import InputError, import_extra
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.players.lookup import StrategyLike

if not TYPE_CHECKING:
    import_extra("gymnasium", "env")

from gymnasium import Env
from gymnasium.error import ResetNeeded


class SingleEnv(Env[Array, Any]):
    """The one game of a vector environment."""

    def __init__(self, games: DaifugoVectorEnv) -> None:
        self._games, self.spaces, self._has_ended = games, games.spaces, False
        self.observation_space = games.single_observation_space
        self.action_space = games.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start match 0 of a seed, or with none the next match of the last seed."""
        if options:
            raise InputError("reset takes no options. Give the rules to single_env.")
        observations, _ = self._games.reset(seed=[seed])
        self._has_ended = False
        super().reset(seed=None if seed is None else int(seed))
        return observations[0], {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        """Act. An illegal action raises, and changes nothing."""
        if self._has_ended:
            raise ResetNeeded("The match is over. Call reset to start the next.")
        actions = np.asarray(action).reshape(-1)
        if actions.shape != (1,) or actions.dtype.kind not in "iu":
            raise InputError(f"step needs one whole number, not {action!r}.")
        seen, rewards, ended, _, _ = self._games.step(actions)
        self._has_ended = bool(ended[0])
        return seen[0], float(rewards[0]), self._has_ended, False, {}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        mask: NDArray[np.bool_] = self._games.action_masks()[0]
        return mask


def single_env(
    *,
    opponents: StrategyLike | Sequence[StrategyLike] = "greedy",
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    reward: str = "points",
    render_mode: None = None,
) -> SingleEnv:
    """One game of `vector_env`, as a `gymnasium.Env` with `action_masks()`."""
    terms: Info = {"opponents": opponents, "rules": rules, "hands": hands, "reward": reward}
    return SingleEnv(vector_env(1, **terms, autoreset_mode="Disabled", render_mode=render_mode))
