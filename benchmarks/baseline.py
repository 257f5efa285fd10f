"""The C baseline, built for this machine."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


@functools.cache
def _program() -> Path:
    compiler = os.environ.get("CC", "cc")
    if shutil.which(compiler) is None:
        raise SystemExit("The baseline needs a C compiler. Install one, or name it in CC.")
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    source, program = Path(__file__).with_suffix(".c"), folder / "baseline"
    subprocess.run([compiler, "-O3", "-march=native", source, "-o", program], check=True)
    return program


def baseline(lineup: str, matches: int) -> dict[str, float]:
    """The baseline's figures for a line-up such as `grrr`."""
    return dict(json.loads(subprocess.check_output([_program(), lineup, str(matches)])))


def baseline_rate(lineup: str, matches: int) -> float:
    """The baseline's matches a second."""
    return baseline(lineup, matches)["matches_per_second"]


def baseline_turn_rate(lineup: str) -> float:
    """The baseline's turns a second."""
    figures = baseline(lineup, 30_000)
    return 5 * figures["turns_per_hand"] * figures["matches_per_second"]
