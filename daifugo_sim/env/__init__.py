"""Environments for learning code. The functions that make them need the `env` extra."""

from typing import TYPE_CHECKING

from daifugo_sim.lazy import lazy_names

if TYPE_CHECKING:
    from daifugo_sim.encoding.actions import ACTIONS, action_of, format_action, parse_action
    from daifugo_sim.encoding.fields import OBSERVATION
    from daifugo_sim.encoding.observations import observe
    from daifugo_sim.encoding.spaces import Spaces
    from daifugo_sim.env.agents import aec_env
    from daifugo_sim.env.single import single_env
    from daifugo_sim.env.vector import self_play_env, vector_env
else:
    __getattr__, __dir__ = lazy_names(__name__)

__all__ = [
    "ACTIONS",
    "OBSERVATION",
    "Spaces",
    "action_of",
    "aec_env",
    "format_action",
    "observe",
    "parse_action",
    "self_play_env",
    "single_env",
    "vector_env",
]
