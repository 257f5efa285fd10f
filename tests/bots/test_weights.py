import io
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.bots.evaluator import shipped, storage
from daifugo_sim.bots.evaluator.features import FEATURES
from daifugo_sim.bots.evaluator.weights import SHIPPED, fitted_for

SAMPLE = Path(__file__).parents[1] / "data" / "weights-1.npz"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, "w.npz")


def points(player, rules=None):
    results = ds.simulate([player, "greedy", "greedy", "greedy"], 40, seed=1, rules=rules)
    return results.matches["points"].tolist()


def rewrite(rows=lambda rows: rows, **changes):
    with np.load(SAMPLE) as arrays:
        about = json.loads(arrays["about"].item())
        about |= {key: new(about[key]) if callable(new) else new for key, new in changes.items()}
        np.savez("w.npz", about=np.array(json.dumps(about).encode()), rows=rows(arrays["rows"]))


def test_the_sample_of_format_1_plays_as_it_did():
    assert sum(points("expert,weights=w.npz")[::4]) == 272
    assert points("expert,weights=w.npz") != points("expert")


def test_search_takes_them_too():
    assert points("search,playouts=0,weights=w.npz") == points("expert,weights=w.npz")


@pytest.mark.parametrize(
    ("rules", "fitted"),
    [
        ("standard", storage.DRAWN),
        ("uecda", "uecda"),
        ("suit-lock", storage.DRAWN),
        ("players=5", storage.DRAWN),
    ],
)
def test_the_shipped_weights_go_by_the_table(rules, fitted):
    assert fitted_for(SHIPPED, ds.Game(1, rules=rules).rules).rules == fitted


def test_a_copy_of_the_shipped_weights_plays_as_they_do():
    Path("w.npz").write_bytes(shipped.content_of("general"))
    assert points("expert,weights=w.npz") == points("expert,weights=shipped") == points("expert")
    assert points("expert,weights=standard") == points("expert,weights=general") == points("expert")


def test_weights_that_know_no_choices_make_them_by_the_rule_of_thumb():
    game, choices = ds.Game(3, rules="give=57+discard=T+bomb=Q"), 0
    while not game.over:
        if game.view().task in ("give", "discard", "bomb"):
            assert game.ask("expert,weights=w.npz") == game.ask("tips")
            choices += 1
        game.play(game.ask("tips"))
    assert choices > 30


def test_weights_from_another_table_play_with_a_warning():
    with pytest.warns(UserWarning, match="w.npz were trained under standard rules, .* tycoon"):
        assert sum(points("expert,weights=w.npz", "tycoon")) == 40 * 30


@ds.strategy(jit=False)
def wrapper(view, moves):
    return ds.expert(view, moves)


@pytest.mark.parametrize("player", ["expert", wrapper])
def test_a_change_of_rules_is_no_change_of_player(player):
    """Who leads the later hands does nothing to the first."""
    swept = ds.sweep([player, *["greedy"] * 3], 200, vary="leader=opener", hands=1, seed=1)
    assert swept["points"][:4].tolist() == swept["points"][4:].tolist()
    assert swept.notes[1:] == []


def test_a_sweep_into_the_contests_game_keeps_the_general_weights():
    swept, general = (
        ds.sweep([each, *["greedy"] * 4], 50, vary="uecda", hands=1, seed=1)
        for each in ("expert", "expert,weights=general")
    )
    assert swept["points"].equals(general["points"])
    assert swept.notes[1:] == [
        "expert has weights=general in every row, so that only the rules change."
    ]
    assert general.notes[1:] == []


def test_a_strategy_keeps_the_weights_that_it_read_and_takes_them_to_another_process():
    player = ds.expert.with_parameters(weights=Path("w.npz"))
    before = points(player)
    Path("w.npz").write_bytes(shipped.content_of("general"))
    assert points(player) == before != points(player.name)
    code = "import pickle, sys, daifugo_sim as ds; player = pickle.load(sys.stdin.buffer); "
    code += "print(player.name, ds.Game(1).ask(player))"
    Path("w.npz").unlink()
    said = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(player))
    assert said.decode().strip() == f"expert,weights=w.npz {ds.Game(1).ask(player)}"
    assert pickle.loads(pickle.dumps(SHIPPED)) is SHIPPED


