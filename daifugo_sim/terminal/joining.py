"""`join`: take a strategy to a seat at a UECda server."""

import contextlib
import itertools
import json
import logging
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from daifugo_sim.core.match.setup import MAX_MATCHES
from daifugo_sim.errors import InputError, Interrupted, RunError, whole_number
from daifugo_sim.external.uecda.client import Client, Played, connect, disagreements_in, get_ready
from daifugo_sim.external.uecda.dialects import LONGEST_NAME, PLAYERS
from daifugo_sim.files import PathLike
from daifugo_sim.notation.rules import RulesLike, changed, rules_from
from daifugo_sim.notation.setup import announce, setup_from
from daifugo_sim.players.lookup import StrategyLike, get_strategy
from daifugo_sim.players.parameters import name_of
from daifugo_sim.players.player import Player, reusing_callees
from daifugo_sim.players.rng import borrowed_generators
from daifugo_sim.storage.record_file import RecordFile

if TYPE_CHECKING:
    from daifugo_sim.display.answers import Answer

_SECONDS_BETWEEN_SCORES, _GAMES_BETWEEN_SCORES = 5, 100

log = logging.getLogger("daifugo_sim")


def _name_for(name: str | None, player: Player) -> str:
    """The name to give the server: the user's, checked, or else the strategy's, cut to fit."""
    if name is None:
        return name_of(player.definition.plays).encode("ascii", "replace").decode()[:LONGEST_NAME]
    if not (0 < len(name) <= LONGEST_NAME and name.isascii() and name.isprintable()):
        raise InputError(f"A name has 1 to {LONGEST_NAME} ASCII characters, unlike {name!r}.")
    return name


def _score(games: Sequence[Played], player: int) -> str:
    total = sum(each.points[player] for each in games)
    return f"After game {len(games):,}: {total / len(games):.2f} points a game, {total:,g} in all."


def _follow(
    client: Client, most: int | None, games: list[Played], file: RecordFile | None, progress: bool
) -> None:
    """Add each game to `games` and to the file as it ends, and now and then log the score."""
    shown_at = 0.0
    for game in itertools.islice(client.games(), most):
        if file and game.record:
            file.add(json.dumps(game.record).encode() + b"\n")
        games.append(game._replace(record=game.record and {}))  # only whether there was one
        is_due = not shown_at or time.monotonic() > shown_at + _SECONDS_BETWEEN_SCORES
        if progress and (is_due or len(games) % _GAMES_BETWEEN_SCORES == 0):
            shown_at = time.monotonic()
            log.warning(_score(games, client.id))


def join(
    strategy: StrategyLike,
    *,
    host: str = "127.0.0.1",
    port: int = 42485,
    name: str | None = None,
    record: PathLike | None = None,
    seed: int | None = None,
    rules: RulesLike = None,
    hands: int = 100,
    progress: bool = True,
    games: int | None = None,
) -> "Answer":
    """Play as a client of a UECda server until it ends the match. There is a row for each player.

    To the strategy, each of the server's resets starts a new match, and `hands` is how long it is
    told that those are. `rules` may add `no-exchange` to `uecda`. `record` is a file for the games.
    It leaves after so many `games`, if they are given, since the Java server never ends a match.
    """
    setup = setup_from(seed, changed(rules_from(rules), ["uecda"]), hands, "fixed", PLAYERS)
    player = Player(get_strategy(strategy), setup.rules)
    port = whole_number("port", port, 1, 65535)
    name = _name_for(name, player)
    most = None if games is None else whole_number("games", games, 1, MAX_MATCHES)
    played = list[Played]()
    is_cut_short = False
    with contextlib.ExitStack() as stack:
        file = None if record is None else RecordFile(record, repeatable=False)
        if file:
            stack.callback(file.close)
        get_ready(player, setup)
        client = Client(stack.enter_context(connect(host, port)), player, name, setup)
        announce(setup, seed)
        if progress:
            log.warning(f"Connected to {host}:{port} as {name}. Play starts when five have joined.")
        try:
            with borrowed_generators(), reusing_callees({}):
                _follow(client, most, played, file, progress)
        except KeyboardInterrupt:
            is_cut_short = True
        except RunError as error:
            if played:
                said = [str(error), _score(played, client.id), *disagreements_in(played)]
                error.args = ("\n".join(said),)
            raise
    if not played:
        raise Interrupted(None)

    from daifugo_sim.analysis.standings import standings  # pandas would delay the connection

    answer = standings(played, client.id, player.strategy.name, setup, is_cut_short, bool(file))
    if is_cut_short:
        raise Interrupted(answer)
    return answer
