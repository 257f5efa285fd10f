import os
import random
import subprocess
import sys
import types
from pathlib import Path

import numba
import numpy as np
import pytest

import daifugo_sim as ds

PICKS = np.array([0, -1])
WEIGHTS = [1000, 20.0]
POSITION = ["3c 3d 4c 9h JK", "4d", "7h", "Ks"]


def points(strategy, **terms):
    results = ds.simulate([strategy, "greedy", "random", strategy], 12, seed=1, **terms)
    return results.matches["points"].tolist()


def ask(strategy):
    return ds.Game.from_position(POSITION, seed=1).ask(strategy)


def cost(move, *, inverted=False):
    return WEIGHTS[0] * ds.has_joker(move) + WEIGHTS[1] * ds.strength(move, inverted) - size(move)


@numba.njit
def size(move):
    return ds.size(move)


@ds.strategy
def own_greedy(view, moves):
    best = moves[-1]
    for move in moves[::-1]:
        if move and cost(move, inverted=view.inverted) <= cost(best, inverted=view.inverted):
            best = move
    return best


@ds.strategy(ranges={"share": (0, 1)})
def tunable(view, moves, share=0.0, step=0, *, last=False):
    """Picks by place.

    More words."""
    return moves[-1 if last else (int(share * (len(moves) - 1)) + step) % len(moves)]


def test_greedy_rewritten_with_helpers_and_constants_plays_the_same_matches():
    for rules in (None, "jack-back+suit-lock+spade-three+fallen-millionaire"):
        assert points(own_greedy, rules=rules) == points("greedy", rules=rules)
    assert isinstance(cost, types.FunctionType)


@pytest.mark.parametrize("jit", [True, False])
@pytest.mark.parametrize("other", [ds.greedy, ds.random], ids=repr)
def test_a_strategy_that_only_calls_another_plays_as_that_one(other, jit):
    caller = ds.strategy(jit=jit, give_back=other)(lambda view, moves: other(view, moves))
    assert points(caller) == points(other)


@pytest.mark.parametrize("jit", [True, False])
def test_a_call_may_offer_fewer_moves_and_set_parameters(jit):
    @ds.strategy(jit=jit)
    def pairs(view, moves):
        return tunable(view, [move for move in moves if ds.size(move) == 2], step=1)

    assert ask(pairs) == "3c JK"


def test_a_strategy_that_calls_plain_python_plays_as_python():
    plain = ds.strategy(jit=False)(lambda view, moves: moves[0])
    assert ask(lambda view, moves: plain(view, moves)) == "3c"
    with pytest.raises(ds.InputError, match="which has jit=False"):
        ask(ds.strategy(jit=True)(lambda view, moves: plain(view, moves)))


def test_a_changed_constant_is_compiled_anew(monkeypatch):
    pick = ds.strategy(lambda view, moves: moves[PICKS[0]])
    assert ask(pick) == "3c"
    monkeypatch.setitem(globals(), "PICKS", np.array([1, 0]))
    assert ask(pick) == "3d"


def test_parameters_are_set_from_python_or_from_text():
    assert (ask(tunable), tunable.description) == ("3c", "Picks by place.")
    changed = tunable.with_parameters(step="2", last="off")
    assert (ask(changed), changed.name) == ("4c", "tunable,step=2,last=off")
    assert changed.parameters == {"share": 0.0, "step": 2, "last": False}
    assert ask(tunable.with_parameters(last=True)) == ask(tunable.with_parameters(share=1))
    assert ask(f"{__file__}:tunable, step = 2") == "4c"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"shares": 1}, "Did you mean share"),
        ({"share": 2}, "from 0 to 1, not 2"),
        ({"share": "nan"}, "is a number"),
        ({"share": None}, "is a number"),
        ({"step": 0.5}, "A default of 0.0 would allow any number"),
        ({"step": 10**400}, "is a number"),
        ({"last": 2}, "on or off"),
    ],
)
def test_bad_parameters_are_refused(values, message):
    with pytest.raises(ds.InputError, match=message):
        tunable.with_parameters(**values)


