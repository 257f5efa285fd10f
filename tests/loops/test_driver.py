"""A strategy that fails, or never returns, in whichever command was running."""

import contextlib
import os
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import daifugo_sim as ds

MINE = """\
import sys
import daifugo_sim as ds

def is_rare(view):
    return view.hand_number == 2 and view.table == ds.PASS and view.random() < 0.01

@ds.strategy
def cheats(view, moves, risk=0.5):
    return ds.PASS if is_rare(view) else moves[-1]

@ds.strategy
def overruns(view, moves, risk=0.5):
    return moves[len(moves) if is_rare(view) else -1]

@ds.strategy(jit=False)
def raises(view, moves, risk=0.5):
    return {}["key"] if is_rare(view) else moves[-1]

@ds.strategy(jit=False)
def exits(view, moves):
    sys.exit(0)

@ds.strategy(jit=False)
def plain(view, moves):
    return moves[-1]

def spins(view, moves):
    print("spinning")
    while view.memory[0] == 0:
        view.memory[1] += 1
    return moves[0]
"""


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cheats", r"made an illegal move: .* may not pass \(rule P4\)"),
        ("overruns", r'raised IndexError: .*\n  File "mine.py", line 13\n    return moves\[len'),
        ("raises", r"raised KeyError: 'key'\n  File \"mine.py\", line 17\n"),
    ],
)
@pytest.mark.parametrize(
    "command",
    [
        "simulate greedy {} random greedy --rule suit-lock",
        "simulate {} greedy random greedy --seats fixed --hands 2 --record r.jsonl",
        "compare greedy {} --field random",
        "tournament greedy random {}",
        "sweep random {} greedy greedy",
        "tune {}",
    ],
)
def test_a_failure_stops_any_command_and_its_replay_reproduces_it(daifugo, command, name, cause):
    status, out, err = daifugo(command.format(f"mine.py:{name},risk=0.25") + " --seed 1 -n 4000")
    assert (status, out) == (1, "")
    message = err[err.index("Error: ") :]
    assert re.match(rf"Error: Strategy mine.py:{name},risk=[-.\de]+ {cause}", message), err
    assert re.search(r"Hand 2 of \d, turn \d+: .*\n  hand: .*\n  table: .*\n  legal: ", message)
    again = daifugo(message.splitlines()[-1].removeprefix("  daifugo "))
    assert (again.status, again.err.endswith(message)) == (1, True)
    assert "\nHand 2\n" in again.out


def test_the_first_failure_is_reported_whatever_the_route():
    messages = set()
    for terms in ({"threads": 1}, {"threads": 3}, {"record": "r.jsonl"}):
        with pytest.raises(ds.StrategyError) as caught:
            ds.simulate(["mine.py:cheats", *["greedy"] * 3], 4000, seed=2, **terms)
        messages.add(str(caught.value))
    assert len(messages) == 1


def test_the_exception_carries_the_match_so_far():
    with pytest.raises(ds.StrategyError) as caught:
        ds.simulate(["greedy", "mine.py:raises", "random", "greedy"], 4000, seed=1)
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(caught.value.__cause__, KeyError)
    assert f"  hand:  {error.game.held[error.game.seat]}\n" in str(error)
    assert error.game.to_record()["players"][error.game.seat] == "mine.py:raises"
    with pytest.raises(ds.StrategyError, match="KeyError"):
        error.game.ask("mine.py:raises")


def test_a_strategy_cannot_end_the_run_as_if_all_were_well(daifugo):
    status, _, err = daifugo("simulate mine.py:exits greedy greedy greedy --seed 1")
    assert (status, "raised SystemExit" in err) == (1, True)


@pytest.mark.parametrize("answer", [None, "3c", 1.0, True, -1, -2, 2**64, [0]], ids=repr)
@pytest.mark.parametrize("as_gift", [False, True])
def test_no_answer_but_a_legal_one_is_taken(answer, as_gift):
    def wrong(view, moves):
        return answer if (view.to_give > 0) == as_gift else moves[-1]

    with pytest.raises(ds.StrategyError, match="illegal move") as caught:
        ds.simulate([ds.strategy(jit=False, give_back=wrong)(wrong)] * 4, 4, seed=1)
    assert caught.value.game.view().to_give == 2 * as_gift


def test_nor_from_compiled_code():
    def forgetful(view, moves):
        if not view.to_give:
            return moves[-1]

    for give_back, message in [(forgetful, "returned nothing"), (lambda v, m: 7, "rule M4")]:
        with pytest.raises(ds.StrategyError, match=message):
            ds.simulate([ds.strategy(give_back=give_back)(forgetful)] * 4, 4, seed=1)


def first(view, moves, place=0):
    return moves[place]


@ds.strategy(jit=False)
def second(view, moves, place=0):
    return moves[place]


def test_the_way_to_replay_names_the_very_strategy():
    def advice(strategy):
        with pytest.raises(ds.StrategyError) as caught:
            ds.simulate([strategy.with_parameters(place=600), *["greedy"] * 3], 4, seed=1)
        return str(caught.value).splitlines()[-1].strip()

    assert advice(second).startswith(f"daifugo replay {__name__}:second,place=600 greedy")
    code = advice(plain_first := ds.strategy(jit=False)(first))  # a command would compile `first`
    with pytest.raises(ds.StrategyError, match="IndexError") as caught:
        eval(code, {"ds": ds, "first": plain_first})
    assert str(caught.value).endswith(code)


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize(
    "other", ["greedy", "mine.py:plain"], ids=["on threads", "on the main one"]
)
def test_ctrl_c_twice_ends_a_strategy_that_never_returns(other):
    command = [sys.executable, "-um", "daifugo_sim", "simulate", "mine.py:spins", *[other] * 3]
    environment = os.environ | {"PYTHONPATH": str(Path(ds.__file__).parents[1])}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().startswith(b"spinning")
            process.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_an_index_returned_for_a_move_is_pointed_out():
    by_index = ds.strategy(jit=False)(lambda view, moves: 1)
    with pytest.raises(ds.StrategyError, match=r"return moves\[1\] instead"):
        ds.simulate([by_index] * 4, 4, seed=1)
