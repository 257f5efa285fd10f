"""The requests that we write, and `serve`, which reads ours and an app's."""

import io
import json
import re
import sys
import tracemalloc
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.external.lines.reading import question_in
from daifugo_sim.external.lines.request import MAX_LINE, Request
from daifugo_sim.external.lines.writing import request_for
from daifugo_sim.testing import tables
from daifugo_sim.view.view import table_of

PAGE = (Path(__file__).parents[2] / "docs" / "other-languages.md").read_text("utf-8")
LEAD = {"hand": "5h 9s 9d Kc"}


def decisions(rules, seed):
    """The view and the request at each decision of two random hands."""
    game, rng = ds.Game(seed, rules=rules, hands=2), np.random.default_rng(seed)
    while not game.over:
        moves, view = game.legal_moves(), game.view(game.seat)
        yield view, msgspec.json.decode(msgspec.json.encode(request_for(view, moves)))
        game.play(moves[rng.integers(len(moves))])


def read(request):
    return question_in(json.dumps(request).encode(), ds.Rules(), 0)


@pytest.fixture
def serve(daifugo, monkeypatch):
    def answers(*requests, command="greedy"):
        lines = (each if type(each) is bytes else json.dumps(each).encode() for each in requests)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\n".join(lines))))
        ran = daifugo(f"serve {command}")
        assert ran.status == 0, ran.err
        answers.err = ran.err
        return [*map(json.loads, ran.out.splitlines())]

    return answers


@settings(max_examples=15)
@given(tables(), st.integers(0, 999))
def test_a_request_is_read_as_the_view_that_it_was_written_from(rules, seed):
    for view, request in decisions(rules, seed):
        _, again, moves = read(request)
        assert [*moves.values()] == request["moves"]
        assert request_for(again, request["moves"]) == request_for(view, request["moves"])
        uncounted = {"turn": 0, "chosen": 0}  # a request does not say how many choices were made
        assert table_of(again)._replace(**uncounted) == table_of(view)._replace(**uncounted)


@pytest.mark.parametrize("rules", ["uecda", "japanese+give=7+discard=T+rank-lock+reverse=9"])
def test_a_request_says_what_the_view_does(rules):
    def as_in_the_view(key, value):
        if key in ("discarded", "handed_on"):
            return [*map(ds.parse_cards, value)]
        if key == "turns":
            return [[seat, ds.parse_move(move, rules)] for seat, move in value]
        if key == "table":
            return ds.parse_move(value or "pass", rules)
        if key == "locked_suits":
            return sum(1 << "cdhs".index(suit) for suit in value)
        return ds.parse_cards(value) if type(value) is str and key != "task" else value

    apart = {"version", "moves", "rules", "random", "pile", "deferred", "givers", "takers"}
    for view, request in decisions(rules, 1):
        for key in request.keys() - apart:
            assert as_in_the_view(key, request[key]) == np.array(getattr(view, key)).tolist(), key


def test_a_request_is_the_same_whatever_the_others_hold():
    suits = [" ".join(rank + suit for rank in "3456789TJQKA2") for suit in "cdhs"]
    lines = set()
    for deal in (
        [suits[1], f"{suits[0]} JK", *suits[2:]],
        [suits[1], f"{suits[3]} JK", suits[0], suits[2]],
    ):
        game = ds.Game.from_record({"hands": [{"deal": deal, "turns": []}]})
        lines.add(msgspec.json.encode(request_for(game.view(0), game.legal_moves())))
    assert len(lines) == 1


def test_requests_of_version_1_keep_their_meaning(serve):
    lines = (Path(__file__).parents[1] / "data" / "requests-1.jsonl").read_bytes().splitlines()
    kept = [*map(json.loads, lines)]
    for each in kept:
        _, view, moves = read(each["request"] | {"moves": None})
        written = json.loads(msgspec.json.encode(request_for(view, [*moves.values()])))
        assert written.items() >= each["request"].items()
    assert serve(*(each["request"] for each in kept)) == [each["greedy"] for each in kept]


def test_the_page_has_every_key_and_a_true_request():
    keys = re.findall(
        r"`(\w+)`", "".join(re.findall(r"^\| `.*? \|", PAGE.split("## The request")[1], re.M))
    )
    assert sorted(keys) == sorted(Request.__struct_fields__)
    shown = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.S)[1])
    again = request_for(read(shown).view, shown["moves"])
    assert msgspec.json.decode(msgspec.json.encode(again)) == shown


@pytest.mark.parametrize("rules", ["standard", "jack-back+suit-lock+skip=5+reverse=9", "tycoon"])
def test_the_table_follows_from_turns_that_leave_out_the_passes(rules):
    kept = "seat", "task", "hand", "counts", "titles", "rules"
    for view, request in decisions(rules, 2):
        plays = [turn for turn in request["turns"] if turn[1] != "pass"]
        for turns in request["turns"], plays:
            _, guess, moves = read({key: request[key] for key in kept} | {"turns": turns})
            assert (guess.revolution, guess.unseen) == (view.revolution, view.unseen)
            if turns is not plays:
                assert [*moves.values()] == request["moves"]


