import json
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.records import reading


@pytest.fixture
def record():
    return ds.replay(["greedy"] * 4, seed=1, match=3, hands=2).to_record()


def test_verify_replay_and_advise_take_a_record(record):
    assert str(ds.verify(record)) == "Checked 1 match: all legal."
    game = ds.replay(record)
    assert game.to_record() == ds.replay(record, match=3).to_record() == record
    advice = ds.advise(game, at="2:5", playouts=100, seed=1)
    assert ds.advise(record, at="2:5", playouts=100, seed=1).equals(advice)
    assert ds.advise(game.at(2, 5).to_record(), playouts=100, seed=1).equals(
        advice.drop(columns="played")
    )
    with pytest.raises(ds.InputError, match="That record has no match 4"):
        ds.replay(record, match=4)
    record["hands"][0]["turns"][0][1] = "pass"
    assert str(ds.verify(record).problems[0]).startswith("hand 1, turn 1: The table is empty")
    with pytest.raises(TypeError, match="A path is text"):
        ds.verify(None)


@pytest.mark.parametrize(
    ("name", "encoding"), [("太郎", "cp932"), ("表", "cp932"), ("Zoë", "cp1252")]
)
def test_text_in_another_encoding_is_never_garbled_in_silence(daifugo, record, name, encoding):
    text = json.dumps(record | {"players": [name] * 4}, ensure_ascii=False)
    Path("r.jsonl").write_bytes(text.encode(encoding))
    with pytest.raises(ds.InputError, match=f"r.jsonl is not in UTF-8.*{encoding}"):
        next(ds.read_records("r.jsonl"))
    assert "Save the file as UTF-8" in daifugo("replay r.jsonl").err
    verified = daifugo("verify r.jsonl")
    assert verified.status == (name == "表")  # whose second byte is a backslash
    assert ("Save the file as UTF-8" in verified.out) == bool(verified.status)
    Path("r.jsonl").write_bytes(text.replace("JK", "ジョーカー").encode("cp932", "replace"))
    assert "Save the file as UTF-8" in daifugo("verify r.jsonl").out
    Path("r.jsonl").write_bytes(text.encode())
    assert next(ds.read_records("r.jsonl"))["players"][0] == name


def test_each_broken_line_costs_the_same_however_many_came_before(tmp_path, monkeypatch):
    shown, decode = [], reading._DECODER.raw_decode
    monkeypatch.setattr(
        reading._DECODER, "raw_decode", lambda text: shown.append(len(text)) or decode(text)
    )
    (tmp_path / "r").write_text('{"hands": [oops\n' * 5000)
    assert ds.verify(tmp_path / "r").bad == len(shown) == 5000
    assert max(shown) < 20_000


@pytest.mark.parametrize("window", [21, 22, 23, 100, 1001])
def test_a_record_is_read_whole_wherever_the_first_look_ends(tmp_path, monkeypatch, record, window):
    monkeypatch.setattr(reading, "_FIRST_WINDOW", window)
    record = {"own": [True, -1.5e-30, "太郎" * 40, float("-inf")]} | record
    (tmp_path / "r").write_text(json.dumps(record) * 2)
    assert list(ds.read_records(tmp_path / "r")) == [record] * 2