@pytest.mark.parametrize(
    ("function", "options", "kind", "message"),
    [
        (lambda view: 0, {}, ValueError, "takes the view and the legal moves"),
        (lambda view, moves, risk: 0, {}, ValueError, "risk .* needs a default"),
        (lambda view, moves, name="a": 0, {}, ValueError, "name .* needs a default"),
        (lambda view, moves: 0, {"ranges": {"x": (0, 1)}}, ValueError, "no parameter"),
        (lambda view, moves, x=2: 0, {"ranges": {"x": (0, 1)}}, ValueError, "from 0 to 1"),
        (lambda view, moves: 0, {"give_back": "greedy"}, TypeError, "not 'greedy'"),
        (3, {}, TypeError, "is a function"),
    ],
)
def test_what_is_no_strategy_is_refused(function, options, kind, message):
    with pytest.raises(kind, match=message):
        ds.strategy(**options)(function)


def test_the_gift_is_greedys_unless_something_else_chooses_it():
    def gifts(give_back, **values):
        own = ds.strategy(give_back=give_back)(tunable.definition.plays).with_parameters(**values)
        hand = ds.replay([own] * 4, seed=1, hands=2).to_record()["hands"][1]
        tribute, _, gift, _ = hand["exchange"]
        held = ds.format_cards(ds.parse_cards(f"{hand['deal'][gift['from']]} {tribute['cards']}"))
        return [held.split().index(card) for card in gift["cards"].split()]

    assert gifts(None) == [0, 1]
    assert gifts(lambda view, moves, pick=0: moves[pick], pick=2) == [0, 3]
    other = ds.strategy(give_back=tunable.definition.plays)(tunable.definition.plays)
    assert gifts(other.with_parameters(step=1)) == [0, 2]
    assert gifts(other.with_parameters(step=3)) == [0, 4]


def test_plain_python_may_be_a_method_with_any_data():
    class Learner:
        def __init__(self):
            self.seen = {}

        def choose(self, view, moves):
            return self.seen.setdefault(view.hand, int(moves[1]))

    learner = Learner()
    assert ask(ds.strategy(jit=False)(learner.choose)) == "3d"
    assert learner.seen == {ds.parse_cards(POSITION[0]): ds.parse_move("3d")}


def gambler(view, moves):
    return moves[int((random.random() + np.random.random()) * 1000) % len(moves)]


def test_the_shared_generators_are_repeatable_and_left_as_they_were():
    def one(strategy, **terms):
        lineup = [strategy, "greedy", "greedy", "random"]
        return ds.simulate(lineup, 24, seed=1, seats="fixed", **terms).matches["points"].tolist()

    before = random.getstate(), np.random.get_state()[1].tolist()
    expected = one(gambler, threads=1)
    assert one(gambler, threads=3) == one(ds.strategy(jit=False)(gambler)) == expected
    lineup = [gambler, "greedy", "greedy", "random"]
    assert ds.replay(lineup, seed=1, seats="fixed", match=23).points == expected[-4:]
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_so_they_are_when_used_out_of_sight():
    @ds.strategy(jit=False)
    def hidden(view, moves):
        import random as chance

        return chance.choice(moves.tolist())

    first = points(hidden)
    random.random()
    assert points(hidden) == first


GENERATOR = np.random.default_rng(1)


def imports_a_generator(view, moves):
    import numpy

    return numpy.random.default_rng().choice(moves)


@pytest.mark.parametrize(
    "function",
    [
        lambda view, moves: GENERATOR.choice(moves),
        lambda view, moves: moves[random.Random().randrange(len(moves))],
        imports_a_generator,
    ],
)
def test_a_generator_of_its_own_gets_a_warning(function):
    with pytest.warns(UserWarning, match=r"will not fix its matches. Call view.random\(\)"):
        ask(ds.strategy(jit=False)(function))


CELL = """
import daifugo_sim as ds

def place():
    return {place}

@ds.strategy
def mine(view, moves):
    return moves[place()]
"""


def test_a_notebook_cell_is_compiled_as_it_now_stands():
    scope = {}
    exec(CELL.format(place=0), scope)
    assert ask(scope["mine"]) == "3c"
    exec("def place():\n    return 1", scope)
    assert ask(scope["mine"]) == "3d"


def test_a_script_may_define_one(tmp_path):
    run = (
        "try:\n    ds.simulate([mine] * 4, 8, seed=1)\nexcept ds.StrategyError as e:\n    print(e)"
    )
    (tmp_path / "script.py").write_text(CELL.format(place=600) + run)
    command = [sys.executable, "script.py"]
    environment = os.environ | {"PYTHONPATH": str(Path(ds.__file__).parents[1])}
    out = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert "line 9\n    return moves[place()]" in out
    assert "ds.replay([mine, mine, mine, mine], seed=1, match=0," in out
