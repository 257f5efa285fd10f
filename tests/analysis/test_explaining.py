import collections
import json
import random
import re

import pytest

import daifugo_sim as ds
from daifugo_sim.run.pools import Pool
from tests.env.tables import CHOICES
from tests.external.common import mock


def place_after(game, move, players):
    """Of the seat in turn, once it has made this move and the hand has been played out."""
    game, seat, hand = game.copy(), game.seat, game.view().hand_number
    game.play(move)
    while not game.over and game.view().hand_number == hand:
        game.play(game.ask(players[game.seat]))
    return game.to_record()["hands"][hand - 1]["finish"].index(seat)


def kind_of(view, played, other):
    if view.to_give:
        return "gift" if view.task == "exchange" else f"{view.task} otherwise"
    if view.table:
        passes = {played: "pass, not cover", other: "cover, not pass"}
        return passes.get("pass", "cover otherwise")
    if "pass" in (played, other):
        return "lead by passing" if played == "pass" else "lead, not pass"
    moves = [ds.parse_move(each, "uecda" if view.rules.uecda else None) for each in (played, other)]
    own, theirs = (
        "sequence" if ds.is_sequence(m) else "single" if ds.size(m) == 1 else "group" for m in moves
    )
    gap = ds.strength(moves[0], view.inverted) - ds.strength(moves[1], view.inverted)
    way = "another" if not gap else "a stronger" if gap > 0 else "a weaker"
    return f"lead {way} {own}" if own == theirs else f"lead a {own}, not a {theirs}"


def by_hand(a, b, field, matches, hands, **terms):
    """The method as it is stated, a move at a time: each fork's view, moves and gain."""
    for match in range(matches):
        record = ds.replay([a, *field], match=match, hands=hands, **terms).to_record()
        seat, players = record["players"].index(a), [b if n == a else n for n in record["players"]]
        game = ds.Game(match=match, hands=hands, **terms)
        while not game.over:
            played = game.ask(record["players"][game.seat])
            if game.seat == seat and (other := game.ask(b)) != played:
                gain = place_after(game, other, players) - place_after(game, played, players)
                yield game.view(), played, other, gain
            game.play(played)


@pytest.mark.parametrize(
    ("rules", "players"),
    [(None, 4), ("japanese+skip=5", 6), ("tycoon", 3), ("uecda", 5), (CHOICES, 4)],
)
def test_the_rows_are_those_of_the_method_played_by_hand(rules, players):
    field, terms = ["greedy"] * (players - 1), {"seed": 1, "hands": 2, "matches": 6}
    terms["rules"] = "+".join([f"players={players}", *filter(None, [rules])])
    forks = list(by_hand("random", "tips", field, **terms))
    names = ["Millionaire", *["Rich"] * (players > 3), *["Commoner"] * abs(players - 4)]
    names += [*["Poor"] * (players > 3), "Beggar", "no title yet"]
    labels = {
        "kind": kind_of,
        "cards": lambda view, *_: f"{ds.size(view.hand)} cards left".replace("1 cards", "1 card"),
        "title": lambda view, *_: names[view.titles[view.seat]],
    }
    for by, label in labels.items():
        times, points = collections.Counter(), collections.Counter()
        for *fork, gain in forks:
            name = label(*fork).replace("11 card ", "11 cards ")
            times[name], points[name] = times[name] + 1, points[name] + gain
        rows = ds.explain("random", "tips", by=by, **terms).set_index("kind")
        rows = rows[rows["decisions"] > 0]
        assert (12 * rows["decisions"]).round().to_dict() == times
        assert (12 * rows["points"]).round().to_dict() == dict(points)


def remembering(view, moves):
    view.memory[0] += 1 + ds.size(view.table)
    return moves[-1] if view.memory[0] % 3 == 0 else moves[int(view.random() < 0.9) % len(moves)]


@ds.strategy(batch=True)
def batched(batch):
    return batch.actions.max(axis=1)


def shuffling(view, moves):
    return moves[random.randrange(len(moves))]


COMPILED, PLAIN = ds.strategy(remembering), ds.strategy(jit=False)(remembering)
UNKEYED = ds.strategy(jit=False)(shuffling)


@pytest.mark.parametrize(
    ("a", "b", "field", "rules"),
    [
        ("tips", "expert", "greedy", None),
        ("greedy", "random", ["random", "tips", "greedy", "random"], "uecda"),
        ("tips", COMPILED, [COMPILED, "greedy", "random"], "japanese"),
        ("greedy", PLAIN, [PLAIN, "greedy"], None),
        (batched, "greedy", "random", None),
        ("greedy", batched, "random", None),
        (UNKEYED, "greedy", "random", None),
    ],
)
def test_the_rows_add_up_to_the_difference(a, b, field, rules):
    terms = {"field": field, "rules": rules, "matches": 120, "hands": 1, "seed": 3}
    rows = ds.explain(a, b, **terms)
    difference = ds.compare(a, b, metric="points", precision=1e-4, **terms)["difference"][0]
    assert rows["points"].sum() == pytest.approx(difference) != 0
    assert rows["points"].is_monotonic_increasing
    assert "only on average" not in repr(rows)


