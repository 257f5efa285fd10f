"""Known values and fair draws. Each bound is five standard errors wide, so any seed will pass."""

import math
from collections import Counter

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.core.masks import masks_of
from daifugo_sim.core.match.dealing import deal, deals_for
from daifugo_sim.testing import reference


def assert_uniform(counts, kinds):
    """Pearson's chi-squared, brought to the normal scale by a cube root."""
    counts, freedom = np.asarray(counts), kinds - 1
    assert len(counts) == kinds
    ratio = ((counts - counts.mean()) ** 2).sum() / counts.mean() / freedom
    assert ratio ** (1 / 3) - 1 + 2 / (9 * freedom) < 5 * math.sqrt(2 / (9 * freedom)), counts


def near(values, expected, rounding):
    return abs(values.mean() - expected) < 5 * values.sem() + rounding


@pytest.mark.parametrize(
    ("greedy", "first", "turns", "points", "wins"),
    [  # from benchmarks/baseline.c, 2 million matches each
        (0, "random", 100.11, 7.5, 0.25),
        (1, "greedy", 88.74, 14.400, 0.9927),
        (2, "greedy", 79.23, 12.018, 0.500),
        (3, "random", 70.84, 0.972, 0.00007),
        (4, "greedy", 64.62, 7.5, 0.25),
    ],
)
def test_known_values(greedy, first, turns, points, wins):
    players = ["greedy"] * greedy + ["random"] * (4 - greedy)
    results = ds.simulate(players, 40_000, seed=5, threads=1)
    own = results.matches[results.matches["player"] == players.index(first)]
    by_block = own.groupby("block")[["points", "win"]].mean()
    assert near(results.hands.groupby("block")["turns"].mean(), turns, 0.02)
    assert near(by_block["points"], points, 0.005)
    assert near(by_block["win"], wins, 0.0002)
    assert (results.matches.groupby("match")["points"].sum() == 30).all()


@pytest.fixture(scope="module")
def deals():
    """Whether each seat holds each card, by deal: 1,200 matches of two hands."""
    hands, rules = np.zeros((2400, 6), np.int64), masks_of(ds.Rules())
    for row, dealt in enumerate(hands):
        deal(deals_for(9, row // 2, 0, 4), 1 + row % 2, -1, rules, dealt)
    return hands[:, :4, None] >> np.arange(53) & 1


def test_a_deal_is_the_whole_deck_with_the_extra_card_anywhere(deals):
    assert (deals.sum(axis=1) == 1).all()
    assert (np.sort(deals.sum(axis=2)) == [13, 13, 13, 14]).all()
    assert_uniform((deals.sum(axis=2) == 14).sum(axis=0), 4)


def test_every_card_goes_to_every_seat_alike(deals):
    for card in range(53):
        assert_uniform(deals[:, :, card].sum(axis=0), 4)


def test_any_two_cards_meet_as_often_as_they_should(deals):
    chance = (3 * 13 * 12 + 14 * 13) / (53 * 52)
    together = np.einsum("dsa,dsb->ab", deals, deals)[np.triu_indices(53, 1)] / len(deals)
    assert abs(together - chance).max() < 5.5 * math.sqrt(chance * (1 - chance) / len(deals))


def test_each_hand_is_a_fresh_shuffle(deals):
    holders = deals.argmax(axis=1)
    for earlier, later in [(holders[::2], holders[1::2]), (holders[:-2], holders[2:])]:
        assert (earlier == later).mean() == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(
    ("hand", "table", "revolution", "rules"),
    [
        ("4c 4d 5c 6c 9s JK", [], False, []),
        ("4c 4d 4h 4s 5s 6s 7s", [], True, []),
        ("3c 7d 7h Ks JK", ["6c"], False, []),
        ("4c 4d 4h 6c 6s 9d JK", ["Tc Td"], True, []),
        ("6h 7h 8h 9h Jd Kd JK", ["4c 5c 6c"], False, []),
        ("9c 9d 9h Kc Ks JK", ["4c 4d", "5c 5d"], False, ["suit-lock"]),
        ("3s 2c", ["JK"], False, ["spade-three"]),
    ],
)
def test_random_is_uniform_over_the_legal_moves(hand, table, revolution, rules):
    legal = reference.legal_moves(hand, table, revolution, rules)
    position = {"table": table, "revolution": revolution, "rules": rules}
    games = (
        ds.Game.from_position([hand, "Ac", "Ad", "Ah"], seed=seed, **position)
        for seed in range(200 + 30 * len(legal))
    )
    chosen = Counter(game.ask("random") for game in games)
    assert sorted(chosen) == legal
    assert_uniform(list(chosen.values()), len(legal))


def test_in_a_run_random_is_uniform_over_moves_and_gifts(tmp_path):
    ds.simulate(["random"] * 4, 40, seed=4, hands=40, seats="fixed", record=tmp_path / "r")
    places, gifts = {count: Counter() for count in (2, 3, 4, 5)}, {1: Counter(), 2: Counter()}
    records = list(ds.read_records(tmp_path / "r"))
    for hand in (hand for record in records for hand in record["hands"][1:]):
        for tribute, gift in zip(hand["exchange"][:2], hand["exchange"][2:], strict=True):
            held = reference.written(f"{hand['deal'][gift['from']]} {tribute['cards']}".split())
            given = tuple(map(held.split().index, gift["cards"].split()))
            if len(held.split()) == 13 + len(given):
                gifts[len(given)][given] += 1
    game = ds.Game.from_record(records[0]).at(1, 1)
    for hand in records[0]["hands"]:
        for move in [gift["cards"] for gift in hand["exchange"][2:]] + [
            t[1] for t in hand["turns"]
        ]:
            if len(legal := game.legal_moves()) in places:
                places[len(legal)][legal.index(move)] += 1
            game.play(move)
    for count, seen in places.items():
        assert_uniform(list(seen.values()), count)
    assert_uniform(list(gifts[1].values()), 14)
    assert_uniform(list(gifts[2].values()), 15 * 14 // 2)
