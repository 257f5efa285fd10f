"""Servers for `join` to play at."""

import contextlib
import copy
import socket
import struct
import threading

from daifugo_sim.external.client_stats import ClientStats
from daifugo_sim.external.link import Link
from daifugo_sim.external.uecda.client_process import ClientProcess
from daifugo_sim.external.uecda.dialects import DIALECTS, MATCH_OVER, NEXT_GAME
from tests.external.common import MESSAGES


@contextlib.contextmanager
def serving(talk):
    """A port at which `talk(connection)` answers one client."""

    def serve():
        with listener.accept()[0] as connection, contextlib.suppress(ConnectionError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.settimeout(30)
            talk(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=serve, daemon=True)).start()
        yield listener.getsockname()[1]
        thread.join(30)


def packed(message):
    return struct.pack(f">{len(message['ints'])}i", *message["ints"])


def replaying(messages, heard):
    def talk(connection):
        with connection.makefile("rb") as reader:
            for message in messages:
                if message["dir"] == "c2s":
                    heard.append(reader.read(480))
                else:  # in pieces
                    connection.sendall(packed(message)[:3])
                    connection.sendall(packed(message)[3:])

    return talk


def messages_of(player):
    return copy.deepcopy([each for each in MESSAGES if each["player"] == player])


def cell(n, index, value, wanted=lambda ints: len(ints) > 1):
    """A change to one cell of the nth of the server's messages that are `wanted`."""

    def change(messages):
        sent = [each["ints"] for each in messages if each["dir"] == "s2c"]
        [*filter(wanted, sent)][n][index] = value

    return change


class Seated(ClientProcess):
    """A client that has connected by itself, and stays from one seating to the next."""

    def __init__(self, connection):
        self._link, self._dialect, self.stats = Link(connection, 30), DIALECTS[20070], ClientStats()
        self._link.receive(480)
        self.tell(0)
        self.last_word = NEXT_GAME

    def greet(self, player):
        pass

    def tell(self, number):
        super().tell(self.last_word if number == MATCH_OVER else number)
