"""Gymnasium vector environments: one learner against strategies, or the learner in every seat."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.deciding import OUTSIDE
from daifugo_sim.core.match.setup import MAX_SEED
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.encoding.spaces import note_numbering
from daifugo_sim.env.rewards import earned, pays_for_wins
from daifugo_sim.errors import IllegalMoveError, InputError, import_extra, one_of, whole_number
from daifugo_sim.game import failures
from daifugo_sim.loops.plan import Plan
from daifugo_sim.loops.scalar.games import Numbers
from daifugo_sim.loops.scalar.parallel import CALLER, Games
from daifugo_sim.loops.scalar.stepping import OVER
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.players.compile.obstacles import listed
from daifugo_sim.players.lookup import StrategyLike, looked_up_again
from daifugo_sim.run.lineups import rivals_for

if not TYPE_CHECKING:
    import_extra("gymnasium", "env")

from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

MAX_GAMES = 1 << 17  # 35 kB each

Array = NDArray[Any]
Info = dict[str, Any]
Seeds = int | Sequence[int | None] | None


def _mode_from(mode: AutoresetMode | str) -> AutoresetMode:
    names = [each.value for each in AutoresetMode]
    name = mode.value if isinstance(mode, AutoresetMode) else mode
    return AutoresetMode(one_of("autoreset mode", name, names))


def _refuse_rendering(mode: object) -> None:
    """`gymnasium.make` hands on a `render_mode`, which trainers give even as None."""
    if mode is not None:
        raise InputError(f"Only aec_env renders, so render_mode must be None, not {mode!r}.")


def _check_opponents(plan: Plan) -> None:
    """Refuse any opponent that would have to be called in Python for each decision."""
    for player, entry in zip(plan.players, plan.entries, strict=True):
        if entry["plays"] == OUTSIDE and not player.is_batched:
            why = (
                f"does not compile:\n{listed(player.obstacles)}\n"
                if player.obstacles
                else "has jit=False. "
            )
            raise InputError(
                f"The opponents must be compiled or batched, and {player.strategy.name} {why}"
                "For opponents in plain Python, use aec_env."
            )


class DaifugoVectorEnv(VectorEnv[Array, Array, Array]):
    """Matches with fixed seats. The plan's strategies take the last, and the learner the rest."""

    def __init__(
        self, num_envs: int, plan: Plan, named: list[bool], reward: str, mode: AutoresetMode | str
    ) -> None:
        self.num_envs = count = whole_number("num_envs", num_envs, 1, MAX_GAMES)
        self.autoreset_mode, self._for_wins = _mode_from(mode), pays_for_wins(reward)
        self.metadata = {"autoreset_mode": self.autoreset_mode, "render_modes": []}
        _check_opponents(plan)
        lineup = [*[CALLER] * (plan.setup.players - len(named)), *range(len(named))]
        self._games = Games(plan, np.array([lineup]), count)
        self._named = named  # for each opponent, whether it was given as text
        self.spaces = spaces = self._games.spaces
        self.single_observation_space = Box(spaces.low, spaces.high, dtype=np.int16)
        self.single_action_space = Discrete(len(spaces.actions))
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

        self._all = np.arange(count, dtype=np.int64)
        self._strides = np.empty(count, np.int64)  # from each game's match number to its next
        self._paid = np.zeros((count, plan.setup.players))  # so far in each episode, by seat
        self._is_ready = False
        self._seed(self._all, plan.setup.seed, self._all, count)

    def _seed(self, which: Numbers, seeds: Any, firsts: Any, stride: int) -> None:
        """Have some games play every `stride`th match of their seeds, from number `firsts` on."""
        self._games.records["seed"][which] = seeds
        self._strides[which] = stride
        self._games.records["number"][which] = firsts - stride

    def _take_seeds(self, which: Numbers, seed: Seeds) -> None:
        """Apply `reset`'s seed: a list has one for each game, and the games share a lone one."""
        if isinstance(seed, list | tuple | range | np.ndarray) and np.ndim(seed):
            if len(seed) != self.num_envs:
                raise InputError(f"reset needs one seed or {self.num_envs}, not {len(seed)}.")
            given = which[[seed[index] is not None for index in which]]
            seeds = [whole_number("seed", seed[index], 0, MAX_SEED) for index in given]
            self._seed(given, seeds, 0, 1)
        elif seed is not None:
            one = whole_number("seed", seed, 0, MAX_SEED)
            self._seed(which, one, which, self.num_envs)
            super().reset(seed=one)

    def _chosen_by(self, options: Info | None) -> Numbers:
        """The games that `reset`'s options pick: by default, all."""
        if (options or {}).keys() - {"reset_mask"}:
            raise InputError(
                "reset takes no options but reset_mask. The rules are set at the start."
            )
        if (mask := (options or {}).get("reset_mask")) is None:
            return self._all
        if np.shape(mask) != (self.num_envs,) or np.asarray(mask).dtype != np.bool_:
            raise InputError(f"reset_mask must be {self.num_envs} booleans, one for each game.")
        return np.flatnonzero(mask)

    def _read_opponents_again(self) -> None:
        """Seat the opponents afresh, since a user's code or values may have changed."""
        plan = self._games.plan
        if not all(
            each.definition.built_in and not each.definition.overrides for each in plan.strategies
        ):
            pairs = zip(plan.strategies, self._named, strict=True)
            now = tuple(looked_up_again(each) if is_named else each for each, is_named in pairs)
            _check_opponents(plan := Plan(now, plan.setup))
            self._games.seat(plan)

    def _require_reset(self) -> None:
        if not self._is_ready:
            raise ResetNeeded("Reset every game first, and again after an opponent has failed.")

    def _ended(self) -> NDArray[np.bool_]:
        return np.asarray(self._games.waits["asked"] == OVER)

    def _earned(self, which: Numbers) -> Array:
        points = self._games.records["match"]["seen"]["points"][which, : self._paid.shape[1]]
        return earned(points, self._ended()[which], self._for_wins)

    def _start(self, which: Numbers) -> None:
        """Begin these games' next matches. One in which the learner has no choice is no episode."""
        while len(which):
            self._games.records["number"][which] += self._strides[which]
            self._games.start(which)
            self._paid[which] = self._earned(which)
            which = which[self._ended()[which]]

    def _info(self) -> Info:
        return {}

    def _rewards(self, gains: Array) -> Array:
        """A step's rewards, from what each seat gained in it: those of the learner's seat."""
        return gains[:, 0].copy()

    def _statistics(self, acted: Numbers, ended: NDArray[np.bool_]) -> Info:
        """What a step adds to its `info`, given the games that acted and that have just ended."""
        return {}

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start each game's next match, or its first of a seed. `reset_mask` may pick the games."""
        which = self._chosen_by(options)
        if len(which) < self.num_envs:
            self._require_reset()
        else:
            self._read_opponents_again()
        self._take_seeds(which, seed)
        self._is_ready = False  # and so it stays if an opponent fails half-way through the games
        self._start(which)
        self._is_ready = True
        return self._games.observe(self._all)[0], self._info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        """Act in each game that has not ended. One illegal action raises, and changes none."""
        self._require_reset()
        actions, games, had_ended = np.asarray(actions), self._games, self._ended()
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(f"step needs {self.num_envs} whole numbers, one for each game.")
        which = self._all[~had_ended]
        theirs = actions[which].astype(np.int64)
        if (row := games.first_illegal(which, theirs)) is not None:
            error = self._refusal(int(which[row]), int(actions[which[row]]))
            note_numbering(error, self.spaces)
            raise error

        self._is_ready = False  # and so it stays if an opponent fails
        before = self._paid
        games.act(which, theirs)
        self._paid = self._earned(self._all)
        ended = self._ended()
        rewards = self._rewards(self._paid - before)
        last = self._statistics(which, ended & ~had_ended)
        if self.autoreset_mode == AutoresetMode.NEXT_STEP:
            self._start(self._all[had_ended])
            ended &= ~had_ended
        elif self.autoreset_mode == AutoresetMode.SAME_STEP and ended.any():
            last |= self._final_observations(ended)
            self._start(self._all[ended])
        self._is_ready = True
        truncated = np.zeros(self.num_envs, np.bool_)
        return games.observe(self._all)[0], rewards, ended, truncated, self._info() | last

    def _final_observations(self, ended: NDArray[np.bool_]) -> Info:
        """The `info` entries for the observations that a reset in the same step replaces."""
        finals, which = np.full(self.num_envs, None), self._all[ended]
        for index, seen in zip(which, self._games.observe(which)[0], strict=True):
            finals[index] = seen
        last = {"final_obs": finals, "final_info": {}}
        return last | {f"_{key}": ended.copy() for key in last}

    def legal_actions(self) -> Numbers:
        """For each game, a row of its legal actions, padded with -1 as in a `Batch`."""
        self._require_reset()
        return self._games.legal(self._all)

    def action_masks(self) -> NDArray[np.bool_]:
        """For each game, which actions are legal now."""
        self._require_reset()
        return self._games.masks()

    def _refusal(self, index: int, action: int) -> InputError:
        """The error that says why an action is illegal in game number `index`."""
        last = len(self.spaces.actions) - 1
        if not 0 <= action <= last:
            return InputError(f"Game {index} got {action}, but actions are 0 to {last}.")
        state, move = self._games.state(index), int(self.spaces.actions[action])
        try:
            failures.check_action(state, move, int(self._games.records[index].chosen))
        except IllegalMoveError as error:
            what = f"Action {action} ({self.spaces.format_action(action)})"
            return IllegalMoveError(
                f"{what} is illegal in game {index}. {error.reason}", error.clause
            )
        raise AssertionError(f"the mask lacks the legal action {action}")


