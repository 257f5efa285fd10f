import itertools
import random
import sys

import pytest

import daifugo_sim as ds
from daifugo_sim.testing import check_strategy

plain = ds.strategy(jit=False)


def remembers(view, moves):
    view.memory[0] += view.random_below(5)
    return moves[view.memory[0] % len(moves)]


@pytest.mark.parametrize(
    "strategy",
    [
        "greedy",
        "random",
        plain(remembers),
        plain(lambda view, moves: random.choice(moves.tolist())),
    ],
)
def test_a_sound_strategy_passes(strategy):
    assert check_strategy(strategy, matches=3) is None


def test_a_move_that_one_rule_set_forbids_fails():
    careless = plain(lambda view, moves: -1 if view.rules.suit_lock else moves[-1])
    check_strategy(careless, rules="jack-back", matches=3)
    with pytest.raises(AssertionError, match=r"(?s)illegal move.*suit-lock"):
        check_strategy(careless)


def test_state_outside_the_view_fails():
    calls = itertools.count()
    with pytest.raises(AssertionError, match="is not repeatable"):
        check_strategy(plain(lambda view, moves: moves[next(calls) % len(moves)]))


@pytest.mark.parametrize("rules", [None, "give=579+blind=2"])
def test_a_look_at_hidden_cards_fails(rules):
    first_seen = {}

    def peeks(view, moves):
        frame = sys._getframe()
        while frame and not isinstance(frame.f_locals.get("self"), ds.Game):
            frame = frame.f_back
        held = frame and frame.f_locals["self"].held
        return moves[0 if not held or first_seen.setdefault(bytes(view), held) == held else 1]

    with pytest.raises(AssertionError, match="depends on hidden cards"):
        check_strategy(plain(peeks), rules=rules)


def test_so_does_a_look_at_just_the_cards_that_others_gave():
    def peeks(view, moves):
        frame = sys._getframe()
        while frame and not isinstance(frame.f_locals.get("self"), ds.Game):
            frame = frame.f_back
        given = frame and frame.f_locals["self"].view((view.seat + 2) % 4).handed_in
        return moves[0 if not frame or first_seen.setdefault(bytes(view), given) == given else 1]

    first_seen = {}
    with pytest.raises(AssertionError, match="depends on hidden cards"):
        check_strategy(plain(peeks), rules="give=579")
