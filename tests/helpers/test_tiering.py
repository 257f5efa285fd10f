"""Helpers and views as plain Python meets them: their types, their caches, and their two ways."""

import copy
import functools
import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.helpers import tiering
from daifugo_sim.jit import tiers
from daifugo_sim.jit.compiling import JIT, JITABLE
from daifugo_sim.players.compile.snapshot import Snapshot
from daifugo_sim.view.view import VIEW_NAMES, scratch_of

needs_compiler = pytest.mark.skipif(not JIT, reason="the compiler is off")

OF_A_MOVE = {
    **dict.fromkeys(["cards", "size", "rank", "suits"], int),
    **dict.fromkeys(["has_joker", "has_eight", "is_group", "is_sequence", "is_revolution"], bool),
}
OF_A_VIEW = {  # the type of the result, and the arguments after the view
    "stop_cards": (int, lambda view, move: ()),
    "stops": (bool, lambda view, move: (move,)),
    "sheds": (int, lambda view, move: (move,)),
    "points_for": (int, lambda view, move: (move % 3,)),
    "flips": (bool, lambda view, move: (move,)),
    "next_seat": (int, lambda view, move: (move,)),
    "fouls": (bool, lambda view, move: (move,)),
    "leaves_foul": (bool, lambda view, move: (move,)),
    "fewest_plays": (int, lambda view, move: (view.hand & ~move,)),
    "shortest_plan": (np.ndarray, lambda view, move: (view.hand & ~move,)),
    "count_covers": (int, lambda view, move: (move, move % 3 == 0)),
    "legal_moves": (np.ndarray, lambda view, move: (view.unseen, move, move % 3 == 0, 0)),
}


@functools.cache
def positions():
    """Views of random matches, each with a play that is legal there, as an `np.int64`."""
    found, rng = [], random.Random(1)
    for rules in ("japanese+jack-back+jokers=2+skip=5", "players=3+spade-three", "uecda"):
        game = ds.Game(1, rules=rules, hands=1)
        while not game.over:
            text = rng.choice(game.legal_moves())
            if text != "pass":
                found.append((game.view(), np.int64(ds.parse_move(text, rules))))
            game.play(text)
    return found


@pytest.fixture
def uncompiled(monkeypatch):
    """Gives a helper as a new process has it."""

    def reset(name):
        getattr(ds, name)  # which imports it
        monkeypatch.setattr(tiering.HELPERS[name], "address", 0)
        monkeypatch.setattr(tiering.HELPERS[name], "calls", 0)
        return tiering.HELPERS[name]

    return reset


@pytest.mark.parametrize("kind", [int, np.int64, np.uint64])
def test_one_value_gives_a_python_int_or_bool(kind):
    moves = [0, *(int(move) for _, move in positions())]
    for value in map(kind, moves + [ds.cards(move) for move in moves]):
        assert {name: type(getattr(ds, name)(value)) for name in OF_A_MOVE} == OF_A_MOVE
        for flag in (False, True, np.True_, np.int64(1)):
            assert type(ds.strength(value, flag)) is int
        assert type(ds.count_rank(value, kind(5))) is type(ds.count_rank(value, 13)) is int
    both = kind(ds.parse_move("8c JK"))
    assert ds.has_joker(both) + ds.has_eight(both) == 2


def test_so_does_looking_ahead():
    view = ds.Game.from_position(["3c 5d", "", "4c 6d", ""]).view()
    assert type(ds.solve(view, np.int64(ds.parse_move("3c")), np.int64(100))) is int


def test_so_does_the_view():
    others = {"turns", "memory", "float_memory", "rules", "random", "random_below", "task"}
    flags = {"revolution", "jack_back", "inverted", "passed", "waiting", "rank_locked"}
    for view, _ in positions():
        for name in {*VIEW_NAMES} - others:
            value = getattr(view, name)
            kinds = {*map(type, value if type(value) is tuple else [value])}
            assert kinds == {bool if name in flags else int}, name
        assert {*map(type, view.rules)} == {bool, int, str, tuple}
        assert (type(view.random()), type(view.random_below(np.int64(3)))) == (float, int)
        assert {type(view.turns), type(view.memory), type(view.float_memory)} == {np.ndarray}


