import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import daifugo_sim as ds

pytestmark = pytest.mark.usefixtures("each_tier")

HANDS = ["3c 5c 5d 5h 5s 8c 9c Tc Jc JK", "4d 6c 8d 9d Jd", "3s 7h 9h Jh 2h", "4s 7s Ks"]
ALL_RULES = "jack-back+suit-lock+spade-three+fallen-millionaire"
RECORD = next(ds.read_records(Path(__file__).parents[1] / "data" / "format-1.jsonl"))


def state(game):
    return repr(game), game.legal_moves(), game.story(), bytes(game.view())


def play(game, decisions, strategy="random"):
    for _ in range(decisions):
        game.play(game.ask(strategy))
    return game


def at_the_exchange():
    game = ds.Game.from_record(RECORD).at(2, 1)
    game.undo()
    game.undo()
    return game


@ds.strategy(jit=False)
def counting(view, moves):
    view.memory[0] += 1
    return moves[(view.memory[0] + view.random_below(3)) % len(moves)]


@pytest.mark.parametrize("seats", ["balanced", "fixed"])
def test_stepping_through_a_seed_gives_the_match_of_the_batch(seats):
    players = {"counting": counting, "greedy": "greedy", "random": "random"}
    terms = {"match": 6, "seats": seats, "rules": ALL_RULES}
    record = ds.replay([counting, counting, "greedy", "random"], seed=8, **terms).to_record()
    game, names = ds.Game(8, **terms), record.pop("players")
    while not game.over:
        game.ask(counting)  # asking alone changes nothing
        game.play(game.ask(players[names[game.seat]]))
    assert game.to_record() == record


def test_with_no_seed_one_is_drawn():
    game = ds.Game()
    assert ds.Game(game.seed).held == game.held != ds.Game(game.seed + 1).held


def test_a_move_is_text_or_an_integer():
    for move in ("10C, 9c jc", ds.parse_move("9c Tc Jc"), np.int64(ds.parse_move("9c Tc Jc"))):
        game = ds.Game.from_position(HANDS)
        game.play(move)
        assert game.held[0] == "3c 5c 5d 5h 5s 8c JK"


def test_and_so_is_a_gift():
    text = at_the_exchange().legal_moves()[20]
    for gift in (text, " ".join(text.split()[::-1]), ds.parse_cards(text)):
        game = at_the_exchange()
        game.play(gift)
        assert game.to_record()["hands"][1]["exchange"][2]["cards"] == text


@pytest.mark.parametrize(
    ("position", "move", "clause", "message"),
    [
        ({}, "pass", "P4", "may not pass"),
        ({}, "4d", "C4", "does not hold 4d"),
        ({}, "3c 5c", "P2", "neither a group"),
        ({}, ds.parse_cards("5c"), "P1", "bare bitboard of 5c"),
        ({}, -1, "P1", "no group or sequence"),
        ({}, 2**70, "P1", "not one of the legal moves"),
        ({}, True, "P1", "not one of the legal moves"),
        ({}, None, "P1", "not one of the legal moves"),
        ({"table": "4c"}, "5c 5d", "P5", "only be covered by a single card"),
        ({"table": "6d 6h 6s"}, "9c Tc Jc", "P5", "only be covered by a group of 3"),
        ({"table": "9s"}, "9c", "P5", "the order is normal"),
        ({"table": "4c", "revolution": True}, "9c", "P5", "inverted by a revolution"),
        ({"table": "Js"}, "Jc", "P5", "inverted by jack-back"),
        ({"table": "Js", "revolution": True}, "3c", "P5", "jack-back undoes the revolution"),
        ({"table": "JK", "hands": ["2c", *HANDS[1:]]}, "2c", "C3", "lone joker"),
        ({"table": ["3h", "4h"]}, "9c", "H2", "lock on hearts"),
    ],
)
def test_an_illegal_move_names_its_rule_and_changes_nothing(position, move, clause, message):
    game = ds.Game.from_position(**{"hands": HANDS, "rules": ALL_RULES} | position)
    before = state(game)
    with pytest.raises(ds.IllegalMoveError, match=message) as caught:
        game.play(move)
    assert (caught.value.clause, state(game)) == (clause, before)


def test_so_does_an_illegal_gift():
    game = at_the_exchange()
    before, own = state(game), game.held[game.seat].split()
    other = game.held[game.seat - 1].split()[0]
    for gift in ("pass", own[0], " ".join(own[:3]), f"{own[0]} {other}", -3):
        with pytest.raises(ds.IllegalMoveError, match="rule M4"):
            game.play(gift)
    assert state(game) == before


