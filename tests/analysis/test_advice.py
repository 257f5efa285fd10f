import json
import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.core.rules import switched_on
from daifugo_sim.run.signature import COVERED
from daifugo_sim.testing import positions, reference, tables
from daifugo_sim.testing.contract import with_hidden_cards_moved

POSITION = {"hand": "4c 8d Ks 2h", "table": ["7s"], "playouts": 4000}
WITH_TRIBUTE = "3c 3d 4h 5s 6s 7s 8d 9c Tc Jd Qh Ks 2h 2s JK"


def test_every_legal_move_is_listed_best_first_with_an_interval():
    rows = ds.advise(**POSITION, seed=1)
    assert sorted(rows["move"]) == sorted(ds.moves("4c 8d Ks 2h", ["7s"]))
    assert rows["points"].is_monotonic_decreasing
    assert (rows["points_low"] < rows["points"]).all()
    assert (rows["points_high"] > rows["points"]).all()
    assert (rows["points"] - rows["points"][0]).tolist() == pytest.approx(list(rows["difference"]))
    assert rows.equals(ds.advise(**POSITION, seed=1))
    assert not rows.equals(ds.advise(**POSITION, seed=2))


def test_a_sure_finish_is_worth_the_best_title_left():
    rows = ds.advise(hand="3c 8d", counts=[1, 0, 1], playouts=2000, seed=1).set_index("move")
    assert rows.loc["8d", "points"] == 2
    assert rows.loc["3c", "points_high"] < 1


@given(positions(), st.none() | st.lists(st.integers(0, 7), min_size=3, max_size=3).filter(any))
def test_any_position_gets_advice(position, counts):
    used = len(" ".join([position["hand"], *position["table"]]).split())
    assume(used + sum(counts or [3]) <= 53)
    rows = ds.advise(**position, counts=counts, playouts=50, seed=1)
    assert sorted(rows["move"]) == reference.legal_moves(**position)


