"""Driving the loops: choosing one, answering for Python strategies, explaining a failure."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_sim.batch.chunks import Chunk
from daifugo_sim.batch.hosted import play_hosted
from daifugo_sim.batch.lanes import answers, loop, refill
from daifugo_sim.batch.lanes.deals import deal_ahead, deals_of
from daifugo_sim.batch.lanes.room import ROOM
from daifugo_sim.batch.loop import RUN, play_matches
from daifugo_sim.batch.plan import Plan
from daifugo_sim.core.deciding import ASK_OUTSIDE, HAND_OVER, ILLEGAL
from daifugo_sim.core.match import write_log
from daifugo_sim.core.seats import of_seat
from daifugo_sim.core.setup import Setup
from daifugo_sim.core.state import Record, blank, read_table, set_terms
from daifugo_sim.core.streams import substream
from daifugo_sim.errors import RunError
from daifugo_sim.game import failures
from daifugo_sim.game.game import StrategyError, game_of
from daifugo_sim.game.history import History
from daifugo_sim.jit.ahead import compile_ahead
from daifugo_sim.jit.alone import Alone
from daifugo_sim.jit.tiers import at_first_uncompiled
from daifugo_sim.notation.commands import command_line
from daifugo_sim.notation.setup import flags_of
from daifugo_sim.players.chance import borrowed_generators, seed_generators
from daifugo_sim.players.definition import IN_THE_ENGINE
from daifugo_sim.players.player import Player
from daifugo_sim.players.strategy import reading_once
from daifugo_sim.players.view import View

_LOGGED_HANDS, _LOGGED_IN_BATCHES = 1000, 1 << 13  # at a time: a log is 17 kB

_play_match = at_first_uncompiled(play_matches)


def play_chunk(
    plan: Plan,
    first: int,
    count: int,
    logs: NDArray[np.record] | None = None,
    tables: NDArray[np.int64] | None = None,
) -> Chunk:
    """Play `count` matches from number `first`.

    `logs` receives each hand of each, or with one row those of the last, and then they are played
    one by one. `tables` picks the strategies that sit at each block.
    """
    hands, players = plan.setup.hands, plan.setup.players
    seatings, outcomes = np.empty(count, np.int32), np.empty((count, hands), np.int64)
    chunk = Chunk(first, seatings, outcomes, players, plan.setup.masks.last_points)
    tables = np.arange(players).reshape(1, players) if tables is None else tables
    if plan.host:
        play_hosted(plan.host, plan, chunk, tables, logs)
    elif count > 1 and plan.batch_size:
        _play_in_batches(plan, chunk, tables, logs)
    elif _suits_lanes(plan) and (logs is None or len(logs) > 1):
        _play_in_lanes(plan, chunk, tables, logs)
    else:
        _play_one_by_one(plan, chunk, tables, logs)
    return chunk


def play_logged(plan: Plan, first: int, stop: int) -> Iterator[tuple[Chunk, NDArray[np.record]]]:
    """These matches a few at a time, with logs that are good until the next few are asked for."""
    size, hands = plan.batch_size, plan.setup.hands
    stride = max(1, min(size, _LOGGED_IN_BATCHES // hands) if size else _LOGGED_HANDS // hands)
    logs = plan.blank_logs(min(stride, stop - first))
    for start in range(first, stop, stride):
        yield play_chunk(plan, start, len(used := logs[: stop - start]), used), used


def _play_in_batches(
    plan: Plan, chunk: Chunk, tables: NDArray[np.int64], logs: NDArray[np.record] | None
) -> None:
    from daifugo_sim.batch.waiting.games import Games  # it is slow to import

    games = Games(plan, tables, len(chunk.outcomes))
    games.outcomes, games.logs = chunk.outcomes, games.logs if logs is None else logs
    plan.entries  # noqa: B018  (a compile error is no failure in play)
    try:
        with borrowed_generators(), reading_once(plan.callees):
            seed_generators(substream(plan.setup.seed, chunk.first))  # for uses out of our sight
            games.begin(chunk.first)
    except StrategyError as error:
        if games.failed:  # an earlier match may fail at a later turn, and it is the one to tell of
            _play_in_batches(plan, chunk.cut(chunk.first, chunk.first + games.failed), tables, None)
        table = tables[games.failed // chunk.players % len(tables)]
        raise _with_history(error, plan, chunk.first + games.failed, table) from error.__cause__
    chunk.seatings[:] = games.records["match"]["seating"]


def _with_history(error: StrategyError, plan: Plan, number: int, table: Any) -> StrategyError:
    """A batch's failure, with the whole of its match, and the way to see that again."""
    game, advice = error.game, _how_to_replay([plan.players[n] for n in table], plan.setup, number)
    try:
        play_chunk(plan, number, 1, tables=table[None])
        advice += "\nThat asks for one decision at a time, and then the strategy does not fail."
    except StrategyError as alone:
        game = alone.game
    return StrategyError(f"{error}{advice}", game)


