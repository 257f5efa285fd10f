"""The tables that there are."""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

from daifugo_sim.analysis.frames import Columns
from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.plan import Plan


class Kind(NamedTuple):
    """One table. It is made by the module of its name, which is imported only when needed."""

    name: str
    part_hands: int  # the most in one exported file, which is held in memory until it is whole

    @property
    def module(self) -> Any:
        """That module."""
        return importlib.import_module(f"{__package__}.{self.name}")

    @property
    def columns_of(self) -> Callable[[Plan, Chunk, Any], Columns]:
        """What makes the rows of some matches from their logs."""
        return self.module.columns_of  # type: ignore[no-any-return]


KINDS = {
    kind.name: kind
    for kind in (Kind("deals", 1 << 16), Kind("turns", 1 << 14), Kind("decisions", 1 << 13))
}
