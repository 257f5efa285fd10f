"""Exact sums over blocks, and the intervals that follow. docs/statistics.md has the method."""

import dataclasses
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.match.setup import Setup
from daifugo_sim.jit.compiling import kernel

T = TypeVar("T")

Floats = NDArray[np.float64]

Z = 1.959963984540054
"""Standard errors to either side of a 95% interval."""


class Estimate(NamedTuple):
    """Means, and the ends of their 95% intervals."""

    value: Floats
    low: Floats
    high: Floats

    def columns(self, name: str, prefix: str | None = None) -> dict[str, Floats]:
        """Three flat columns: `name`, and its bounds under `prefix` (by default `name_`)."""
        prefix = f"{name}_" if prefix is None else prefix
        return dict(zip((name, f"{prefix}low", f"{prefix}high"), map(np.ravel, self), strict=True))

    def scaled(self, factor: Any, offset: float = 0) -> "Estimate":
        """The estimate in other units: each mean and bound times `factor`, plus `offset`."""
        return Estimate(*(part * factor + offset for part in self))

    @property
    def reach(self) -> float:
        """The furthest that any bound lies from its mean."""
        return float(np.max([self.value - self.low, self.high - self.value]))


@kernel
def _sum_blocks(
    amounts: NDArray[np.int32], trials: NDArray[np.int32], block: int, sums: NDArray[np.int64]
) -> None:
    """Add each block's x, m, x², xm and m² to `sums`. With no `trials`, a row is one trial."""
    rows, cells = amounts.shape
    x, m = np.empty(cells, np.int64), np.empty(cells, np.int64)
    for first in range(0, rows, block):
        stop = min(first + block, rows)
        x[:] = 0
        m[:] = 0 if len(trials) else stop - first
        for row in range(first, stop):
            for cell in range(cells):
                x[cell] += amounts[row, cell]
        for row in range(first, min(stop, len(trials))):
            for cell in range(cells):
                m[cell] += trials[row, cell]
        for cell in range(cells):
            sums[0, cell] += x[cell]
            sums[1, cell] += m[cell]
            sums[2, cell] += x[cell] * x[cell]
            sums[3, cell] += x[cell] * m[cell]
            sums[4, cell] += m[cell] * m[cell]


@dataclasses.dataclass(frozen=True)
class Moments:
    """For each cell of an array, sums over blocks of an amount x and a number of trials m.

    They are Python integers: no sum overflows, and none depends on the order of adding.
    """

    sums: NDArray[Any]  # x, m, x², xm and m² along the first axis

    @classmethod
    def of(
        cls, amounts: NDArray[Any], setup: Setup, trials: NDArray[Any] | None = None
    ) -> "Moments":
        """The sums for a chunk's matches, a row each. Without `trials`, a match is one trial."""
        return cls.in_blocks(amounts, setup.block_size, trials)

    @classmethod
    def in_blocks(
        cls, amounts: NDArray[Any], block: int, trials: NDArray[Any] | None = None
    ) -> "Moments":
        """The sums for any rows. Each `block` consecutive rows count as one observation."""
        cells = amounts[0].size
        trials = amounts[:0] if trials is None else np.broadcast_to(trials, amounts.shape)
        x, m = (np.require(a, np.int32, ["C", "W"]).reshape(-1, cells) for a in (amounts, trials))
        sums = np.zeros((5, cells), np.int64)
        _sum_blocks(x, m, block, sums)
        return cls(sums.astype(object).reshape(5, *amounts.shape[1:]))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(self.sums + other.sums)

    def __getitem__(self, cells: Any) -> "Moments":
        return Moments(self.sums[(slice(None), *np.index_exp[cells])])

    @property
    def amounts(self) -> NDArray[np.int64]:
        """The total amount in each cell."""
        return np.array(self.sums[0], np.int64)

    @property
    def trials(self) -> NDArray[np.int64]:
        """How many trials each cell has had."""
        return np.array(self.sums[1], np.int64)

    @property
    def mean(self) -> Floats:
        """The amount for each trial: NaN where there was none."""
        with np.errstate(invalid="ignore"):
            return np.asarray(np.array(self.sums[0], float) / np.array(self.sums[1], float))

    def estimate(self, least: Any, most: Any, swing: float | None = None) -> Estimate:
        """Intervals for a mean of values from `least` to `most`, which may differ by cell.

        `swing` is how far one unusual trial would move a value, by default the whole range. It
        sets the spread that is assumed while too few such trials have been seen to measure it.

        The mean is scaled to a rate from 0 to 1, and gets the Agresti-Coull interval of a
        proportion. The sample size in that is the number of coin flips that would have the
        variance which was measured between the blocks.
        """
        x, m, xx, xm, mm = self.sums
        span = most - least
        # The sum over blocks of (x - mean * m)², times the total m squared to keep it an integer.
        scatter = np.array(xx * m * m - 2 * x * xm * m + x * x * mm, float)
        m, mm = np.array(m, float), np.array(mm, float)
        with np.errstate(divide="ignore", invalid="ignore"):
            rate = (self.mean - least) / span
            blocks = m * m / mm  # fewer than were played, if their sizes differ
            floor = 4 * (swing or span) ** 2  # as from a few unusual trials
            block_range = span * mm / m
            squares = np.hypot(scatter / (m * m), floor) / block_range**2
            student = 1 + 2.5 / (blocks - 1) + 6 / (blocks - 1) ** 2  # about (t / Z)²
            # The blocks' variance, as a share of the most that values with this mean can have.
            share = np.fmin(1, student * squares / ((blocks - 1) * rate * (1 - rate)))
            size = blocks / np.where(share > 0, share, 1) + Z * Z
            centre = rate + (0.5 - rate) * Z * Z / size
            half = Z * np.sqrt(centre * (1 - centre) / size)
        low, high = (least + span * np.clip(centre + side * half, 0, 1) for side in (-1, 1))
        return Estimate(self.mean, np.minimum(low, self.mean), np.maximum(high, self.mean))


class Total(Generic[T]):
    """The sum of the chunks' results so far, or None. Lists and tuples add item by item."""

    value: T | None = None

    def add(self, more: T) -> None:
        """Take another chunk's result."""
        self.value = more if self.value is None else _plus(self.value, more)


def _plus(a: Any, b: Any) -> Any:
    return type(a)(map(_plus, a, b)) if isinstance(a, list | tuple) else a + b
