"""Users' strategies to measure."""

import re
import subprocess
from pathlib import Path

import daifugo_sim as ds

FIRST, LATEST, ROOT = "aca86c0", "1382d71", Path(__file__).parents[1]


@ds.strategy
def dump(view: ds.View, moves: ds.Moves) -> int:
    """The README's first strategy, as a ten-line loop."""
    best = moves[0]
    for move in moves:
        if ds.size(move) > ds.size(best):
            best = move
    return int(best)


@ds.strategy
def own_greedy(view: ds.View, moves: ds.Moves) -> int:
    """`greedy`, as the guide rewrites it."""
    best, lowest = moves[0], 9999
    for move in moves:
        cost = 1000 * ds.has_joker(move) + 20 * ds.strength(move, view.inverted) - ds.size(move)
        if move != ds.PASS and cost < lowest:
            best, lowest = move, cost
    return int(best)


def write_released_expert(folder: str) -> str:
    """Put the first release's `expert` in one file, from this clone's history. Gives its name."""
    modules = ("shapes", "counting", "expert_weights", "facts", "expert")
    places = [f"{FIRST}:daifugo_sim/players/builtin/{name}.py" for name in modules]
    text = subprocess.check_output(["git", "show", *places], cwd=ROOT, encoding="utf-8")
    file = Path(folder, "old.py")
    file.write_text(re.sub(r"(?m)^from daifugo_sim\S+ import (\([^)]*\)|.*)", "", text), "utf-8")
    return f"{file}:expert"


def write_released_weights(folder: str, name: str) -> str:
    """Write weights that the latest release shipped. Gives the name of that release's `expert`."""
    place, file = f"{LATEST}:daifugo_sim/players/evaluator/shipped/{name}.npz", Path(folder, name)
    file = file.with_suffix(".npz")
    file.write_bytes(subprocess.check_output(["git", "show", place], cwd=ROOT))
    return f"expert,weights={file}"
