import collections
import random

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.bots.evaluator import features
from daifugo_sim.bots.evaluator.counting import by_strength
from daifugo_sim.bots.evaluator.evaluation import (
    EVALUATION,
    add_decision,
    best_move,
    clear,
    evaluate,
    has_room,
    judged,
)
from daifugo_sim.bots.evaluator.plays import rows_per_move
from daifugo_sim.bots.evaluator.stakes import utility, win_chance
from daifugo_sim.core.plays import by_suit
from daifugo_sim.game.game import history_of
from daifugo_sim.jit.accumulator import UNITS
from daifugo_sim.jit.lanes import WIDTH
from daifugo_sim.jit.object_code import SEPARATELY_COMPILED
from daifugo_sim.jit.records import blank
from daifugo_sim.testing import hands, positions, reference, tables
from daifugo_sim.view.view import widest

NOISE = np.random.default_rng(0).integers(-60, 60, (features.ROWS, UNITS), np.int16)
NOISE[features.NOTHING] = 0
PLAIN = add_decision, evaluate
COMPILED = [SEPARATELY_COMPILED[each.__module__, each.__name__] for each in PLAIN]
CONTROL = range(features.CONTROL[0], features.WEAKEST[0])
RIVALS = ["4d 6d 9d Qd", "4h 6h Th Qh", "4s 6s 9s As"]


def evaluation_of(game, tier=COMPILED):
    """An evaluation of a game's decision alone, and how many candidates that is left with."""
    (add, judge), evaluation = tier, blank(EVALUATION)
    view = widest(game.view()) if tier is COMPILED else game.view()
    add(evaluation, view, history_of(game).state.legal(), 0)
    judge(evaluation, view, NOISE)
    return evaluation, len(judged(evaluation, 0)[0])


def listed(evaluation, decision):
    return [each.tolist() for each in judged(evaluation, decision)]


def meaning(row):
    """A row's feature, and its value on each axis."""
    name = max(
        (block[0], name) for name, block in features.FEATURES.blocks.items() if block[0] <= row
    )[1]
    first, *sizes = features.FEATURES.blocks[name]
    return name, dict(
        zip(features.FEATURES[name], np.unravel_index(row - first, sizes), strict=True)
    )


def active_features(game, move=None):
    evaluation, count = evaluation_of(game)
    rows = evaluation.position_rows[: evaluation.position_lengths[0], 0]
    if move:
        rows = evaluation.move_rows[
            : rows_per_move(game.view()), list(evaluation.moves[:count]).index(ds.parse_move(move))
        ]
    found = collections.defaultdict(list)
    for name, values in map(meaning, rows[rows != features.NOTHING]):
        found[name].append(values)
    return found


@given(hands())
def test_a_revolution_mirrors_the_ranks(hand):
    mirror = str.maketrans("3456789TJQKA2", "2AKQJT9876543")
    mirrored = ds.parse_cards(hand.replace("JK", "").translate(mirror))
    assert by_strength(by_suit(ds.parse_cards(hand)), True) == by_suit(mirrored)


@pytest.mark.parametrize(
    "rules", [None, "uecda", "japanese+players=6+jack-back+reverse=9", "president+players=3"]
)
def test_lanes_give_the_logits_of_plain_python(rules):
    game, compared = ds.Game(4, rules=rules, hands=2), 0
    while not game.over:
        if not game.view().to_give and len(game.view().turns) % 3 == 0:
            (lanes, count), (plain, same) = evaluation_of(game), evaluation_of(game, PLAIN)
            assert count == same
            assert listed(lanes, 0) == listed(plain, 0)
            compared += count > 1
        game.play(game.ask("random"))
    assert compared > 10


@pytest.mark.parametrize("rules", [None, "uecda", "japanese+players=6+jack-back+reverse=9"])
def test_a_decision_gets_the_same_logits_in_company_as_alone(rules):
    game, waiting = ds.Game(5, rules=rules, hands=3), []
    while not game.over:
        if not game.view().to_give:
            waiting.append(game.copy())
        game.play(game.ask("random"))
    random.Random(0).shuffle(waiting)
    evaluation, sizes, (add, judge) = blank(EVALUATION), [], COMPILED
    while waiting:
        clear(evaluation)
        alone = []
        while waiting and has_room(evaluation, len(waiting[-1].legal_moves())):
            game = waiting.pop()
            add(evaluation, widest(game.view()), history_of(game).state.legal(), 0)
            alone.append(listed(evaluation_of(game)[0], 0))
        judge(evaluation, widest(game.view()), NOISE)
        assert [listed(evaluation, decision) for decision in range(len(alone))] == alone
        for decision, (moves, logits) in enumerate(alone):
            assert best_move(evaluation, decision) == moves[np.argmax(logits)]
        sizes.append(len(alone))
    assert max(sizes) == WIDTH