@settings(max_examples=settings().max_examples // 2)
@given(tables().flatmap(positions))
def test_so_does_any_at_any_table(position):
    rows = ds.advise(**position, playouts=50, seed=1)
    assert sorted(rows["move"]) == reference.legal_moves(**position)
    options = reference.options_of(position["rules"])
    worth = options.final_points or options.points or (options.players - 1, 0)
    assert rows["points"].between(worth[-1], worth[0]).all()


def points_of(daifugo, arguments):
    ran = daifugo(f"advise {arguments} --playouts 2k --seed 1 --format json")
    return {row["move"]: row["points"] for row in json.loads(ran.out)}


def test_the_points_are_the_tables(daifugo):
    assert points_of(daifugo, "--hand 5c --rule players=6 --counts 2,0,3,1,4") == {"5c": 4}
    assert points_of(daifugo, "--hand 5c --rule players=3") == {"5c": 2}
    assert points_of(daifugo, "--hand 2d --rule japanese") == {"2d": 0}
    points = points_of(daifugo, "--hand '5c 2d' --rule japanese")
    assert points["2d"] > 2 > 0.5 > points["5c"]


def test_the_direction_changes_the_advice(daifugo):
    position = "--hand '3c 4d' --rule reverse=9 --counts 1,0,9"
    up, down = (points_of(daifugo, f"{position} --direction {way}") for way in (1, -1))
    assert down["3c"] != pytest.approx(up["3c"], abs=0.02)


def test_barred_seats_cannot_answer(daifugo):
    position = "--hand '3c 9d' --table 7s --rule pass-lock --counts 5,5,0 --table-seat 3"
    assert points_of(daifugo, f"{position} --barred 1,2")["9d"] == 2
    assert points_of(daifugo, position)["9d"] < 1.5


@pytest.mark.parametrize("rules", ["japanese+players=6", "tycoon+players=3"])
def test_a_game_at_another_table_gets_advice_that_is_blind_to_hidden_cards(rules):
    players = ds.Game(1, rules=rules).rules.players
    game = ds.replay(["greedy"] * players, seed=1, rules=rules).at(2, 1)
    twin = with_hidden_cards_moved(game, game.seat, random.Random(0))
    rows = ds.advise(game, playouts=500, seed=1)
    assert sorted(rows["move"]) == sorted(game.legal_moves())
    assert rows.equals(ds.advise(twin, playouts=500, seed=1))


def test_the_intervals_cover():
    truth = ds.advise(**POSITION | {"playouts": 200_000}, seed=0).set_index("move")["points"]
    runs = [ds.advise(**POSITION | {"playouts": 800}, seed=seed) for seed in range(1, 101)]
    runs = [rows.set_index("move").loc[truth.index] for rows in runs]
    hits = sum(truth.between(rows["points_low"], rows["points_high"]).sum() for rows in runs)
    assert 0.91 < hits / (100 * len(truth)) < 0.99


def test_it_says_what_it_assumed_and_no_more():
    notes = " ".join(ds.advise(**POSITION, seed=1).notes)
    assert all(part in notes for part in ("4, 4 and 4", "any 36", "table_seat=", "expert"))
    rest = ds.format_cards(2 * ds.JOKER - 1 ^ ds.parse_cards("4c 8d Ks 2h 3c 3d Ac"))
    told = ds.advise(**POSITION, seen=rest, counts=[1, 0, 2], table_seat=2, seed=1)
    assert told.notes[1] == "Assumed: there was no exchange (titles=)."


def test_what_has_been_seen_changes_the_advice():
    def worth_of_the_king(seen):
        rows = ds.advise(
            hand="4c Ks", table="7s", seen=seen, counts=[3, 3, 3], playouts=2000, seed=1
        )
        return rows.set_index("move").loc["Ks", "points"]

    assert worth_of_the_king("") < 2.5
    assert worth_of_the_king("Ac Ad Ah As 2c 2d 2h 2s JK") == 3


def test_hidden_cards_do_not():
    game = ds.replay(["greedy"] * 4, seed=1, rules=switched_on(COVERED, 15)).at(2, 9)
    twin = with_hidden_cards_moved(game, game.seat, random.Random(0))
    assert twin.held != game.held
    assert ds.advise(game, playouts=500, seed=1).equals(ds.advise(twin, playouts=500, seed=1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rules": "jack-back"}, "its own rules"),
        ({"match": 3}, "its own rules"),
        ({"implied_passes": True}, "its own rules"),
        ({"at": 7}, "HAND:TURN"),
    ],
)
def test_a_game_refuses_what_it_cannot_use(arguments, message):
    with pytest.raises(ds.InputError, match=message):
        ds.advise(ds.Game(1), **arguments)


def test_the_command_reads_a_turn_of_a_record(daifugo, tmp_path):
    daifugo("simulate greedy greedy random random -n 3 --seed 1 --record r.jsonl")
    ran = daifugo(
        "advise r.jsonl --match 2 --at 2:1 --playouts 1k --seed 1 --format json --plot a.png"
    )
    game = ds.replay("r.jsonl", match=2).at(2, 1)
    assert sorted(row["move"] for row in json.loads(ran.out)) == sorted(game.legal_moves())
    assert "Hand 2 of 5, turn 1" in ran.err
    assert (tmp_path / "a.png").stat().st_size > 1000


def test_it_marks_the_move_that_the_match_made(daifugo):
    match = "greedy random random random --seed 1 --match 2 --hands 3 --seats fixed"
    game = ds.replay(match.split()[:4], seed=1, match=2, hands=3, seats="fixed")
    made = game.to_record()["hands"][1]["turns"][0][1]
    rows = ds.advise(game, at="2:1", playouts=300, seed=1)
    assert rows["move"][rows["played"]].tolist() == [made]
    assert f"\n{made} (played) " in daifugo(f"advise {match} --at 2:1 --playouts 300").out
    assert "played" not in ds.advise(game.at(2, 1), playouts=300, seed=1)


def test_each_gift_of_a_record_is_weighed():
    game = ds.replay(["tips"] * 4, seed=1)
    for gift in game.to_record()["hands"][1]["exchange"][2:]:
        rows = ds.advise(game, at="2:0", seat=gift["from"], playouts=1000, seed=1)
        assert rows["move"][rows["played"]].tolist() == [gift["cards"]]
        assert {len(each.split()) for each in rows["move"]} == {len(gift["cards"].split())}
        assert f"seat {gift['from']} gives back" in rows.notes[1]


@pytest.mark.parametrize(("received", "gifts"), [("2s JK", 105), ("JK", 15)])
def test_a_gift_from_cards_alone(daifugo, received, gifts):
    rows = ds.advise(hand=WITH_TRIBUTE, received=received, playouts=10_000, seed=1)
    assert len(rows) == gifts
    gives_joker = rows["move"].str.contains("JK")
    assert rows["points"][gives_joker].max() < rows["points"][~gives_joker].max() - 0.2
    ran = daifugo(f"advise --hand '{WITH_TRIBUTE}' --received '{received}' --playouts 1")
    assert len(ran.out.splitlines()) < 25


def test_a_hand_with_511_moves_fits_the_screen(daifugo):
    suit = " ".join(f"{rank}h" for rank in "3456789TJQKA2")
    ran = daifugo(f"advise --hand '{suit} JK' --playouts 1 --seed 1")
    assert ran.status == 0
    assert len(ran.out.splitlines()) > 511
    assert max(map(len, ran.out.splitlines())) <= 80


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either --hand"),
        ("r.jsonl --hand 3c", "either --hand"),
        ("--hand 3c --at 1:1", "either --hand"),
        ("r.jsonl", "needs a turn"),
        ("r.jsonl --at 7", "HAND:TURN"),
        ("r.jsonl --at 9:1", "no turn 1 in hand 9"),
        ("--hand 3c --seen 3c", "both in the hand and seen"),
        ("--hand 3c --counts 1,2", "3 numbers"),
        ("--hand 3c --counts a,b,c", "not a list of numbers"),
        ("--hand 3c --counts 1,2,3 --rule players=5", "4 numbers"),
        ("--hand 3c --direction -1", "reverse=9"),
        ("--hand 3c --table 4c --barred 1", "pass-lock"),
        ("--hand 'JK JK'", "jokers=2"),
        ("--hand 3c --counts 15,1,1", "0 to 14"),
        ("--hand 3c --counts 0,0,0", "at least one other"),
        ("--hand '3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ac' --counts 14,14,14", "only 41"),
        ("--hand 3c --table 4c --table-seat 0", "own play"),
        ("r.jsonl --at 1:0", "no exchange in hand 1"),
        ("r.jsonl --at 2:0 --seat 7", "Seat 7 has no decision"),
        ("greedy greedy greedy --at 1:1", "need the --seed"),
        ("r.jsonl --at 2:0 --received JK", "either --hand"),
        (f"--hand '{WITH_TRIBUTE}' --received '2s JK' --table 3s", "takes only --hand"),
        (f"--hand '{WITH_TRIBUTE}' --received '2h 2s JK'", "has 1 or 2 cards, not 3"),
        (f"--hand '{WITH_TRIBUTE}' --received '2c JK'", "lacks 2c"),
        (f"--hand '{WITH_TRIBUTE}' --received '3c 3d'", "cannot be the strongest"),
        (f"--hand '{WITH_TRIBUTE}' --received JK --rule no-exchange", "has no exchange"),
        ("--hand '3c 2s JK' --received '2s JK'", "would hold 15 or 16 cards, not 3"),
        ("--hand 3c --playouts 0", "playouts must be"),
    ],
)
def test_bad_input(daifugo, arguments, message):
    daifugo("simulate greedy greedy random random -n 1 --seed 1 --record r.jsonl")
    ran = daifugo(f"advise {arguments}")
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_titles_bring_in_the_fall(daifugo):
    """The Millionaire must go out first, and seat 1 is about to."""
    line = "advise --hand '4c Kd 2s 2h' --table Ks --counts 1,5,5 --rule tycoon"
    line += " --playouts 4000 --seed 1"
    first, titled = (
        daifugo(f"{line} --format json"),
        daifugo(f"{line} --titles M,r,2,Beggar --format json"),
    )
    assert "no Millionaire can fall (--titles)" in first.err
    assert json.loads(titled.out)[0]["points_high"] < json.loads(first.out)[0]["points_low"]
    for titles, words in [("M,R,P", "4 names or numbers"), ("M,R,P,P", "a different number")]:
        assert words in daifugo(f"{line} --titles {titles}").err


def test_a_gift_takes_titles_too():
    terms = {"hand": WITH_TRIBUTE, "received": "2s JK", "playouts": 200, "seed": 1}
    assert not any("Assumed" in each for each in ds.advise(titles=[0, 3, 1, 2], **terms).notes)
    with pytest.raises(ds.InputError, match="goes to the Millionaire"):
        ds.advise(titles=[1, 0, 2, 3], **terms)
