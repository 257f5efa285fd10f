"""A client of the contest's protocol that owes nothing to the package: `mock.py HOW... -h H -p P`.

With `transcript FILE PLAYER VERSION` it sends that player's messages, and exits at the first byte
of the server's that differs. Otherwise it leads its first card and never covers, but for the fault
that HOW names.
"""

import gzip
import json
import os
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

*HOW, _, HOST, _, PORT = sys.argv[1:]


def packed(ints, version=20070):
    if len(ints) == 1 or version != 20140:
        return struct.pack(f"{'=' if version == 20060 else '>'}{len(ints)}i", *ints)
    ranks = [
        sum((ints[15 * row + column] == 1) << row for row in range(4)) for column in range(1, 14)
    ]
    joker, state = ints.index(2) if 2 in ints[:75] else 255, ints[75:90]
    flags = sum(flag << bit for bit, flag in enumerate(state[4:8]))
    rest = [8 * state[0] + state[1] + 2, 8 * state[2] + state[3], flags, *ints[90:105]]
    return "".join(f"{digit:X}" for digit in [*ranks, *divmod(joker, 16), *rest]).encode()


def follow(server, file, player, version):
    player, version, reader = int(player), int(version), server.makefile("rb")
    lines = gzip.decompress(Path(file).read_bytes()).splitlines()
    messages = [each for each in map(json.loads, lines) if each["player"] == player]
    server.sendall(packed([version, *messages[0]["ints"][1:]]))
    for index, message in enumerate(messages[1:], 1):
        ints = message["ints"]
        if message["dir"] == "c2s":
            content = packed(ints, version)
            server.sendall(content[:7])  # in two pieces
            server.sendall(content[7:])
            continue
        if version != 20070 and len(ints) > 1 and ints[75] and any(ints[95:100]):
            ints[76] = 2 - ints[95 + player]
        if (got := reader.read(len(due := packed(ints, version)))) != due:
            sys.exit(f"message {index} is {got.hex()}, not {due.hex()}")
    Path(f"{player}.done").write_text("more came" if reader.read() else "the same to the end")


def fail(server):
    """Commit the fault that ends a run, if there is one."""
    print("some early words\nthe last words", file=sys.stderr, flush=True)
    if "half" in HOW:
        server.sendall(bytes(240))
    if "drip" in HOW:
        for _ in range(479):
            server.sendall(b"\0")
            time.sleep(0.05)
    if "hang" in HOW:
        ways = [{}, {"process_group": 0}, {"start_new_session": True}]
        children = [subprocess.Popen(["sleep", "100"], **way).pid for way in ways]
        for pid in (os.getpid(), *children):
            Path(f"{pid}.pid").touch()
        time.sleep(100)
    if "crash" in HOW:
        os.kill(os.getpid(), 9)
    sys.exit(3)


def play(server):
    reader, order = server.makefile("rb"), "=" if "silent" in HOW else ">"

    def read(count):
        return struct.unpack(f"{order}{count}i", reader.read(4 * count))

    def write(cells):
        server.sendall(struct.pack(f"{order}120i", *(cells.get(n, 0) for n in range(120))))

    def first(table, count):
        return dict.fromkeys([n for n in range(60) if table[n] == 1][:count], 1)

    if "silent" not in HOW:
        write({0: 1999 if "ancient" in HOW else 20070})
    read(1)
    word, games = 1, 0
    while word == 1:
        games += 1
        if (table := read(120))[76] > 0:
            write(first(table, 3 if "cheat" in HOW else table[76]))
        word = 0
        while not word:
            if (table := read(120))[77]:
                if games == 2 and {"die", "crash", "hang", "half", "drip"} & {*HOW}:
                    fail(server)
                time.sleep(0.01 * ("slow" in HOW))
                lacked = {table.index(0, 1): 1} if "cheat" in HOW and table[78] % 2 == 0 else {}
                write(first(table, 1) or {0: 2} if table[79] else lacked)
                read(1)
            read(120)
            [word] = read(1)
    if "forgetful" in HOW:
        sys.exit("could not save")
    if "diary" in HOW:
        with open(f"{os.getpid()}.diary", "w") as diary:
            json.dump({"games": games, "words": HOW, "host": HOST}, diary)


if "absent" in HOW:
    time.sleep(100)
if "early" in HOW:
    sys.exit("no weights here")
if "meet" in HOW:  # waits for another table's
    Path(f"{os.getpid()}.here").touch()
    while sum(name.endswith(".here") for name in os.listdir()) < 2:
        time.sleep(0.01)
with socket.create_connection((HOST, int(PORT))) as connection:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    follow(connection, *HOW[1:]) if HOW[:1] == ["transcript"] else play(connection)
