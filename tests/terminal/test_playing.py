import io
import json
import os
import re

import pytest

import daifugo_sim as ds
from daifugo_sim.terminal import menu

pytestmark = pytest.mark.usefixtures("each_tier")


@pytest.fixture
def typing(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))


def test_a_whole_match_by_numbers_is_legal_and_shows_no_hidden_card(typing, capsys, tmp_path):
    typing(*["1", "1 2"] * 400)
    game = ds.play(["greedy"] * 3, seed=1, hands=2, review=False)
    assert game.over
    assert ds.Game.from_record(game.to_record()).points == game.points
    shown = capsys.readouterr().out
    assert "Winner" in shown or "winners" in shown
    first = game.to_record()["hands"][0]
    mine = first["turns"].index(next(turn for turn in first["turns"] if turn[0] == 0))
    may_see = {
        *first["deal"][0].split(),
        *" ".join(m for _, m in first["turns"][: mine + 8]).split(),
    }
    opening = (
        shown.partition("\n> ")[0].partition("Hand 1")[2].translate(str.maketrans("♣♦♥♠", "cdhs"))
    )
    assert (
        {*first["deal"][0].split()}
        <= {*re.findall(r"\b(?:[2-9TJQKA][cdhs]|JK)\b", opening)}
        <= may_see
    )


def test_bad_typing_asks_again_and_the_end_of_input_quits(typing, daifugo):
    typing("", "#99", "zz", "2c 3d 9h", "²", "undo", "help")
    ran = daifugo("play greedy --seed 1")
    assert ran.status == 0
    assert ran.out.count("> ") == 8
    for message in ("Choose from", "is not a card", "neither a group", "nothing to undo"):
        assert message in ran.out


def test_a_move_by_text_and_its_undoing(typing):
    typing("quit")
    start = ds.play(["greedy"] * 3, seed=1)
    move = start.legal_moves()[-1]
    typing(move.upper())
    assert not set(move.split()) & set(ds.play(["greedy"] * 3, seed=1).held[0].split())
    typing(move, "undo")
    assert ds.play(["greedy"] * 3, seed=1).to_record() == start.to_record()


def test_the_hint_is_advises(typing, capsys):
    typing("hint")
    game = ds.play(["greedy"] * 3, seed=1)
    best = ds.advise(game, playouts=40_000, seed=1).iloc[0]
    assert f"{best['points']:.2f}" in capsys.readouterr().out


def test_opponents_that_disagree_with_the_rules_are_refused(daifugo):
    ran = daifugo("play greedy greedy --rule players=5")
    assert (ran.status, ran.out) == (2, "")


def test_the_table_is_written_like_the_hand(typing, daifugo):
    typing("quit")
    assert "\nTable: 3♦ from seat 3\nYour hand: 3♣ " in daifugo("play greedy --seed 3").out


@pytest.mark.parametrize("line", ["greedy --rule players=6", "greedy random"])
def test_a_whole_match_at_another_table(typing, daifugo, line):
    typing(*["1", "1 2"] * 400)
    ran = daifugo(f"play {line} --rule japanese --rule skip=5 --hands 2 --seed 1 --no-review")
    assert (ran.status, max(map(len, ran.out.splitlines())) <= 80) == (0, True)
    assert all(word in ran.out for word in ("Commoner seat", "barred", "skipped", "inner"))


def test_seen_lists_the_cards_played_and_the_rest(typing, capsys):
    typing("1", "1", "seen")
    game = ds.play("greedy", seed=3)
    shown = capsys.readouterr().out.translate(str.maketrans("♣♦♥♠", "cdhs"))
    played, rest = re.search(r"Played: (.*)Not yet played by others: (.*?)>", shown, re.S).groups()
    turns = game.to_record()["hands"][0]["turns"]
    assert {*played.split()} == {*" ".join(move for _, move in turns).split()} - {"pass"}
    assert sorted(rest.split()) == sorted(" ".join(game.held[1:]).split())


@ds.strategy(jit=False)
def counting(view, moves):
    view.memory[0] += 1
    return moves[view.memory[0] % len(moves)]


@pytest.mark.parametrize(
    ("opponents", "rules"), [("random", None), (counting, "japanese"), ("greedy", "uecda")]
)
def test_a_match_carried_on_is_the_match_played_at_once(typing, tmp_path, opponents, rules):
    terms, path = {"seed": 5, "rules": rules, "hands": 4, "review": False}, tmp_path / "m.jsonl"
    lines = ["1", "1 2"] * 22 + ["undo"] * 19 + ["2", "1", "1 2"] * 200
    typing(*lines)
    whole = ds.play(opponents, **terms)
    typing(*lines[:44])
    assert ds.play(opponents, record=path, **terms).to_record() == json.loads(path.read_text())
    typing(*lines[44:])
    again = [] if isinstance(opponents, str) else [opponents]
    assert ds.play(*again, record=path, review=False).to_record() == whole.to_record()
    assert json.loads(path.read_text()) == whole.to_record()
    assert ds.verify(path)


