"""By default a strategy always plays, and plays the matches of its `jit=False` twin."""

import logging
import pickle
import random
import sys
import threading
from pathlib import Path

import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.env import vector_env
from daifugo_sim.players import rng
from daifugo_sim.players.compile import agreement, snapshot, verdicts
from daifugo_sim.players.player import Player

SAMPLES = sorted((Path(__file__).parents[3] / "benchmarks" / "samples").glob("*.py"))
TENTHS = np.arange(1, 41) / 10


def points(strategy, matches=8, **terms):
    results = ds.simulate([strategy, "greedy", "random", strategy], matches, seed=1, **terms)
    return results.matches["points"].tolist()


def twin(function):
    return ds.strategy(jit=False)(function)


def is_compiled(function):
    return not Player(ds.get_strategy(function), ds.Rules()).in_python


@pytest.fixture
def notices(caplog, monkeypatch):
    """What has been said of strategies so far."""
    monkeypatch.setattr(logging.getLogger("daifugo_sim"), "propagate", True)
    return lambda: [" ".join(text.split()) for text in caplog.messages if "compiling:" in text]


@pytest.mark.parametrize("file", SAMPLES, ids=lambda file: file.stem)
def test_the_samples_play_as_their_twins_and_all_but_the_recursive_one_compiled(file):
    strategy = ds.get_strategy(f"{file}:play")
    assert points(strategy, 4) == points(twin(strategy.definition.plays), 4)
    assert is_compiled(strategy) == (file.stem != "bitmask_dp")


def test_what_does_not_compile_is_told_once_with_every_obstacle(notices):
    seen = []

    def keeper(view, moves):
        seen.append(view.hand)
        text = f"{len(moves):03}"
        return moves[int(text) - 1]

    assert points(keeper) == points(keeper) == points(twin(keeper))
    (notice,) = notices()
    assert notice.startswith("keeper runs in plain Python")
    for words in ("seen.append(view.hand)", "use view.memory", ':03}"', "cannot format"):
        assert words in notice
    with pytest.raises(ds.InputError, match=r"(?s)keeper does not compile.*view.memory.*format"):
        vector_env(2, opponents=keeper)
    with pytest.raises(ds.InputError, match=r"(?s)Cannot compile keeper.*view.memory.*format"):
        points(ds.strategy(jit=True)(keeper))


def rarely_too_large(view, moves):
    view.memory[0] += 1
    moves[0], moves[-1], luck = moves[-1], moves[0], view.random_below(100)
    luck += random.randrange(9) + int(10 * np.random.randn())
    scale = 2**62 if len(view.turns) % 16 == 5 else 1
    return moves[(luck + int(view.memory[0])) * scale % 7 % len(moves)]


def test_a_decision_that_compiled_code_gives_up_on_starts_afresh_in_python(notices):
    assert points(rarely_too_large, threads=2) == points(twin(rarely_too_large))
    assert is_compiled(rarely_too_large)
    assert "% of its decisions in plain Python" in notices()[0]
    assert "outgrows 64 bits" in notices()[0]
    with pytest.raises(ds.StrategyError, match=r"(?s)outgrows 64 bits"):
        points(ds.strategy(jit=True)(rarely_too_large))


def test_python_then_sees_the_whole_view():
    def guarded(view, moves):
        try:
            return moves[1 + 99 * (ds.size(view.hand) == 4)]
        except IndexError:  # only Python gets here
            return moves[(len(view.turns) + view.counts[0]) % len(moves)]

    assert points(guarded, 40) == points(twin(guarded), 40)
    assert is_compiled(guarded)


@pytest.fixture
def unlike(monkeypatch):
    """Makes a difference that the compiler cannot know of: our `suits` is wrong in Python."""
    return lambda: monkeypatch.setattr("daifugo_sim.helpers.cards._suits", lambda move: 1)


def test_a_difference_that_nobody_knew_of_is_caught(unlike, notices):
    def by_suit(view, moves, late=False):
        return moves[ds.suits(view.hand) % len(moves)] if late else moves[0]

    unlike()
    assert not is_compiled(by_suit)
    assert "Python plays" in notices()[0]
    assert is_compiled(ds.strategy(jit=True)(by_suit))


def test_a_near_tie_is_no_difference(notices):
    def scored(view, moves):
        """NumPy sums in pairs and numba in a row, so these equal sums are ranked otherwise."""
        return moves[
            np.argmax([np.roll(TENTHS, ds.size(view.hand) + n).sum() for n in range(len(moves))])
        ]

    assert points(scored) != points(twin(scored))
    assert (is_compiled(scored), notices()) == (True, [])


def test_but_floats_excuse_no_other(unlike):
    def scored(view, moves):
        return max(moves, key=lambda move: TENTHS[: ds.suits(move)].sum() + move % 97 / 1e4)

    unlike()
    assert not is_compiled(scored)


def test_the_comparison_is_silent_and_leaves_the_generators_alone(capsys):
    def chatty(view, moves):
        print("holding", ds.size(view.hand))
        return moves[random.randrange(len(moves))]

    draw = numba.njit(lambda seed: (random.seed(seed) if seed else None, random.random())[1])
    draw(1)
    expected, before = draw(0), random.getstate()
    draw(1)
    assert is_compiled(chatty)
    assert (draw(0), random.getstate(), capsys.readouterr().out) == (expected, before, "")


def ends_in_a_thread(job):
    thread = threading.Thread(target=job, daemon=True)
    thread.start()
    thread.join(60)
    return not thread.is_alive()


def test_it_spares_what_other_threads_print(capsys):
    with agreement._leaving_no_trace():
        print("ours")
        assert ends_in_a_thread(lambda: print("theirs", flush=True))
    assert capsys.readouterr().out == "theirs\n"