def test_a_compiled_strategy_can_call_an_expert_with_weights():
    trained = ds.get_strategy("expert,weights=w.npz")
    mine = ds.strategy(give_back=trained)(lambda view, moves: trained(view, moves))
    assert points(mine) == points(trained)


def test_a_saved_run_resumes_only_with_the_same_weights():
    lineup = ["expert,weights=w.npz", "greedy", "greedy", "greedy"]
    ds.simulate(lineup, 8, seed=1, out="run")
    assert len(ds.simulate(lineup, 16, seed=1, out="run").matches) == 64
    rewrite(lambda rows: -rows)
    with pytest.raises(ds.InputError, match="weights="):
        ds.simulate(lineup, 24, seed=1, out="run")


def test_features_are_found_by_name_and_a_missing_one_has_no_say():
    whole, (*others, last) = storage.from_bytes(SAMPLE.read_bytes()).weights, FEATURES
    first, start = FEATURES.blocks[others[1]][0], FEATURES.blocks[last][0]
    moved = [last, *others[1:]]
    rewrite(
        lambda rows: np.concatenate([whole[start:], whole[first:start]]),
        features={name: FEATURES[name] for name in moved},
    )
    matrix = storage.from_bytes(Path("w.npz").read_bytes()).weights
    assert (matrix[first:] == whole[first:]).all()
    assert whole[:first].any()
    assert not matrix[:first].any()


class Trap:
    def __reduce__(self):
        return open, ("sprung", "w")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": 2}, "it has format 2, and this version reads format 1"),
        ({"kind": "other"}, "no file of weights"),
        ({"hands": "many"}, "missing or wrong"),
        ({"features": lambda old: old | {"luck": {"more": 2}}}, "this version lacks, 'luck'"),
        ({"features": lambda old: old | {"left": {"plays": 9, "cards": 14}}}, "other axes"),
        ({"rows": lambda rows: rows[:-1]}, "its features need"),
        ({"rows": lambda rows: rows[:, :32]}, "not of 64 16-bit integers"),
        ({"rows": lambda rows: rows / 2}, "not of 64 16-bit integers"),
        ({"rows": lambda rows: rows | -32768}, "a weight beyond"),
        ({"rows": lambda rows: np.array([Trap()])}, "no file of weights"),
    ],
)
def test_a_file_that_will_not_do_is_refused_with_the_reason(changes, reason):
    rewrite(**changes)
    with pytest.raises(ds.InputError, match=f"Cannot use w.npz: .*{reason}.* daifugo train"):
        ds.get_strategy("expert,weights=w.npz")
    assert not Path("sprung").exists()


def test_a_damaged_file_is_refused_or_still_the_same():
    content, bomb = SAMPLE.read_bytes(), io.BytesIO()
    np.savez_compressed(bomb, about=np.zeros(2 * storage.MOST_BYTES, np.uint8))
    matrix, refused = storage.from_bytes(content).weights, 0
    places = range(0, len(content), len(content) // 40)
    flipped = [content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :] for at in places]
    for damaged in (b"", content[:-50], pickle.dumps(Trap()), bomb.getvalue(), *flipped):
        try:
            assert (storage.from_bytes(damaged).weights == matrix).all()
        except ds.InputError:
            refused += 1
    assert refused > 40
    assert not Path("sprung").exists()


@pytest.mark.parametrize(
    ("given", "words"), [("none.npz", "No such file"), (".", "Cannot read"), (3, "is a file")]
)
def test_what_is_no_file_is_refused(given, words):
    with pytest.raises(ds.InputError, match=words):
        ds.expert.with_parameters(weights=given)


def test_tune_leaves_the_weights_alone():
    with pytest.raises(ds.InputError, match="Use patience, noise, level"):
        ds.tune("expert", parameters=["weights"])


def test_the_number_that_saved_runs_know_a_file_by_stays():
    sample = Path(__file__).parents[1] / "data" / "weights-1.npz"
    assert int(ds.expert.with_parameters(weights=sample).parameters["weights"]) == 496762214939375
