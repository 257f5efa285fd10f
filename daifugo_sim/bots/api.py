"""The public names that the built-ins use.

They import this as `ds`. The package's root leads to every module, so through it an edit to any
would compile them again. `rank` and its kin are the engine's here, which take only moves.
"""

from daifugo_sim.core.cards import JOKER
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import (
    PASS,
    cards,
    has_joker,
    is_revolution,
    is_sequence,
    rank,
    size,
    strength,
)
from daifugo_sim.helpers.cards import suits
from daifugo_sim.helpers.consequences import fouls, leaves_foul, stop_cards
from daifugo_sim.notation.cards import format_cards, parse_cards, parse_move
from daifugo_sim.players.strategy import strategy
from daifugo_sim.view.view import View

__all__ = [
    "JOKER",
    "PASS",
    "Moves",
    "View",
    "cards",
    "format_cards",
    "fouls",
    "has_joker",
    "is_revolution",
    "is_sequence",
    "leaves_foul",
    "parse_cards",
    "parse_move",
    "rank",
    "size",
    "stop_cards",
    "strategy",
    "strength",
    "suits",
]
