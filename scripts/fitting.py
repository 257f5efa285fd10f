"""What the fitting scripts share."""

import textwrap
from pathlib import Path
from typing import Any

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
