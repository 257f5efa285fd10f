"""What a strategy is made of, apart from the ways to run it."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

from daifugo_sim.core.baselines import greedy_choice
from daifugo_sim.core.match.deciding import GREEDY, RANDOM
from daifugo_sim.core.match.phases import Phase
from daifugo_sim.core.movegen import Moves
from daifugo_sim.core.moves import Move
from daifugo_sim.players.parameters import Ranges, Value, format_parameters, inside, name_of
from daifugo_sim.players.program import Program
from daifugo_sim.view.view import View, at_hand

Function = Callable[..., Any]

BUILT_IN_PACKAGE = "daifugo_sim.bots"
IN_THE_ENGINE = {"greedy": GREEDY, "random": RANDOM}
NO_MOVES = "a built-in was given no moves to choose from. Pass `moves` where your list is empty"


def first_move(view: View, moves: Moves) -> Move:
    """The default gift, which is the earliest cards in written order, or `greedy`'s choice."""
    phase = at_hand(view).phase
    if phase > Phase.PLAY:
        choice = greedy_choice(view.hand, phase, view.inverted)
        for move in moves:  # a caller may offer fewer
            if move == choice:
                return choice
    first: Move = moves[0]
    return first


@dataclasses.dataclass(frozen=True, eq=False)
class Definition:
    """What a strategy is made of, as the rest of the package reads it."""

    plays: Function
    gives: Function
    ranges: Ranges
    defaults: Mapping[str, Value]
    may_compile: bool
    must_compile: bool  # as with `jit=True`
    is_batched: bool  # whether `plays` takes a `Batch`, in place of a view and moves
    overrides: Mapping[str, Value] = dataclasses.field(default_factory=dict)  # parameters set
    typed_name: str | None = None  # the name by which it was looked up
    location: str | None = None  # that name, in a form that holds in any working folder
    tag: str | None = None  # what tells it from another of its name in one line-up

    @property
    def untagged_name(self) -> str:
        """The strategy's name and any parameters that were set, as a user would type them."""
        own = self.typed_name or name_of(self.plays)
        return ",".join([own, *format_parameters(self.overrides)])

    @functools.cached_property
    def built_in(self) -> str | None:
        """Which of the package's own strategies this one is, if any."""
        package, _, name = (getattr(self.plays, "__module__", None) or "").rpartition(".")
        return name if package == BUILT_IN_PACKAGE else None

    @property
    def is_in_the_engine(self) -> bool:
        """Whether the loops make this strategy's moves themselves, with no call."""
        return self.built_in in IN_THE_ENGINE

    @property
    def program(self) -> Program | None:
        """The external program that plays for this strategy, if there is one."""
        return self.plays if isinstance(self.plays, Program) else None

    @functools.cached_property
    def identity(self) -> tuple[int, int, bool, bool]:
        """What is equal for strategies made of the same functions, for as long as both live."""
        return id(self.plays), id(self.gives), self.may_compile, self.must_compile


class BaseStrategy:
    """A `Strategy` without the ways to run it, for the compiler and the hashes to recognise."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition

    @property
    def name(self) -> str:
        """What reports call the strategy: its name, and any parameters that were set."""
        name, tag = self.definition.untagged_name, self.definition.tag
        return f"{name} ({tag})" if tag else name

    @property
    def description(self) -> str:
        """The first line of the docstring of the strategy's function."""
        return (inspect.getdoc(inside(self.definition.plays)) or "").partition("\n")[0]

    @property
    def parameters(self) -> Mapping[str, Value]:
        """Every parameter, with its value."""
        return MappingProxyType({**self.definition.defaults, **self.definition.overrides})
