"""The engine's speed on one core and on two."""

import concurrent.futures
import multiprocessing
from collections.abc import Iterator
from functools import partial
from typing import Any

import daifugo_sim as ds
from benchmarks.baseline import baseline, baseline_rate
from benchmarks.measuring import Ratio, Row, alternate, match_rate, seconds, turn_rate

HOUSE_RULES = ds.Rules(jack_back=True, suit_lock=True, spade_three=True, fallen_millionaire=True)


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
    """The players of a line-up in the baseline's letters."""
    return [{"g": "greedy", "r": "random"}[letter] for letter in lineup]


def against_baseline() -> dict[str, Ratio]:
    """Matches a second on one thread, by line-up."""
    found = {
        title: alternate(
            partial(match_rate, named(lineup), 200_000), partial(baseline_rate, lineup, 30_000)
        )
        for title, lineup in [
            ("four greedy", "gggg"),
            ("four random", "rrrr"),
            ("greedy, three random", "grrr"),
            ("two of each", "grgr"),
            ("random, three greedy", "rggg"),
        ]
    }
    user = partial(match_rate, [dump, *named("ggg")], 80_000)
    return found | {
        "a user's strategy, three greedy": alternate(user, partial(baseline_rate, "gggg", 30_000))
    }


def _baseline_turn_rate(lineup: str) -> float:
    figures = baseline(lineup, 30_000)
    return 5 * figures["turns_per_hand"] * figures["matches_per_second"]


def speed() -> Iterator[Row]:
    """One thread, beside the C baseline."""
    for title, ratio in against_baseline().items():
        target = "1.3×" if "user" in title else "2×"
        yield Row(
            f"{title}: {ratio.ours:,.0f}/s, baseline {ratio.theirs:,.0f}/s", str(ratio), target
        )
    for lineup in ("gggg", "rrrr"):
        house = partial(turn_rate, named(lineup), HOUSE_RULES)
        standard = alternate(house, partial(turn_rate, named(lineup), ds.Rules()))
        yield Row(f"all house rules, turns/s against standard ({lineup})", str(standard), "0.8×")
        versus_c = alternate(house, partial(_baseline_turn_rate, lineup))
        yield Row(
            f"all house rules, turns/s against the baseline ({lineup})", str(versus_c), "1.2×"
        )


def strategies() -> Iterator[Row]:
    """Users' strategies."""
    rewritten = partial(match_rate, [own_greedy, *named("ggg")], 80_000)
    ratio = alternate(rewritten, partial(match_rate, named("gggg"), 200_000))
    yield Row("a user's greedy against the built-in, in lanes", str(ratio), "0.7×")
    ratio = alternate(rewritten, partial(match_rate, ["greedy"] * 3 + [dump], 80_000))
    yield Row("the same, beside another user's strategy", str(ratio), "0.7×")

    decisions = [0]

    @ds.strategy(jit=False)
    def trivial(view: ds.View, moves: ds.Moves) -> int:
        decisions[0] += 1
        return int(moves[-1])

    elapsed = seconds(lambda: match_rate([trivial, *named("ggg")], 10_000))
    yield Row("jit=False, decisions/s", f"{decisions[0] / elapsed:,.0f}", "100,000")


def _alone(lineup: str) -> float:
    return match_rate(
        [dump if letter == "u" else named(letter)[0] for letter in lineup], _MATCHES[lineup]
    )


_MATCHES = {"gggg": 1_500_000, "uggg": 250_000}


def threads() -> Iterator[Row]:
    """Two threads, beside two processes of one thread each."""
    with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for lineup, title, players in [
            ("gggg", "four greedy", named("gggg")),
            ("uggg", "a user's strategy", [dump, *named("ggg")]),
        ]:
            ratio = alternate(
                partial(match_rate, players, 2 * _MATCHES[lineup], threads=2),
                lambda lineup=lineup: sum(pool.map(_alone, [lineup] * 2)),  # type: ignore[misc]
            )
            yield Row(f"two threads against two processes, {title}", str(ratio), "0.9×")
