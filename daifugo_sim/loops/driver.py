"""Driving the loops: choosing one, and saying how to see a failure again."""

import functools
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import cast

import numpy as np

from daifugo_sim.core.masks import has_choices, has_exceptions
from daifugo_sim.core.match.deciding import GREEDY, RANDOM
from daifugo_sim.core.match.memory import set_terms
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.core.specialising import fits_specialisation
from daifugo_sim.core.streams import substream
from daifugo_sim.errors import RunError
from daifugo_sim.external.host import Host
from daifugo_sim.external.lines.bot_process import Bots
from daifugo_sim.game.game import StrategyError
from daifugo_sim.jit.background import compile_in_background
from daifugo_sim.jit.records import Records, blank
from daifugo_sim.jit.separate import SeparatelyCompiled
from daifugo_sim.jit.tiers import at_first_uncompiled
from daifugo_sim.loops.chunks import Chunk
from daifugo_sim.loops.hosted import play_hosted
from daifugo_sim.loops.lanes import answers, loop, refill
from daifugo_sim.loops.lanes.deals import deal_ahead, deals_of
from daifugo_sim.loops.lanes.irregular import decide_irregular
from daifugo_sim.loops.lanes.workspace import WORKSPACE
from daifugo_sim.loops.plan import Lineups, Plan, lineup_at
from daifugo_sim.loops.scalar.loop import RUN, play_in_sequence
from daifugo_sim.loops.scalar.sequential import SequentialRun
from daifugo_sim.players.player import Player, reusing_callees
from daifugo_sim.players.rng import borrowed_generators, seed_generators

_LOGGED_HANDS, _LOGGED_IN_BATCHES = 1000, 1 << 13  # at a time: a log has room for 20 kB

_play_match = at_first_uncompiled(play_in_sequence)


def play_chunk(
    plan: Plan,
    first: int,
    count: int,
    logs: Records | None = None,
    lineups: Lineups | None = None,
    host: Host | None = None,
) -> Chunk:
    """Play `count` matches from number `first`.

    `logs` receives each hand of each, or with one row those of the last, and then they are played
    one by one. `lineups` picks the strategies that sit at each block. Programs need a `host`.
    """
    hands, players = plan.setup.hands, plan.setup.players
    seatings, outcomes = np.empty(count, np.int32), np.empty((count, hands), np.int64)
    chunk = Chunk(first, seatings, outcomes, players, plan.setup.points)
    lineups = np.arange(players).reshape(1, players) if lineups is None else lineups
    if plan.has_programs:
        assert host is not None
        if plan.clients:
            play_hosted(host, plan, chunk, lineups, logs)
        else:
            with host.bots() as bots:
                _play_one_by_one(plan, chunk, lineups, logs, bots)
    elif count > 1 and plan.batch_size:
        _play_in_batches(plan, chunk, lineups, logs)
    elif plan.is_self_contained and (logs is None or len(logs) > 1):
        _play_in_lanes(plan, chunk, lineups, logs)
    else:
        _play_one_by_one(plan, chunk, lineups, logs)
    return chunk


