"""Our side of the protocol as a server, with real processes on loopback."""

import json
import os
import pickle
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import daifugo_sim as ds
from daifugo_sim.core.match.state import MatchState
from daifugo_sim.core.seats import packed_by_seat
from daifugo_sim.external.host import Host
from daifugo_sim.game.history import History
from daifugo_sim.notation.positions import parse_deal
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.players.player import Player
from tests.external.common import DATA, IDS, MATCH, TRANSCRIPT, mock, survivors, wait_until

GREEDY = ["greedy"] * 4
UECDA = {"rules": "uecda", "seed": 1}


def simulate(*how, more="-n 5"):
    return f"simulate {shlex.quote(mock(*how))} {' '.join(GREEDY)} --rule uecda --seed 1 {more}"


@pytest.mark.parametrize("versions", [[20070] * 5, [20060, 20140, 20070, 20140, 20060]])
def test_it_sends_the_official_servers_bytes(versions):
    state = MatchState(setup_from(0, "uecda", 3), 0, seating=packed_by_seat(IDS))
    host = Host(20, 5)
    for number, hand in enumerate(MATCH["hands"], 1):
        state.deals[number] = parse_deal(hand["deal"], state.rules)
    state.start_hand()
    programs = [ds.get_strategy(mock("transcript", TRANSCRIPT, n, versions[n])) for n in IDS]
    with host.opened(0):
        host.referee(
            History(state, None, False),
            [Player(each, state.setup.rules, True) for each in programs],
        )
    assert [Path(f"{n}.done").read_text() for n in range(5)] == ["the same to the end"] * 5


@pytest.mark.parametrize("rules", ["uecda", "uecda+no-exchange"])
def test_greedy_plays_through_join_the_games_that_it_plays_directly(rules):
    joined = f"program=python -m daifugo_sim join greedy --rule {rules}"
    terms = {"rules": rules, "seed": 2, "hands": 40, "threads": 1}
    others = ["random", "tips", "greedy", "random"]
    through = ds.simulate([joined, *others], 2, record="through", **terms)
    direct = ds.simulate(["greedy", *others], 2, record="direct", **terms)
    for ours, theirs in zip(ds.read_records("through"), ds.read_records("direct"), strict=True):
        assert ours | {"players": None} == theirs | {"players": None}
    pd.testing.assert_frame_equal(
        *(each.hands.drop(columns="strategy") for each in (through, direct))
    )
    assert through.programs[["illegal_plays", "illegal_gifts"]].to_numpy().tolist() == [[0, 0]]
    assert direct.programs is None


def test_each_match_has_its_own_processes_and_tables_run_side_by_side():
    lineup = [mock("meet", "diary", "$HOME", "a b;c"), mock("diary"), *GREEDY[1:]]
    ds.simulate(lineup, 5, hands=2, threads=2, timeout=20, **UECDA)
    diaries = [json.loads(file.read_text()) for file in Path().glob("*.diary")]
    assert [(each["games"], each["host"]) for each in diaries] == [(2, "127.0.0.1")] * 10
    assert ["meet", "diary", "$HOME", "a b;c"] in [each["words"] for each in diaries]


def test_a_client_that_sends_no_profile_speaks_the_oldest_version():
    results = ds.simulate([mock("silent"), *GREEDY], 1, **UECDA)
    assert results.programs["illegal_plays"].tolist() == [0]


def test_a_program_starts_in_its_own_folder():
    Path("my bin").mkdir()
    (file := Path("my bin", "client")).write_text(f'#!/bin/sh\nexec {mock("diary")[8:]} "$@"')
    with pytest.raises(ds.InputError, match="not executable"):
        ds.simulate([ds.program(file), *GREEDY], 1, **UECDA)
    file.chmod(0o755)
    ds.simulate([ds.program(file), "program='my bin/client'", *GREEDY[1:]], 1, **UECDA)
    assert len([*Path("my bin").glob("*.diary")]) == 2


