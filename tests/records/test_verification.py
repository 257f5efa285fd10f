import copy
import gzip
import io
import json
import re
import sys
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.records import reading
from daifugo_sim.testing import matches

DATA = Path(__file__).parents[1] / "data"
TEXT = (DATA / "format-1.jsonl").read_text("utf-8")
RECORDS = [json.loads(line) for line in TEXT.splitlines()]
SUITS = [" ".join(rank + suit for rank in "3456789TJQKA2") for suit in "cdhs"]
DEAL = [f"{SUITS[0]} JK", *SUITS[1:]]  # seat 1 leads
SWEEP = [[seat, SUITS[seat]] for seat in (1, 2, 3)]


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    path = tmp_path_factory.mktemp("verify") / "records"

    def check(content, **options):
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ds.verify(path, **options)

    return check


def opening(turns, *rules):
    """A record that begins with these turns, written as "1 3d, 2 pass"."""
    pairs = [[int(turn[0]), turn[2:]] for turn in turns.split(", ")]
    return {"rules": list(rules), "hands": [{"deal": DEAL, "turns": pairs}]}


def two_hands(entries=(), **changes):
    gifts = [(0, 1, "2c JK"), (3, 2, "2s"), (1, 0, "2c JK"), (2, 3, "2s")]
    exchange = [{"from": giver, "to": taker, "cards": cards} for giver, taker, cards in gifts]
    for index in entries:
        exchange[index] |= entries[index]
    turns = [[0, SUITS[0]], [0, "JK"], [1, "pass"], [2, "pass"], [3, "pass"], *SWEEP[:2]]
    second = {"deal": DEAL, "exchange": exchange, "turns": turns}
    return {"hands": [{"deal": DEAL, "turns": SWEEP}, second | changes]}


def without_passes(record):
    record = copy.deepcopy(record)
    for hand in record["hands"]:
        hand["turns"] = [turn for turn in hand["turns"] if turn[1] != "pass"]
    return record


def test_format_1_is_read_and_written_as_it_always_was():
    for line in TEXT.splitlines():
        assert json.dumps(ds.Game.from_record(json.loads(line)).to_record()) == line


def test_the_command_passes_good_records(daifugo):
    ran = daifugo(f"verify {DATA / 'records.jsonl'}")
    assert ran[:2] == (0, "Checked 16 matches: all legal.\n")


def test_the_command_reports_each_bad_record(daifugo):
    bad = json.dumps(opening("1 2d, 2 3h"))
    Path("r").write_text(f"{bad}\n\n{TEXT}{bad[:90]}\n{TEXT}")
    status, out, _ = daifugo("verify r")
    assert (status, out.splitlines()[0]) == (
        1,
        "line 1, hand 1, turn 2: 3h is not stronger than 2d while the order is normal (rule P5). "
        "Legal: pass.",
    )
    assert out.splitlines()[1].startswith("line 6: This is not JSON")
    assert out.splitlines()[2:] == ["Checked 8 matches: 2 bad."]


@pytest.mark.parametrize(
    ("record", "clause", "message"),
    [
        (opening("0 3c"), "M2", "seat 1's turn, not seat 0's"),
        (opening("1 pass"), "P4", "may not pass"),
        (opening("1 3h"), "C4", "does not hold 3h"),
        (opening("1 3d 4d"), "P2", "neither a group"),
        (opening("1 3x"), None, "'3x' is not a card"),
        (opening("1 3d, 3 4s"), "C1", "implied_passes=True"),
        (opening("1 3d, 2 pass, 3 pass, 0 pass, 2 4h"), "T1", "seat 1's turn"),
        (opening("1 8d, 2 9h"), "T2", "seat 1's turn"),
        (opening(f"1 {SUITS[1]}, 1 pass"), "M1", "who was out"),
        (opening("1 Jd, 2 Qh", "jack-back"), "P5", "inverted by jack-back"),
        (opening("1 3d, 2 5h 6h 7h"), "P5", "a single card"),
        (opening("1 3d, 2 pass, 3 pass, 0 JK, 1 pass, 2 pass, 3 3s"), "C3", "lone joker"),
        (opening("1 3d, 2 4h, 3 5s, 0 JK, 1 pass, 2 pass, 3 3s, 0 3c", "spade-three"), "H3", "3's"),
        (opening("1 4d 5d 6d, 2 pass, 3 pass, 0 JK 5c 6c"), "P5", "JK 5c 6c meant 5c 6c JK"),
        (opening("1 3d 4d 5d, 2 pass, 3 pass, 0 5c 6c JK, 1 pass, 2 5h 6h 7h"), "P5", "meant JK"),
        (opening("1 3d 4d 5d, 2 pass, 3 pass, 0 6c JK 5c"), None, "two meanings"),
    ],
)
def test_a_bad_turn_has_its_place_its_clause_and_the_legal_moves(check, record, clause, message):
    (problem,) = check(record).problems
    turns = record["hands"][0]["turns"]
    assert (problem.line, problem.hand, problem.turn) == (1, 1, len(turns))
    assert (problem.clause, message in problem.reason) == (clause, True), problem
    before = record | {"hands": [{"deal": DEAL, "turns": turns[:-1]}]}
    assert problem.legal == ds.Game.from_record(before).legal_moves()


