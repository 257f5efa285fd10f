"""The engine's speed on one core and on two."""

import concurrent.futures
import multiprocessing
import re
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import daifugo_sim as ds
from benchmarks import charts
from benchmarks.baseline import baseline_rate, baseline_turn_rate
from benchmarks.measuring import Row, alternate, geometric_mean, match_rate, seconds, turn_rate
from benchmarks.ordinary import sample_speeds
from benchmarks.players import dump, own_greedy, write_released_expert
from daifugo_sim.core.match.setup import Setup
from daifugo_sim.loops.driver import play_chunk
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.run.lineups import strategies_from

HOUSE_RULES = ds.Rules(jack_back=True, suit_lock=True, spade_three=True, fallen_millionaire=True)
LINEUPS = {  # with the matches of a round, and the target
    "uuuu": ("a ten-line strategy in all four seats", 40_000, "1.3×"),
    "uggg": ("a ten-line strategy, three greedy", 100_000, "2.3×"),
    "tttt": ("four tips", 10_000, "0.35×"),
    "eeee": ("four expert", 4_000, "0.10×"),
    "xxxx": ("a 400-line strategy in all four seats", 2_000, "0.05×"),
    "gggg": ("four greedy", 300_000, "5×"),
    "grgr": ("two greedy, two random", 200_000, "2×"),
    "rrrr": ("four random", 200_000, "2×"),
}


def named(lineup: str, **others: Any) -> list[Any]:
    """The players of a line-up in the baseline's letters, with `u` for a user's strategy."""
    known = {"g": "greedy", "r": "random", "t": "tips", "e": "expert", "u": dump, **others}
    return [known[letter] for letter in lineup]


def speed() -> Iterator[Row]:
    """One thread, beside the C baseline."""
    ratios = {}
    with tempfile.TemporaryDirectory() as folder:
        expert = ds.get_strategy(write_released_expert(folder))
        for lineup, (title, matches, target) in LINEUPS.items():
            theirs = partial(baseline_rate, re.sub("[^r]", "g", lineup), 30_000)
            ours = partial(match_rate, named(lineup, x=expert), matches)
            ratios[lineup] = ratio = alternate(ours, theirs)
            what = f"{title}: {ratio.ours:,.0f}/s, baseline {ratio.theirs:,.0f}/s"
            yield Row(what, str(ratio), target)
    if charts.folder():
        samples = [ratio for _, ratio in sample_speeds()]
        shown = {
            f"{len(samples)} ordinary strategies (mean), three greedy": geometric_mean(samples)
        }
        shown |= {LINEUPS[each][0]: ratios[each] for each in ("uggg", "uuuu", "eeee", "gggg")}
        charts.draw_speed(dict(sorted(shown.items(), key=lambda item: -item[1].median)))
    for lineup in ("gggg", "rrrr"):
        house = partial(turn_rate, named(lineup), HOUSE_RULES)
        standard = alternate(house, partial(turn_rate, named(lineup), ds.Rules()))
        yield Row(f"all house rules, turns/s against standard ({lineup})", str(standard), "0.8×")
        versus_c = alternate(house, partial(baseline_turn_rate, lineup))
        yield Row(
            f"all house rules, turns/s against the baseline ({lineup})", str(versus_c), "1.2×"
        )


def tables() -> Iterator[Row]:
    """Turns a second of `greedy` in every seat at other tables, beside the baseline's own table."""
    for name in ("tycoon", "president", "japanese", "uecda", "players=3", "players=5", "players=6"):
        rules = rules_from(name)
        ours = partial(turn_rate, named("g" * rules.players), rules)
        ratio = alternate(ours, partial(baseline_turn_rate, "gggg"))
        yield Row(f"{name}: {ratio.ours / 1e6:.0f} M turns/s", str(ratio), "1.5×")


def _plan(players: list[Any]) -> Plan:
    return Plan(strategies_from(players, 4, 4), Setup(1, ds.Rules(), 5, "fixed"))


def _scalar_rate(players: list[Any]) -> float:
    plan = _plan(players)
    return 20_000 / seconds(lambda: play_chunk(plan, 0, 20_000, plan.blank_logs(1)))


def lanes() -> Iterator[Row]:
    """What the lanes gain on the scalar loop."""
    for lineup in ("gggg", "rrrr", "uggg", "uuuu"):
        players = named(lineup)
        ratio = alternate(partial(match_rate, players, 60_000), partial(_scalar_rate, players))
        yield Row(f"lanes against the scalar loop ({lineup})", str(ratio), "1.3×")


def strategies() -> Iterator[Row]:
    """Users' strategies."""
    rewritten = [own_greedy, *named("ggg")]
    ours, built_in = partial(match_rate, rewritten, 80_000), named("gggg")
    ratio = alternate(ours, partial(match_rate, built_in, 200_000))
    yield Row("a user's greedy in one seat, against the built-in", str(ratio), "0.7×")
    ratio = alternate(partial(_scalar_rate, rewritten), partial(_scalar_rate, built_in))
    yield Row("the same, with both in the scalar loop", str(ratio))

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
            what = f"two threads against two processes, {LINEUPS[lineup][0]}"
            yield Row(what, str(ratio), "0.9×")
