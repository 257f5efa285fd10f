"""A user's program, written against release 0.1.0, over all of its public names.

Each part returns plain data, and runs in a folder that holds `mine.py`. A part pins only what the
user docs promise, and is not to be edited:
tests/data/aca86c0/results.json has what the release itself gave.
"""

import contextlib
import io
import json
import random
import shlex
import zlib
from unittest import mock

import numpy as np
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim import cli, env, testing

CAREFUL = "mine.py:careful"
LINEUP = [f"{CAREFUL},late=on", "greedy", "random", "random"]
HOUSE = ["jack-back", "suit-lock", "spade-three", "fallen-millionaire"]
VIEW = (  # noqa: SIM905
    "seat hand unseen table table_seat inverted revolution jack_back locked_suits passed counts "
    "turns to_give gave received titles finished points hand_number hand_count memory float_memory"
).split()


def columns(frame):
    return {name: column.tolist() for name, column in frame.items()}


def checksum(value):
    return zlib.crc32(json.dumps(value, default=lambda each: each.tolist()).encode())


def checksums(frame):
    return {name: checksum(values) for name, values in columns(frame).items()}


def seen(view):
    return [getattr(view, name) for name in VIEW] + [view.rules.jack_back, view.rules.no_exchange]


def simulating():
    results = ds.simulate(LINEUP, 402, seed=1, rules=HOUSE, out="run", record="r.jsonl", threads=2)
    fixed = ds.simulate(["random", "greedy"] * 2, 1e3, seed=2, seats="fixed", hands=2, keep=False)
    precise = ds.simulate(["greedy"] * 3 + ["random"], precision=0.02, seed=3, progress=False)
    loaded, check = ds.load("run"), ds.verify(path="r.jsonl", rules=None, implied_passes=False)
    assert isinstance(loaded, ds.Results)
    return {
        "summaries": [columns(each.summary()) for each in (results, fixed, precise, loaded)],
        "rows": [checksums(results.matches), checksums(loaded.hands)],
        "terms": [len(results), results.seed, results.rules.names, results.partial],
        "reports": [columns(ds.report("run", by)) for by in ("seat", "hand", "title", "game")],
        "records": checksum(list(ds.read_records("r.jsonl"))),
        "verified": [bool(check), check.checked, check.bad, check.problems],
        "replayed": ds.replay("r.jsonl", match=7).points,
        "plot": len(results.plot().axes) > 0,
    }


def plain_python():
    names = ["mine.py:plain", "mine.py:styled", "mine.py:styled", "greedy"]
    return columns(ds.simulate(names, 8, seed=4).matches[["seat", "points"]])


def questions():
    compared = ds.compare(CAREFUL, "random", field="greedy", metric="points", matches=2000, seed=5)
    ranked = ds.tournament([*LINEUP[:3], CAREFUL], 800, seed=6, hands=3)
    tuned = ds.tune(CAREFUL, parameters=["risk"], generations=2, matches=64, seed=7)
    assert isinstance(compared, ds.Answer)
    return {
        "compare": [columns(compared.summary()), compared.seed, compared.partial],
        "history": list(compared.history),
        "tournament": [columns(ranked), columns(ranked.head_to_head)],
        "tune": [list(tuned), list(tuned.history), sorted(tuned.best.parameters)],
        "strategies": columns(ds.strategies(LINEUP[0], "greedy")),
    }


def sweeping():
    return columns(ds.sweep(["greedy", "random"] * 2, 64, seed=8))


def strategies():
    own = ds.strategy(jit=False, ranges={"step": (0, 3)})(lambda view, moves, step=1: moves[step])
    careful, view = ds.get_strategy(CAREFUL).with_parameters(risk=0.5), ds.Game(9).view()
    moves: ds.Moves = np.array([ds.parse_move(move) for move in ds.Game(9).legal_moves()])
    assert isinstance(careful, ds.Strategy)
    assert isinstance(view, ds.View)
    return {
        "about": [careful.name, careful.description, dict(careful.parameters)],
        "choices": [int(each(view, moves)) for each in (own, careful, ds.greedy, ds.random)],
        "set": int(own(view, moves, step=3)),
        "draws": [view.random(), view.random_below(1000)],
    }


def cards():
    helpers = [ds.cards, ds.size, ds.rank, ds.suits, ds.is_group, ds.is_sequence, ds.is_revolution]
    helpers += [ds.has_joker, ds.has_eight, ds.format_move, ds.format_cards]
    facts = {}
    for text in ["pass", *ds.moves("3c 3d 3h 3s 6h 7h 8h Kd JK")]:
        move = ds.parse_move(text)
        facts[text] = [move, ds.strength(move, False), ds.strength(move, True)]
        facts[text] += [ds.count_rank(move, 0), *(helper(move) for helper in helpers)]
    hand = ds.parse_cards("10♠, jc ＱＤ joker 2♡")
    return {
        "constants": [ds.PASS, ds.JOKER],
        "facts": {text: checksum(values) for text, values in facts.items()},
        "hand": [hand, ds.rank_counts(hand).tolist()],
        "covers": ds.moves("3s 4h 9h JK", ["Kh", "Jh"], revolution=True, rules=HOUSE[1:]),
    }


