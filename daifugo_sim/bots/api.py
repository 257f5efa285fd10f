"""The public names that the built-ins use.

They import this as `ds`, in place of the package's root. That leads to every module, so an edit to
any would compile them again. `rank`, `size` and the like are the engine's here, and take no text.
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
from daifugo_sim.core.rules import Rules
from daifugo_sim.helpers.cards import suits
from daifugo_sim.helpers.consequences import fouls, leaves_foul, points_for, sheds, stop_cards
from daifugo_sim.notation.cards import format_cards, parse_cards, parse_move
from daifugo_sim.players.strategy import strategy
from daifugo_sim.view.view import View

__all__ = [
    "JOKER",
    "PASS",
    "Moves",
    "Rules",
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
    "points_for",
    "rank",
    "sheds",
    "size",
    "stop_cards",
    "strategy",
    "strength",
    "suits",
]
