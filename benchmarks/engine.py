"""The engine's speed on one core and on two."""

import concurrent.futures
import multiprocessing
from collections.abc import Iterator
from functools import partial
from typing import Any

import daifugo_sim as ds
from benchmarks import charts
from benchmarks.baseline import baseline, baseline_rate
from benchmarks.measuring import Row, alternate, match_rate, seconds, turn_rate
from daifugo_sim.batch.driver import play_chunk
from daifugo_sim.batch.plan import Plan, strategies_from
from daifugo_sim.core.setup import Setup
from daifugo_sim.notation.rules import rules_from

HOUSE_RULES = ds.Rules(jack_back=True, suit_lock=True, spade_three=True, fallen_millionaire=True)
LINEUPS = {
    "gggg": "four greedy",
    "rggg": "random, three greedy",
    "grgr": "two of each",
    "grrr": "greedy, three random",
    "rrrr": "four random",
    "uggg": "a user's strategy, three greedy",
}


@ds.strategy
def dump(view: ds.View, moves: ds.Moves) -> int:
    """The README's first strategy."""
    best = moves[0]
    for move in moves:
        if ds.size(move) > ds.size(best):
            best = move
    return int(best)


@ds.strategy
def own_greedy(view: ds.View, moves: ds.Moves) -> int:
    """`greedy`, as the guide rewrites it."""
    best, lowest = moves[0], 9999
    for move in moves:
        cost = 1000 * ds.has_joker(move) + 20 * ds.strength(move, view.inverted) - ds.size(move)
        if move != ds.PASS and cost < lowest:
            best, lowest = move, cost
    return int(best)


def named(lineup: str) -> list[Any]:
    """The players of a line-up in the baseline's letters, with `u` for a user's strategy."""
    return [{"g": "greedy", "r": "random", "u": dump}[letter] for letter in lineup]


def _baseline_turn_rate(lineup: str) -> float:
    figures = baseline(lineup, 30_000)
    return 5 * figures["turns_per_hand"] * figures["matches_per_second"]


def speed() -> Iterator[Row]:
    """One thread, beside the C baseline."""
    ratios = {}
    for lineup, title in LINEUPS.items():
        theirs = partial(baseline_rate, lineup.replace("u", "g"), 30_000)
        ratios[title] = ratio = alternate(partial(match_rate, named(lineup), 200_000), theirs)
        what = f"{title}: {ratio.ours:,.0f}/s, baseline {ratio.theirs:,.0f}/s"
        yield Row(what, str(ratio), "1.3×" if "u" in lineup else "2×")
    charts.draw_speed(ratios)
    for lineup in ("gggg", "rrrr"):
        house = partial(turn_rate, named(lineup), HOUSE_RULES)
        standard = alternate(house, partial(turn_rate, named(lineup), ds.Rules()))
        yield Row(f"all house rules, turns/s against standard ({lineup})", str(standard), "0.8×")
        versus_c = alternate(house, partial(_baseline_turn_rate, lineup))
        yield Row(
            f"all house rules, turns/s against the baseline ({lineup})", str(versus_c), "1.2×"
        )


def tables() -> Iterator[Row]:
    """Turns a second of `greedy` in every seat at other tables, beside the baseline's own table."""
    for name in ("tycoon", "president", "japanese", "uecda", "players=3", "players=5", "players=6"):
        rules = rules_from(name)
        ours = partial(turn_rate, named("g" * rules.players), rules)
        ratio = alternate(ours, partial(_baseline_turn_rate, "gggg"))
        yield Row(f"{name}: {ratio.ours / 1e6:.0f} M turns/s", str(ratio), "1.5×")


def _plan(players: list[Any]) -> Plan:
    return Plan(strategies_from(players, 4, 4), Setup(1, ds.Rules(), 5, "fixed"))


def _plain_rate(players: list[Any]) -> float:
    plan = _plan(players)
    return 20_000 / seconds(lambda: play_chunk(plan, 0, 20_000, plan.blank_logs(1)))


def lanes() -> Iterator[Row]:
    """What the lanes gain on the plain loop."""
    for lineup in ("gggg", "rrrr", "uggg", "uuuu"):
        players = named(lineup)
        ratio = alternate(partial(match_rate, players, 60_000), partial(_plain_rate, players))
        yield Row(f"lanes against the plain loop ({lineup})", str(ratio), "1.3×")


def strategies() -> Iterator[Row]:
    """Users' strategies."""
    rewritten = [own_greedy, *named("ggg")]
    ours, built_in = partial(match_rate, rewritten, 80_000), named("gggg")
    ratio = alternate(ours, partial(match_rate, built_in, 200_000))
    yield Row("a user's greedy in one seat, against the built-in", str(ratio), "0.7×")
    ratio = alternate(partial(_plain_rate, rewritten), partial(_plain_rate, built_in))
    yield Row("the same, with both in the plain loop", str(ratio))

    decisions = [0]

    @ds.strategy(jit=False)
    def trivial(view: ds.View, moves: ds.Moves) -> int:
        decisions[0] += 1
        return int(moves[-1])

    elapsed = seconds(lambda: match_rate([trivial, *named("ggg")], 10_000))
    yield Row("jit=False, decisions/s", f"{decisions[0] / elapsed:,.0f}", "100,000")


def _alone(lineup: str, matches: int) -> float:
    return match_rate(named(lineup), matches)


def _both(pool: concurrent.futures.Executor, lineup: str, matches: int) -> float:
    return sum(pool.map(_alone, [lineup] * 2, [matches] * 2))


def threads() -> Iterator[Row]:
    """Two threads, beside two processes of one thread each."""
    with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for lineup, matches in (("gggg", 600_000), ("uggg", 200_000)):
            ours = partial(match_rate, named(lineup), 2 * matches, threads=2)
            ratio = alternate(ours, partial(_both, pool, lineup, matches))
            yield Row(f"two threads against two processes, {LINEUPS[lineup]}", str(ratio), "0.9×")