@pytest.mark.parametrize(
    ("record", "clause", "message"),
    [
        (opening("1 3d"), "M1", "The turns end before the hand does"),
        ({"hands": [{"deal": DEAL, "turns": [*SWEEP, [0, "3c"]]}]}, "M1", "already over"),
        ({"hands": [{"deal": SUITS, "turns": []}]}, "C4", "The deal lacks JK"),
        ({"hands": [{"deal": DEAL, "turns": [[4, "3d"]]}]}, None, "A turn is a seat and a move"),
        ({"hands": [two_hands()["hands"][1]]}, "M2", "No cards change hands"),
        (two_hands() | {"rules": ["no-exchange"]}, "X1", "No cards change hands"),
        (two_hands() | {"rules": ["fallen-millionaire"]}, "H4", "who was out"),
        (two_hands(exchange=[]), "M3", "must have four entries"),
        (two_hands(entries={0: {"to": 2}}), "M3", "must have four entries"),
        (two_hands(entries={0: {"cards": "Ac JK"}}), "M3", "must give its strongest, 2c JK"),
        (two_hands(entries={1: {"cards": "2h"}}), "M3", "must give its strongest, 2s"),
        (two_hands(entries={2: {"cards": "JK"}}), "M4", "give back 2 cards"),
        (two_hands(entries={3: {"cards": "3c"}}), "M4", "does not hold 3c"),
        (two_hands(turns=SWEEP), "M4", "seat 0's turn"),
        (two_hands(finish=[1, 0, 2, 3]), "M1", "The finish was [0, 1, 2, 3]"),
        (two_hands() | {"points": [3, 5, 4, 0]}, "M1", "The points were [3, 5, 3, 1]"),
        (two_hands() | {"players": ["a"]}, None, "4 names"),
        (two_hands() | {"rules": ["sandstorm"]}, None, "Unknown rule 'sandstorm'"),
        (two_hands() | {"seed": [1]}, None, '"seed" must be a whole number'),
        ({"hands": []}, None, "has no hands"),
        ({}, None, '"hands" must be a list, but is missing'),
    ],
)
def test_everything_else_in_a_record_is_checked(check, record, clause, message):
    (problem,) = check(record).problems
    assert (problem.clause, message in problem.reason) == (clause, True), problem


def test_the_exchange_is_read_in_any_order_and_own_keys_are_ignored(check):
    record = two_hands(note={"by": [1]}) | {"program": "x", "seed": -5, "points": None}
    record["hands"][1]["exchange"].reverse()
    assert check(record)


def test_rules_given_apply_only_to_records_that_name_none(check):
    bare = {"hands": RECORDS[1]["hands"]}
    assert not check(bare)
    assert check(bare, rules=RECORDS[1]["rules"])
    assert check(RECORDS[0], rules=RECORDS[1]["rules"])


@settings(max_examples=settings().max_examples // 2)
@given(record=matches(hands=2))
def test_passes_may_be_left_out(check, record):
    assert check(without_passes(record), implied_passes=True)
    assert check(record, implied_passes=True)


def test_passes_are_implied_only_when_asked_and_excuse_nothing(check):
    for record in ds.read_records(DATA / "records.jsonl"):
        assert check(without_passes(record), implied_passes=True)
        assert not check(without_passes(record))
    (problem,) = check(opening("1 9d, 3 4s"), implied_passes=True).problems
    assert (problem.turn, problem.clause) == (2, "P5")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "3c", "pass"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.just("from"), inner),
    max_leaves=5,
)


@settings(max_examples=settings().max_examples * 3)
@given(data=st.data(), value=JSON)
def test_any_value_anywhere_gets_a_verdict(check, data, value):
    record = {key: part for key, part in copy.deepcopy(RECORDS[1]).items() if key != "format"}
    holder, key = record, data.draw(st.sampled_from(["hands"] * 9 + list(record)))
    while type(inner := holder[key]) in (dict, list) and inner and data.draw(st.integers(0, 5)):
        keys = list(inner) if type(inner) is dict else range(len(inner))
        holder, key = inner, data.draw(st.sampled_from(keys))
    holder[key] = value
    names = record["rules"] if type(record["rules"]) is list else [record["rules"]]
    # Text such as "a:b" names an own rule, and the file is refused until that is given.
    assume(not any(type(name) is str and {*name} & {*":@"} for name in names))
    assert check(record).checked == 1


