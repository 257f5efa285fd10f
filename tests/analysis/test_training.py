import concurrent.futures
import errno
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.bots.evaluator import features, shipped, storage
from daifugo_sim.bots.evaluator.evaluation import EVALUATION, OUTPUT_SCALE, judge_alone
from daifugo_sim.bots.evaluator.plays import rows_per_move
from daifugo_sim.bots.training import learner, practice
from daifugo_sim.bots.training.gradients import GRADIENT_SCALE, TRIAL, backpropagate, keep_trial
from daifugo_sim.bots.training.random_rules import random_rule_set
from daifugo_sim.core.rules import OPTIONS
from daifugo_sim.game.game import history_of
from daifugo_sim.jit.accumulator import UNITS
from daifugo_sim.jit.records import blank
from daifugo_sim.notation.setup import setup_from


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fitted(path="w.npz"):
    return storage.from_bytes(Path(path).read_bytes())


def test_it_learns_from_nothing_and_ends_with_a_gain_and_a_name(daifugo):
    ran = daifugo("train --rule president --out w.npz --afresh -n 6000 --seed 1 --plot gain.png")
    assert ran.out.split()[-2:] == ["Trained:", "expert,weights=w.npz"]
    assert "of seed 2, which the fit never saw" in ran.out
    assert max(map(len, ran.out.splitlines())) <= 80 < Path("gain.png").stat().st_size
    assert fitted()[1:] == ("president", 30_000)
    ran = daifugo("compare expert,weights=w.npz greedy --rule president --seed 3 --format json")
    assert json.loads(ran.out)[0]["verdict"] == "better"


def test_the_seed_fixes_the_weights_on_any_number_of_threads():
    for name, seed, threads in [("a", 1, 1), ("b", 1, 3), ("c", 2, 1)]:
        ds.train(name, matches=700, afresh=True, drawn_tables=True, seed=seed, threads=threads)
    assert (fitted("a").weights == fitted("b").weights).all()
    assert (fitted("a").weights != fitted("c").weights).any()
    assert fitted("a").rules == storage.DRAWN


def test_it_starts_from_the_shipped_weights_and_carries_on_from_its_own(monkeypatch, caplog):
    answer = ds.train("w.npz", rules="uecda", hands=100, matches=1, seed=1)
    start = storage.from_bytes(shipped.content_of("uecda"))
    assert (fitted().weights == start.weights).all()  # the first step is too short to show
    assert answer["gain"][0] == 0
    assert "No gain is clear" in answer.notes[2]
    monkeypatch.setattr(learner, "_LEARNING_RATE", 30)
    answer = ds.train("w.npz", rules="uecda", minutes=0.001, seed=1)
    assert "Carrying on from the weights in w.npz" in caplog.text
    assert fitted().hands > start.hands + 1200
    assert 0 < np.abs(fitted().weights - start.weights).mean() < 5
    assert answer.best.name == answer["strategy"][0] == "expert,weights=w.npz"


@ds.strategy
def waits(view, moves):
    """It never covers, so that any card keeps the lead."""
    return moves[0]


def test_it_learns_what_beats_one_field(daifugo):
    ran = daifugo("train --field greedy --hands 1 --out w.npz --afresh -n 60000 --seed 1")
    assert ran.out.splitlines()[2].split()[0] == "greedy"
    assert "60,000 matches of practice" in ran.out
    ds.train("other.npz", field=waits, hands=1, afresh=True, matches=60_000, seed=1)
    verdict = ds.compare("expert,weights=w.npz", "expert,weights=other.npz", hands=1, seed=3)
    assert verdict["verdict"][0] == "better"


@ds.strategy
def moody(view, moves):
    view.memory[0] += 1
    return moves[(view.memory[0] + np.random.randint(3)) % len(moves)]


def test_the_seed_fixes_the_weights_against_a_field_that_keeps_notes_and_draws():
    for name, threads in [("a", 1), ("b", 3)]:
        field = [moody, "random", "tips"]
        answer = ds.train(name, field=field, matches=200, afresh=True, seed=1, threads=threads)
    assert (fitted("a").weights == fitted("b").weights).all()
    assert answer["field"][0] == "moody + random + tips"


@ds.strategy
def cheats(view, moves):
    return moves[0] if view.hand_number < 5 else ds.JOKER - 1


def test_a_field_that_will_not_do_is_refused():
    with pytest.raises(ds.InputError, match=r"plays as plain Python.*jit=True"):
        ds.train("w.npz", field=ds.strategy(jit=False)(lambda view, moves: moves[0]))
    with pytest.raises(ds.RunError, match="The field has made an illegal move"):
        ds.train("w.npz", field=cheats, seed=1)
    assert not Path("w.npz").exists()


