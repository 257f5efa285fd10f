"""Bots, `serve` and `join`: the ways in for programs in other languages."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

import daifugo_sim as ds
from benchmarks.measuring import COMMAND, ROUNDS, Row, alternate
from daifugo_sim.external.lines.writing import request_for

_PAGE = Path(__file__).parents[1] / "docs" / "other-languages.md"
_TRIVIAL = """
require("node:readline").createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(JSON.parse(line).moves.at(-1))));
"""


def _requests() -> list[bytes]:
    """The request for each decision of some matches that offers more than one move."""
    lines = []
    for seed in range(10):
        game = ds.Game(seed)
        while not game.over:
            if len(moves := game.legal_moves()) > 1:
                request = request_for(game.view(game.seat), [*moves])
                lines.append(msgspec.json.encode(request) + b"\n")
            game.play(game.ask("tips"))
    return lines


def _times(command: list[str], lines: list[bytes]) -> list[float]:
    """The mean seconds from a request to its answer in each round, after one to warm up."""
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin
        assert process.stdout
        times = []
        for _ in range(ROUNDS + 1):
            start = time.perf_counter()
            for line in lines:
                process.stdin.write(line)
                assert process.stdout.read(1 << 16).startswith(b'"')
            times.append((time.perf_counter() - start) / len(lines))
    return times[1:]


def _decision_rate(script: Path) -> float:
    """A bot's decisions a second in a whole `simulate` against three `greedy`, on one table."""
    start = time.perf_counter()
    lineup = [f"bot=node '{script}'", *["greedy"] * 3]
    programs = ds.simulate(lineup, 1000, seed=1, threads=1, progress=False).programs
    assert programs is not None
    return float(programs["decisions"][0] / (time.perf_counter() - start))


def bots() -> Iterator[Row]:
    """Bots in JavaScript on one table, beside a bare loop that sends them requests made before."""
    if not shutil.which("node"):
        yield Row("skipped: install node", "")
        return
    shown, lines = re.findall(r"```js\n(.*?)```", _PAGE.read_text("utf-8"), re.S)[0], _requests()
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "bot.js")
        for name, code, target in [
            ("a trivial bot", _TRIVIAL, "15,000"),
            ("the docs' bot", shown, ""),
        ]:
            script.write_text(code, "utf-8")
            ratio = alternate(
                lambda: _decision_rate(script),
                lambda: 1 / statistics.median(_times(["node", str(script)], lines)),
                rounds=5,
            )
            yield Row(f"{name}, decisions/s", f"{ratio.ours:,.0f}", target)
            yield Row("  against the bare loop", str(ratio))


def serving() -> Iterator[Row]:
    """`serve expert` as a child process: from a request to its answer, once warm."""
    full, kept = _requests(), ("seat", "task", "hand", "counts", "titles", "turns")
    short = [
        msgspec.json.encode({key: request[key] for key in kept}) + b"\n"
        for request in map(msgspec.json.decode, full)
    ]
    for name, lines in ("whole requests", full), (f"only {', '.join(kept)}", short):
        times = [1000 * each for each in _times([*COMMAND, "serve", "expert"], lines)]
        span = f"({min(times):.2f} to {max(times):.2f})"
        yield Row(name, f"{statistics.median(times):.2f} ms {span}", "1 ms")


def joining() -> Iterator[Row]:
    """`join expert` for 1,000 games, at a contest server that waits on loopback at PORT."""
    if "PORT" not in os.environ:
        yield Row("skipped: set PORT", "")
        return
    row = ds.join("expert", port=int(os.environ["PORT"]), games=1000)
    yield Row("points a game", row.notes[1], "4")
