"""The ways to sort the decisions on which two strategies differ."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.choices import BOMB
from daifugo_sim.core.masks import most_held
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.moves import PASS, Move, is_sequence, size, strength
from daifugo_sim.display.formatting import count
from daifugo_sim.jit.compiling import jitable, kernel
from daifugo_sim.jit.records import Records
from daifugo_sim.loops.scalar.forks import NO_TITLE
from daifugo_sim.notation.cards import titles_for
from daifugo_sim.notation.turns import VERBS

Numbers = NDArray[np.int64]

KIND, TITLE, CARDS, TURN, TOP, PLAYED, OTHER, PLAYED_SIZE, OTHER_SIZE = TRAITS = range(9)
"""Numbers that describe a fork. `TOP`, `PLAYED` and `OTHER` are those moves' strengths."""

_SHAPES = ("pass", "single", "group", "sequence")
_WAYS = ("a weaker", "another", "a stronger")
_OTHERS = ("cover otherwise", "pass, not cover", "cover, not pass", "gift")
_LEADS = len(_SHAPES) ** 2 * len(_WAYS)


@jitable
def _shape(move: Move) -> int:
    """A move's index in `_SHAPES`."""
    return 3 if is_sequence(move) else min(2, size(move))


@kernel
def _describe(forks: Records, traits: Numbers) -> None:
    """Fill a row of `traits` for each fork.

    `KIND` is an index into the list that `_kinds` gives. The leads come first, by the shapes of the
    two moves and by which is stronger, then the `_OTHERS`, and last the choices.
    """
    for row in range(len(forks)):
        fork, own = forks[row], traits[row]
        own[TITLE], own[CARDS], own[TURN] = fork.title, size(fork.held), fork.turn
        own[PLAYED_SIZE], own[OTHER_SIZE] = size(fork.played), size(fork.other)
        for trait, move in ((TOP, fork.top), (PLAYED, fork.played), (OTHER, fork.other)):
            own[trait] = strength(move if fork.turn else PASS, fork.inverted)
        if not fork.turn:
            own[KIND] = _LEADS + 3
        elif fork.phase >= BOMB:
            own[KIND] = _LEADS + len(_OTHERS) + fork.phase - BOMB
        elif fork.top:
            own[KIND] = _LEADS + (fork.played == PASS) + 2 * (fork.other == PASS)
        else:
            shapes = _shape(fork.played) * len(_SHAPES) + _shape(fork.other)
            own[KIND] = shapes * len(_WAYS) + 1 + np.sign(own[PLAYED] - own[OTHER])


def traits_of(forks: Records) -> Numbers:
    """A row of `TRAITS` for each fork."""
    traits = np.empty((len(forks), len(TRAITS)), np.int64)
    _describe(forks, traits)
    return traits


def _lead(played: str, other: str, way: str, may_pass: int) -> str | None:
    """The name of a kind of lead, from the two moves' shapes, or None if it cannot occur."""
    if "pass" not in (played, other):
        return f"lead {way} {played}" if played == other else f"lead a {played}, not a {other}"
    if may_pass and played != other:  # U14
        return "lead, not pass" if other == "pass" else "lead by passing"
    return None


def _kinds(setup: Setup) -> Sequence[str | None]:
    leads = itertools.product(_SHAPES, _SHAPES, _WAYS)
    choices = (
        f"{verb} otherwise" if getattr(setup.masks, verb) else None for verb in VERBS.values()
    )
    return [*(_lead(*each, setup.masks.open_table) for each in leads), *_OTHERS, *choices]


def _cards(setup: Setup) -> Sequence[str | None]:
    most = most_held(setup.masks)
    return [None, *(f"{count(held, 'card')} left" for held in range(1, most + 1))]


def _titles(setup: Setup) -> Sequence[str | None]:
    return [*titles_for(setup.players), *[None] * (NO_TITLE - setup.players), "no title yet"]


class Split(NamedTuple):
    """The rows' names, the trait that sorts forks into them, and the row for each of its values."""

    names: list[str]
    trait: int
    rows: Numbers


SPLITS: dict[str, tuple[int, Callable[[Setup], Sequence[str | None]]]] = {
    "kind": (KIND, _kinds),
    "cards": (CARDS, _cards),
    "title": (TITLE, _titles),
}
"""For each split: its trait, and what names the trait's values, with None for the impossible."""


def split_by(name: str, setup: Setup) -> Split:
    """The split of this name in `SPLITS`, with the rows that can occur under a setup."""
    trait, labels_of = SPLITS[name]
    labels = labels_of(setup)
    names = [label for label in dict.fromkeys(labels) if label]
    return Split(names, trait, np.array([names.index(each or names[0]) for each in labels]))