def test_but_an_interpreter_starts_where_its_script_was_named():
    Path("venv/bin").mkdir(parents=True)
    Path("venv/bin/python").symlink_to(sys.executable)
    Path("client.py").symlink_to(shlex.split(mock())[2])
    ds.simulate(["program=venv/bin/python client.py diary", *GREEDY], 1, **UECDA)
    assert len([*Path().glob("*.diary")]) == 1
    Path("venv/bin/python").rename("venv/bin/runner")  # which we cannot know for one
    assert len(ds.simulate(["program=venv/bin/runner client.py", *GREEDY], 1, **UECDA)) == 1


def test_illegal_plays_and_gifts_are_replaced_counted_and_shown(daifugo):
    lineup = [mock("cheat"), *[mock()] * 4]
    results = ds.simulate(lineup, 5, record="cheat", **UECDA)
    rows, gifts, passes = results.programs.set_index("program"), 0, 0
    assert ds.verify("cheat")
    for record in ds.read_records("cheat"):
        seat, game = record["players"].index(lineup[0]), ds.Game.from_record(record)
        for number, hand in enumerate(record["hands"], 1):
            passes += hand["turns"].count([seat, "pass"])
            for gift in (each for each in hand["exchange"][2:] if each["from"] == seat):
                kept, given = game.at(number, 1).view(seat).hand, ds.parse_cards(gift["cards"])
                gifts += 1
                assert given & -given > kept
    assert rows.loc[lineup[0], ["illegal_plays", "illegal_gifts"]].tolist() == [passes, gifts]
    assert gifts > 0 == rows.loc[lineup[1], ["illegal_plays", "illegal_gifts"]].sum()
    assert rows["first_illegal_play"][lineup[0]].startswith("match 0, hand 1, turn ")
    assert "must give back" in rows["first_illegal_gift"][lineup[0]]

    said = " ".join(daifugo(simulate("cheat", more="-n 5 --format csv")).err.split())
    for words in ("ms a decision", "The first: match 0, hand 1", "does not hold", "may not repeat"):
        assert words in said


def test_the_sample_of_a_run_with_a_program_opens_whole():
    """Never write tests/data/run-2-program again."""
    run = ds.load(DATA.parent / "run-2-program")
    assert (len(run), run.partial) == (7, False)
    assert run.programs[["decisions", "illegal_plays"]].to_numpy().tolist() == [[152, 134]]


@pytest.mark.parametrize("saved", [5, 7])  # a short block is played again, and counted once
def test_a_saved_run_keeps_what_its_programs_did(saved):
    lineup, terms = [mock("cheat", "forgetful"), *GREEDY], {"hands": 2, **UECDA}
    whole = ds.simulate(lineup, 10, **terms)
    ds.simulate(lineup, saved, out="run", **terms)
    resumed = ds.simulate(lineup, 10, out="run", trust_code=True, **terms)
    times = ["seconds", "longest_seconds"]
    for each in (resumed, ds.load("run"), ds.report("run")):
        pd.testing.assert_frame_equal(
            each.programs.drop(columns=times), whole.programs.drop(columns=times)
        )
    assert "end of 10 matches. The first: match 0. It exited with status 1." in repr(resumed)
    assert "could not save" in resumed.programs["first_bad_exit"][0]
    with pytest.raises(ds.InputError, match="cannot be played again"):
        ds.simulate(lineup, 15, out="run", trust_code=True, record="r", **terms)


def test_a_decisions_time_is_measured():
    rows = ds.simulate([mock("slow"), mock(), *GREEDY[1:]], 1, hands=1, **UECDA).programs
    slow = rows.set_index("program").loc[mock("slow")]
    assert slow["seconds"] / slow["decisions"] >= 0.01 <= slow["longest_seconds"]