def test_ctrl_c_keeps_the_latest_weights(monkeypatch):
    step = learner.Learner.step

    def interrupted(self, pool):
        if self.matches > 500:
            raise KeyboardInterrupt
        return step(self, pool)

    monkeypatch.setattr(learner.Learner, "step", interrupted)
    with pytest.raises(ds.Interrupted) as stopped:
        ds.train("w.npz", afresh=True, seed=1)
    assert fitted().hands == 3600
    assert stopped.value.results.notes[0].startswith("PARTIAL: 720 matches")
    assert stopped.value.results.notes[-1] == "expert,weights=w.npz"


def test_a_killed_run_leaves_good_weights():
    command = [sys.executable, "-m", "daifugo_sim", "train", "--out", "w.npz", "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not Path("w.npz").exists():
            time.sleep(0.02)
        run.kill()
    start = storage.from_bytes(shipped.content_of("general"))
    assert np.abs(fitted().weights - start.weights).mean() < 5


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--out notes.txt", "no file of weights. It has been left as it is"),
        ("--out notes.txt --afresh", "is there already"),
        ("--out .", "choose another --out"),
        ("--out no/w.npz", "no folder no"),
        ("--out a,b.npz", "cannot follow weights="),
        ("--out w.npz --minutes 0", "minutes must be above 0"),
        ("--out w.npz --field tips --drawn-tables", "Leave out --field or --drawn-tables"),
        ("--out w.npz --field program=./client --rule uecda", "program"),
        ("--out w.npz -n 0", "matches must be from 1"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(daifugo, arguments, words):
    Path("notes.txt").write_text("mine")
    assert words in daifugo(f"train {arguments}").err
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [("notes.txt", "mine")]


def test_backpropagation_gives_the_gradients_of_the_logits():
    weights = np.random.default_rng(0).integers(-20, 20, (features.ROWS, UNITS), np.int16)
    weights[features.NOTHING] = 0
    game, evaluation, trial = ds.Game(1), blank(EVALUATION), blank(TRIAL)
    gradients = np.zeros(weights.shape, np.int32)

    def second_less_first():
        moves = history_of(game).state.legal()[:6]
        logits = judge_alone(evaluation, game.view(), moves, 0, weights)[1]
        return (logits[1] - logits[0]) * OUTPUT_SCALE

    before, evaluation.best[0] = second_less_first(), 0
    keep_trial(evaluation, 0, 1, rows_per_move(game.view()), trial)
    backpropagate(trial, 1.0, weights, gradients)
    assert trial.gap * OUTPUT_SCALE == -before
    rows = [trial.position_rows[0], trial.position_rows[9], *trial.move_rows[:, 0]]
    for row, unit in ((row, np.abs(gradients[row]).argmax()) for row in rows):
        weights[row, unit] += 1
        assert (second_less_first() - before) * GRADIENT_SCALE == gradients[row, unit] != 0
        weights[row, unit] -= 1


def test_drawn_tables_have_every_option():
    rng = random.Random(1)
    names = {name.partition("=")[0] for _ in range(300) for name in random_rule_set(rng).names}
    assert names == OPTIONS.keys() - {"uecda"}


def test_a_second_run_on_one_file_is_refused(daifugo, monkeypatch):
    step, others = learner.Learner.step, []

    def step_and_start_another(self, pool):
        others.append(daifugo("train --out ./w.npz -n 1"))
        return step(self, pool)

    monkeypatch.setattr(learner.Learner, "step", step_and_start_another)
    ds.train("w.npz", matches=1, seed=1)
    assert [(ran.status, "Another run is writing" in ran.err) for ran in others] == [(2, True)]


def test_a_full_disk_is_told_with_the_file(daifugo, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    ran = daifugo("train --out w.npz -n 1")
    assert (ran.status, "Cannot write to w.npz: No space left" in ran.err) == (1, True)
    assert practice.practise.cache_entry.is_filled()  # and the next run need not compile


def test_a_step_keeps_nothing_of_the_table_before():
    """Each lane would keep its own blind cards, and the threads share the matches among lanes."""
    setups = [setup_from(1, rules, 5) for rules in ("blind=12+give=7", "standard")]
    found = []
    for threads in (1, 3):
        pupil = learner.Learner(setups, storage.DRAWN, None, threads)
        with concurrent.futures.ThreadPoolExecutor(threads) as pool:
            assert [pupil.step(pool) for _ in setups] == [True, True]
        found.append(pupil.fitted.weights)
    assert (found[0] == found[1]).all()
