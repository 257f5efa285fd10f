"""What a batched strategy is given, and how its answer is read."""

import dataclasses
import functools
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.cards import Cards, subtract, union
from daifugo_sim.core.movegen import Moves, list_gifts
from daifugo_sim.core.moves import Move, as_group, cards
from daifugo_sim.encoding.observations import observe
from daifugo_sim.encoding.spaces import Spaces
from daifugo_sim.errors import WrongAnswer
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.view.view import View

Actions = NDArray[np.int64]

PADDING = -1


@functools.lru_cache(maxsize=64)
def _spaces_under(in_force: Any) -> Spaces:
    """The spaces for the value of `view.rules`."""
    return Spaces(rules_from(in_force))


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """Decisions that are waiting, a row for each. `len` counts them.

    `observations` are as the environments give them. `actions` has the legal ones in the order of
    `moves`, padded with -1. `random` has a number in [0, 1), which the seed fixes. `spaces` says
    what the numbers mean under these rules.
    """

    observations: NDArray[np.int16]
    actions: Actions
    random: NDArray[np.float64]
    spaces: Spaces

    def __len__(self) -> int:
        return len(self.random)

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} under {self.spaces.rules} rules>"


Policy = Callable[[Batch], Any]


def actions_from(policy: Policy, batch: Batch) -> Actions:
    """A policy's answer, as a whole number for each decision. They may yet be illegal."""
    answer = policy(batch)
    try:
        actions = np.asarray(answer)
    except (TypeError, ValueError, RuntimeError) as error:  # ragged, or on another device
        raise WrongAnswer(f"returned something that NumPy cannot read: {error}") from None
    if actions.shape != (len(batch),):
        what = f"the shape {actions.shape}" if actions.ndim else reprlib.repr(answer)
        raise WrongAnswer(
            f"returned {what}, but must return an action for each decision: "
            f"the shape {(len(batch),)}"
        )
    if actions.dtype.kind not in "iu":
        raise WrongAnswer(f"returned values of type {actions.dtype}, but actions are integers")
    if actions.dtype == np.uint64:
        actions = np.minimum(actions, 2**63 - 1)
    return np.array(actions, np.int64)


def wrong_action(action: int, choices: int, spaces: Spaces) -> WrongAnswer:
    """The error for an action that is not among a decision's `choices`."""
    if not 0 <= action < len(spaces.actions):
        what = (
            "which only pads a row of batch.actions" if action == PADDING else "which is no action"
        )
        return WrongAnswer(f"made an illegal move: it returned {action}, {what}")
    hint = f"If {action} was meant as a column, return batch.actions[row, {action}] instead."
    words = f"made an illegal move, action {action} ({spaces.format_action(action)})"
    return WrongAnswer(words, int(spaces.actions[action]), hint if action < choices else None)


def _one_of(policy: Policy, view: View, moves: list[Move], chosen: Cards = 0) -> Move:
    """The policy's choice among some moves, from a batch of one. A forced move is not asked for."""
    spaces = _spaces_under(view.rules)
    random = np.array([view.random()])
    if len(moves) == 1:
        return moves[0]
    legal = [*map(spaces.action_of, moves)]
    batch = Batch(observe(view, chosen)[None], np.array([legal], np.int64), random, spaces)
    if (action := int(actions_from(policy, batch)[0])) not in legal:
        raise wrong_action(action, len(legal), spaces)
    return moves[legal.index(action)]


def _singles_in(gifts: list[Cards]) -> list[Move]:
    """Each card that is in any of these gifts, as a move."""
    singles = np.empty(64, np.int64)
    held = functools.reduce(int.__or__, gifts)
    return list(singles[: list_gifts(held, 1, singles)].tolist())


def choose_unbatched(policy: Policy, view: View, moves: Moves) -> Move:
    """One of `moves`, from batches of a single decision. A gift takes one for each card."""
    if view.to_give < 2:
        return _one_of(policy, view, moves.tolist())
    rests, chosen = [cards(gift) for gift in moves.tolist()], 0
    for _ in range(view.to_give):
        card = cards(_one_of(policy, view, _singles_in(rests), chosen))
        rests, chosen = [subtract(rest, card) for rest in rests if rest & card], union(chosen, card)
    return as_group(chosen)
