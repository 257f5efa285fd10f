"""A bot that owes nothing to the package: `mock_bot.py HOW...`.

It makes the last move on offer, and at its fifth request does what HOW names.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

HOW = sys.argv[1:]
WRONG = {
    "cheat": '"JK JK JK"',
    "pass": '"pass"',
    "bare": "pass",
    "number": "0",
    "error": '{"error": "out of ideas"}',
    "twice": '"pass"\n"pass"',
}
SPELLINGS = {
    "array": lambda move: json.dumps(move.split()),
    "loud": lambda move: json.dumps(move.upper().replace("T", "10")),
    "no-verb": lambda move: json.dumps(move.removeprefix("give ").removeprefix("discard ")),
    "windows": lambda move: f"\N{ZERO WIDTH NO-BREAK SPACE}\r\n{json.dumps(move)}\r",
}
spelt = next((SPELLINGS[how] for how in HOW if how in SPELLINGS), json.dumps)


def fail(how):
    child = subprocess.Popen(["sleep", "600"], stderr=subprocess.DEVNULL)
    for pid in os.getpid(), child.pid:
        Path(f"{pid}.pid").touch()
    print("the last words", file=sys.stderr, flush=True)
    if how == "die":
        sys.exit(3)
    while how == "flood":
        os.write(1, b"x" * 65536)
    if how == "half":
        os.write(1, b'"pass"')
    time.sleep(600)


requests = []
for number, line in enumerate(sys.stdin, 1):
    requests.append(request := json.loads(line))
    answer = spelt(request["moves"][-1])
    if "chatty" in HOW:
        print(f"request {number}", file=sys.stderr)
    for how in HOW * (number >= 5):
        answer = WRONG.get(how, answer)
        if how in ("die", "hang", "flood", "half"):
            fail(how)
    os.write(1, f"{answer}\n".encode())
if "diary" in HOW:
    Path(f"{os.getpid()}.diary").write_text(json.dumps({"words": HOW, "requests": requests}))
