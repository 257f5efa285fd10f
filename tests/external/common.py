import gzip
import json
import shlex
import time
from pathlib import Path

import daifugo_sim as ds

DATA = Path(__file__).parents[1] / "data" / "uecda"
TRANSCRIPT = DATA / "transcript.jsonl.gz"
MESSAGES = [json.loads(line) for line in gzip.decompress(TRANSCRIPT.read_bytes()).splitlines()]
GAMES = list(ds.read_records(DATA / "transcript-games.jsonl"))
MATCH = GAMES[0] | {"hands": [game["hands"][0] for game in GAMES]}
IDS = next(each["ints"][100:105] for each in MESSAGES[10:])  # by seat, in all three games


def mock(*how):
    """The name of mock.py as a player."""
    words = ["python", "-S", Path(__file__).with_name("mock.py"), *how]
    return "program=" + shlex.join(map(str, words))


def mock_bot(*how):
    """The name of mock_bot.py as a player."""
    words = ["python", "-S", Path(__file__).with_name("mock_bot.py"), *how]
    return "bot=" + shlex.join(map(str, words))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def survivors():
    def is_running(pid):
        try:
            return Path("/proc", pid, "stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    return [file.stem for file in Path().glob("*.pid") if is_running(file.stem)]
