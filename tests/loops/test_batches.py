"""Batched strategies, beside their twins that take one decision at a time."""

import pickle
import shlex
from pathlib import Path

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.env import Spaces, action_of, observe, vector_env
from daifugo_sim.testing import check_strategy
from tests.env.tables import OTHERS

FAULTY = """
import numpy as np
import daifugo_sim as ds

@ds.strategy(batch=True)
def policy(batch):
    first = batch.actions[:, 0]
    late = batch.observations[:, batch.spaces.fields["hand_number"].start] == 3
    rare = late & (batch.random < 0.002)
    to_give = batch.observations[:, batch.spaces.fields["to_give"].start]
    return {}
"""


def weighed(observations):
    return (observations * np.arange(observations.shape[-1])).sum(axis=-1)


@ds.strategy(batch=True)
def many(batch, shift=0):
    """Every number that it is given bears on its choice."""
    counts, rows = (batch.actions >= 0).sum(axis=1), np.arange(len(batch))
    keys = weighed(batch.observations) + (batch.random * 1000).astype(int) + shift
    return batch.actions[rows, (keys + batch.actions.clip(0).sum(axis=1)) % counts]


def pick(view, moves, chosen, shift):
    key = weighed(observe(view, chosen)) + int(view.random() * 1000) + shift
    return moves[(key + sum(action_of(move, view) for move in moves)) % len(moves)]


def singles(names):
    return [ds.parse_move(name) for name in dict.fromkeys(names)]


def give(view, moves, shift=0):
    if view.task == "bomb":
        return pick(view, moves.tolist(), 0, shift)
    held, gift = ds.format_cards(view.hand).split(), []
    for _ in range(view.to_give):
        gift.append(
            ds.format_move(pick(view, singles(held), ds.parse_cards(" ".join(gift)), shift))
        )
        held.remove(gift[-1])
    return ds.parse_cards(" ".join(gift))


@ds.strategy(jit=False, give_back=give)
def twin(view, moves, shift=0):
    return pick(view, moves.tolist(), 0, shift)


def lineup_of(strategy, players):
    other = strategy.with_parameters(shift=1)
    return [strategy, other, "random", strategy, "tips", "greedy"][:players]


def hands_of(results):
    return results.hands.drop(columns="strategy")


@pytest.mark.parametrize("table", ["standard", "jack-back+suit-lock+spade-three", *OTHERS])
def test_it_plays_the_matches_of_its_twin(table):
    terms = {"seed": 3, "rules": table, "hands": 3}
    players = Spaces(table).rules.players
    ours, theirs = (ds.simulate(lineup_of(each, players), 7, **terms) for each in (many, twin))
    assert hands_of(ours).equals(hands_of(theirs))
    alone = ds.replay(lineup_of(many, players), match=5, **terms).to_record()["hands"]
    assert alone == ds.replay(lineup_of(twin, players), match=5, **terms).to_record()["hands"]