@needs_compiler
@pytest.mark.parametrize("name", OF_A_VIEW)
def test_a_helper_answers_alike_before_and_after_it_is_compiled(name, uncompiled, monkeypatch):
    helper, (kind, arguments) = uncompiled(name), OF_A_VIEW[name]

    def answers():
        found = [getattr(ds, name)(view, *arguments(view, move)) for view, move in positions()]
        assert {*map(type, found)} == {kind}
        return [np.asarray(each).tolist() for each in found]

    with tiers.staying_uncompiled():
        plain = answers()
    helper.compile()
    monkeypatch.setattr(helper, "plainly", pytest.fail)
    assert answers() == plain


@needs_compiler
def test_a_helper_compiles_after_many_calls_unless_it_must_stay_uncompiled(uncompiled):
    helper, (view, move) = uncompiled("stops"), positions()[0]
    with tiers.staying_uncompiled():
        for _ in range(2 * tiering.PLAIN_CALLS):
            ds.stops(view, move)
    for _ in range(tiering.PLAIN_CALLS):
        ds.stops(view, move)
    assert not helper.address
    ds.stops(view, move)
    assert helper.address


@needs_compiler
def test_compiled_it_takes_keywords_and_explains_bad_arguments_as_before(uncompiled):
    view = ds.Game.from_position(["3c 9c 9d", "4d Tc", "7h", "6s"]).view()
    nine = ds.parse_move("9c")
    calls = [
        lambda: ds.count_covers(view, nine),
        lambda: ds.count_covers(view=view, lead=np.True_, play=nine),
        lambda: ds.count_covers(view, nine, lead=1.0),
        lambda: ds.count_covers(view, float(nine)),
        lambda: ds.count_covers(view, "1"),
        lambda: ds.count_covers(None, nine),
        lambda: ds.count_covers(view, ds.PASS),
        lambda: ds.count_covers(view, nine, led=True),
        lambda: ds.fewest_plays(view, 2**70),
    ]

    def outcome(call):
        try:
            return call()
        except (TypeError, ValueError) as error:
            return repr(error)

    helpers = [uncompiled("count_covers"), uncompiled("fewest_plays")]
    plain = [*map(outcome, calls)]
    assert plain[:2] == [1, 1]
    assert {*map(type, plain[2:])} == {str}
    for helper in helpers:
        helper.compile()
    assert [*map(outcome, calls)] == plain


@needs_compiler
def test_a_later_process_loads_a_helper_from_the_disk_and_draws_no_random_number(tmp_path):
    program = """
import random, daifugo_sim as ds
from daifugo_sim.jit import object_code
built, build = [], object_code._build
object_code._build = lambda *given: built.append(1) or build(*given)
view, state = ds.Game(1).view(), random.getstate()
print({ds.format_cards(ds.stop_cards(view)) for _ in range(200)}, len(built))
assert random.getstate() == state
"""
    environment = os.environ | {"DAIFUGO_CACHE_DIR": str(tmp_path)}
    for built in (1, 0):
        told = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
        assert told.strip() == f"{{'8c 8d 8h 8s'}} {built}"


def test_every_helper_of_a_view_is_tried_here():
    for name in ds.__all__:
        getattr(ds, name)  # which imports it
    assert tiering.HELPERS.keys() == OF_A_VIEW.keys()


def test_helpers_keep_their_names_and_their_units():
    for name in (*OF_A_MOVE, *OF_A_VIEW):
        assert (getattr(ds, name).__qualname__, getattr(ds, name) in JITABLE) == (name, True)
    planner = ds.strategy(lambda view, moves: ds.shortest_plan(view, ds.count_covers(view, 1)))
    callees = Snapshot(planner).separate_callees_of(False)
    assert {callee.key[1] for callee in callees} == {"_fewest", "_fill", "_count"}


@pytest.mark.parametrize("name", VIEW_NAMES)
def test_a_view_is_read_only_before_and_after_it_is_read(name):
    view = ds.Game(1).view()
    for _ in range(2):
        with pytest.raises(AttributeError, match="read-only"):
            setattr(view, name, 0)
        getattr(view, name)


@pytest.mark.parametrize("copy_of", [copy.deepcopy, lambda view: pickle.loads(pickle.dumps(view))])
def test_a_copy_of_a_view_goes_on_by_itself(copy_of):
    view = ds.Game(1).view()
    view.memory[0], hand, _ = 1, view.hand, view.random()
    twin = copy_of(view)
    twin.memory[0] += 1
    assert [twin.random(), twin.random()] == [view.random(), view.random()]
    assert (twin.hand, twin.memory[0], view.memory[0]) == (hand, 2, 1)
    assert (scratch_of(twin).draws, scratch_of(twin).memory[0]) == (3, 2)
