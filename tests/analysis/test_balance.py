import io
import json

import numpy as np
import pandas as pd
import pytest

import daifugo_sim as ds
from daifugo_sim.analysis.balancing import job
from daifugo_sim.core.values import REAL_CARDS

MATCHES = 120
TABLE = "spade-three+fallen-millionaire"  # here and in every row, expert has the same weights
VARY = ["no-exchange", "fallen-millionaire", "foul-joker", "reverse=9", "opener=2s", "players=5"]
MEASURES = ["turns", "lead", "skill", "catch_up", "first_winner_wins"]


@pytest.fixture(scope="module")
def rows():
    answer = ds.balance(TABLE, vary=VARY, matches=MATCHES, seed=1)
    return answer.summary().fillna({"varied": "given"}).set_index("varied")


def experts(rules, matches=MATCHES, hands=5):
    lineup = ["expert"] * (5 if "players=5" in rules else 4)
    return ds.simulate(lineup, matches, seed=1, rules=rules, hands=hands, seats="fixed")


def share_of_hands(turns, happens):
    return happens.groupby([turns["match"], turns["hand"]]).any().mean()


@pytest.mark.parametrize(("name", "players"), [("given", 4), ("players=5", 5)])
def test_the_measures_agree_with_the_tables_of_simulate(rows, name, players):
    row = rows.loc[name]
    results = experts(row["rules"])
    game = ds.report(results, "game").set_index("measure")["value"]
    assert row["turns"] == pytest.approx(len(results.turns) / (5 * MATCHES))
    assert row["first_winner_wins"] == pytest.approx(game["first_winner_wins"])

    poor = results.deals[results.deals["last_title"].isin(["Poor", "Beggar"])]
    rise = poor["title"].isin(["Millionaire", "Rich"]) + (poor["title"] == "Commoner") / 2
    assert row["catch_up"] == pytest.approx(rise.mean())

    lineup = ["expert", *["tips"] * (players - 1)]
    matches = ds.simulate(lineup, players * MATCHES, seed=1, rules=row["rules"]).matches
    points = matches.pivot(index="match", columns="player", values="points").to_numpy()
    mine, theirs = points[:, :1], points[:, 1:]
    assert row["skill"] == pytest.approx(np.mean((mine > theirs) + (mine == theirs) / 2))


def test_the_lead_is_worth_what_a_seat_gains_when_one_of_its_cards_opens():
    points = np.full((6, 4, 4), np.nan)  # by match, leader and seat
    for card in REAL_CARDS[::3]:
        deals = experts(f"pass-lock+opener={card}", 6, hands=1).deals.sort_values(["match", "seat"])
        leaders = deals["seat"][(deals["dealt"] & ds.parse_cards(card)) != 0]
        points[range(6), leaders] = deals["points"].to_numpy().reshape(6, 4)
    leads = np.eye(4, dtype=bool)
    gain = points[:, leads].mean() - points[:, ~leads].mean()
    lead = ds.balance("pass-lock", vary="jack-back", matches=6, hands=1, seed=1)["lead"][0]
    assert lead == pytest.approx(gain)
    assert gain != 0


def test_the_lead_helps_whoever_the_rules_give_it_to(rows):
    assert rows.loc["given", "lead_low"] > 0
    assert rows.loc[["opener=2s", "no-exchange"], "lead_change"].tolist() == [0, 0]


def test_a_rule_that_is_added_acts_as_often_as_the_turns_show(rows):
    turns = experts(f"{TABLE}+reverse=9").turns
    is_last = turns["turn"] == turns.groupby(["match", "hand"])["turn"].transform("max")
    expected = share_of_hands(turns, turns["reverses"] & ~is_last)
    assert rows.loc["reverse=9", "acts"] == pytest.approx(expected)


def test_a_rule_that_is_taken_away_acts_as_often_as_the_turns_show(rows):
    turns, row = experts(TABLE).turns, rows.loc["fallen-millionaire"]
    assert (row["switched"], row["rules"]) == ("off", "spade-three")
    assert row["acts"] == pytest.approx(share_of_hands(turns, turns["topples"]))
    deals = experts("spade-three").deals
    beaten = (deals["last_title"] == "Millionaire") & (deals["title"] != "Millionaire")
    assert row["would_act"] == pytest.approx(share_of_hands(deals, beaten))


