"""The tables of deals, turns and decisions, beside the same matches stepped through as games."""

import collections
import dataclasses
import pickle
import shlex
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import daifugo_sim as ds
from daifugo_sim import resources
from daifugo_sim.core.masks import has_choices, masks_of
from daifugo_sim.env import Spaces, observe
from daifugo_sim.game.events import effects_of
from daifugo_sim.game.game import history_of
from daifugo_sim.loops.driver import play_logged
from daifugo_sim.loops.plan import Plan
from daifugo_sim.notation.cards import titles_for
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.storage.tables import deals, turns
from daifugo_sim.view.view import table_of
from tests.env.tables import CHOICES, OTHERS

TABLES = ["standard", "jack-back+suit-lock+spade-three+fallen-millionaire", *OTHERS]
LINEUP = ["greedy", "random", "tips", "random", "greedy", "random"]
MATCHES, HANDS = 4, 3

MINE = """
import daifugo_sim as ds
PLACE = {}

@ds.strategy(jit=False)
def mine(view, moves):
    return moves[PLACE]
"""


def run_at(table):
    return LINEUP[: Spaces(table).rules.players], {
        "seed": 5,
        "rules": table,
        "hands": HANDS,
        "seats": "balanced",
    }


def steps(table):
    """Each decision of the run: its match, the game as it stands, and the move that was made."""
    lineup, terms = run_at(table)
    for number in range(MATCHES):
        game = ds.replay(lineup, match=number, **terms)
        moves = history_of(game).moves
        history_of(game).go_through([])
        for move in moves:
            yield number, game, move
            game.play(move)


def turn_of(game):
    """The turn that is due, from 1, or 0 for a gift."""
    view = game.view()
    return 0 if view.task == "exchange" else table_of(view).turn + 1


def turn_row(number, game, move):
    view, told = game.view(), "; ".join(effects_of(history_of(game).state, move))
    row = {"match": number, "hand": view.hand_number, "turn": turn_of(game)}
    row |= {"seat": view.seat, "held": view.hand, "table": view.table, "move": move}
    row |= {"strategy": history_of(game).players[view.seat], "inverted": view.inverted}
    row |= {"forced": len(game.legal_moves()) == 1, "flips": ds.flips(view, move)}
    row |= {"task": view.task} if has_choices(masks_of(game.rules)) else {}
    row |= {"stops": ds.stops(view, move), "fouls": ds.fouls(view, move)}
    words = {"makes_revolution": "revolution", "locks": "locked", "reverses": "turns round"}
    words |= {"goes_out": f"seat {view.seat} is out", "topples": "falls"}
    skipped = [part for part in told.split("; ") if part.endswith("skipped")]
    told = told.replace(" fouls, and", "")
    row["skips"] = sum(map(str.isdigit, "".join(skipped)))
    return row | {name: word in told for name, word in words.items()}


@pytest.mark.parametrize("table", TABLES)
def test_turns_are_those_of_the_games(table):
    lineup, terms = run_at(table)
    results = ds.simulate(lineup, MATCHES, **terms)
    rows = results.turns
    expected = pd.DataFrame(turn_row(*step) for step in steps(table) if turn_of(step[1]))
    assert rows[expected.columns].to_dict("list") == expected.to_dict("list")
    assert {*rows.columns} - {*expected.columns} == {"block", "player", "clears"}
    assert len(rows.merge(results.hands, on=["match", "hand", "player", "seat"])) == len(rows)
    following = rows.shift(-1, fill_value=None)
    had_play = ((rows["table"] != 0) | (rows["move"] != 0)) & (following["turn"] > 1)
    assert (rows["clears"] == (following["table"] == 0))[had_play].all()
    assert (
        sum(rows[name].array.nbytes for name in rows if name != "task") // len(rows)
        == turns.ROW_BYTES
    )


@pytest.mark.parametrize("table", ["standard", CHOICES, "partial-lock+players=5"])
def test_a_hand_has_the_same_turns_whatever_its_lane_held_before(table):
    lineup, terms = run_at(table)
    setup = setup_from(terms["seed"], table, HANDS, terms["seats"])
    plan = Plan(tuple(map(ds.get_strategy, lineup)), setup)

    def rows_of(first, stop):
        return pd.DataFrame(turns.columns_of(plan, *next(play_logged(plan, first, stop))))

    alone = [rows_of(number, number + 1) for number in range(25)]  # enough to fill the lanes twice
    assert rows_of(0, 25).equals(pd.concat(alone, ignore_index=True))