class SelfPlayEnv(DaifugoVectorEnv):
    """A vector environment with the learner in every seat, and a reward for each seat."""

    def __init__(self, num_envs: int, plan: Plan, reward: str, mode: AutoresetMode | str) -> None:
        super().__init__(num_envs, plan, [], reward, mode)
        # One step may end several hands.
        gains, losses = plan.setup.points[:, 0].clip(0), plan.setup.points[:, -1].clip(None, 0)
        least, most = (0, 1) if self._for_wins else (losses.sum(), gains.sum())
        self.single_reward_space = Box(least, most, (plan.setup.players,), np.float64)
        self.reward_space = batch_space(self.single_reward_space, self.num_envs)
        self._lengths = np.zeros_like(self._all)

    def _info(self) -> Info:
        seats = self._games.records["match"]["seen"]["seat"].copy()
        return {"seat": seats, "_seat": np.ones(self.num_envs, np.bool_)}

    def _rewards(self, gains: Array) -> Array:
        return gains

    def _start(self, which: Numbers) -> None:
        super()._start(which)
        self._lengths[which] = 0

    def _statistics(self, acted: Numbers, ended: NDArray[np.bool_]) -> Info:
        """The totals of the episodes that end, as `RecordEpisodeStatistics` has them, by seat."""
        self._lengths[acted] += 1
        if not ended.any():
            return {}
        totals = {"r": self._paid * ended[:, None], "l": self._lengths * ended}
        return {"episode": totals | {"_r": ended, "_l": ended}, "_episode": ended}