def _suits_lanes(plan: Plan) -> bool:
    """Lanes take turns with a thread's `random`, which a strategy that uses it would notice."""
    return not any(each.in_python or each.seeds_generators for each in plan.players)


def _unit(part: Any, setup: Setup) -> Alone:
    """The form of one of the lanes' parts that serves a table."""
    unit: Alone = part.at_a_first_table if setup.masks.format == 1 else part.at_any_table
    return unit


def _asks(plan: Plan) -> bool:
    return any(each.strategy._built_in not in IN_THE_ENGINE for each in plan.players)


def prepare_lanes(plans: Sequence[Plan]) -> None:
    """Have the other core compile what lies round the loop, while this one does the rest."""
    units = list[Alone]()
    for plan in filter(_suits_lanes, plans):
        parts = (refill, answers) if _asks(plan) else (refill,)
        units += [*(_unit(part, plan.setup) for part in parts), deal_ahead]
    compile_ahead(units)


def _play_in_lanes(
    plan: Plan, chunk: Chunk, tables: NDArray[np.int64], logs: NDArray[np.record] | None
) -> None:
    room, setup = blank(ROOM), plan.setup
    room.seed, room.first, room.balanced = setup.seed, chunk.first, setup.balanced
    set_terms(room["lanes"]["match"]["seen"], setup)
    lineups, cause = plan.entries[tables], None  # a compile error is no failure in play
    play = _unit(loop, setup).ready()  # first, since another process may be at the other parts
    room.refill = _unit(refill, setup).address
    room.answers = _unit(answers, setup).address if _asks(plan) else 0
    room.reads = np.bitwise_or.reduce(lineups["reads"], axis=None)
    room.keeps_turns, logs = logs is not None, plan.blank_logs(0) if logs is None else logs
    deals = deals_of(setup, chunk.first, chunk.stop)
    try:
        if play(room, (lineups, deals, chunk.seatings, chunk.outcomes, logs)):
            return
    except Exception as error:
        cause = error
    # A strategy has failed. The plain loop finds the first such match, and can explain it.
    blocks = int(room.lanes["row"].min()) // chunk.players
    rest = chunk.cut(chunk.first + blocks * chunk.players, chunk.stop)
    _play_one_by_one(plan, rest, np.roll(tables, -blocks, axis=0), None)
    raise RunError(
        "A strategy failed, but not when its match was played again, so it depends on "
        "something besides its view. Try it with daifugo_sim.testing.check_strategy."
    ) from cause