def games():
    rules = ds.Rules(jack_back=True, suit_lock=False, spade_three=True, fallen_millionaire=True)
    game, views = ds.Game(10, match=3, seats="balanced", rules=rules, hands=2), []
    while not game.over:
        views.append([seen(game.view()), seen(game.view(0)), game.legal_moves(), game.held])
        game.play(game.ask(LINEUP[game.seat]))
    record, earlier = game.to_record(), game.copy()
    earlier.undo()
    position = ds.Game.from_position(
        ["4c 9d 9h", "", "3d Ks", "5h 6h 7h"], seat=2, table=["Qs"], table_seat=3, revolution=True
    )
    return {
        "end": [game.seed, str(game.rules), game.points, earlier.over, game.at(2, 9).held],
        "views": checksum(views),
        "record": record,
        "again": ds.Game.from_record(record).story() == game.story(),
        "dealt": ds.Game(deal=record["hands"][1]["deal"], hands=1).legal_moves(),
        "position": [position.legal_moves(), checksum(seen(position.view()))],
        "replay": ds.replay(LINEUP, seed=11, match=5, seats="fixed", hands=3).points,
    }


def terminal():
    with (
        mock.patch("sys.stdin", io.StringIO("1\n" * 99)),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        return ds.play(["greedy", "random", "greedy"], seed=12, hands=1).to_record()


def errors():
    def caught(kind, function, *arguments):
        try:
            function(*arguments)
        except kind as error:
            return error
        raise AssertionError(f"{function} did not raise {kind}")

    record = ds.replay(["greedy"] * 4, seed=13, hands=1).to_record()
    record["hands"][0]["turns"][0][1] = "pass"
    bad = caught(ds.RecordError, ds.Game.from_record, record)
    lazy = ds.strategy(jit=False)(lambda view, moves: ds.PASS)
    kinds = [ds.InputError, ds.RunError, ValueError, RuntimeError, KeyboardInterrupt]
    raised = [
        caught(ds.MalformedError, ds.parse_cards, "3x"),
        caught(ds.AmbiguousError, ds.parse_move, "5h JK 6h"),
        illegal := caught(ds.IllegalMoveError, ds.Game(13).play, "pass"),
        failure := caught(ds.StrategyError, ds.Game(13).ask, lazy),
        bad,
        ds.Interrupted(None),
    ]
    return {
        "kinds": [[isinstance(error, kind) for kind in kinds] for error in raised],
        "fields": [illegal.clause, failure.game.seat, bad.clause, bad.hand, bad.turn, bad.legal],
    }


def kit():
    testing.check_strategy(CAREFUL, rules="jack-back", matches=1, seed=14)
    testing.check_move_generator(
        lambda hand, table, revolution, rules: ds.moves(
            hand, table, revolution=revolution, rules=rules
        ),
        examples=5,
    )
    drawn = [testing.cards, testing.hands, testing.rule_sets, testing.positions, testing.matches]
    assert all(isinstance(each(), st.SearchStrategy) for each in drawn)
    return {
        "signature": testing.signature(),
        "perft": testing.perft(ds.Game(14), 4),
    }


def environments():
    chance, steps, turns = random.Random(15), [], []
    vector = env.vector_env(3, opponents=LINEUP[:3], rules="suit-lock", hands=2, reward="win")
    steps.append(vector.reset(seed=15)[0])
    for _ in range(60):
        actions = [chance.choice(np.flatnonzero(mask)) for mask in vector.action_masks()]
        steps.append(vector.step(actions)[:4])
    table = env.aec_env(hands=2, reward="points")
    table.reset(seed=16)
    for agent in table.agent_iter():
        observation, reward, over, *_ = table.last()
        turns.append([agent, observation, reward])
        table.step(None if over else chance.choice(np.flatnonzero(observation["action_mask"])))
    return {
        "fields": [[name, place.start, place.stop] for name, place in env.OBSERVATION.items()],
        "actions": [len(env.ACTIONS), checksum(env.ACTIONS), env.format_action(700)],
        "lookups": [int(env.parse_action("9c 9h")), int(env.action_of(ds.parse_move("JK")))],
        "observed": checksum(env.observe(ds.Game(15).view())),
        "vector": checksum(steps),
        "agents": checksum(turns),
    }


def commands():
    printed, shared = {}, "--seed 17 --rule jack-back --hands 2 --format json"
    for line in [
        f"simulate {' '.join(LINEUP)} -n 1k --seats fixed --threads 1 --out o --record r {shared}",
        f"compare greedy random --field random --metric win --margin 0.05 -n 4000 {shared}",
        f"replay {' '.join(LINEUP)} --match 3 {shared}",
        "report o --by seat --format json",
    ]:
        with contextlib.redirect_stdout(out := io.StringIO()):
            printed[line] = [cli.run(shlex.split(line)), json.loads(out.getvalue())]
    return printed


def strong_players():
    """The one part whose results may change, and only because these players have grown stronger."""
    game = ds.Game.from_position(["4c 9d 9h 2s", "3d 5c Ks Ah", "", ""], seed=18)
    view, moves = game.view(), [ds.parse_move(move) for move in game.legal_moves()]
    lineup = [ds.tips, ds.expert, ds.search.with_parameters(playouts=60), ds.greedy]
    return {
        "points": ds.simulate(lineup, 8, seed=18).matches["points"].tolist(),
        "solved": [int(ds.solve(view, move, 1000)) for move in moves],
        "advice": columns(ds.advise(ds.Game(18), playouts=500, seed=18)),
    }


PARTS = [simulating, plain_python, questions, sweeping, strategies, cards, games, terminal, errors]
PARTS += [kit, environments, commands]
