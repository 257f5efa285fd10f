"""What a strategy is made of, apart from the ways to run it."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from daifugo_sim.core.match.deciding import GREEDY, RANDOM
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.players.parameters import Ranges, Value, format_parameters, inside, name_of
from daifugo_sim.players.program import Program
from daifugo_sim.view.view import View

Function = Callable[..., Any]

BUILT_IN_PACKAGE = "daifugo_sim.bots"
IN_THE_ENGINE = {"greedy": GREEDY, "random": RANDOM}


def first_move(view: View, moves: Moves) -> Move:
    """The default gift: the earliest cards in written order."""
    first: Move = moves[0]
    return first


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Definition:
    """The data of a `Strategy`."""

    _plays: Function
    _gives: Function
    _jit: bool  # whether it may be compiled
    _ranges: Ranges
    _defaults: Mapping[str, Value]
    _changed: Mapping[str, Value] = dataclasses.field(default_factory=dict)
    _typed: str | None = None  # the name by which it was looked up
    _place: str | None = None  # the same, in a form that holds in any working folder
    _insists: bool = False  # on compiled code, as `jit=True` does
    _batch: bool = False  # whether `_plays` takes a `Batch`, in place of a view and moves
    _tag: str | None = None  # what tells it from another of its name in one line-up

    @property
    def name(self) -> str:
        """What tables call it: its name, and any parameters that were set."""
        return f"{self._untagged_name} ({self._tag})" if self._tag else self._untagged_name

    @property
    def _untagged_name(self) -> str:
        return ",".join([self._typed or name_of(self._plays), *format_parameters(self._changed)])

    @property
    def description(self) -> str:
        """The first line of its docstring."""
        return (inspect.getdoc(inside(self._plays)) or "").partition("\n")[0]

    @property
    def parameters(self) -> Mapping[str, Value]:
        """Every parameter, with its value."""
        return MappingProxyType({**self._defaults, **self._changed})

    @functools.cached_property
    def _built_in(self) -> str | None:
        package, _, name = (getattr(self._plays, "__module__", None) or "").rpartition(".")
        return name if package == BUILT_IN_PACKAGE else None

    @property
    def _program(self) -> Program | None:
        return self._plays if isinstance(self._plays, Program) else None

    @functools.cached_property
    def _identity(self) -> tuple[int, int, bool, bool]:
        """What is equal for strategies made of the same functions, for as long as both live."""
        return id(self._plays), id(self._gives), self._jit, self._insists

    def _parts(self) -> list[Any]:
        """What decides its play when another strategy calls it."""
        code = self._built_in or [self._plays, self._gives]
        return [code, self._jit, dict(self.parameters)]
