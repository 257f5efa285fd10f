"""Strategies written with no thought for the compiler: those in `samples`, and one line of `min`.

A model wrote each of the three sets with no sight of the compiler. The compiler was made for the
first. `fresh` is of the same kind, and `unusual` ranges widely in style. Keep those two for
measuring: to make more compile, get another set to work on.
"""

import functools
import logging
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import daifugo_sim as ds
from benchmarks.baseline import baseline_rate
from benchmarks.measuring import Ratio, Row, alternate, geometric_mean, match_rate, run, seconds
from benchmarks.players import LATEST, dump
from benchmarks.release import both_versions, timer
from daifugo_sim.players.player import Player
from daifugo_sim.view.view import VIEW_NAMES

SAMPLES = Path(__file__).parent / "samples"
_SETS = {"": ("16", "13"), "fresh": ("", "3 in 4"), "unusual": ("", "")}  # with their targets

_AS_PYTHON = """
import daifugo_sim as ds
from {module} import play as _play
play = ds.strategy(jit=False)(_play)
"""
_TIMED_COMPARISON = """
import pathlib, sys, time, daifugo_sim as ds
from daifugo_sim.players.compile import agreement
def timed(*given, compare=agreement.compare):
    start, findings = time.perf_counter(), compare(*given)
    pathlib.Path(sys.argv[2]).write_text(str(time.perf_counter() - start))
    return findings
agreement.compare = timed
ds.simulate([sys.argv[1] + ":play", "greedy", "greedy", "greedy"], 4, seed=1)
"""


def _files(folder: str = "") -> list[Path]:
    return sorted((SAMPLES / folder).glob("*.py"))


def _hands(strategy: ds.Strategy) -> Any:
    results = ds.simulate([strategy, "greedy", "random", strategy], 40, seed=1, progress=False)
    return results.hands.drop(columns="strategy")


def samples() -> Iterator[Row]:
    """How many play the 40 matches of their `jit=False` twins, and how many are compiled."""
    logging.getLogger("daifugo_sim").setLevel(logging.ERROR)
    for folder, targets in _SETS.items():
        files, unlike, in_python, partly = _files(folder), [], [], []
        for file in files:
            strategy = ds.get_strategy(f"{file}:play")
            twin = ds.strategy(jit=False, give_back=strategy.definition.gives)(
                strategy.definition.plays
            )
            player = Player(strategy, ds.Rules())
            unlike += [file.stem] * (not _hands(strategy).equals(_hands(twin)))
            in_python += [file.stem] * player.in_python
            partly += [file.stem] * bool(player.obstacles and not player.in_python)
        label = f"{folder or 'samples'}, of {len(files)}"
        yield Row(f"{label}: play as their twins", f"{len(files) - len(unlike)}", targets[0])
        whole = len(files) - len(in_python) - len(partly)
        yield Row(f"{label}: wholly compiled", f"{whole}", targets[1])
        for what, names in {"unlike": unlike, "in Python": in_python, "partly": partly}.items():
            if names:
                yield Row(f"{what}: {', '.join(names)}", "")


def sample_speeds() -> Iterator[tuple[str, Ratio]]:
    """Each sample that compiles against three `greedy`, beside the baseline's `gggg`."""
    logging.getLogger("daifugo_sim").setLevel(logging.ERROR)
    for file in _files():
        strategy = ds.get_strategy(f"{file}:play")
        if Player(strategy, ds.Rules()).in_python:
            continue
        players = [strategy, "greedy", "greedy", "greedy"]
        match_rate(players, 4)  # which compiles it
        matches = round(0.2 * match_rate(players, 1000))  # for about a fifth of a second
        ours = functools.partial(match_rate, players, matches)
        yield file.stem, alternate(ours, functools.partial(baseline_rate, "gggg", 20_000))


def speeds() -> Iterator[Row]:
    """Each sample that compiles against three `greedy`, as a multiple of the baseline's `gggg`."""
    ratios = []
    for name, ratio in sample_speeds():
        ratios.append(ratio)
        yield Row(f"{name}: {ratio.ours:,.0f}/s", str(ratio))
    mean = geometric_mean(ratios)
    yield Row(f"geometric mean of {len(ratios)}: {mean.ours:,.0f}/s", str(mean), "0.6×")


def _with_min(view: ds.View, moves: ds.Moves) -> Any:
    plays = [m for m in moves if m != ds.PASS]
    return min(plays, key=lambda m: ds.strength(m, view.inverted))


def _with_loop(view: ds.View, moves: ds.Moves) -> Any:
    plays = [m for m in moves if m != ds.PASS]
    best, lowest = plays[0], 99
    for m in plays:
        if (strength := ds.strength(m, view.inverted)) < lowest:
            best, lowest = m, strength
    return best


def _with_min_and_no_list(view: ds.View, moves: ds.Moves) -> Any:
    return min((m for m in moves if m != ds.PASS), key=lambda m: ds.strength(m, view.inverted))


