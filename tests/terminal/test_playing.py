import io
import re

import pytest

import daifugo_sim as ds


@pytest.fixture
def typing(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))


def test_a_whole_match_by_numbers_is_legal_and_shows_no_hidden_card(typing, capsys, tmp_path):
    typing(*["1", "1 2"] * 400)
    game = ds.play(["greedy"] * 3, seed=1, hands=2)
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
    typing("", "99", "zz", "2c 3d 9h", "²", "undo", "help")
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
    ran = daifugo(f"play {line} --rule japanese --rule skip=5 --hands 2 --seed 1")
    assert (ran.status, max(map(len, ran.out.splitlines())) <= 80) == (0, True)
    assert all(word in ran.out for word in ("Commoner seat", "barred", "skipped", "inner"))