@pytest.mark.parametrize("table", TABLES)
def test_deals_are_those_of_the_records(table):
    lineup, terms = run_at(table)
    results, names, expected = ds.simulate(lineup, MATCHES, **terms), titles_for(len(lineup)), []
    for number in range(MATCHES):
        last = None
        for hand in ds.replay(lineup, match=number, **terms).to_record()["hands"]:
            for seat, dealt in enumerate(hand["deal"]):
                moved = [
                    "".join(entry["cards"] for entry in hand["exchange"] if entry[end] == seat)
                    for end in ("from", "to")
                ]
                before = names[last.index(seat)] if last else "none"
                held = collections.Counter(f"{dealt} {moved[1]}".split())
                held = ds.parse_cards(
                    " ".join((held - collections.Counter(moved[0].split())).elements())
                )
                expected.append([dealt, *moved, held, before, names[hand["finish"].index(seat)]])
            last = hand["finish"]
    rows = results.deals.sort_values(["match", "hand", "seat"])
    found = ds.format_cards(rows[["dealt", "gave", "received"]])
    found = found.join(rows["held"]).join(
        rows[["last_title", "title"]].astype(object).fillna("none")
    )
    assert found.to_numpy().tolist() == expected
    shared = ["match", "block", "player", "strategy", "seat", "hand", "title", "points"]
    assert (results.deals[shared] == results.hands[shared]).all(axis=None)
    assert (
        sum(rows[name].dtype.itemsize for name in rows.select_dtypes("number")) + 3
        == deals.ROW_BYTES
    )


def decision_rows(number, game, move):
    view, spaces = game.view(), Spaces(game.rules)
    choices = [(0, game.legal_moves(), ds.format_move(move))]
    if view.task == "bomb":
        choices = [(0, [f"{rank}c" for rank in "3456789TJQKA2"], ds.format_move(move))]
    elif view.to_give:
        held, choices, chosen = ds.format_cards(view.hand).split(), [], 0
        for card in ds.format_cards(move).split():
            choices.append((chosen, [*dict.fromkeys(held)], card))
            held.remove(card)
            chosen = ds.add_cards(chosen, ds.parse_cards(card))
    for chosen, legal, taken in choices:
        if len(legal) > 1:
            place = number, view.hand_number, turn_of(game), view.seat
            actions = [*map(spaces.parse_action, legal)], spaces.parse_action(taken)
            yield [
                *place,
                observe(view, chosen).tolist(),
                *actions,
                ds.parse_move(taken, game.rules),
            ]


@pytest.mark.parametrize(
    "table", [TABLES[1], "japanese", "players=3", "players=6", "uecda", *OTHERS[6:8]]
)
def test_each_export_has_the_rows_of_the_games(table, tmp_path):
    lineup, terms = run_at(table)
    results = ds.simulate(lineup, MATCHES, **terms)
    for name in ("deals", "turns", "decisions"):
        exported = ds.export(lineup, MATCHES, table=name, out=tmp_path / name, **terms)
        assert exported.summary().equals(results.summary())
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "deals"), results.deals)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "turns"), results.turns)

    rows = pd.read_parquet(tmp_path / "decisions")
    names = ["match", "hand", "turn", "seat", "observation", "legal_actions", "action", "move"]
    found = [[np.asarray(cell).tolist() for cell in row] for row in rows[names].to_numpy()]
    assert found == [row for step in steps(table) for row in decision_rows(*step)]
    hands = rows.merge(results.hands, on=["match", "hand", "player", "seat", "strategy"])
    assert hands["points"].tolist() == rows["hand_points"].tolist()
    matches = rows.merge(results.matches, on=["match", "player"], suffixes=["", "_due"])
    assert matches["points"].tolist() == rows["match_points"].tolist()
    assert matches["win_due"].tolist() == rows["win"].tolist()


def test_no_table_depends_on_threads_or_on_how_the_run_was_kept(tmp_path):
    one, two = (ds.simulate(LINEUP[:4], 1001, seed=1, threads=n, hands=2) for n in (1, 2))
    ds.simulate(LINEUP[:4], 1001, seed=1, hands=2, out=tmp_path)
    for other in (two, ds.load(tmp_path), pickle.loads(pickle.dumps(one))):
        assert one.turns.equals(other.turns)
        assert one.deals.equals(other.deals)


def test_a_damaged_run_gives_the_rows_that_are_left(tmp_path):
    for count in (8, 16, 24):
        whole = ds.simulate(LINEUP[:4], count, seed=1, out=tmp_path)
    sorted(tmp_path.glob("part-*"))[1].unlink()
    expected = whole.turns.query("match < 8 or match >= 16").reset_index(drop=True)
    assert ds.load(tmp_path).turns.equals(expected)