def test_a_move_has_the_features_that_their_names_say():
    game = ds.Game.from_position(["3c 5c 5d Kc Kd Kh 2c", *RIVALS])
    found = active_features(game, "Kc Kd")
    assert found["play"] == [{"shape": 2, "strength": 10, "left_of_its_ranks": 1}]
    assert found["left"] == [{"cards": 5, "plays": 4}]
    assert found["covers"] == [{"kind": 2, "level": 0, "rivals_able": 3}]
    assert found["control"] == [{"weak": 3, "strong": 0, "sure": 1, "keeps_lead": 1}]
    assert active_features(game, "Kc")["covers"][0]["level"] == 1  # the ace


def test_it_sees_what_each_rival_has_passed_on():
    game = ds.Game.from_position(["3c 5c Jc Jd 2c", *RIVALS])
    for move in ("5c", "pass", "Th", "pass"):
        game.play(move)
    weakest = [each["weakest_single"] for each in active_features(game)["rival's passes"]]
    assert weakest == [0, 7, 2]  # on a 5, on nothing, and on a 10
    assert active_features(game, "Jc")["rivals who passed on less"][0]["rivals"] == 2


def last_hand():
    game = ds.Game(1)
    while game.view().hand_number < 5 or game.view().to_give:
        game.play(game.legal_moves()[-1])
    return game


def test_it_sees_the_points():
    game = last_hand()
    view = game.view()
    leads = [view.points[view.seat] - view.points[(view.seat + step) % 4] for step in (1, 2, 3)]
    seen = [each["lead_over_it"] - 4 for each in active_features(game)["rival's points"]]
    assert seen == np.clip(leads, -4, 4).tolist()
    assert len(set(seen)) > 1


def test_the_utility_of_the_last_hand_is_who_wins_the_match():
    view = last_hand().view()
    for gained in ([0, 1, 2, 3], [3, 2, 1, 0], [1, 3, 0, 2]):
        totals, gained = np.add(view.points, gained), np.array(gained)
        shares = (totals == totals.max()) / (totals == totals.max()).sum()
        assert [win_chance(view, s, gained) for s in range(4)] == pytest.approx(shares, abs=0.001)
        assert [utility(view, seat, gained, 0.0) for seat in range(4)] == list(gained - 1.5)


@given(st.data())
def test_a_play_whose_features_say_that_it_keeps_the_lead_does(data):
    position = data.draw((st.none() | tables()).flatmap(positions))
    options = reference.options_of(position["rules"])
    assume(not (position["table"] and reference.skips(position["table"][-1], options)))
    left = reference.without(options.deck, " ".join([position["hand"], *position["table"]]).split())
    other = " ".join(data.draw(st.permutations(left))[: data.draw(st.integers(1, 12))])
    terms = {key: position[key] for key in ("table", "revolution", "rules")}
    game = ds.Game.from_position([position["hand"], other, *[""] * (options.players - 2)], **terms)
    evaluation, count = evaluation_of(game)
    for index in range(min(count, 30) if count > 1 else 0):
        control = next(row for row in evaluation.move_rows[:, index] if row in CONTROL)
        if meaning(control)[1]["keeps_lead"]:
            (after := game.copy()).play(int(evaluation.moves[index]))
            assert after.seat == 0 or after.legal_moves() == ["pass"]


def goes_out_first(game):
    """Whether `expert` in seat 0 does, whatever the others do."""
    if game.over or max(game.view().finished) >= 0:
        return game.view().finished[0] == 0
    for move in [game.ask("expert")] if game.seat == 0 else game.legal_moves():
        (child := game.copy()).play(move)
        if not goes_out_first(child):
            return False
    return True


@pytest.mark.parametrize(
    "rules", [None, "jack-back+suit-lock+spade-three", "jokers=2+equal-covers"]
)
def test_a_forced_finish_holds_against_three_rivals(rules):
    rng, forced = random.Random(1), 0
    deck = [card for card in reference.DECK if card[0] in "378JA2"]
    for _ in range(150):
        cards = rng.sample(deck, 11)
        held = [" ".join(each) for each in (cards[:5], cards[5:7], cards[7:10], cards[10:])]
        game = ds.Game.from_position(held, rules=rules, revolution=rng.random() < 0.3)
        if evaluation_of(game)[1] == 1:
            assert goes_out_first(game), held
            forced += 1
    assert forced > 15


def test_a_freak_hand_with_more_moves_than_it_weighs_still_goes_out():
    suit = " ".join(f"{rank}c" for rank in "3456789TJ")
    game = ds.Game.from_position([f"{suit} JK JK", *RIVALS], rules="jokers=2")
    assert len(game.legal_moves()) > 300
    assert len(game.ask("expert").split()) == 11
    game = ds.Game.from_position(
        [f"{suit} JK JK 3d 5h", "2d 2h 2s Qs Ks As", "Ad", "Ah"], rules="japanese"
    )
    assert game.ask("expert") in game.legal_moves()
