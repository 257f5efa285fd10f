"""What the numbers mean under one rule set."""

from typing import Any

import numpy as np

from daifugo_sim.core.masks import masks_of
from daifugo_sim.core.moves import Move
from daifugo_sim.encoding.actions import ACTIONS, action_in, move_of, moves_in, numbering_of
from daifugo_sim.encoding.fields import layout_of, observation_format
from daifugo_sim.errors import InputError
from daifugo_sim.notation.cards import format_move, parse_move
from daifugo_sim.notation.rules import RulesLike, rules_from


class Spaces:
    """A rule set's actions and observations. An environment has its own as `spaces`.

    `actions` has the move of each action, and `fields` the slice of each field. `low` and `high`
    bound each number of an observation. `format` is the version of them all.
    """

    def __init__(self, rules: RulesLike = None) -> None:
        self.rules = rules_from(rules)
        self.format = observation_format(self.rules)
        self._numbering = numbering_of(masks_of(self.rules))
        self.actions = moves_in(self._numbering)
        self.fields, self.low, self.high = layout_of(self.rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return Spaces, (self.rules if self.rules.own else self.rules.names,)

    def __repr__(self) -> str:
        sizes = f"{len(self.actions):,} actions, {len(self.low)} numbers"
        return f"<Spaces of {self.rules}: {sizes}, format {self.format}>"

    def action_of(self, move: Move) -> int:
        """The number of a move. Compiled code has `action_of(move, view)` instead."""
        return action_in(self._numbering, move)

    def format_action(self, action: int) -> str:
        """An action as card text."""
        return format_move(move_of(action, self.actions))

    def parse_action(self, text: str) -> int:
        """The action that some card text names."""
        return self.action_of(parse_move(text, self.rules))


def note_numbering(error: InputError, spaces: Spaces) -> None:
    """Name the likely cause of a bad action, where the standard numbers mean other moves."""
    if not np.array_equal(spaces.actions[: len(ACTIONS)], ACTIONS[: len(spaces.actions)]):
        error.add_note(
            f"The table {spaces.rules} numbers its actions in its own way. Use env.unwrapped.spaces"
            ", since ACTIONS, action_of(move) and parse_action are for the standard table."
        )