def test_a_rule_that_is_no_text_is_a_fault_of_the_record(check):
    (problem,) = check(RECORDS[1] | {"rules": [{"skip": 5}]}).problems
    assert "list of names" in problem.reason


def respelt(text):
    def card(found):
        return found[1].replace("T", "10").lower() + "♣♢♥♤"["cdhs".index(found[2])] + "\ufe0f,"

    return re.sub(r"\b([2-9TJQKA])([cdhs])\b", card, text).replace("JK", "Joker")


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(TEXT.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(TEXT.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(TEXT.replace("\n", "\r"), id="CR"),
        pytest.param(TEXT.encode("utf-16"), id="UTF-16"),
        pytest.param(TEXT.encode("utf-16-be"), id="UTF-16 with no mark"),
        pytest.param("\n \n" + TEXT.replace("\n", "\n\n").strip(), id="blank lines"),
        pytest.param(gzip.compress(TEXT.encode("utf-16"), mtime=0), id="gzip"),
        pytest.param("".join(json.dumps(each, indent=2) for each in RECORDS), id="indented"),
        pytest.param(json.dumps(RECORDS), id="array"),
        pytest.param(json.dumps(RECORDS, indent="\t"), id="indented array"),
        pytest.param(respelt(TEXT), id="other spellings"),
        pytest.param(TEXT.replace("greedy", "Zoë").encode("cp1252"), id="names in cp1252"),
        pytest.param(re.sub(r"(\d)([,\]])", r"\1.0\2", TEXT), id="numbers with a point"),
        pytest.param(f"# a log {{}}\n```json\n{TEXT}// the end\n```", id="comments and fences"),
    ],
)
def test_files_are_read_as_people_save_them(check, content):
    assert str(check(content)) == "Checked 3 matches: all legal."


def test_standard_input_is_read(daifugo, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT.encode()))))
    assert daifugo("verify -").out == "Checked 3 matches: all legal.\n"


def test_a_broken_record_in_an_indented_array_hides_no_other(check):
    result = check(json.dumps(RECORDS, indent=2).replace('"format": 1', '"format" 1', 1))
    assert (result.checked, [problem.line for problem in result.problems]) == (3, [2])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\ufeff\n[]\n", "is empty"),
        ("seat,move\n1,3d\n", "line 1 has 'seat,move'"),
        ('{"format": 3}', "format 3, and this version reads up to 2"),
        (json.dumps({"hands": [0] * 1001}), "1,000 hands"),
        ('{"note": ' + "[" * 60 + "]" * 60 + "}", "more than 50 levels"),
        ('{"note": ' + "[" * 100_000, "more than 50 levels"),
        ('{"note": "' + "x" * 4_000_000 + '"}', "longer than 4,000,000 characters"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-30], "Cannot read r"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_cannot_be_read_is_refused_in_one_line(daifugo, content, message):
    Path("r").write_bytes(content.encode() if isinstance(content, str) else content)
    status, _, err = daifugo("verify r")
    assert (status, err.count("\n"), message in err) == (2, 1, True), err


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 20_000)
    peaks, lines = [], TEXT + '{"hands": 1}\n'
    for copies in (1, 10, 60):  # the first warms the caches
        (tmp_path / "r").write_text(lines * copies)
        tracemalloc.start()
        result = ds.verify(tmp_path / "r", on_problem=lambda problem: None)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert (result.checked, result.bad, result.problems) == (4 * copies, copies, [])
    assert peaks[2] - peaks[1] < 25 * len(lines)


def test_a_log_with_passes_is_never_told_to_imply_them(check):
    (problem,) = check(opening("1 3d, 2 pass, 3 5s, 1 6d")).problems  # as under skip=5
    assert problem.reason == "It was seat 0's turn, not seat 1's. The last play was seat 3's 5s"
    (problem,) = check(opening("1 3d, 3 5s, 0 pass")).problems
    assert "implied" not in str(problem)


def test_it_says_how_many_passes_it_supplied(check):
    passes = json.dumps(RECORDS[0]).count('"pass"')
    text = "\n".join(map(json.dumps, [without_passes(RECORDS[0]), RECORDS[0]]))
    said = f"Checked 2 matches: all legal. {passes} passes were supplied, in 1 of them."
    assert str(check(text, implied_passes=True)) == said