def _play_one_by_one(
    plan: Plan, chunk: Chunk, tables: NDArray[np.int64], logs: NDArray[np.record] | None
) -> None:
    """Fill a chunk, and any `logs`. `tables` has each block's players, round and round."""
    run, setup = blank(RUN), plan.setup
    run.seed, run.first, run.balanced = setup.seed, chunk.first, setup.balanced
    set_terms(run.match.seen, setup)
    logs = plan.blank_logs(1) if logs is None else logs
    plan.entries  # noqa: B018  (a compile error is no failure in play)
    try:
        generators = borrowed_generators() if plan.in_python else contextlib.nullcontext()
        with generators, reading_once(plan.callees):
            status, answer = _answer_until_done(plan, run, chunk, tables, logs)
    except (Exception, SystemExit) as error:
        if not run.match.seen.hand_number:  # no strategy has been asked
            raise
        history, player, advice = _scene(plan, run, tables, logs)
        message = failures.raised(history.course, player, error)
        raise StrategyError(message + advice, game_of(history)) from error
    if status != HAND_OVER:
        history, player, advice = _scene(plan, run, tables, logs)
        answer = run.seated.answer if status == ILLEGAL else answer
        message = failures.refused(history.course, player, answer)
        raise StrategyError(message + advice, game_of(history))


def _answer_until_done(
    plan: Plan, run: Record, chunk: Chunk, tables: NDArray[np.int64], logs: NDArray[np.record]
) -> tuple[int, Any]:
    """Why the loop stopped for good, and the last answer that a Python strategy gave."""
    arrays = (plan.entries[tables], chunk.seatings, chunk.outcomes, logs)
    lineups = [[plan.players[index] for index in table] for table in tables.tolist()]
    # A record's fields are slow to reach by name, so take views that follow them, once.
    whole = np.asarray(run).reshape(1)
    match, seen = whole["match"], whole["match"]["seen"]
    row, seating, count = whole["row"].data, match["seating"].data, whole["offer"]["count"].data
    seat, to_give = seen["seat"].data, seen["to_give"].data
    moves, scratches, seats = run.offer.moves, list(run.match.scratch), range(chunk.players)
    seen_bytes, answer, seeded_row = seen.view(np.uint8), 0, -1
    play = _play_match if len(chunk.outcomes) == 1 else play_matches
    while (status := play(whole, int(answer), *arrays)) == ASK_OUTSIDE:
        if row[0] != seeded_row:
            seeded_row = row[0]
            seed_generators(match["choices"].item())
            lineup = lineups[seeded_row // chunk.players % len(lineups)]
            seated = [(lineup[of_seat(seating[0], n)], scratches[n]) for n in seats]
        player, scratch = seated[seat[0]]
        view = View(seen_bytes.tobytes(), scratch)
        answer = player.choose_in_python(view, moves[: count[0]].copy(), to_give[0] > 0)
        if not failures.is_move_like(answer):
            break
    return status, answer


def _scene(
    plan: Plan, run: Record, tables: NDArray[np.int64], logs: NDArray[np.record]
) -> tuple[History, Player, str]:
    """The match at the decision that failed, whose it was, and how to see it again."""
    match, table = run.match, tables[run.row // plan.setup.players % len(tables)].tolist()
    hands = list(logs[run.row % len(logs), : match.seen.hand_number])
    write_log(match, hands[-1])
    number, seating = int(run.first + run.row), int(match.seating)
    history = History.from_logs(hands, plan.setup, number, plan.names_by_seat(seating, table))
    history.course.match.scratch[:] = match.scratch
    player = plan.players[table[of_seat(seating, read_table(match.seen.table).seat)]]
    return history, player, _how_to_replay([plan.players[n] for n in table], plan.setup, number)


def _how_to_replay(players: list[Player], setup: Setup, number: int) -> str:
    names = [player.typed_name for player in players]
    if None in names:
        lineup = ", ".join(player.expression for player in players)
        return (
            f"\nTo see it again:\n  ds.replay([{lineup}], seed={setup.seed}, match={number}, "
            f"seats={setup.seats!r}, hands={setup.hands}, rules={str(setup.rules)!r})"
        )
    words = ["replay", *map(str, names), "--seed", str(setup.seed), "--match", str(number)]
    return f"\nTo see it again:\n  {command_line([*words, *flags_of(setup)])}"
