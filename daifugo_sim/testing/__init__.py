"""Tools for testing strategies, and other programs that play Daifugo.

Only the Hypothesis strategies (`cards`, `hands`, `rule_sets`, `tables`, `own_rules`, `positions`,
`matches`) need the `testing` extra.
"""

from typing import TYPE_CHECKING

from daifugo_sim.lazy import lazy_names

if TYPE_CHECKING:
    from daifugo_sim.game.perft import perft
    from daifugo_sim.run.signature import signature
    from daifugo_sim.testing.contract import check_strategy
    from daifugo_sim.testing.examples import example_positions
    from daifugo_sim.testing.generators import (
        cards,
        hands,
        matches,
        own_rules,
        positions,
        rule_sets,
        tables,
    )
    from daifugo_sim.testing.move_generators import check_move_generator
else:
    __getattr__, __dir__ = lazy_names(__name__)

__all__ = [
    "cards",
    "check_move_generator",
    "check_strategy",
    "example_positions",
    "hands",
    "matches",
    "own_rules",
    "perft",
    "positions",
    "rule_sets",
    "signature",
    "tables",
]