def test_save_starts_a_record_and_replaces_nothing(typing, daifugo, tmp_path):
    (tmp_path / "notes").write_text("mine")
    typing("save", "save notes", "save nowhere/m", "save my match", "1")
    ran = daifugo("play greedy --seed 1")
    for words in ("Name a file", "notes is there already", "Cannot write", '--record "my match"'):
        assert words in ran.out
    assert (tmp_path / "notes").read_text() == "mine"
    assert 0 in [seat for seat, _ in ds.replay("my match").to_record()["hands"][0]["turns"]]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--record m --seed 2", "has seed 1, not 2"),
        ("--record m tips", "the opponents greedy greedy greedy, not tips"),
        ("--record m --rule tycoon", "the rules standard, not tycoon"),
        ("--record m --hands 2", "hands 5, not 2"),
        ("--record run", "holds other results"),
        ("--record over", "is over"),
        ("--record code", "against evil.py:f greedy greedy. Name them again"),
        ("--record .", "is not a file"),
        ("--record nowhere/m", "Cannot write"),
    ],
)
def test_a_file_that_cannot_be_carried_on_is_left_alone(
    typing, daifugo, tmp_path, arguments, words
):
    typing("quit", *["1"] * 50)
    daifugo("play greedy --seed 1 --record m")
    daifugo("play greedy --seed 1 --record over --hands 1 --no-review")
    daifugo("simulate greedy greedy greedy greedy -n 1 --record run")
    (tmp_path / "code").write_text((tmp_path / "m").read_text().replace("greedy", "evil.py:f", 1))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    ran = daifugo(f"play {arguments}")
    assert (ran.status, ran.out, words in ran.err) == (2, "", True)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_review_comes_at_the_end(typing, daifugo):
    typing(*["1"] * 50)
    shown = daifugo("play greedy --seed 1 --hands 1 --record m").out.partition("A review")[2]
    worst = ds.review("m", seed=1).nlargest(1, "loss").iloc[0]
    assert f"turn {worst['turn']}, " in shown
    assert f"{worst['loss']:.2f} points better" in shown


def test_the_command_to_carry_on_works_with_a_strategy_of_ones_own(typing, daifugo, tmp_path):
    own = "import daifugo_sim as ds\nf = ds.strategy(jit=False)(lambda view, moves: moves[-1])"
    (tmp_path / "m.py").write_text(own)
    typing("quit", "quit")
    ran = daifugo("play m.py:f --record r --seed 1")
    assert daifugo(ran.out.rpartition("To carry on: daifugo ")[2]).status == 0


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[("5 5", "5c 5h"), ("55", "5c 5h"), ("７", "7d"), ("10", "Td"), ("q", "Qs"), ("12", "Qs")],
        *[("#5", "Qs"), ("# 2", "5h"), ("1", "5c"), ("5h", "5h")],
        *[("5", "5c"), ("3", "not hold 3"), ("#9", "Choose from #1 to #6")],
    ],
)
def test_what_looks_like_a_rank_never_plays_another(typed, meant):
    game = ds.Game.from_position(["5c 5h 7d Td Qs", "3c", "4c"])
    if meant in game.legal_moves():
        assert menu.move_from(typed, game) == meant
    else:
        with pytest.raises(ds.InputError, match=meant):
            menu.move_from(typed, game)


@pytest.mark.parametrize("first", ["--record m", ""], ids=["by the flag", "by save"])
def test_a_second_sitting_cannot_take_the_file_of_one_under_way(monkeypatch, daifugo, first):
    lines, refusals = ["quit", "save m"], []

    def type_and_try_another(prompt):
        if len(lines) == 1:
            with pytest.raises(ds.InputError) as refusal:
                ds.play("greedy", record="m")
            refusals.append(str(refusal.value))
        return lines.pop()

    monkeypatch.setattr("builtins.input", type_and_try_another)
    assert daifugo(f"play greedy --seed 1 {first}").status == 0
    assert refusals == ["Another run is writing to m. Stop it, or choose another path."]
    assert os.listdir() == ["m"]


@pytest.mark.parametrize(
    ("named", "seated"),
    [("", ["expert,level=3"] * 3), ("tips expert", ["tips", "expert,level=3"])],
)
def test_a_level_is_that_of_each_expert(daifugo, typing, tmp_path, named, seated):
    for _ in range(2):  # the second carries on
        typing("quit")
        assert daifugo(f"play {named} --level 3 --seed 1 --record {tmp_path}/m.jsonl").status == 0
    assert next(ds.read_records(tmp_path / "m.jsonl"))["players"][1:] == seated


@pytest.mark.parametrize(
    ("line", "words"),
    [("tips --level 3", "Only expert has levels"), ("--level 11", "from 1 to 10")],
)
def test_a_level_that_means_nothing_is_refused(daifugo, line, words):
    assert words in daifugo(f"play {line}").err