def test_batches_are_large_and_always_the_same_and_hold_no_forced_move():
    batches = []

    @ds.strategy(batch=True)
    def noting(batch):
        batches.append(batch)
        return batch.actions[:, 0]

    for threads in (1, 2):
        ds.simulate([noting, noting, "greedy", "greedy"], 1500, seed=1, hands=2, threads=threads)
    first, again = batches[: len(batches) // 2], batches[len(batches) // 2 :]
    assert all(np.array_equal(a.random, b.random) for a, b in zip(first, again, strict=True))
    assert len(first[0]) == 1024  # both seats share it
    assert np.mean([*map(len, first)]) > 300
    for batch in first:
        assert (batch.actions[:, :2] >= 0).all()
        assert (batch.actions[:, -1] >= 0).any()
        assert ((batch.random >= 0) & (batch.random < 1)).all()
    assert repr(first[0]) == "<Batch of 1,024 under standard rules>"


@pytest.mark.parametrize(
    "ask",
    [
        lambda each: ds.compare(each, "random", matches=24, seed=1, hands=2),
        lambda each: ds.compare("greedy", "random", field=each, matches=8, seed=1, hands=2),
        lambda each: ds.tournament([each, *["greedy"] * 4], 40, seed=1),  # it seats by name
        lambda each: ds.sweep([each, *["random"] * 3], 8, seed=1, vary=["jokers"], hands=2),
        lambda each: ds.tune(each, generations=2, matches=64, seed=1, hands=1),
    ],
)
def test_every_question_takes_one(ask):
    ours, theirs = (ask(each).summary().select_dtypes("number") for each in (many, twin))
    assert ours.equals(theirs)


def test_beside_other_python_it_goes_one_match_at_a_time():
    ours, theirs = (ds.simulate([each, twin, "greedy"], 3, seed=1) for each in (many, twin))
    assert hands_of(ours).equals(hands_of(theirs))


def test_one_that_draws_from_numpy_is_repeatable_and_is_told_the_cost():
    @ds.strategy(batch=True)
    def dicer(batch):
        return batch.actions[np.arange(len(batch)), np.random.randint(2, size=len(batch))]

    with pytest.warns(UserWarning, match="one decision at a time. Use batch.random"):
        longer, shorter = (ds.simulate([dicer, "greedy", "greedy"], n, seed=1) for n in (6, 3))
    assert longer.hands[: len(shorter.hands)].equals(shorter.hands)


def test_a_game_asks_it_and_it_may_be_offered_fewer_moves():
    game = ds.Game(4, rules="jokers=2", hands=3)
    while not game.over:
        move = game.ask(many)
        assert move == game.ask(twin)
        if game.view().to_give == 2:
            gifts = [ds.parse_cards(text) for text in game.legal_moves()[-5::2]]
            assert ds.cards(many(game.view(), gifts)) in gifts
        game.play(move)


@pytest.mark.parametrize("table", ["standard", "japanese+players=5"])
def test_it_is_an_opponent_in_an_environment(table):
    players = lineup_of(many, Spaces(table).rules.players)
    env = vector_env(5, opponents=players[1:], rules=table, hands=2, autoreset_mode="Disabled")
    env.reset(seed=2)
    env, points, ended = pickle.loads(pickle.dumps(env)), 0, np.zeros(5, bool)
    while not ended.all():
        _, rewards, ended, _, _ = env.step(env.legal_actions()[:, 0])
        points += rewards
    first = ds.strategy(batch=True)(lambda batch: batch.actions[:, 0])
    rows = ds.simulate(
        [first, *players[1:]], 5, seed=2, rules=table, hands=2, seats="fixed"
    ).matches
    assert points.tolist() == rows.query("player == 0")["points"].tolist()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("batch.actions", "must return an action for each decision: the shape"),
        ("None", "returned None, but must return an action for each decision"),
        ("first * 1.0", "values of type float64, but actions are integers"),
        ("[[0], *first]", "something that NumPy cannot read"),
        ("np.where(rare, -1, first)", "it returned -1, which only pads a row"),
        ("np.where(rare, 2315, first)", "it returned 2315, which is no action"),
        ("np.where(rare, 2314, first)", "illegal move, action 2314 (3s 4s 5s"),
        ("first * 0", "the leader may not pass (rule P4).\nIf 0 was meant as a column"),
        ("np.where(to_give, 54, first)", "(3c 3d): A gift goes a card at a time"),
        ("first + 1 // (1 - int(rare.any())) - 1", "raised ZeroDivisionError: "),
    ],
)
def test_a_fault_is_told_with_its_position_and_a_replay_that_meets_it(daifugo, answer, words):
    Path("net.py").write_text(FAULTY.format(answer))
    ran = daifugo("simulate greedy net.py:policy random random --seed 1 -n 2000")
    assert (ran.status, ran.out) == (1, "")
    assert words in ran.err
    command = ran.err.splitlines()[-1].strip().removeprefix("daifugo ")
    again = daifugo(command)
    assert again.status == 1
    assert again.err.partition("\nHand")[2] == ran.err.partition("\nHand")[2] != ""

    number, lineup = int(shlex.split(command)[-1]), shlex.split(command)[1:5]
    if number:  # it is the first match that fails
        assert len(ds.simulate(lineup, number, seed=1)) == number
    with pytest.raises(ds.StrategyError) as caught:
        ds.simulate(lineup, number + 2, seed=1)
    assert caught.value.game.to_record()["match"] == number


def test_a_fault_that_shows_only_in_company_is_said_to():
    policy = ds.strategy(batch=True)(lambda batch: batch.actions[:1, 0])
    with pytest.raises(ds.StrategyError, match=r"(?s)shape \(1,\).*legal:.*does not fail"):
        ds.simulate([policy, "greedy", "greedy"], 30, seed=1)


def test_a_compiled_rival_that_fails_is_the_one_blamed():
    def passer(view, moves):
        return ds.PASS

    with pytest.raises(ds.StrategyError, match=r"(?s)passer made an illegal move.*match=0"):
        ds.simulate([many, passer, passer], 30, seed=1)


def test_writing_to_a_batch_changes_no_game_and_allows_no_action():
    def vandal(batch, cheats=False):
        answer = batch.actions[:, 0].copy()
        batch.actions[:], batch.observations[:] = 2314, 0
        return batch.actions[:, 0] if cheats else answer.tolist()

    vandal, first = (
        ds.strategy(batch=True)(vandal),
        ds.strategy(jit=False)(lambda _, moves: moves[0]),
    )
    ours, theirs = (ds.simulate([each, "greedy", "greedy"], 6, seed=1) for each in (vandal, first))
    assert hands_of(ours).equals(hands_of(theirs))
    with pytest.raises(ds.StrategyError, match="illegal move"):
        ds.simulate([vandal.with_parameters(cheats=True), "greedy", "greedy"], 6, seed=1)


def test_the_check_finds_one_that_looks_across_rows():
    check_strategy(many, matches=2)

    @ds.strategy(batch=True)
    def peeker(batch):
        return batch.actions[:, int(len(batch) > 1)]

    with pytest.raises(AssertionError, match="depend on that row only"):
        check_strategy(peeker, matches=1)


def test_mistaken_definitions_are_refused():
    with pytest.raises(ds.InputError, match=r"def <lambda>\(batch\)"):
        ds.strategy(batch=True)(lambda view, moves: 0)
    with pytest.raises(ds.InputError, match=r"batch=True"):
        ds.strategy(lambda batch: 0)
    with pytest.raises(ds.InputError, match="Leave out give_back"):
        ds.strategy(batch=True, give_back=give)(lambda batch: 0)
    with pytest.raises(ds.InputError, match="many, which is batched"):
        ds.Game(1).ask(ds.strategy(jit=True)(lambda view, moves: many(view, moves)))
