"""The `weights` parameter, and the weights that come with the package."""

import functools
import os
from collections.abc import Iterable, Sequence
from typing import Any

from daifugo_sim.bots.evaluator.shipped import content_of
from daifugo_sim.bots.evaluator.storage import DRAWN, MOST_BYTES, Fitted, digest_of, from_bytes
from daifugo_sim.core.masks import Masks, masks_of
from daifugo_sim.core.rules import Rules
from daifugo_sim.errors import InputError
from daifugo_sim.files import PathLike, expanded
from daifugo_sim.jit.accumulator import Shorts
from daifugo_sim.jit.compiling import jitable
from daifugo_sim.jit.weight_registry import register_weights, registered_weights
from daifugo_sim.players.parameters import Handle
from daifugo_sim.view.view import View, at_hand

_UECDA, _GENERAL = 2, 3

NAMES = {"shipped": 0, "standard": _GENERAL, "uecda": _UECDA, "general": _GENERAL}
"""The number of the package's own weights, by each name that they have."""

_FITTED: dict[int, Fitted] = {}


class Weights(Handle):
    """A value of the `weights` parameter, as the number under which its matrix is registered.

    A file's number is a hash of its weights. The package's own have theirs in `NAMES`.
    """

    name, content = "shipped", b""

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> Any:
        return (weights_in, (self.content, self.name)) if self.content else (named, (self.name,))

    def read(self, given: Any) -> "Weights":
        if isinstance(given, Weights):
            return given
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"Parameter weights is a file from daifugo train, not {given!r}.")
        return named(str(given)) if given in NAMES else load_weights(given)

    def again(self) -> "Weights | None":
        is_gone = self.content and not os.path.isfile(expanded(self.name))
        return None if is_gone else self.read(self.name)

    def doubt(self, rule_sets: Sequence[Rules]) -> str | None:
        trained = _FITTED[self].rules if self else DRAWN
        others = [each.exact_name for each in rule_sets if trained not in (DRAWN, each.exact_name)]
        if not others:
            return None
        return (
            f"The weights in {self} were trained under {trained} rules, and may play badly "
            f"under {others[0]} rules. Leave them out, or train a copy at this table."
        )


@functools.cache
def named(name: str) -> Weights:
    """The package's weights that have one of the `NAMES`. Pickles name this function."""
    weights = Weights(NAMES[name])
    weights.name = name
    return weights


SHIPPED = named("shipped")
"""Stands for whichever of the package's own weights suit the rules."""


def _register(number: int, fitted: Fitted) -> None:
    _FITTED[number] = fitted
    register_weights(number, fitted.weights)


@functools.lru_cache(maxsize=16)
def weights_in(content: bytes, name: str) -> Weights:
    """The weights in the content of a file. Pickles name this function."""
    try:
        fitted = from_bytes(content)
    except InputError as reason:
        raise InputError(f"Cannot use {name}: {reason}. daifugo train makes new ones.") from None
    weights = Weights((1 << 48) | int.from_bytes(digest_of(fitted)[:6]))  # exact as a float
    weights.name, weights.content = name, content
    _register(weights, fitted)
    return weights


def load_weights(path: PathLike) -> Weights:
    """The weights in a file, as it is now."""
    try:
        with open(expanded(path), "rb") as file:
            content = file.read(MOST_BYTES)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise InputError(
            f"Cannot read weights from {path}: {why}. daifugo train makes them."
        ) from None
    return weights_in(content, os.fspath(path))


@jitable
def _shipped_for(rules: Masks) -> int:
    """The number of the package's weights that suit these rules."""
    return _UECDA if rules.open_table else _GENERAL


def fitted_for(weights: int, rules: Rules) -> Fitted:
    """The `Fitted` that a value of the `weights` parameter stands for under these rules."""
    return _FITTED[weights or _shipped_for(masks_of(rules))]


def shared_by(rule_sets: Iterable[Rules]) -> int:
    """The `weights` of a `Setup` that make `expert` one player under all of these rule sets."""
    return _GENERAL if len({_shipped_for(masks_of(rules)) for rules in rule_sets}) > 1 else 0


@jitable
def weights_for(view: View, weights: int) -> Shorts:
    """The weight matrix that a value of the `weights` parameter stands for in a view's match."""
    seen = at_hand(view)
    return registered_weights(weights or seen.weights or _shipped_for(seen.rules))


for _name in ("uecda", "general"):
    _register(NAMES[_name], from_bytes(content_of(_name)))
