"""The engine against the plain reference, over whole matches."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings

import daifugo_sim as ds
from daifugo_sim.core.rules import switched_on
from daifugo_sim.run.signature import COVERED
from daifugo_sim.testing import matches
from tests.core.agreeing import decisions, follow_in_the_engine, follow_in_the_reference

RULE_SETS = [
    switched_on(COVERED, bits) for bits in (*range(16), 16, 31)
]  # the last two have no exchange
LINEUP = ["greedy", "random", "greedy", "random"]


@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
def test_the_reference_accepts_the_engines_matches(rules):
    for number in range(3):
        record = ds.replay(LINEUP, seed=2, match=4 * number, rules=rules).to_record()
        follow_in_the_reference(record)
        assert sum(record["points"]) == 30


@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
def test_the_engine_offers_what_the_reference_does_at_every_decision(rules):
    @settings(max_examples=max(4, settings().max_examples // 15))
    @given(matches(rules.names, hands=3))
    def compare(record):
        follow_in_the_engine(record)

    compare()


@pytest.mark.parametrize("rules", ["standard", "fallen-millionaire+jack-back"])
def test_cards_are_conserved_and_every_hand_ends(rules):
    game, hand_number = ds.Game(3, rules=rules), 0
    for _ in range(5 * (4 * 53 + 2)):
        view = game.view()
        played = [ds.cards(move) for move in view.turns[:, 1].tolist()]
        assert sum(map(ds.size, [view.hand, view.unseen, *played])) == 53
        assert view.hand + view.unseen + sum(played) == 2**53 - 1
        assert sum(game.points) == 6 * (view.hand_number - 1)
        hand_number = view.hand_number
        game.play(game.ask("random"))
        if game.over:
            break
    assert (game.over, hand_number, sum(game.points)) == (True, 5, 30)


def test_the_example_records_replay_and_greedy_agrees():
    for record in ds.read_records(Path(__file__).parents[1] / "data" / "records.jsonl"):
        game = ds.Game.from_record(record).at(1, 1)
        for seat, move in decisions(record):
            assert game.seat == seat
            if record["players"][seat] == "greedy":
                assert game.ask("greedy") == move
            game.play(move)
        assert game.to_record() == record


def test_without_the_jit_it_plays_the_same_matches():
    code = (
        "import json, daifugo_sim as ds\n"
        "first = ds.strategy(lambda view, moves: moves[view.random_below(len(moves))])\n"
        "for players in (['greedy', 'random'] * 2, [first, 'greedy', 'random', 'random']):\n"
        "    rules = 'jack-back+suit-lock+spade-three+fallen-millionaire'\n"
        "    print(json.dumps(ds.replay(players, seed=1, rules=rules).to_record()))\n"
        "    print(ds.simulate(players, 6, seed=1).matches['points'].tolist())\n"
        "batched = ds.strategy(batch=True)(lambda batch: batch.actions.max(axis=1))\n"
        "print(ds.simulate([batched] * 3, 3, seed=1, hands=2).matches['points'].tolist())\n"
        "view = ds.Game(1).view()\n"
        "moves = [ds.parse_move(text) for text in ds.Game(1).legal_moves()]\n"
        "print(ds.play_out(view, ds.sample_worlds(view, 2), moves).tolist())\n"
    )
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", code],
            env=os.environ | {"NUMBA_DISABLE_JIT": switch},
            cwd=Path(__file__).parents[2],
        )
        for switch in "01"
    ]
    assert outputs[0] == outputs[1]
    follow_in_the_reference(json.loads(outputs[1].splitlines()[0]))
