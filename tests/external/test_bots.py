"""Bots as players, with real processes."""

import json
import pickle
import shlex
from pathlib import Path

import pandas as pd
import pytest

import daifugo_sim as ds
from daifugo_sim.players.identity.fingerprint import all_read_by
from tests.external.common import mock, mock_bot, survivors, wait_until

GREEDY = ["greedy"] * 3
CHOICES = "give=7+discard=T+bomb=Q+completion+jokers=2"


def _last(view, moves):
    return moves[-1]


last = ds.strategy(_last, give_back=_last, jit=False)


def simulate(*how, more="-n 4"):
    return f"simulate {shlex.quote(mock_bot(*how))} {' '.join(GREEDY)} --seed 1 {more}"


def hands_of(players, matches, **terms):
    ds.simulate(players, matches, seed=3, record="played", **terms)
    hands = [record["hands"] for record in ds.read_records("played")]
    Path("played").unlink()
    return hands


def diaries():
    return [json.loads(file.read_text()) for file in Path().glob("*.diary")]


@pytest.mark.parametrize(
    ("name", "rules", "seats"),
    [("expert", None, 4), ("random", CHOICES, 4), ("random", "uecda", 5)],
)
def test_a_strategy_plays_through_serve_the_matches_that_it_plays_directly(name, rules, seats):
    others, terms = ["random", *["greedy"] * (seats - 2)], {"rules": rules, "threads": 1}
    direct = hands_of([name, *others], 8, **terms)
    assert hands_of([f"bot=daifugo serve {name}", *others], 8, **terms) == direct


@pytest.mark.parametrize("how", ["array", "loud", "no-verb", "windows"])
def test_a_move_may_be_spelt_in_any_way(how):
    direct = hands_of([last, *GREEDY], 2, rules=CHOICES)
    assert hands_of([mock_bot(how), *GREEDY], 2, rules=CHOICES) == direct


@pytest.mark.parametrize("outsider", [ds.bot, ds.program])
def test_a_program_is_known_by_its_command_and_not_by_our_code(outsider):
    read = all_read_by(outsider("./mine"))
    assert outsider("./mine").name in read
    assert not any(map(callable, read[2:]))


def test_what_a_bot_prints_to_debug_is_shown(capsys):
    [decisions] = ds.simulate([mock_bot("chatty"), "greedy", "greedy"], 1).programs["decisions"]
    assert capsys.readouterr().err.endswith(f"request {decisions - 1}\nrequest {decisions}\n")


@pytest.mark.parametrize("typed", ["'node bot.js'", "bot.js", "bot=node bot.js"])
def test_a_command_without_its_prefix_or_its_quotes_is_told_the_form(daifugo, typed):
    assert '"bot=node bot.js"' in daifugo(f"compare {typed} greedy").err


def test_threads_change_no_match():
    lineup = [mock_bot(), "random", mock_bot(), "greedy"]
    direct = hands_of([last, "random", last, "greedy"], 40)
    assert [hands_of(lineup, 40, threads=each) for each in (1, 3)] == [direct] * 2


def test_each_copy_has_a_process_and_no_shell_reads_its_command():
    bot = mock_bot("diary", "$HOME", "a b;c")
    results = ds.simulate([bot, bot, "greedy", "greedy"], 1, seed=1)
    assert [each["words"] for each in diaries()] == [["diary", "$HOME", "a b;c"]] * 2
    seats = [{request["seat"] for request in each["requests"]} for each in diaries()]
    assert len(seats[0]) == len(seats[1]) == 1 == len(seats[0] - seats[1])
    asked = sum(len(each["requests"]) for each in diaries())
    assert results.programs["decisions"].tolist() == [asked]


