"""One match of a run, or of a file, as a `Game`."""

import concurrent.futures
import logging
import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.core.rules import DEFAULT_HANDS
from daifugo_sim.errors import Count, InputError, RecordError, WrongType
from daifugo_sim.external.host import Host
from daifugo_sim.game.game import Game, game_of
from daifugo_sim.game.history import History
from daifugo_sim.jit import tiers
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.rules import RulesLike, rules_from
from daifugo_sim.notation.setup import announce, match_number
from daifugo_sim.notation.stored_rules import restates
from daifugo_sim.players.lookup import StrategyLike
from daifugo_sim.records.checking import read
from daifugo_sim.records.diagnosis import Diagnosis
from daifugo_sim.records.reading import Source, find_record
from daifugo_sim.run.lineups import admitting_programs, plan_for


def _play(plan: Plan, number: int, logs: NDArray[np.record]) -> Chunk:
    """Play one match into `logs`, without compiling if that is sooner.

    Ctrl-C cannot reach compiled code, so that runs on a thread which we can walk away from.
    """
    if plan.has_programs:
        with (host := Host(plan.program_timeout, plan.setup.players)).opened(0):
            return play_chunk(plan, number, 1, logs, host=host)
    if all(player.is_sooner_uncompiled(False) for player in plan.players):
        for player in plan.players:
            player.in_python = True
        return tiers.uncompiled(play_chunk, plan, number, 1, logs)
    if plan.in_python:
        return play_chunk(plan, number, 1, logs)
    plan.entries  # noqa: B018  (compile here, where Ctrl-C can stop it)
    pool = concurrent.futures.ThreadPoolExecutor(1)
    try:
        return pool.submit(play_chunk, plan, number, 1, logs).result()
    finally:
        pool.shutdown(wait=False)


def _recorded(source: Source, match: Count | str | None, rules: RulesLike, implied: bool) -> Game:
    """A record's match. The error for a bad one names any option that would make it legal."""
    line, record = find_record(
        source, match if isinstance(match, str | None) else match_number(match)
    )
    rule_set = rules_from(rules)
    try:
        game = Game.from_record(record, rules=rule_set, implied_passes=implied)
    except RecordError as error:
        error.line = line
        if error.hand or error.game:
            error.legal_under = Diagnosis(rule_set, implied).options_for(
                record, read(record, rule_set, implied, may_stop=True)
            )
        raise
    if rules and not restates(rule_set, game.rules):
        message = "The record names its own rules, %s, so those that were given are not used."
        logging.getLogger("daifugo_sim").warning(message, game.rules)
    return game


def replay(
    source: Sequence[StrategyLike] | Source,
    *,
    seed: int | None = None,
    match: Count | str | None = None,
    seats: str = "balanced",
    rules: RulesLike = None,
    hands: int = DEFAULT_HANDS,
    implied_passes: bool = False,
    dealt: str | None = None,
    title: str | int | None = None,
    timeout: float = 60,
) -> Game:
    """Match number `match` (by default the first), played to its end. `Game.story` tells it.

    `source` is the strategies of a run with this seed, a file of records, or one record.
    In a file, `match` may be a name too.
    `timeout` is the seconds that a `bot` may take over a decision.
    """
    if isinstance(source, str | os.PathLike | dict):
        if (seed, dealt, title) != (None, None, None):
            given = "A seed goes" if seed is not None else "Chosen cards and titles go"
            raise InputError(f"{given} with strategies. A file has its own deals, as has a record.")
        return _recorded(source, match, rules, implied_passes)
    if isinstance(match, str):
        raise InputError(f"A run's matches have numbers, from 0, and no names such as {match!r}.")
    number = match_number(match or 0)
    plan = plan_for(source, seed, rules, hands, seats, dealt, title)
    if not plan.clients:
        [plan] = admitting_programs([plan], timeout)
    announce(plan.setup, seed)
    logs = plan.blank_logs(1)
    seating = int(_play(plan, number, logs).seatings[0])
    names = plan.names_by_seat(seating)
    return game_of(History.from_logs(list(logs[0]), plan.setup, number, names))


def game_from(
    source: object, match: Count | str | None, rules: RulesLike, implied_passes: bool
) -> Game:
    """The `Game` that a user means by a game, a record, or a file and its `match`."""
    if isinstance(source, str | os.PathLike | dict):
        return replay(source, match=match, rules=rules, implied_passes=implied_passes)
    if not isinstance(source, Game):
        raise WrongType(f"This needs a Game, a record or a file of them, not {source!r}.")
    if match is not None or rules is not None or implied_passes:
        raise InputError(
            "A Game has its own rules and turns. Leave out match, rules and implied_passes."
        )
    return source