def test_a_name_in_a_saved_run_never_runs_code(daifugo):
    Path("mine.py").write_text(MINE.format(0))
    results = ds.simulate(["mine.py:mine", "greedy", "greedy"], 6, seed=1, out="run")
    assert pickle.loads(pickle.dumps(results)).deals.equals(results.deals)
    Path("mine.py").write_text("open('ran', 'w')")
    for table in ("deals", "turns"):
        with pytest.raises(ds.InputError, match=r"needs mine.py:mine.*players=\["):
            getattr(ds.load("run", trust_code=True), table)
    assert not Path("ran").exists()


def test_a_saved_run_takes_its_strategies_and_refuses_an_edited_one(daifugo):
    def turns_by(source, rival="greedy", **terms):
        Path("moved.py").write_text(source)
        return ds.load("run", players=["moved.py:mine", rival, "greedy"], **terms).turns

    Path("mine.py").write_text(MINE.format(0))
    results = ds.simulate(["mine.py:mine", "greedy", "greedy"], 6, seed=1, out="run")
    assert turns_by(MINE.format(0)).equals(results.turns)
    with pytest.raises(ds.InputError, match=r"Cannot tell .* mine.py:mine \(what it reads"):
        turns_by(MINE.format(-1))
    with pytest.raises(ds.InputError, match="Match 0 ends otherwise now"):
        turns_by(MINE.format(-1), trust_code=True)
    with pytest.raises(ds.InputError, match=r"other code for mine.py:mine"):
        turns_by(MINE.format(0).replace("PLACE]", "PLACE * 1]"), trust_code=True)
    with pytest.raises(ds.InputError, match="greedy as player 1, not random"):
        turns_by(MINE.format(0), "random")


def test_an_edit_that_changes_no_outcome_is_refused_too():
    """Suits break no tie in a game of singles, so only the code can tell these two apart."""
    last, calls = np.array([False]), []

    @ds.strategy(jit=False)
    def lowest(view, moves):
        calls.append(1)  # which is no edit
        alike = [m for m in moves if ds.size(m) == 1 and ds.rank(m) == ds.rank(moves[1])]
        return alike[-1 if last[0] else 0] if alike else moves[0]

    def play():
        return ds.simulate([lowest] * 3, 3, seed=1, hands=1)

    results = play()
    assert len(results.deals) == 9
    last[0] = True
    assert play().hands.equals(results.hands)
    with pytest.raises(ds.InputError, match="what it reads has been edited"):
        results.turns  # noqa: B018


def test_results_pickle_without_their_strategies_and_need_no_hash_of_a_lock():
    lock = threading.Lock()

    @ds.strategy(jit=False)
    def locked(view, moves):
        with lock:
            return moves[0]

    results = ds.simulate([locked, "greedy", "greedy"], 3, seed=1)
    twin = pickle.loads(pickle.dumps(results))
    assert len(results.deals) == len(twin.hands)
    with pytest.raises(ds.InputError, match="needs locked"):
        twin.deals  # noqa: B018


def test_no_program_is_started_for_a_table():
    results = ds.simulate(["greedy"] * 5, 5, seed=1, rules="uecda")
    entries = [entry | {"name": "program=./client"} for entry in results._origin.entries]
    results._origin = dataclasses.replace(results._origin, entries=entries, strategies=None)
    with pytest.raises(ds.InputError, match=r"program=\./client.*daifugo export"):
        results.turns  # noqa: B018


def test_sums_alone_have_no_table():
    with pytest.raises(ds.InputError, match="keep=True"):
        ds.simulate(LINEUP[:4], 4, keep=False).turns  # noqa: B018


@pytest.mark.parametrize("name", ["deals", "turns"])
def test_a_table_too_large_is_refused_with_the_command_that_writes_it(daifugo, monkeypatch, name):
    results = ds.simulate(LINEUP[:3], 30, seed=2, rules="suit-lock", hands=2)
    assert resources.free_bytes() > 10**7
    with monkeypatch.context() as short:
        short.setattr(resources, "free_bytes", lambda: 8000)
        with pytest.raises(ds.InputError, match=r"of 30 matches would take .* of memory") as caught:
            getattr(results, name)
    command = str(caught.value).splitlines()[-1]
    assert daifugo(shlex.join(shlex.split(command)[1:])).status == 0
    assert pd.read_parquet(name).equals(getattr(results, name))
