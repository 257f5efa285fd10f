import collections
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import daifugo_sim as ds
from daifugo_sim.run import signature
from daifugo_sim.run.pools import Pool
from daifugo_sim.storage.runs import manifest, resume_check, writer

LINEUP = ["greedy", "random", "greedy", "random"]
PLAIN = f"simulate {' '.join(LINEUP)} --seed 1"
SAVE = f"{PLAIN} --out run"

MINE = """
import daifugo_sim as ds

@ds.strategy(jit=False)
def mine(view, moves, risk=1):
    return moves[{choice}]
"""


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(Pool, "chunk_hands", 500)
    monkeypatch.setattr(writer, "_PART_HANDS", 1000)


def parts():
    return sorted(Path("run").glob("part-*"))


def contents():
    return {file.name: file.read_bytes() for file in Path("run").iterdir()}


def assert_whole(matches):
    loaded = ds.load("run")
    assert not loaded.partial
    assert loaded.hands.equals(ds.simulate(LINEUP, matches, seed=1).hands)
    assert pd.read_parquet("run")["match"].tolist() == list(range(matches))


@pytest.mark.parametrize("sizes", [(1, 2, 4, 5), (402, 402, 1001), (1000, 301, 1000)], ids=str)
def test_any_series_of_lengths_gives_the_tables_of_unbroken_runs(daifugo, sizes):
    for size in sizes:
        assert daifugo(f"{SAVE} -n {size}").out == daifugo(f"{PLAIN} -n {size}").out
    assert_whole(max(sizes))
    assert all(int(part.name.split("-")[1]) % 4 == 0 for part in parts())


def test_a_finished_run_is_only_sampled_and_lends_its_seed(daifugo, monkeypatch):
    first, before = daifugo(f"{SAVE} -n 1001"), contents()
    monkeypatch.delattr("daifugo_sim.analysis.simulation._Job.__call__")
    again = daifugo(f"{SAVE.replace('--seed 1', '')} -n 1001")
    assert (again.out, contents()) == (first.out, before)
    assert "Resuming run, which holds 1,001 matches." in again.err


def test_a_run_to_a_precision_stops_where_an_unbroken_one_does(daifugo):
    expected = daifugo(f"{PLAIN} --precision 0.03").out
    for saved in (301, 3000):
        daifugo(f"{SAVE} -n {saved}")
        assert daifugo(f"{SAVE} --precision 0.03").out == expected


def flip_a_bit(part):
    content = bytearray(part.read_bytes())
    content[len(content) // 3] ^= 1
    part.write_bytes(content)


def swap_for_another_runs(part):
    ds.simulate(LINEUP, 100, seed=2, out="other")
    shutil.copy(next(Path("other").glob("part-*")), part)


@pytest.mark.parametrize("which", [0, 2, -1])
@pytest.mark.parametrize(
    "harm", [Path.unlink, flip_a_bit, lambda part: part.write_bytes(b""), swap_for_another_runs]
)
def test_a_damaged_or_missing_part_is_named_not_counted_and_played_again(daifugo, harm, which):
    whole = daifugo(f"{SAVE} -n 1002").out
    part = parts()[which]
    first, stop = map(int, part.name.split("-")[1:3])
    harm(part)
    loaded = ds.load("run")
    assert loaded.partial
    assert len(loaded) == loaded.matches["match"].nunique() == 1002 - (stop - first)
    assert f"Matches {first:,} to {stop - 1:,} are missing." in repr(loaded)
    assert (part.name in repr(loaded)) == part.exists()
    assert daifugo(f"{SAVE} -n 1002").out == whole
    assert_whole(1002)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (f"{SAVE} --seed 2", "seed 1, not 2"),
        (f"{SAVE} --rule jack-back", "rules standard, not jack-back"),
        (f"{SAVE} --seats fixed", "seats balanced, not fixed"),
        (f"{SAVE} --hands 3", "hands 5, not 3"),
        (SAVE.replace("random", "greedy", 1), "random as player 1, not greedy"),
    ],
)
def test_another_run_is_refused_with_what_differs(daifugo, change, words):
    daifugo(f"{SAVE} -n 8")
    before, ran = contents(), daifugo(change)
    assert (ran.status, contents()) == (2, before)
    assert words in ran.err


def test_another_engine_is_refused_but_can_still_read(daifugo, monkeypatch):
    daifugo(f"{SAVE} -n 8")
    monkeypatch.setattr(manifest, "signature_under", lambda rules: 1)
    assert "an engine whose games differ" in daifugo(SAVE).err
    assert daifugo("report run").status == 0


def test_a_newer_rule_is_checksummed_only_in_runs_that_use_it(daifugo):
    def engine(rules):
        ds.simulate(LINEUP, 4, seed=1, rules=rules, out=rules)
        return json.loads(Path(rules, "_manifest.json").read_text())["engine"]

    assert engine("standard") == engine("jack-back") == signature.signature()
    assert len({engine("pass-lock"), engine("tycoon"), signature.signature()}) == 3