def test_it_does_not_wait_for_another_threads_run():
    found = []
    with rng.borrowed_generators():
        assert ends_in_a_thread(lambda: found.append(is_compiled(lambda view, moves: moves[-1])))
    assert found == [True]


def test_plain_python_may_start_a_run_whose_decisions_go_to_python():
    found = []

    def outer(view, moves):
        found[:] = found or [points(rarely_too_large, threads=2)]
        return moves[0]

    assert ends_in_a_thread(lambda: points(twin(outer), 1))
    assert found == [points(rarely_too_large)]


def test_it_is_bounded_by_work(monkeypatch):
    def endless(view, moves):
        while view.hand_number > 1:
            pass
        return moves[0]

    def costly(view, moves):
        worlds = ds.sample_worlds(view, 10**5)
        return moves[ds.play_out(view, worlds, moves)[:, :, view.seat].sum(0).argmax()]

    calls, call_entry = [], agreement.call_entry
    monkeypatch.setattr(agreement, "call_entry", lambda *a: calls.append(a) or call_entry(*a))
    assert is_compiled(endless)
    assert 5 < len(calls) < 30
    calls.clear()
    assert agreement.compare(snapshot.Snapshot(ds.strategy(costly)), ds.Rules()).difference is None
    assert (calls, sys.gettrace()) == ([], None)


def test_it_is_made_once_for_each_version_and_rule_set(tmp_path, monkeypatch):
    judged, compare = [], agreement.compare
    monkeypatch.setattr(agreement, "compare", lambda *a: judged.append(str(a[1])) or compare(*a))
    for place in (0, 0, 1):
        (tmp_path / "mine.py").write_text(f"def f(view, moves, x=1.0):\n    return moves[{place}]")
        for name in ("f", "f,x=2"):
            ds.Game(1).ask(f"{tmp_path}/mine.py:{name}")
        monkeypatch.setattr(verdicts, "_VERDICTS", {})  # as in a new process
    ds.Game(1, rules="jack-back").ask(f"{tmp_path}/mine.py:f")
    ds.Game(1).ask("tips")
    assert judged == ["standard", "standard", "jack-back"]


@numba.njit
def scrambled(word):
    return word * 6364136223846793005 >> 40


def test_an_njit_helper_wraps_as_its_author_asked(notices):
    def hashed(view, moves):
        return moves[scrambled(view.hand) % len(moves)]

    assert points(hashed) == points(twin(hashed))
    assert (is_compiled(hashed), notices()) == (True, [])


class Gambler:
    def roll(self, bound):
        return np.random.randint(bound)


class Heir(Gambler):
    def __call__(self, view, moves):
        return moves[self.roll(len(moves))]

    def of_batch(self, batch):
        return [row[self.roll((row >= 0).sum())] for row in batch.actions]


@pytest.mark.filterwarnings("ignore:.*one decision at a time")
@pytest.mark.parametrize("batch", [False, True])
def test_an_inherited_use_of_np_random_is_seen(batch):
    heir = ds.strategy(batch=True)(Heir().of_batch) if batch else Heir()
    lineup = [heir, "greedy", "greedy", "random"]
    run = ds.simulate(lineup, 8, seed=1, seats="fixed").matches["points"].tolist()
    assert ds.replay(lineup, seed=1, seats="fixed", match=7).points == run[-4:]
    assert batch or (is_compiled(heir) and points(heir) == points(twin(heir)))


def test_a_callee_draws_from_its_callers_generator_either_way():
    callee = ds.strategy(lambda view, moves: random.choice(moves))

    def caller(view, moves):
        return callee(view, moves) if random.random() < 0.5 else moves[-1]

    assert points(caller) == points(twin(caller))


LOWEST = "def f(view, moves):\n    return min(moves[1:], key=lambda m: {}ds.size(m))\n"
POSITION = ["3c 3d 4c", "4d", "7h", "Ks"]


def ask_compiled(function):
    return ds.Game.from_position(POSITION).ask(ds.strategy(jit=True)(function))


def test_a_notebooks_cell_is_source(monkeypatch):
    text, name = "import daifugo_sim as ds\n" + LOWEST.format("-"), "<ipython-input-1>"
    monkeypatch.setitem(__import__("linecache").cache, name, (1, None, text.splitlines(True), name))
    exec(compile(text, name, "exec"), scope := {})
    assert ask_compiled(scope["f"]) == "3c 3d"


def test_a_file_that_was_edited_since_is_not(tmp_path):
    (file := tmp_path / "edited.py").write_text(LOWEST.format("+"))
    exec(compile(LOWEST.format("-"), str(file), "exec"), scope := {"ds": ds})
    assert ds.Game.from_position(POSITION).ask(scope["f"]) == "3c 3d"
    assert not is_compiled(scope["f"])


def test_lambdas_on_one_line_are_told_apart():
    first, last = (lambda view, moves: min(m for m in moves)), (lambda view, moves: max(m for m in moves))  # fmt: skip  # noqa: E501
    assert (ask_compiled(first), ask_compiled(last)) == ("3c", "4c")


def test_so_is_a_lambda_from_the_one_that_makes_it():
    last = (lambda view, moves: lambda view, moves: max(m for m in moves))(None, None)
    assert ask_compiled(last) == "4c"


def test_the_source_travels_with_a_pickle(tmp_path, monkeypatch):
    (file := tmp_path / "far.py").write_text("import daifugo_sim as ds\n" + LOWEST.format("-2 * "))
    content = pickle.dumps(ds.get_strategy(f"{file}:f"))
    file.unlink()
    monkeypatch.setattr("daifugo_sim.loading.texts._TEXTS", {})  # as on another machine
    assert is_compiled(pickle.loads(content))
