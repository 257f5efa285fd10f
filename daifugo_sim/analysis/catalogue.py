"""`strategies`: what is there to play with?"""

import pandas as pd

from daifugo_sim.players.lookup import BUILT_INS, StrategyLike, get_strategy
from daifugo_sim.players.parameters import format_parameters


def strategies(*names: StrategyLike) -> pd.DataFrame:
    """A row for each of these strategies, or for each built-in one, weakest first."""
    found = [get_strategy(name) for name in names or BUILT_INS]
    return pd.DataFrame(
        {
            "strategy": [each.name for each in found],
            "description": [each.description for each in found],
            "parameters": [" ".join(format_parameters(each.parameters)) for each in found],
        }
    )
