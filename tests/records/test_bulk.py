"""The check in bulk passes our own records, and nothing that the stepwise one would refuse."""

import copy
import json
import random

import pytest

import daifugo_sim as ds
from daifugo_sim.records.bulk import BulkCheck
from daifugo_sim.records.checking import read
from tests.env.tables import OTHERS

ODD = [
    None,
    True,
    False,
    1.0,
    -1,
    7,
    2**70,
    "",
    "JK",
    "JK JK",
    "pass",
    "3c 3c",
    [],
    {},
    (0, "pass"),
]


def check(record):
    """True if the full check passes a record. Otherwise it raises the fault."""
    if fault := read(record, None, implied_passes=False, may_stop=False).fault:
        raise fault
    return True


def places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from places(holder[key])


def spoil(record, chance):
    """Change one thing. Turns are many, so the other parts are picked apart from them."""
    hand = chance.choice(record["hands"])
    part = hand[chance.choice([*hand])] or hand
    spots = [*places(part)] if chance.random() < 0.8 else [(hand, k) for k in hand]
    holder, key = chance.choice([*spots, (record, "points"), (record["points"], 0)])
    (other, its_key), way = chance.choice(spots), chance.randrange(6)
    if way == 0:
        del holder[key]
    elif way == 1:
        holder[key] = chance.choice(ODD)
    elif way == 2 and isinstance(holder, list):
        holder.insert(key, copy.deepcopy(holder[key]))
    elif isinstance(holder[key], int):
        holder[key] += chance.choice([-1, 1, -len(hand["deal"])])
    elif way == 3 and isinstance(holder[key], str) and isinstance(other[its_key], str):
        holder[key], _, card = holder[key].rpartition(" ")
        other[its_key] += f" {card}"
    else:
        holder[key], other[its_key] = copy.deepcopy((other[its_key], holder[key]))


@pytest.mark.parametrize("table", ["standard", "fallen-millionaire+suit-lock", *OTHERS])
def test_it_never_passes_what_the_full_check_refuses(table):
    chance, bulk, refused = random.Random(table), BulkCheck(ds.Rules()), 0
    players = ds.Game(1, rules=table).rules.players
    lineup = (["greedy", "random", "greedy"] * 2)[:players]
    text = json.dumps(ds.replay(lineup, seed=1, rules=table, hands=2).to_record())
    assert bulk.passes(text)
    assert bulk.passes(json.dumps(json.loads(text), separators=(",", ":")))
    for _ in range(400):
        spoil(record := json.loads(text), chance)
        try:
            check(json.loads(json.dumps(record)))
        except ds.RecordError:
            assert not bulk.passes(json.dumps(record)), record
            refused += 1
    assert refused > 200


def test_a_file_gets_the_verdicts_of_the_full_check(tmp_path, monkeypatch):
    """Here the text is spoiled, so that the two JSON decoders might disagree."""
    chance, text = random.Random(1), json.dumps(ds.replay(["random"] * 4, seed=1).to_record())
    lines = [
        text.replace('"turns"', '"turns": NaN, "own \\"turns"'),
        text.replace('"turns"', '"own": {"turns"').replace("]]", ']]}, "turns": NaN'),
        text.replace('"finish"', '"turns": null, "finish"'),
        text.replace('"seed"', f'"own": {"[" * 60}{"]" * 60}, "seed"'),
    ]
    for _ in range(300):
        at = chance.randrange(len(text))
        lines.append(
            text[:at] + chance.choice(["", " ", *'[]{}",|0']) + text[at + chance.randrange(2) :]
        )

    def verdict(line):
        (file := tmp_path / "records").write_text(f"{text}\n{line}\n{text}\n")
        try:
            result = ds.verify(file)
        except ds.InputError as error:
            return str(error)
        return result.checked, [*map(str, result.problems)]

    quickly = [*map(verdict, lines)]
    monkeypatch.setattr(BulkCheck, "passes", lambda self, line: False)
    assert quickly == [*map(verdict, lines)]
    assert (3, []) not in quickly[:4]
    assert (3, []) in quickly


@pytest.mark.parametrize(
    ("table", "seats"), [("uecda", [1, 2, 3, 4, 0]), ("players=5", [0, 2, 1, 3, 4])]
)
def test_a_deal_must_go_round_from_the_right_seat(table, seats):
    """Each hand is legal in itself, so no later fault gives the deal away."""
    verdicts, clauses, players = [], set(), ["greedy"] * 5
    for number in range(10):
        record = ds.replay(players, seed=1, match=number * 5, rules=table, hands=2).to_record()
        first = record["hands"][0]
        if table != "uecda":
            deal = [first["deal"][seat] for seat in seats]
            game = ds.Game.from_position(deal, seat=next(s for s in range(5) if "3d" in deal[s]))
            turns = []
            while not game.over:
                turns.append([game.seat, game.ask("greedy")])
                game.play(turns[-1][1])
            record["hands"] = [{"deal": deal, "turns": turns}]
        else:
            turned = [[seats[seat], move] for seat, move in first["turns"]]
            record["hands"][0] = {"deal": first["deal"][-1:] + first["deal"][:-1], "turns": turned}
        del record["points"]
        try:
            verdicts.append(check(record))
        except ds.RecordError as error:
            verdicts.append(False)
            clauses.add(error.clause)
        assert BulkCheck(ds.Rules()).passes(json.dumps(record)) == verdicts[-1]
    assert clauses
    assert clauses <= {"C4", "U3"}
