import gzip
import json
import shlex
from pathlib import Path

import daifugo_sim as ds

DATA = Path(__file__).parents[1] / "data" / "uecda"
TRANSCRIPT = DATA / "transcript.jsonl.gz"
MESSAGES = [json.loads(line) for line in gzip.decompress(TRANSCRIPT.read_bytes()).splitlines()]
GAMES = list(ds.read_records(DATA / "transcript-games.jsonl"))
MATCH = GAMES[0] | {"hands": [game["hands"][0] for game in GAMES]}
IDS = next(each["ints"][100:105] for each in MESSAGES[10:])  # by seat, in all three games


def mock(*how):
    """The name of tests/uecda/mock.py as a player."""
    words = ["python", "-S", Path(__file__).with_name("mock.py"), *how]
    return "program=" + shlex.join(map(str, words))
