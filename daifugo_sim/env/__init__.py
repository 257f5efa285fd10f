"""Environments for learning code. `aec_env` and `vector_env` need the `env` extra."""

from typing import TYPE_CHECKING

from daifugo_sim.lazy import lazy_names

if TYPE_CHECKING:
    from daifugo_sim.env.actions import ACTIONS, action_of, format_action, parse_action
    from daifugo_sim.env.agents import aec_env
    from daifugo_sim.env.fields import OBSERVATION
    from daifugo_sim.env.observations import observe
    from daifugo_sim.env.spaces import Spaces
    from daifugo_sim.env.vector import vector_env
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
    "vector_env",
]