def test_a_foul_that_good_players_avoid_would_act_all_the_same(rows):
    turns, row = experts(TABLE).turns, rows.loc["foul-joker"]
    on_a_joker = share_of_hands(turns, turns["goes_out"] & ds.has_joker(turns["move"]))
    assert row["would_act"] == pytest.approx(on_a_joker)
    assert row["acts"] < 0.01 < 0.1 < row["would_act"]


def test_the_exchange_acts_after_the_first_hand_and_other_seats_always(rows):
    acts = rows.loc[["no-exchange", "players=5"], ["acts", "would_act"]]
    np.testing.assert_allclose(acts, [[0.8, 0.8], [1, 1]])
    assert rows.loc["given", ["acts", "would_act"]].isna().all()


def test_without_the_exchange_the_poor_catch_up_more(rows):
    assert rows.loc["no-exchange", "catch_up_change_low"] > 0.1
    assert rows.loc["fallen-millionaire", "catch_up_change_high"] < 0


def test_a_rule_with_nothing_to_act_on_changes_nothing():
    row = ds.balance("no-sequences", vary="no-overlap", matches=40, seed=1).iloc[1]
    assert row[["acts", "would_act", *(f"{name}_change" for name in MEASURES)]].tolist() == [0] * 7


@pytest.mark.parametrize("name", MEASURES)
def test_changes_are_from_the_first_row(rows, name):
    np.testing.assert_allclose(rows[f"{name}_change"], rows[name] - rows[name].iloc[0], atol=1e-9)
    widths = rows[f"{name}_change_high"] - rows[f"{name}_change_low"]
    assert widths.iloc[0] == 0 < widths.iloc[1:].min()


def test_no_figure_depends_on_the_threads_or_the_chunks(monkeypatch):
    terms = {"vary": ["players=3", "jack-back"], "matches": 41, "hands": 2, "seed": 2}
    expected = ds.balance(**terms, threads=1).summary()
    monkeypatch.setattr("daifugo_sim.analysis.balancing.LOGGED_HANDS", 1)
    assert ds.balance(**terms, threads=3).summary().equals(expected)


def test_after_ctrl_c_every_row_has_the_same_finished_matches(monkeypatch):
    play = job.play_chunk

    def impatient(plan, first, *rest):
        if first >= 4 and plan.setup.seats == "fixed" and plan.setup.rules.jack_back:
            raise KeyboardInterrupt
        return play(plan, first, *rest)

    whole = ds.balance(vary="jack-back", matches=4, seed=1)
    monkeypatch.setattr(job, "play_chunk", impatient)
    with pytest.raises(ds.Interrupted) as caught:
        ds.balance(vary="jack-back", seed=1, threads=1)
    assert caught.value.results.partial
    assert caught.value.results.summary().equals(whole.summary())


def test_a_named_table_has_a_row_for_each_rule_and_fits_the_screen(daifugo, tmp_path):
    ran = daifugo("balance --rule japanese -n 20 --seed 1 --plot plot.svg")
    assert (ran.status, max(map(len, ran.out.splitlines())) <= 80) == (0, True)
    for name in ds.Game(rules="japanese").rules.names:
        assert ran.out.count(f"without {name} ") == 3
    assert "20 matches dealt alike under 12 rule sets, seed 1, japanese rules." in ran.out
    assert "without foul-two" in (tmp_path / "plot.svg").read_text("utf-8")


def test_one_hand_has_no_catching_up(daifugo):
    line = "balance --rule uecda --hands 1 -n 10 --seed 1"
    assert "Catching up" not in daifugo(line).out
    given, varied = json.loads(daifugo(f"{line} --format json").out)
    assert (given["varied"], varied["varied"], varied["switched"]) == (None, "no-exchange", "on")
    assert (varied["acts"], varied["catch_up"], varied["first_winner_wins"]) == (0, None, None)
    table = pd.read_csv(io.StringIO(daifugo(f"{line} --format csv --plot plot.png").out))
    assert table["skill"].tolist() == pytest.approx([given["skill"]] * 2)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--vary pass-lock=off", "pass-lock=off changes nothing under standard rules"),
        ("--vary skip", "--vary skip=VALUE"),
        ("--vary foul-two+pass-lok", "Did you mean pass-lock?"),
        ("--vary jokers=0+jokers=2", "Keep one."),
        ("--rule uecda --vary jack-back", "Leave out jack-back."),
        ("-n 0", "matches must be from 1"),
    ],
)
def test_bad_input_gets_one_line(daifugo, arguments, words):
    ran = daifugo(f"balance {arguments}")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert words in ran.err
