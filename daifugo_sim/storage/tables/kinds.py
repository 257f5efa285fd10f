"""The kinds of table that can be made from a run's logs."""

import importlib
from typing import Any, NamedTuple


class Kind(NamedTuple):
    """One table. It is made by the module of its name, which is imported only when needed."""

    name: str
    part_hands: int  # the most in one exported file, which is held in memory until it is whole

    @property
    def module(self) -> Any:
        """The module that makes this table. Its `columns_of` turns some matches' logs into rows."""
        return importlib.import_module(f"{__package__}.{self.name}")


KINDS = {
    kind.name: kind
    for kind in (
        Kind("deals", 1 << 16),
        Kind("turns", 1 << 14),
        Kind("decisions", 1 << 13),
    )
}