def test_bots_play_in_every_command_that_takes_a_program(daifugo):
    bot, terms = mock_bot(), {"seed": 1, "matches": 8}
    for ask in (
        lambda player: ds.compare(player, "greedy", **terms)["difference"],
        lambda player: ds.tournament([player, "greedy"], **terms)["rating"],
    ):
        pd.testing.assert_series_equal(ask(bot), ask(last))
    told = [ds.replay([each, *GREEDY], seed=1, match=2).to_record() for each in (bot, last)]
    assert told[0]["hands"] == told[1]["hands"]
    for line in (
        "explain {} greedy -n 8 --seed 1",
        "export {} greedy greedy greedy -n 4 --seed 1 --table turns --out turns",
    ):
        ran = daifugo(line.format(shlex.quote(bot)))
        assert ran.status == 0, ran.err


def test_a_bot_sits_beside_a_contest_client():
    lineups = [[each, mock(), *GREEDY] for each in (mock_bot(), last)]
    through, direct = (hands_of(each, 2, rules="uecda") for each in lineups)
    assert through == direct


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("cheat", ["JK JK JK"]),
        ("pass", ["the leader may not pass", "legal: "]),
        ("bare", ["'pass', which is not JSON", "quotes and all"]),
        ("number", ["answered 0", "JSON string"]),
        ("error", ["answered with an error: out of ideas"]),
        ("twice", ["more than one line"]),
        ("flood", ["more than 1,000,000 bytes"]),
        ("die", ["ended before it answered", "status 3", "the last words"]),
        ("hang", ["timed out after 1 s", "--timeout", "the last words"]),
        ("half", ["timed out after 1 s", "newline"]),
    ],
)
def test_a_fault_ends_the_run_with_the_position_and_leaves_no_process(daifugo, how, words):
    ran = daifugo(simulate(how, more="-n 4 --threads 1 --timeout 1"))
    assert (ran.status, ran.out) == (1, "")
    assert [each for each in [mock_bot(how), "match 0", *words] if each not in ran.err] == []
    assert "signal" not in ran.err
    assert wait_until(lambda: not survivors())


def test_nothing_that_is_read_starts_a_bot(daifugo):
    assert daifugo(simulate("diary", more="-n 4 --hands 1 --out run --record r")).status == 0
    for file in Path().glob("*.diary"):
        file.unlink()
    for line in ("report run", "verify r", "replay r"):
        assert daifugo(line).status == 0
    pickle.loads(pickle.dumps(ds.get_strategy(mock_bot("diary"))))
    again = daifugo(simulate("diary", more="-n 8 --hands 1 --out run"))
    assert (again.status, "--trust-code" in again.err, diaries()) == (2, True, [])
    assert daifugo(simulate("diary", more="-n 8 --hands 1 --out run --trust-code")).status == 0
    assert diaries()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate bot=node bot.js greedy greedy greedy", 'put quotes round it: "bot=node bot.js'),
        ("simulate bot=nonesuch greedy greedy greedy", "here or on the PATH"),
        ("simulate bot= greedy greedy greedy", "Name a command"),
        ("compare bot=python tips --scheduler 127.0.0.1:1", "A cluster does not"),
        ("sweep bot=python tips tips tips", "only in simulate, compare"),
        ("serve bot=python", "only in simulate, compare"),
    ],
)
def test_where_a_bot_cannot_play_it_is_refused_with_the_reason(daifugo, line, words):
    ran = daifugo(line)
    assert (ran.status, words in ran.err) == (2, True), ran.err


def test_a_programs_copies_share_a_row_and_its_points_a_game_are_labelled(daifugo):
    bot = mock_bot()
    lineup = [bot, "greedy", bot, "random", bot]
    each = ds.simulate(lineup, 50, seed=1, rules="uecda", hands=2).summary()
    terms = "-n 50 --seed 1 --rule uecda --hands 2"
    shown = daifugo(f"simulate {shlex.join(lineup)} {terms}").out.splitlines()
    first, second = (line.split() for line in shown if line.startswith("0,2,4 "))
    low, high, mean = float(second[-3]), float(second[-1]), each["points"][::2].mean() / 2
    assert (len(each), float(second[-4])) == (5, pytest.approx(mean, abs=0.05))
    assert 2 <= low < mean < high <= 4  # what three seats can average
    assert f"{100 * each['win_rate'][::2].mean():.1f}%" in first
    assert any("points a game" in line for line in shown)
