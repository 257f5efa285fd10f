"""A PettingZoo environment, with an agent in every seat."""

import importlib.util
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import subtract, union
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.movegen import Moves, list_gifts
from daifugo_sim.core.moves import MAX_MOVES, cards, size
from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.encoding import observations
from daifugo_sim.encoding.actions import action_in, move_of, numbering_of
from daifugo_sim.encoding.spaces import Spaces, note_numbering
from daifugo_sim.env.rewards import earned, pays_for_wins
from daifugo_sim.errors import InputError, import_extra, one_of
from daifugo_sim.game.failures import check_action
from daifugo_sim.game.game import Game, history_of
from daifugo_sim.jit.compiling import kernel
from daifugo_sim.notation.rules import RulesLike
from daifugo_sim.notation.setup import setup_from

if not TYPE_CHECKING:
    if sys.version_info >= (3, 15) and not importlib.util.find_spec("pettingzoo"):
        raise InputError(
            "aec_env needs PettingZoo, which the env extra brings only up to Python 3.14. "
            "Use that version, or self_play_env."
        )
    import_extra("pettingzoo", "env")

from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper


@kernel
def _fill_mask(numbering: int, moves: Moves, mask: NDArray[np.bool_]) -> None:
    for move in moves:
        mask[action_in(numbering, move)] = True


class DaifugoEnv(AECEnv):
    """One `Game` after another. Agent `player_n` sits in seat n."""

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "daifugo_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: RulesLike, hands: int, reward: str, render_mode: str | None) -> None:
        super().__init__()
        self._setup = setup_from(None, rules, hands, "fixed")
        self._number = -1  # of the match in play
        self._for_wins = pays_for_wins(reward)
        if render_mode is not None:
            one_of("render mode", render_mode, self.metadata["render_modes"])
        self.render_mode = render_mode
        self.spaces = spaces = Spaces(self._setup.rules)
        self._numbering = numbering_of(self._setup.masks)
        # PettingZoo's version, from 0, tells a saved policy which observations to expect.
        self.metadata = self.metadata | {"name": f"daifugo_v{spaces.format - 1}"}
        self.possible_agents = agents = [f"player_{seat}" for seat in range(self._setup.players)]
        self.action_spaces = {agent: Discrete(len(spaces.actions)) for agent in agents}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(spaces.low, spaces.high, dtype=np.int16),
                action_mask=Box(0, 1, spaces.actions.shape, np.int8),
            )
            for agent in agents
        }

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start match 0 of a seed, or with none the next match of the last seed."""
        rules, hands = self._setup.rules, self._setup.hands
        if seed is not None:
            self._setup, self._number = setup_from(seed, rules, hands, "fixed"), -1
        self._number += 1
        seed, number = self._setup.seed, self._number
        self.game = Game(seed, match=number, seats="fixed", rules=rules, hands=hands)
        self._chosen = 0
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self.game.seat]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        """What an agent may know, and its legal actions: none unless it is in turn."""
        game, agents = self.game, self.possible_agents
        seat = agents.index(one_of("agent", agent, agents))
        is_in_turn = seat == game.seat and not game.over
        observation = observations.observe(game.view(seat), self._chosen if is_in_turn else 0)
        mask = np.zeros(len(self.spaces.actions), np.bool_)
        if is_in_turn:
            _fill_mask(self._numbering, self._choices(), mask)
        return {"observation": observation, "action_mask": mask.view(np.int8)}

    def _choices(self) -> Moves:
        """The moves of the legal actions. A gift goes a card at a time, each named as a single."""
        state = history_of(self.game).state
        if state.phase != Phase.GIFT:
            return state.legal()
        singles, hand = np.empty(MAX_MOVES, np.int64), state.held[state.pending.seat]
        return singles[: list_gifts(subtract(hand, self._chosen), 1, singles)]

    def _earned(self) -> NDArray[np.float64]:
        return earned(np.array([self.game.points]), np.array([self.game.over]), self._for_wins)

    def _act(self, move: int) -> None:
        """Make a move. The cards of a gift wait in `_chosen` for the last."""
        state = history_of(self.game).state
        if state.phase == Phase.PLAY:
            self.game.play(move)
            return
        check_action(state, move, self._chosen)
        if state.pending.count > size(self._chosen) + 1:
            self._chosen = union(self._chosen, cards(move))
        else:
            self.game.play(union(self._chosen, cards(move)))
            self._chosen = 0

    def step(self, action: Any) -> None:
        """Act for `agent_selection`. An illegal action raises, and changes nothing."""
        if self.game.over:
            self._was_dead_step(action)
            return
        before = self._earned()
        number = action.item() if getattr(action, "size", 0) == 1 else action
        try:
            self._act(move_of(number, self.spaces.actions))
        except InputError as error:
            note_numbering(error, self.spaces)
            raise
        gains = (self._earned() - before)[0].tolist()
        self.rewards = dict(zip(self.agents, gains, strict=True))
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, self.game.over)
        self.agent_selection = self.agents[self.game.seat]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The position with every seat's cards: for a spectator, and not for an agent."""
        if self.render_mode == "human":
            print(self.game)
        return repr(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""


def aec_env(
    *,
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    reward: str = "points",
    render_mode: str | None = None,
) -> AECEnv:
    """A PettingZoo AEC environment with an agent for each seat. An episode is `hands` hands.

    `reward` is `points`, paid as each hand ends, or `win`, the share of the win at the end.
    """
    return OrderEnforcingWrapper(DaifugoEnv(rules, hands, reward, render_mode))