def vector_env(
    num_envs: int,
    *,
    opponents: StrategyLike | Sequence[StrategyLike] = "greedy",
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    reward: str = "points",
    autoreset_mode: AutoresetMode | str = "NextStep",
    render_mode: None = None,
) -> DaifugoVectorEnv:
    """`num_envs` games in which a learner in seat 0 meets 2 to 5 `opponents`, or copies of one.

    An episode is a match of `hands` hands, and the learner acts only where it has a choice.
    `reward` is `points`, paid as each hand ends, or `win`, the share of the win at the end.
    """
    _refuse_rendering(render_mode)
    strategies, rule_set = rivals_for(opponents, rules)
    names: Any = opponents if isinstance(opponents, list | tuple) else [opponents]
    named = [isinstance(name, str) for name in names] * (len(strategies) // len(names))
    plan = Plan(strategies, setup_from(None, rule_set, hands, "fixed"))
    return DaifugoVectorEnv(num_envs, plan, named, reward, autoreset_mode)


def self_play_env(
    num_envs: int,
    *,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    reward: str = "points",
    autoreset_mode: AutoresetMode | str = "NextStep",
    render_mode: None = None,
) -> SelfPlayEnv:
    """`num_envs` games in which the learner takes every seat.

    Each observation is that of the seat that must decide, which `info["seat"]` names. A step's
    rewards have a row for each game and a column for each seat. When episodes end,
    `info["episode"]` has their total rewards `r`, also by game and seat, and their lengths `l`.
    """
    _refuse_rendering(render_mode)
    plan = Plan((), setup_from(None, rules, hands, "fixed"))
    return SelfPlayEnv(num_envs, plan, reward, autoreset_mode)
