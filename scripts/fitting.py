"""What the fitting scripts share."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

PACKAGE = Path(__file__).parents[1] / "daifugo_sim"


def write_weights(module: str, script: str, weights: NDArray[Any], form: str) -> None:
    """Save a table of numbers as source, where the compile cache will see it change."""
    rows = (textwrap.fill(" ".join(format(w, form) for w in row), 100) for row in weights)
    (PACKAGE / module).write_text(
        f'"""Fitted numbers. scripts/{Path(script).name} writes this file."""\n\n'
        "import numpy as np\n\n"
        '_TEXT = """\n' + "\n".join(rows) + '\n"""\n\n'
        f"WEIGHTS = np.array(_TEXT.split(), np.{weights.dtype}).reshape{weights.shape}\n"
    )


class Adam:
    """Climbs a slope, moving some arrays of weights in place."""

    def __init__(self, weights: Sequence[NDArray[Any]]) -> None:
        self._weights, self._steps = weights, 0
        self._means = [np.zeros_like(each) for each in weights]
        self._squares = [np.zeros_like(each) for each in weights]

    def step(self, slopes: Sequence[Any], rate: float) -> None:
        """Take a step of about `rate` in each weight."""
        self._steps += 1
        for index, weights in enumerate(self._weights):
            mean, square = self._means[index], self._squares[index]
            mean += 0.1 * (slopes[index] - mean)
            square += max(0.005, 1 / self._steps) * (slopes[index] ** 2 - square)
            weights += rate * mean / (np.sqrt(square) + 1e-6)