def _with_loop_and_no_list(view: ds.View, moves: ds.Moves) -> Any:
    best, lowest = moves[0], 99
    for m in moves:
        if m != ds.PASS and (strength := ds.strength(m, view.inverted)) < lowest:
            best, lowest = m, strength
    return best


def _with_max(view: ds.View, moves: ds.Moves) -> Any:
    return max(moves, key=ds.size)


def one_line() -> Iterator[Row]:
    """One line of `min` or `max` with a key, beside the same as a loop, in all four seats."""
    pairs = {
        "the README's max": (_with_max, dump),
        "min, both with a list of the plays": (_with_min, _with_loop),
        "min, both with none": (_with_min_and_no_list, _with_loop_and_no_list),
        "min with a list, the loop with none": (_with_min, _with_loop_and_no_list),
    }
    for what, pair in pairs.items():
        short, long = (functools.partial(match_rate, [each] * 4, 10_000) for each in pair)
        yield Row(what, str(alternate(short, long, 21)), "0.8×")


def as_python() -> Iterator[Row]:
    """Each sample with `jit=False` against three `greedy`, as a multiple of the release's speed."""
    medians = []
    with both_versions(LATEST) as (new, old), timer(new) as ours, timer(old) as theirs:
        for file in _files():
            Path(file.name).write_bytes(file.read_bytes())
            Path(name := f"plain_{file.name}").write_text(_AS_PYTHON.format(module=file.stem))
            line = f"{name}:play greedy greedy greedy 8"
            ratio = alternate(functools.partial(ours, line), functools.partial(theirs, line))
            medians.append(ratio.median)
            yield Row(f"{file.stem}: {ratio.ours:.0f} matches a second", str(ratio))
    yield Row("geometric mean", f"{statistics.geometric_mean(medians):.2f}×", "3×")


def _microseconds(function: Callable[..., object], rounds: list[list[tuple[Any, ...]]]) -> float:
    """The mean time of a call in the median round. No round repeats another's positions."""

    def mean(calls: list[tuple[Any, ...]]) -> float:
        return seconds(lambda: [function(*each) for each in calls]) / len(calls)

    return 1e6 * statistics.median(map(mean, rounds))


def _plays(seed: int) -> Iterator[tuple[ds.View, int, str]]:
    game = ds.Game(seed)
    while not game.over:
        text = game.ask("expert")
        if text != "pass" and not game.view().to_give:
            yield game.view(), ds.parse_move(text), text
        game.play(text)


def helpers() -> Iterator[Row]:
    """A call of each helper from Python, over the plays of 15 matches."""
    matches = [[*_plays(seed)] for seed in range(15)]
    arguments: dict[str, Callable[[ds.View, int, str], tuple[Any, ...]]] = {
        "cards size rank suits rank_counts format_move": lambda view, move, text: (move,),
        "is_group is_sequence is_revolution has_joker has_eight": lambda view, move, text: (move,),
        "strength count_rank": lambda view, move, text: (move, 1),
        "format_cards": lambda view, move, text: (view.hand,),
        "parse_move": lambda view, move, text: (text,),
        "parse_cards": lambda view, move, text: (ds.format_cards(view.hand),),
        "stop_cards": lambda view, move, text: (view,),
        "stops flips next_seat fouls leaves_foul count_covers": lambda view, move, _: (view, move),
        "fewest_plays shortest_plan": lambda view, move, text: (view, view.hand),
        "legal_moves": lambda view, move, text: (view, view.hand, view.table, view.inverted),
        "solve": lambda view, move, text: (view, move, 1),
        "sample_worlds": lambda view, move, text: (view, 1),
        "play_out": lambda view, move, text: (view, ds.sample_worlds(view, 1), [move]),
    }
    for names, given in arguments.items():
        calls = [[given(*play) for play in plays] for plays in matches]
        for name in names.split():
            yield Row(name, f"{_microseconds(getattr(ds, name), calls):.1f} µs", "5 µs")

    def first_read(view: Any, name: str) -> object:
        return getattr(ds.View(view._bytes, view._scratch), name)

    times = {
        name: _microseconds(first_read, [[(play[0], name) for play in plays] for plays in matches])
        for name in VIEW_NAMES
    }
    for name in ("inverted", max(times, key=times.__getitem__)):
        yield Row(f"a new view, and its {name}", f"{times[name]:.1f} µs", "5 µs")


def comparison() -> Iterator[Row]:
    """The seconds of comparing each compiled sample with its Python, from an empty cache."""
    times = {}
    for file in _files():
        with tempfile.TemporaryDirectory() as cache:
            note = Path(cache, "seconds")
            command = [sys.executable, "-c", _TIMED_COMPARISON, str(file), str(note)]
            whole, _ = run(command, {"DAIFUGO_CACHE_DIR": cache})
            if note.exists():
                times[file.stem] = float(note.read_text())
                yield Row(f"{file.stem}, in a run of {whole:.0f} s", f"{times[file.stem]:.2f} s")
    yield Row("median", f"{statistics.median(times.values()):.2f} s", "1 s")
    yield Row("most", f"{max(times.values()):.2f} s", "1 s")