def test_programs_play_in_compare_and_tournament_and_beside_plain_python():
    plain = ds.strategy(jit=False)(lambda view, moves: moves[-1])
    verdict = ds.compare(mock(), "greedy", field=plain, metric="points", matches=10, **UECDA)
    assert verdict["difference"][0] < -3
    assert verdict.programs["decisions"][0] > 500
    ranks = ds.tournament([mock(), "greedy"], 10, hands=2, **UECDA)
    assert ranks["strategy"].tolist() == ["greedy", mock()]
    assert "illegal plays" in ranks.notes[1]


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("early", ["ended before it connected", "status 1", "no weights here"]),
        ("absent", ["did not connect within 2 s", "--timeout", "no error output"]),
        ("ancient", ["version 1999"]),
        ("die", ["closed the connection", "status 3", "match 0, hand 2, turn", "the last words"]),
        ("crash", ["signal 9", "holding"]),
        ("hang", ["timed out after 2 s", "--timeout", "hand 2", "the last words"]),
        ("half", ["sent 240 of a message's 480 bytes, and then closed"]),
        ("drip", ["480 bytes, and then timed out after 2 s"]),
    ],
)
def test_a_fault_ends_the_run_with_the_name_the_position_and_the_errors(daifugo, how, words):
    ran = daifugo(simulate(how, more="-n 5 --threads 1 --timeout 2"))
    assert (ran.status, ran.out) == (1, "")
    assert [each for each in [mock(how), *words] if each not in ran.err] == []
    assert wait_until(lambda: not survivors())


def test_a_file_that_is_no_program_does_not_start(daifugo):
    Path("junk").write_bytes(b"\0\1")
    Path("junk").chmod(0o755)
    ran = daifugo(f"simulate program=junk {' '.join(GREEDY)} --rule uecda")
    assert (ran.status, "program=junk did not start" in ran.err) == (1, True)


@pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="it reads /proc")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_us(number):
    code = "import signal; signal.signal(2, signal.default_int_handler)"  # a background shell's
    command = [sys.executable, "-c", f"{code}; from daifugo_sim import cli; cli.main()"]
    line = shlex.split(simulate("hang", more="--threads 2"))
    with subprocess.Popen([*command, *line], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert wait_until(lambda: len(survivors()) == 8)
        finally:
            process.send_signal(number)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == (-9 if number == signal.SIGKILL else 130)
    assert wait_until(lambda: not survivors())


def test_nothing_that_is_read_starts_a_program(daifugo):
    assert daifugo(simulate("diary", more="-n 5 --hands 1 --out run --record r")).status == 0
    for file in Path().glob("*.diary"):
        file.unlink()
    for line in ("report run", "verify r", "replay r", "advise r --at 1:3 --playouts 50"):
        assert daifugo(line).status == 0
    pickle.loads(pickle.dumps(ds.get_strategy(mock("diary"))))
    again = daifugo(simulate("diary", more="-n 10 --hands 1 --out run"))
    assert (again.status, "--trust-code" in again.err) == (2, True)
    assert "holds other results" in daifugo(simulate("diary", more="--record r")).err
    assert not [*Path().glob("*.diary")]
    assert daifugo(simulate("diary", more="-n 10 --hands 1 --out run --trust-code")).status == 0
    assert len([*Path().glob("*.diary")]) == 5


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulate program=./x greedy greedy greedy", "Add --rule uecda"),
        ("tournament program=./x greedy --rule uecda", "there is no file ./x"),
        ("tournament program=nonesuch greedy --rule uecda", "here or on the PATH"),
        ("tournament program= greedy --rule uecda", "Name a command"),
        ('tournament "program=a \'b" greedy --rule uecda', "Cannot split"),
        ("compare program=./x tips --rule uecda --scheduler 127.0.0.1:1", "A cluster does not"),
        ("compare program=./x tips --rule uecda --timeout 0", "timeout must be above 0"),
        ("sweep program=./x tips tips tips tips --rule uecda", "only in simulate, compare and"),
        ("replay program=./x tips tips tips tips --rule uecda", "keep it with --record"),
        ("play program=./x --rule uecda", "only in simulate"),
        ("join program=./x", "only in simulate"),
    ],
)
def test_where_a_program_cannot_play_it_is_refused_with_the_reason(daifugo, line, words):
    ran = daifugo(line)
    assert (ran.status, words in ran.err) == (2, True), ran.err
