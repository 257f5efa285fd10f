"""A file of each kind that users may have stored with 0.2.0, and what they can read from each.

That release ran `write` once, to fill tests/data/1382d71/stored, and `read` for stored.json.
"""

import gzip
import pickle
from pathlib import Path

import pandas as pd

import daifugo_sim as ds
from tests.release.program import checksum, checksums, columns, seen

TABLES = ("deals", "turns", "decisions")
LINEUP = ["greedy", "random", "tips"]
TERMS = {"seed": 20, "hands": 2, "rules": "tycoon", "progress": False}
TRAINED = ["expert,weights=weights.npz", "greedy", "random", "random"]
GAME_RULES = ("standard", "japanese+reverse=9+skip=5", "president+players=6", "uecda")


def _played_on(game, decisions):
    for _ in range(decisions):
        game.play(game.ask("mine.py:careful"))
    return game


def _games():
    games = {rules: _played_on(ds.Game(21, rules=rules, hands=3), 130) for rules in GAME_RULES}
    games["exchange"] = _played_on(ds.Game(22, titles=[2, 0, 3, 1], hands=2), 1)
    games["over"] = ds.replay(LINEUP, seed=23, hands=2, title="beggar")
    games["position"] = ds.Game.from_position(
        ["4h 9d 2c", "3h 6c", "", "5h 6h 7h"], seat=1, table="4s", rules="japanese", seed=24
    )
    return games


def write():
    ds.train(out="weights.npz", matches=720, seed=25, progress=False)
    ds.simulate(TRAINED, 8, seed=26, hands=2, out="run", progress=False)
    for table in TABLES:
        ds.export(LINEUP, 3, table=table, out=table, seats="balanced", **TERMS)
    ds.simulate(LINEUP, 3, title="beggar", record="titled.jsonl", **TERMS)
    ds.simulate(["random"] * 4, 2, seed=27, hands=2, record="standard.jsonl", progress=False)
    ds.simulate(["random"] * 5, 2, seed=28, hands=2, rules="uecda", record="uecda.jsonl")
    Path("games.pickle.gz").write_bytes(gzip.compress(pickle.dumps(_games()), mtime=0))


def _about(game):
    views = [seen(game.view(seat)) for seat in range(game.rules.players)]
    ahead = game.copy()
    while not ahead.over:
        _played_on(ahead, 1)
    return [str(game.rules), game.held, game.legal_moves(), checksum(views), ahead.points]


def _records(file):
    records = list(ds.read_records(file))
    again = [ds.Game.from_record(record).to_record() for record in records]
    return [bool(ds.verify(file)), again == records, checksum(records)]


def read():
    games = pickle.loads(gzip.decompress(Path("games.pickle.gz").read_bytes()))
    return {
        "weights": columns(ds.simulate(TRAINED, 40, seed=29, progress=False).matches[["points"]]),
        "runs": {name: checksums(ds.load(name).hands) for name in ("run", *TABLES)},
        "exports": {table: checksums(pd.read_parquet(table)) for table in TABLES},
        "records": {file.name: _records(file) for file in sorted(Path().glob("*.jsonl"))},
        "games": {name: _about(game) for name, game in games.items()},
    }