def test_memory_is_treated_alike_compiled_or_not_from_hand_to_hand():
    terms = {"rules": "japanese", "matches": 40, "seed": 1}
    compiled, plain = (ds.explain("tips", each, field=each, **terms) for each in (COMPILED, PLAIN))
    assert compiled.equals(plain)
    assert "only on average" not in repr(compiled)
    assert not ds.explain(COMPILED, COMPILED, **terms)["decisions"].any()


def test_chance_from_outside_the_view_adds_up_on_average_and_is_told():
    terms = {"matches": 600, "hands": 1, "seed": 1}
    rows = ds.explain("greedy", UNKEYED, **terms)
    truth = ds.explain("greedy", "random", **terms | {"matches": 20_000})["points"].sum()
    low, high = map(float, re.search(r"hand \((\S+) to (\S+)\)", repr(rows)).groups())
    assert low < truth < high < low + 0.7
    assert "only on average" in repr(rows)
    assert rows.equals(ds.explain("greedy", UNKEYED, **terms))


def test_the_intervals_cover():
    terms = {"hands": 2, "progress": False}
    truth = ds.explain("random", "greedy", matches=60_000, seed=0, **terms).set_index("kind")
    truth = truth["points"][truth["decisions"] > 0.1]
    runs = [ds.explain("random", "greedy", matches=200, seed=n, **terms) for n in range(1, 61)]
    runs = [rows.set_index("kind").loc[truth.index] for rows in runs]
    hits = sum(truth.between(rows["points_low"], rows["points_high"]).sum() for rows in runs)
    assert 0.92 < hits / (60 * len(truth)) < 0.99


def test_it_plays_to_a_precision_whatever_the_threads_and_chunks(monkeypatch):
    rows = ds.explain("greedy", "tips", precision=0.02, seed=1, threads=1)
    assert 0.015 < (rows["points_high"] - rows["points"]).max() <= 0.02
    monkeypatch.setattr(Pool, "chunk_hands", 100)
    assert repr(ds.explain("greedy", "tips", precision=0.02, seed=1, threads=3)) == repr(rows)
    capped = ds.explain("greedy", "tips", precision=0.02, matches=40, seed=1)
    assert "ran out before a precision of 0.02" in capped.notes[1]


@pytest.mark.parametrize("more", ["random greedy", "random greedy --by title --hands 2"])
def test_each_typical_position_opens_and_is_as_told(daifugo, tmp_path, more):
    ran = daifugo(f"explain {more} --rule tycoon -n 400 --seed 1 --plot a.png")
    told = re.findall(
        r"with (.*?)(?: on .*?)?(?: in the .*?)?, random (?:passes|plays (.*?) and)",
        ran.out.replace("\n", " "),
    )
    commands = re.findall(r"^  daifugo (.*)", ran.out, re.M)
    assert len(told) == len(commands) == 3
    for (held, played), command in zip(told, commands, strict=True):
        opened = daifugo(f"{command} --playouts 1 --format json")
        assert f"holding {held}." in opened.err
        assert [row["move"] for row in json.loads(opened.out) if row["played"]] == [
            played or "pass"
        ]
    assert max(len(line) for line in ran.out.splitlines() if "daifugo" not in line) <= 80
    assert (tmp_path / "a.png").stat().st_size > 1000


def test_a_habit_of_giving_is_found_and_opens_from_python():
    generous = ds.strategy(jit=False, give_back=lambda view, gifts: gifts[-1])(
        lambda view, moves: ds.greedy(view, moves)
    )
    rows = ds.explain(generous, "greedy", matches=100, seed=1)
    assert rows["kind"][rows["decisions"] > 0].tolist() == ["gift"]
    call = re.sub(r"\[.*?, ", "[generous, ", rows.notes[-1], count=1).replace(")", ", playouts=1)")
    opened = eval(call.strip())
    assert f"gives {opened['move'][opened['played']].item()} and" in rows.notes[-2]


def test_equal_strategies(daifugo):
    ran = daifugo("explain greedy greedy --seed 1 --plot a.png")
    assert (ran.status, "made the same choice every time" in ran.out) == (0, True)


def test_a_program_can_be_explained_but_cannot_stand_in():
    rows = ds.explain(mock(), "greedy", rules="uecda", matches=5, hands=2, seed=1)
    assert rows["points"].sum() < 0 < rows.programs["decisions"][0]
    assert "advise" not in repr(rows)
    with pytest.raises(ds.InputError, match="Only A can be a program"):
        ds.explain("greedy", mock(), rules="uecda")


@pytest.mark.parametrize("fault", [lambda moves: moves[99], lambda moves: -5])
def test_a_stand_in_that_fails_is_shown_its_position(fault):
    failing = ds.strategy(jit=False)(
        lambda view, moves: fault(moves) if view.hand_number == 2 and view.table else moves[-1]
    )
    with pytest.raises(ds.StrategyError, match=r"(?s)Hand 2 of 5.*match 0 of seed 1") as caught:
        ds.explain("greedy", failing, seed=1)
    assert caught.value.game.view().table
    assert ds.Game.from_record(caught.value.game.to_record()).held == caught.value.game.held


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--by seat", "Use kind, cards, title"),
        ("--precision 0", "must be above 0"),
        ("--precision 1e-9", "coarser"),
        ("-n 0", "matches must be"),
        ("--field greedy --field tips --rule uecda", "five players"),
    ],
)
def test_bad_input(daifugo, arguments, words):
    ran = daifugo(f"explain greedy random {arguments}")
    assert (ran.status, ran.out, words in ran.err) == (2, "", True)