def test_and_a_move_after_the_end():
    game = ds.Game.from_record(RECORD)
    for action in (lambda: game.play("pass"), lambda: game.ask("greedy")):
        with pytest.raises(ds.IllegalMoveError, match="The match is over"):
            action()
    assert (game.legal_moves(), game.to_record()) == ([], RECORD)


def test_undo_goes_back_through_hands_gifts_and_memory():
    game, states = ds.Game(2, hands=2, rules=ALL_RULES), []
    while not game.over:
        states.append((repr(game), game.view().memory.tolist(), game.ask(counting)))
        game.play(states[-1][-1])
    for earlier in states[::-1]:
        game.undo()
        assert (repr(game), game.view().memory.tolist(), game.ask(counting)) == earlier
    with pytest.raises(ds.InputError, match="no move to undo"):
        game.undo()


@pytest.mark.parametrize(
    "duplicate", [ds.Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_plays_on_alike_and_alone(duplicate):
    game = play(ds.Game(4), 30, counting)
    before, twin = state(game), duplicate(game)
    assert state(twin) == before
    play(twin, 120, counting).undo()
    assert state(game) == before
    assert play(game, 119, counting).to_record() == twin.to_record()


def test_at_stands_before_any_turn_played():
    game = ds.Game.from_record(RECORD)
    for hand, turn in [(1, 1), (3, 1), (5, 20)]:
        view = game.at(hand, turn).view()
        assert (view.hand_number, len(view.turns), view.to_give) == (hand, turn - 1, 0)
        assert view.seat == RECORD["hands"][hand - 1]["turns"][turn - 1][0]
    for hand, turn in [(6, 1), (5, len(RECORD["hands"][4]["turns"]) + 1)]:
        with pytest.raises(ds.InputError, match=f"no turn {turn} in hand {hand}"):
            game.at(hand, turn)
    with pytest.raises(ds.InputError, match="no exchange in hand 1"):
        game.at(1, 0)


def test_an_unfinished_record_resumes_from_any_decision():
    game = ds.Game(6, match=3, hands=2, seats="fixed")
    while not game.over:
        resumed = ds.Game.from_record(json.loads(json.dumps(game.to_record())))
        play(game, 1)
        assert play(resumed, 1).to_record() == game.to_record()


def test_a_record_keeps_a_tribute_of_another_suit():
    deal = [" ".join(rank + suit for rank in "3456789TJQKA2") for suit in "cdhs"]
    first = {"deal": [f"{deal[0]} JK", *deal[1:]], "turns": [[n, deal[n]] for n in (1, 2, 3)]}
    deal[:2] = deal[0].replace("Kc Ac", "2d 2h"), deal[1].replace("2d", "Ac")
    deal[2] = deal[2].replace("2h", "Kc JK")
    tributes = [{"from": 0, "to": 1, "cards": "2c 2d"}, {"from": 3, "to": 2, "cards": "2s"}]
    second = {"deal": deal, "exchange": tributes, "turns": []}
    game = ds.Game.from_record({"hands": [first, second]})
    play(game, 3).undo()
    assert game.to_record()["hands"][1]["exchange"][:2] == tributes


def test_a_position_has_its_passes_and_who_is_out():
    game = ds.Game.from_position(HANDS, seat=3, table=["3d", "6d"], table_seat=0)
    assert game.view().passed == (False, True, True, False)
    game.play("pass")
    assert (game.seat, game.view().table) == (0, ds.PASS)
    view = ds.Game.from_position(["", "4d", "", "Ks"], seat=1, table="3d", finished=[2, 0]).view()
    assert (view.finished, view.table_seat) == ((1, -1, 0, -1), 3)
    with pytest.raises(ds.InputError, match="has no record"):
        game.to_record()


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"hands": HANDS[:2]}, "three to six hands"),
        ({"hands": ["3c", "3c", "4c", "5c"]}, "Two seats hold 3c"),
        ({"hands": ["", "3c", "4c", "5c"]}, "must hold cards"),
        ({"hands": ["3c", "", "", ""]}, "must hold cards"),
        ({"seat": 4}, "seat must be from 0 to 3"),
        ({"table": "Ks"}, "Ks is there twice"),
        ({"table": "Kd", "table_seat": 0}, "their own play"),
        ({"table_seat": 1}, "give a table too"),
        ({"finished": [1]}, "the seats with no cards"),
        ({"titles": [0, 0, 1, 2]}, "a different number"),
        ({"hands": [*HANDS[:3], ""], "titles": [0, 1, 2, 3], "rules": ALL_RULES}, "fell"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(ds.InputError, match=message):
        ds.Game.from_position(**{"hands": HANDS} | position)


def test_a_bad_deal_is_refused():
    deal = RECORD["hands"][0]["deal"]
    with pytest.raises(ds.InputError, match="The deal lacks"):
        ds.Game(deal=[*deal[:3], ""])
    with pytest.raises(ds.InputError, match=r"gives \[14, 13, 13, 13\] cards"):
        ds.Game(deal=[*deal[:2], " ".join(deal[2:]), ""])


def test_it_prints_for_a_terminal():
    game = ds.Game.from_position([*HANDS[1:], ""], table=["Tc", "Jc"], rules=ALL_RULES)
    assert repr(game).splitlines() == [
        "Hand 1 of 1, turn 2: seat 0 follows",
        "Table: Jc from seat 2, jack-back, locked to clubs",
        "  seat 0  points  0  4d 6c 8d 9d Jd",
        "  seat 1  points  0  3s 7h 9h Jh 2h",
        "  seat 2  points  0  4s 7s Ks",
        "  seat 3  points  0  Millionaire",
    ]


def test_the_story_tells_what_each_move_brought_about():
    hands = ["5c 5d 5h 5s 8c Tc JK", "3s 4d", "9c Jc", "7s Ks"]
    game = ds.Game.from_position(hands, rules=ALL_RULES, titles=[1, 2, 3, 0])
    moves = "5c 5d 5h 5s, pass, pass, pass, 8c, Tc, pass, 9c, pass, JK, 3s, 4d"
    for move in moves.split(", "):
        game.play(move)
    assert [line.strip(" *") for line in game.story().splitlines() if "*" in line] == [
        "revolution",
        "the table clears",
        "eight stop",
        "locked to clubs",
        "seat 0 is out as Millionaire; seat 3 falls to Beggar",
        "spade three",
        "seat 1 is out as Rich",
    ]


@pytest.mark.parametrize("lineup", [["greedy"] * 4, ["greedy"] * 5])
@pytest.mark.parametrize("seed", range(4))
def test_a_replay_that_goes_another_way_still_keeps_the_rules(lineup, seed):
    rules = "uecda" if len(lineup) == 5 else None
    game = ds.replay(lineup, seed=seed, rules=rules, hands=3).at(1, 2)
    while not game.over:
        game.play(game.ask("random"))
    assert ds.Game.from_record(game.to_record()).story() == game.story()


def test_a_deal_with_titles_starts_before_the_exchange():
    deal = ds.Game(1).held
    game = ds.Game(deal=deal, titles=[3, 0, 2, 1], hands=1, seed=2)
    assert (game.seat, game.view().to_give, game.view().titles) == (1, 2, (3, 0, 2, 1))
    assert game.held[0].split() == deal[0].split()[:-2]
    assert game.held[2].split() == deal[2].split()[:-1]
    while not game.over:
        game.play(game.ask("greedy"))
    record = game.to_record()
    assert (record["format"], record["titles"]) == (2, [3, 0, 2, 1])
    assert (record["hands"][0]["deal"], record["hands"][0]["turns"][0][0]) == (deal, 0)
    assert ds.Game.from_record(record).points == game.points
    assert pickle.loads(pickle.dumps(game)).at(1, 0).legal_moves() == game.at(1, 0).legal_moves()


def test_titles_must_suit_the_table_and_the_deal():
    for titles in ([0, 1, 2], [0, 1, 2, 2], "0123", [0, 1, 2, 3, 3]):
        with pytest.raises(ds.InputError, match="a different number from 0 to 3"):
            ds.Game(titles=titles)
    deal = ds.Game(1, rules="uecda").held
    short = [len(each.split()) for each in deal].index(10)
    with pytest.raises(ds.InputError, match="must start with the last winner"):
        ds.Game(deal=deal, rules="uecda", titles=[(n - short) % 5 for n in range(5)])


@pytest.mark.parametrize(("hand", "count"), [(1, 5), (2, 5), (5, 5), (7, 7)])
def test_a_record_that_just_stops_is_of_five_hands_or_as_many_as_it_shows(hand, count):
    record = ds.replay(["greedy"] * 4, seed=1, hands=8).at(hand, 9).to_record()
    assert ds.Game.from_record(record).view().hand_count == 8
    del record["unfinished"]
    assert ds.Game.from_record(record).view().hand_count == count
    if record["hands"].pop() and record["hands"]:
        finished = ds.Game.from_record(record)
        assert (finished.over, finished.view().hand_count) == (True, hand - 1)