def test_edited_code_and_parameters_are_refused_but_comments_are_not(daifugo):
    def save(source, parameters=""):
        Path("mine.py").write_text(source)
        return daifugo(f"simulate mine.py:mine{parameters} greedy greedy greedy -n 4 --out run")

    assert save(MINE.format(choice=999)).status == 1
    assert save(MINE.format(choice=-1)).status == 0  # the failed run had saved nothing
    assert save("# a comment\n" + MINE.format(choice=-1), ",risk=1").status == 0
    assert "risk=1 for player 0, not risk=2" in save(MINE.format(choice=-1), ",risk=2").err
    assert "other code for mine.py:mine" in save(MINE.format(choice=0)).err


STYLED = """
import threading, types
import daifugo_sim as ds
{top}
class Style:
    def place(self):
        return DATA.place

@ds.strategy(jit=False)
def mine(view, moves):
    return moves[Style().place()]

DATA = types.SimpleNamespace({data})
"""


def save_styled(daifugo, data, top="", folder=".", flags=""):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "mine.py").write_text(STYLED.format(top=top, data=data))
    return daifugo(f"simulate {folder}/mine.py:mine greedy greedy greedy -n 4 --out run {flags}")


def test_edited_data_is_refused_but_a_comment_or_a_move_is_not(daifugo):
    assert save_styled(daifugo, "place=-1").status == 0
    assert save_styled(daifugo, "place=-1", "# a comment").status == 0
    assert save_styled(daifugo, "place=-1", folder="moved").status == 0
    before, ran = contents(), save_styled(daifugo, "place=0")
    assert (ran.status, contents()) == (2, before)
    assert "./mine.py:mine (what it reads has been edited" in ran.err


def test_the_users_word_settles_a_doubt_about_values_and_nothing_else(daifugo):
    assert save_styled(daifugo, "place=-1").status == 0
    assert "add --trust-code" in save_styled(daifugo, data := "place=-1, label='new'").err
    assert save_styled(daifugo, data, flags="--trust-code -n 8").status == 0
    assert len(ds.load("run")) == 8
    assert "seed" in save_styled(daifugo, data, flags="--trust-code --seed 1").err
    assert "ends otherwise" in save_styled(daifugo, "place=0", flags="--trust-code").err
    Path("mine.py").write_text(Path("mine.py").read_text().replace("DATA.place", "DATA.place + 1"))
    ran = daifugo("simulate mine.py:mine greedy greedy greedy --out run --trust-code")
    assert (ran.status, "other code for" in ran.err) == (2, True)


def test_where_the_hashes_cannot_tell_the_play_does(daifugo, monkeypatch):
    assert save_styled(daifugo, data := "place=-1, guard=threading.Lock()").status == 0
    assert save_styled(daifugo, data, flags="-n 8").status == 0
    monkeypatch.setattr(resume_check, "_PYTHON", "python4.0")
    assert save_styled(daifugo, data, flags="-n 12").status == 0
    assert "ends otherwise" in save_styled(daifugo, "place=0", flags="-n 16").err


def test_a_tally_that_grows_in_play_is_no_edit(tmp_path):
    led = collections.Counter()

    @ds.strategy(jit=False)
    def watcher(view, moves):
        move = ds.greedy(view, moves)
        led[ds.format_move(move)] += view.table == ds.PASS
        return move

    for matches, out in [(4, tmp_path), (8, tmp_path), (4, None), (12, tmp_path)]:
        assert len(ds.simulate([watcher, *LINEUP[1:]], matches, seed=1, out=out)) == matches
    assert (
        ds.load(tmp_path)
        .matches["points"]
        .equals(ds.simulate(LINEUP, 12, seed=1).matches["points"])
    )
    led["3c"] = -1
    with pytest.raises(ds.InputError, match="trust_code=True"):
        ds.simulate([watcher, *LINEUP[1:]], 16, out=tmp_path)


def test_a_folder_or_file_of_the_users_is_left_alone(daifugo):
    Path("run").mkdir()
    Path("run/notes.txt").write_text("mine")
    assert "run holds other files" in daifugo(SAVE).err
    assert "it is a file" in daifugo(f"{PLAIN} --out run/notes.txt").err
    assert contents() == {"notes.txt": b"mine"}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("finished", [None, 400], ids=["part", "manifest"])
def test_a_full_disk_leaves_every_part_whole(daifugo, finished):
    daifugo(f"{SAVE} -n 400")
    file = Path("run/_manifest.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"finished": finished}))
    before = contents()
    Path("run/_draft").symlink_to("/dev/full")
    ran = daifugo(f"{SAVE} -n 1000")
    assert (ran.status, contents()) == (1, before)
    assert "No space left on device" in ran.err
    assert daifugo(f"{SAVE} -n 1000").status == 0
    assert_whole(1000)