@pytest.mark.parametrize(
    ("request_", "answer"),
    [
        ({"hand": "5h 9s Kc", "table": "7c"}, "9s"),
        ({"hand": "5h 9s Kc", "table": "2c"}, "pass"),
        ({"hand": "5h 9s Kc", "table": "7c", "revolution": True}, "5h"),
        ({"hand": "5h 9s Kc", "table": "Jc", "rules": "jack-back"}, "9s"),
        ({"hand": "5h 9s Kc", "table": ["4c", "7c"], "rules": ["suit-lock"]}, "Kc"),
        ({"hand": "5h 9s Kc", "table": "7c", "lockedSuits": "c", "Rules": "suit-lock"}, "Kc"),
        ({"hand": ["5h", "9s", "9d"], "table": ["7c", "7d"]}, "9d 9s"),
        ({"hand": "5h 9s Kc", "turns": [[1, "Tc"], [2, "pass"], [3, "pass"]]}, "Kc"),
        ({"hand": "5h 10s Kc", "table": "7c", "moves": ["PASS", ["10S"]]}, ["10S"]),
        ({"hand": "5h 9s Kc", "table": "7c", "moves": ["Kc", "pass"]}, "Kc"),
        ({"hand": "5h 9s Kc", "table": None, "counts": [3, 2, 2, 2, 2]}, "5h"),
        ({"hand": "5h 6h 9s Kc", "task": "exchange", "to_give": 2}, "5h 6h"),
        ({"hand": "5h 9s", "task": "give", "table": "7c", "rules": "give=7"}, "give 5h"),
        (b'\xef\xbb\xbf{"hand": "5h"}\r\n\r\n', "5h"),
    ],
)
def test_an_app_may_leave_out_what_it_does_not_know(serve, request_, answer):
    assert serve(request_) == [answer]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (b"hello", "not a line of JSON"),
        (b'{"hand": "\xff"}', "UTF-8"),
        (b"[" * 100_000, "not a line of JSON"),
        (["5h"], "an object"),
        ({}, "hand"),
        ({"hand": "5x"}, 'In "hand"'),
        ({"hand": ""}, "1 to"),
        (LEAD | {"version": 2}, "upgrade"),
        (LEAD | {"tabel": "7c"}, "Did you mean table?"),
        (LEAD | {"table": "9s"}, "9s is there twice"),
        (LEAD | {"seat": 4}, "Seats count from 0"),
        (LEAD | {"counts": [3, 4, 4, 4]}, 'but "hand" has 4'),
        (LEAD | {"passed": [True]}, "each of the 4 seats"),
        (LEAD | {"moves": ["pass"]}, 'In "moves"'),
        (LEAD | {"table": "Jc", "jack_back": True}, "Add jack-back"),
        (LEAD | {"task": "give"}, '"exchange"'),
        (LEAD | {"rules": "nonesuch"}, 'In "rules"'),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_bad_line_gets_an_error_and_the_next_is_served(serve, request_, words):
    refusal, answer = serve(request_, {"hand": "5h"})
    assert (words in refusal["error"], answer) == (True, "5h"), refusal


def test_no_name_in_a_request_runs_anything(serve):
    Path("house.py").write_text("open('ran', 'w')\ndef rule(play, effect): pass")
    [refusal] = serve(LEAD | {"rules": "house.py:rule"})
    assert ("error" in refusal, Path("ran").exists()) == (True, False)


def test_a_long_line_is_refused_in_flat_memory(monkeypatch, capsys):
    Path("lines").write_bytes(b"x" * 40 * MAX_LINE + b'\n{"hand": "5h"}')
    with open("lines") as lines:
        monkeypatch.setattr(sys, "stdin", lines)
        ds.Game(1).ask("greedy")  # so that no loading is counted
        tracemalloc.start()
        ds.serve("greedy")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    refusal, answer = map(json.loads, capsys.readouterr().out.splitlines())
    assert ("1,000,000 bytes" in refusal["error"], answer) == (True, "5h")
    assert peak < 10 * MAX_LINE


def test_a_strategys_prints_and_faults_do_not_end_the_service(serve):
    Path("mine.py").write_text(
        "import daifugo_sim as ds\n"
        "@ds.strategy(jit=False)\n"
        "def shaky(view, moves):\n"
        "    print('thinking')\n"
        "    return [moves[0], ds.PASS][len(moves) - 2]\n"
    )
    hands = "3c 4c 5h 6h", "3c 4d 5h", "3c 4d"
    raised, passed, answer = serve(*({"hand": each} for each in hands), command="mine.py:shaky")
    assert ("IndexError" in raised["error"], "pass" in passed["error"]) == (True, True)
    assert (answer, "thinking" in serve.err) == ("3c", True)


def test_chance_comes_from_the_request_or_else_from_the_seed(serve):
    lead = {"hand": "3c 4d 5h 6s 7c 8d 9h Ts"}
    first, again, other = (serve(*[lead] * 8, command=f"random --seed {n}") for n in (1, 1, 2))
    assert other != first == again
    assert len({*first}) > 1 == len({*serve(*[lead | {"random": "ab"}] * 8, command="random")})