def play_logged(
    plan: Plan, first: int, stop: int, host: Host | None = None
) -> Iterator[tuple[Chunk, Records]]:
    """These matches a few at a time, with logs that are good until the next few are asked for."""
    size, hands = plan.batch_size, plan.setup.hands
    stride = max(1, min(size, _LOGGED_IN_BATCHES // hands) if size else _LOGGED_HANDS // hands)
    logs = plan.blank_logs(min(stride, stop - first))
    for start in range(first, stop, stride):
        used = logs[: stop - start]
        yield play_chunk(plan, start, len(used), used, host=host), used


def _play_in_batches(plan: Plan, chunk: Chunk, lineups: Lineups, logs: Records | None) -> None:
    """Fill a chunk, and any `logs`, with all its matches waiting for batches together."""
    from daifugo_sim.loops.scalar.parallel import Games  # it is slow to import

    games = Games(plan, lineups, len(chunk.outcomes))
    games.outcomes, games.logs = chunk.outcomes, games.logs if logs is None else logs
    plan.entries  # noqa: B018  (a compile error is no failure in play)
    try:
        with borrowed_generators(), reusing_callees(plan.callees):
            seed_generators(substream(plan.setup.seed, chunk.first))  # for uses out of our sight
            games.begin(chunk.first)
    except StrategyError as error:
        if games.failed:  # an earlier match may fail at a later turn, and it is the one to tell of
            _play_in_batches(
                plan, chunk.cut(chunk.first, chunk.first + games.failed), lineups, None
            )
        lineup = lineup_at(lineups, games.failed)
        raise _with_history(error, plan, chunk.first + games.failed, lineup) from error.__cause__
    chunk.seatings[:] = games.records["match"]["seating"]
    games.close()


def _with_history(
    error: StrategyError, plan: Plan, number: int, lineup: Sequence[int]
) -> StrategyError:
    """A batch's failure, with the whole of its match, and the way to see that again."""
    game, advice = error.game, _how_to_replay(plan, number, lineup)
    try:
        play_chunk(plan, number, 1, lineups=np.array([lineup]))
        advice += "\nThat asks for one decision at a time, and then the strategy does not fail."
    except StrategyError as again:
        game = again.game
    return StrategyError(f"{error}{advice}", game)


def _variant(part: ModuleType, setup: Setup) -> SeparatelyCompiled:
    """The compiled function of one of the lanes' modules that serves these rules."""
    fits = fits_specialisation(setup.masks)
    return cast(SeparatelyCompiled, part.for_standard_rules if fits else part.for_any_rules)


def _asks(plan: Plan) -> bool:
    """Whether the lanes must call any strategy, as they need not for `greedy` or `random`."""
    return any(not each.definition.is_in_the_engine for each in plan.players)


def _has_irregular_turns(plan: Plan) -> bool:
    """Whether the lanes will meet turns that they can neither take nor list themselves."""
    rules = plan.setup.masks
    return has_exceptions(rules) or (has_choices(rules) and _asks(plan))


def _may_play_in_lanes(player: Player) -> bool:
    return player.may_compile and not player.seeds_generators


def share_compiling(plans: Sequence[Plan]) -> None:
    """Have the other core take a share of all that these plans need compiled."""
    wanted: list[SeparatelyCompiled] = []
    for player in (each for plan in plans for each in plan.players):
        wanted += player.separate_callees
        if player.may_compile and player.has_gifts:
            wanted += player.separate_callees_of(gives=True)
    for plan in plans:
        if all(map(_may_play_in_lanes, plan.players)):
            parts = (refill, answers) if _asks(plan) else (refill,)
            wanted += [_variant(part, plan.setup) for part in parts]
            wanted += [decide_irregular] * _has_irregular_turns(plan)
            wanted += [deal_ahead, _variant(loop, plan.setup)]
    compile_in_background(wanted)


def _play_in_lanes(plan: Plan, chunk: Chunk, lineups: Lineups, logs: Records | None) -> None:
    """Fill a chunk, and any `logs`, with a match in each vector lane."""
    work, setup = blank(WORKSPACE), plan.setup
    work.seed, work.first, work.seat_mode = setup.seed, chunk.first, setup.seat_mode
    set_terms(work["lanes"]["match"], setup)
    entries, cause = plan.entries[lineups], None  # a compile error is no failure in play
    play = _variant(loop, setup).ready()  # first, since another process may be at the other parts
    work.refill = _variant(refill, setup).address
    work.answers = _variant(answers, setup).address if _asks(plan) else 0
    work.irregular = decide_irregular.address if _has_irregular_turns(plan) else 0
    called = {*plan.entries["plays"].tolist()} - {GREEDY, RANDOM}
    work.only_entry = called.pop() if len(called) == 1 else 0
    work.reads = np.bitwise_or.reduce(entries["reads"], axis=None)
    work.keeps_turns, logs = logs is not None, plan.blank_logs(0) if logs is None else logs
    deals = deals_of(setup, chunk.first, chunk.stop)
    try:
        if play(work, (entries, deals, chunk.seatings, chunk.outcomes, logs)):
            return
    except Exception as error:
        cause = error
    # A strategy has failed. The scalar loop finds the first such match, and can explain it.
    blocks = int(work.lanes["row"].min()) // chunk.players
    rest = chunk.cut(chunk.first + blocks * chunk.players, chunk.stop)
    _play_one_by_one(plan, rest, np.roll(lineups, -blocks, axis=0), None)
    raise RunError(
        "A strategy failed, but not when its match was played again, so it depends on "
        "something besides its view. Try it with daifugo_sim.testing.check_strategy."
    ) from cause


def _play_one_by_one(
    plan: Plan, chunk: Chunk, lineups: Lineups, logs: Records | None, bots: Bots | None = None
) -> None:
    """Fill a chunk, and any `logs`. `lineups` has each block's players, round and round."""
    logs = plan.blank_logs(1) if logs is None else logs
    sequence = SequentialRun(RUN, plan, chunk.first, lineups, logs, bots)
    play = _play_match if len(chunk.outcomes) == 1 else play_in_sequence
    advice = functools.partial(_how_to_replay, plan)
    sequence.play(play, chunk.seatings, chunk.outcomes, advice=advice)


def _how_to_replay(plan: Plan, number: int, lineup: Sequence[int]) -> str:
    if plan.has_other_weights:  # a replay would be another match
        return ""
    return f"\nTo see it again:\n  {plan.command('replay', lineup, match=number)}"
