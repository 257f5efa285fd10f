import daifugo_sim as ds
from scripts.train_policy import as_strategy, train


def test_a_little_training_gives_a_strategy_that_beats_random():
    policy = as_strategy(train(updates=15, num_envs=256))
    answer = ds.compare(policy, "random", field="random", matches=200, hands=1, seed=1)
    assert answer.summary()["difference"].item() > 0.2
