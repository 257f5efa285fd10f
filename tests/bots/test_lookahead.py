import collections
import functools
import itertools
import math
import random

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.bots.evaluator.weights import weights_for
from daifugo_sim.bots.lookahead.clues import (
    LIKELIHOOD_RATIOS,
    PASSED_ONCE,
    SAME_RANK,
    played_by_seat,
    read_clues,
)
from daifugo_sim.bots.lookahead.interface import brief_playouts, likelihoods
from daifugo_sim.bots.lookahead.playout import STILL_IN
from daifugo_sim.core.cards import CARDS, subtract, union
from daifugo_sim.core.rules import switched_on
from daifugo_sim.game.game import history_of
from daifugo_sim.run.signature import COVERED
from daifugo_sim.view.view import seen_by

TRICKY = ["3s", "3d", "4s", "5s", "8c", "8d", "Jc", "Jd", "Qc", "2c", "2d", "JK"]
RELEASED = [switched_on(COVERED, number * 11 % 32) for number in range(16)]
OTHER_RULE_SETS = [
    "japanese",
    "tycoon+players=3+leader=opener+opener=Ks",
    "president+players=5+reverse=9+skip=5",
    "japanese+players=6+leader=opener+opener=Qh+jack-back+skip=4",
    "players=6+jokers=2+opener=2c+stop=5T+sequence-jokers=inner+no-overlap+foul-two",
    "players=3+jokers=2+big-groups+sequence-revolution=4+foul-joker+foul-spade-three",
    "uecda",
]
WITH_CHOICES = [
    "jokers=2+give=579J+discard=T+bomb=Q+reverse=9",
    "players=5+give=48+blind=7+exchange=3,2+leader=opener+partial-lock+completion",
    "players=3+give=3456789+discard=K+opener=drawn+rank-lock+sequence-jokers=beyond",
]


def games_under_way(rule_sets, every=7):
    """Positions from a whole match under each of these rule sets."""
    for number, rules in enumerate(rule_sets):
        game = ds.Game(number, rules=rules, hands=3)
        for turn in itertools.count():
            if game.over:
                break
            if turn % every == 0:
                yield game
            game.play(game.ask(("random", "greedy", "tips")[game.seat % 3]))


def legal(game):
    return np.array([ds.parse_move(move, game.rules) for move in game.legal_moves()])


def forget_unseen_trades(game):
    """Have each rival forget what it gave, unless the seat in turn saw those cards."""
    view, state = game.view(), history_of(game).state
    partner = [title + view.titles[view.seat] == game.rules.players - 1 for title in view.titles]
    gave = [view.received if is_partner else 0 for is_partner in partner]
    gave[view.seat] = view.gave
    state.edit(gave=gave)


def sure_cards(view, partner):
    """What this seat gave, less all that the partner can have played or given back."""
    spent = [ds.format_cards(move) for seat, move in view.turns if seat == partner and move]
    spent += [ds.format_cards(view.received)] * (view.titles[view.seat] > view.titles[partner])
    given = collections.Counter(ds.format_cards(view.gave).split())
    return ds.parse_cards(
        " ".join((given - collections.Counter(" ".join(spent).split())).elements())
    )


@pytest.mark.parametrize(
    "rule_sets", [RELEASED[:12], OTHER_RULE_SETS * 3], ids=["released", "others"]
)
def test_worlds_keep_to_all_that_is_known(rule_sets):
    checked = collections.Counter()
    for game in games_under_way(rule_sets, every=9):
        view, rules, last = game.view(), game.rules, game.rules.players - 1
        partner = view.titles.index(last - view.titles[view.seat]) if view.gave else None
        given = sure_cards(view, partner) if view.gave else 0
        opener = ds.parse_cards(rules.opener) & view.unseen
        has_opened = len(view.turns) and (view.hand_number == 1 or rules.leader == "opener")
        for world in ds.sample_worlds(view, 5).tolist():
            assert [ds.size(hand) for hand in world] == list(view.counts)
            assert world[view.seat] == view.hand
            assert all(hand == subtract(hand, 0) for hand in world)
            theirs = functools.reduce(union, world[: view.seat] + world[view.seat + 1 :])
            assert ds.size(theirs) == sum(view.counts) - ds.size(view.hand)
            assert not theirs & ~view.unseen
            if partner is not None and view.counts[partner]:
                assert not given & ~world[partner]
                checked["gift"] += bool(given)
                checked["a joker given"] += ds.has_joker(given)
            if view.received and view.gave and view.titles[view.seat] < view.titles[partner]:
                weakest = min(rank for rank in range(14) if ds.count_rank(view.received, rank))
                rest = subtract(world[partner], given) if view.counts[partner] else 0
                assert not ds.rank_counts(rest)[weakest + 1 :].any()
                checked["tribute"] += 1
            if has_opened and opener and view.counts[view.turns[0, 0]]:
                assert world[view.turns[0, 0]] & opener
                checked["opener"] += 1
            checked["fallen"] += theirs != view.unseen
    assert (+checked).keys() == {"gift", "a joker given", "tribute", "opener", "fallen"}


def test_a_card_that_one_gave_stays_with_those_who_may_hold_it():
    checked = 0
    for game in games_under_way(WITH_CHOICES, every=5):
        view = game.view()
        followed = functools.reduce(int.__or__, view.handed_on) & ~ds.parse_cards("JK JK")
        for world in ds.sample_worlds(view, 5).tolist():
            assert [ds.size(hand) for hand in world] == list(view.counts)
            assert not any(hand & ~view.unseen for hand in world if hand != view.hand)
            assert not any(map(lambda held, may: held & followed & ~may, world, view.handed_on))
            assert not followed & ~functools.reduce(union, world)
        checked += bool(followed)
    assert checked > 20


def test_a_card_that_others_gave_changes_no_guess():
    guesses = []
    for card in ("3c", "JK"):
        game = ds.Game.from_position(["3c 7c JK", "4d Kd", "5h 9h", "6s"], rules="give=7", seed=1)
        game.play("7c")
        game.play(f"give {card}")
        guesses.append(ds.sample_worlds(game.view(2), 50))
    np.testing.assert_array_equal(*guesses)


@pytest.mark.parametrize("rules", OTHER_RULE_SETS + WITH_CHOICES)
def test_the_true_holder_of_a_card_is_never_ruled_out(rules):
    for game in games_under_way([rules], every=23):
        worlds = ds.sample_worlds(game.view(), 3000)
        for seat, hand in enumerate(map(ds.parse_cards, game.held)):
            ever = int(np.bitwise_or.reduce(worlds[:, seat]))
            assert not hand & ~ever or not game.view().counts[seat]


def test_six_players_share_the_cards_evenly_when_nothing_is_known():
    view = ds.Game(1, rules="players=6+jokers=2").view()
    worlds, unseen = ds.sample_worlds(view, 20_000), ds.size(view.unseen)
    for seat, card in itertools.product(range(6), range(52)):
        if seat != view.seat and view.unseen >> card & 1:
            share = (worlds[:, seat] >> card & 1).mean()
            assert share == pytest.approx(view.counts[seat] / unseen, abs=0.013)


def clues_from(view, seat):
    """For each clue, in the order of the weights, the ranks that it bears on."""
    turns = [(int(who), int(move)) for who, move in view.turns]
    own = [move for who, move in turns if who == seat]
    held = view.counts[seat] + sum(map(ds.size, own))
    passes, late, on_group, skipped, not_led = [], set(), set(), set(), set()
    top, answered, sign = ds.PASS, set(), 1
    for who, move in turns:
        top = ds.PASS if who in answered else top  # the turn has come round, so the table cleared
        stronger = {rank for rank in range(13) if sign * rank > sign * ds.rank(top)}
        weaker = {rank for rank in range(13) if sign * rank < sign * ds.rank(move)}
        if who == seat and not move:
            passes += stronger if ds.size(top) == 1 else []
            late |= stronger if ds.size(top) == 1 and held <= 4 else set()
            on_group |= stronger if ds.size(top) > 1 and ds.is_group(top) else set()
        elif who == seat:
            not_led |= weaker if not top else set()
            skipped |= stronger & weaker if ds.size(top) == 1 else set()
            held -= ds.size(move)
        answered = {who} if move else answered | {who}
        top = ds.PASS if ds.has_eight(move) else move or top
        sign = -sign if ds.is_revolution(move) else sign
    twice = {rank for rank in passes if passes.count(rank) > 1}
    played = {rank for rank in range(13) for move in own if ds.count_rank(move, rank)}
    weak, title, players = {0, 1, 2, 3, 4}, view.titles[seat], view.rules.players
    uppers = range(1 if players == 3 else 2)
    exchange = [weak if each in uppers else set() for each in (players - 1 - title, title)]
    same = [played - {11, 12}, played & {11, 12}]
    return [set(passes), twice, late, on_group, skipped, not_led, *same, *exchange]


def odds_of(view, seat, card):
    """Nothing where the exchange rules the card out, and else the product of the clues' weights."""
    is_partner = view.titles[seat] + view.titles[view.seat] == view.rules.players - 1
    rank = card // 4
    if view.gave >> card & 1:
        is_possible = is_partner
    else:  # a tribute is the giver's strongest
        weakest = min((bit // 4 for bit in range(53) if view.received >> bit & 1), default=13)
        is_possible = not (is_partner and view.titles[seat] >= 2 and rank > weakest)
    clues = zip(LIKELIHOOD_RATIOS, clues_from(view, seat), strict=True)
    return is_possible * math.prod(weight for weight, ranks in clues if rank in ranks)


def exact_chances(view):
    """The distribution that the sampler states, by listing every deal."""
    everyone, last = range(view.rules.players), view.rules.players - 1
    seats = [seat for seat in everyone if seat != view.seat]
    cards, chances = [bit for bit in range(53) if view.unseen >> bit & 1], {}
    other_trade = (1, last - 1) if view.titles[view.seat] in (0, last) else (0, last)
    upper, lower = map(view.titles.index, other_trade)
    odds = {(seat, card): odds_of(view, seat, card) for seat in seats for card in cards}
    played = [sum(ds.cards(int(m)) for s, m in view.turns if s == seat) for seat in everyone]
    for holders in set(itertools.permutations([s for s in seats for _ in range(view.counts[s])])):
        world = [view.hand * (seat == view.seat) for seat in everyone]
        for card, holder in zip(cards, holders, strict=True):
            world[holder] |= 1 << card
        above = (world[upper] | played[upper]) >> (world[lower] | played[lower]).bit_length()
        tributes = math.comb(above.bit_count(), 2 - view.titles[upper]) + 0.01  # or a strong gift
        tributes = 1 if upper == lower else tributes  # three players have one trade
        chances[tuple(world)] = tributes * math.prod(
            map(odds.get, zip(holders, cards, strict=True))
        )
    return {world: chance / sum(chances.values()) for world, chance in chances.items()}


@pytest.mark.parametrize("rule_sets", [RELEASED[:12], ["players=3"] * 3, ["players=5"] * 4])
def test_worlds_have_the_stated_distribution(rule_sets):
    views = (game.view() for game in games_under_way(rule_sets, every=1))
    views = (v for v in views if v.hand_number > 1 and not v.rules.no_exchange)
    small = [v for v in views if sum(v.counts) == ds.size(v.hand) + ds.size(v.unseen)]
    small = [v for v in small if np.count_nonzero(v.counts) > 2 and 5 <= ds.size(v.unseen) <= 7]
    assert len(small) >= 5
    for view in small[:: len(small) // 5]:
        drawn = collections.Counter(map(tuple, ds.sample_worlds(view, 20_000).tolist()))
        chances = exact_chances(view)
        assert all(chances[world] > 0 for world in drawn)
        for world, chance in chances.items():
            assert abs(drawn[world] - 20_000 * chance) < 5 * math.sqrt(20_000 * chance) + 3


def test_clues_point_at_the_cards_that_a_rival_held_back():
    game = ds.Game.from_position(["Kc 4c 5c", "3d 6d", "2d 7d", "9h As"])
    for move in ("Kc", "pass"):
        game.play(move)
    clues = read_clues(seen := seen_by(game.view()), played_by_seat(seen))
    assert ds.format_cards(clues[1, PASSED_ONCE]) == "Ac Ad Ah As 2c 2d 2h 2s"
    assert ds.format_cards(clues[0, SAME_RANK]) == "Kc Kd Kh Ks"
    assert LIKELIHOOD_RATIOS[PASSED_ONCE] < 1


def true_world(game):
    held = zip(game.held, game.view().counts, strict=True)
    return np.array([[ds.parse_cards(hand) if count else 0 for hand, count in held]])


@pytest.mark.parametrize(
    "rule_sets", [RELEASED, OTHER_RULE_SETS, WITH_CHOICES], ids=["released", "others", "choices"]
)
def test_a_playout_is_the_game_that_experts_would_play(rule_sets):
    chance, checked = random.Random(0), collections.Counter()
    for number, game in enumerate(games_under_way(rule_sets, every=1)):
        view = game.view()
        has_fallen = sum(view.counts) + game.rules.blind < ds.size(view.hand) + ds.size(view.unseen)
        if number % (4 if view.to_give else 50) or has_fallen:  # no world has the cards of one
            continue
        moves, twin = history_of(game).state.legal()[:8], game.copy()
        points = ds.play_out(view, true_world(game).repeat(2, axis=0), moves)
        forget_unseen_trades(twin)
        twin.play(int(moves[choice := chance.randrange(len(moves))]))
        while not twin.over and twin.view().hand_number == view.hand_number:
            twin.play(twin.ask("expert"))
        assert (np.sort(points) - game.rules.uecda == range(game.rules.players)).all()
        if not game.rules.fallen_millionaire:
            assert (points[:, choice] == np.subtract(twin.points, game.points)).all()
            checked[view.to_give > 0] += 1
        brief = brief_playouts(view, true_world(game), moves, weights_for(view, 0))[0]
        assert (brief[:, view.seat] == points[0, :, view.seat]).all()
        assert ((brief == points[0]) | (brief == STILL_IN)).all()
    assert checked[False] > len(rule_sets) / 2
    assert checked[True] > 1


@pytest.mark.parametrize("rules", [None, "japanese", "uecda"])
def test_the_true_cards_explain_the_turns_better_than_most_guesses(rules):
    game, shares = ds.Game(3, rules=rules, hands=6), []
    for turn in itertools.count():
        if game.over:
            break
        view = game.view()
        if turn % 5 == 0 and len(view.turns) > 20 and np.count_nonzero(view.counts) > 2:
            worlds = np.concatenate([true_world(game), ds.sample_worlds(view, 30)])
            chances = likelihoods(view, worlds, weights_for(view, 0))
            assert 0 < chances.min() < 1 >= chances.max()
            shares.append((chances[0] >= chances[1:]).mean())
        game.play(game.ask("expert"))
    assert np.mean(shares) > 0.75


@pytest.mark.parametrize("rules", [None, "japanese+blind=4", "uecda", "give=7+bomb=Q"])
@pytest.mark.parametrize("turn", [0, 1, 14])  # a gift, and a lead whose moves outgrow an evaluation
def test_worlds_that_go_side_by_side_get_what_each_would_alone(rules, turn):
    game = ds.replay(["expert"] * ds.Game(rules=rules).rules.players, seed=1, rules=rules, hands=2)
    view, moves = game.at(2, turn).view(), history_of(game.at(2, turn)).state.legal()[:2]
    worlds, weights = ds.sample_worlds(view, 40), weights_for(view, 0)
    alone = [[ds.play_out(view, [world], [move])[0, 0] for move in moves] for world in worlds]
    assert (ds.play_out(view, worlds, moves) == alone).all()
    alone = [likelihoods(view, world[None], weights)[0] for world in worlds]
    assert likelihoods(view, worlds, weights).tolist() == alone
    assert ds.play_out(view, worlds[:0], moves).size == 0


def test_turns_that_do_not_start_with_the_hand_weigh_no_guess():
    game = ds.Game.from_position(["Kc 4c 5c", "3d 6d 2s", "2d 7d", "9h As"], table="9s Ts Js")
    while len(game.view().turns) < 5:
        game.play(game.legal_moves()[0])
    view = game.view()
    assert (likelihoods(view, ds.sample_worlds(view, 20), weights_for(view, 0)) == 1).all()


def perfect_points(game, seat):
    if game.over:
        return game.points[seat]
    results = []
    for move in game.legal_moves():
        (child := game.copy()).play(move)
        results.append(perfect_points(child, seat))
    return max(results) if game.seat == seat else min(results)


def test_solve_agrees_with_a_full_search():
    chance, found = random.Random(1), collections.Counter()
    for number in range(40):
        cards = chance.sample(TRICKY, 6)
        hands = [" ".join(cards[:3]), "", " ".join(cards[3:]), ""]
        game = ds.Game.from_position(
            hands, rules=switched_on(COVERED, number % 8), revolution=number % 3 == 0
        )
        for move in game.legal_moves():
            (child := game.copy()).play(move)
            found[points := ds.solve(game.view(), ds.parse_move(move), 10_000)] += 1
            assert points == perfect_points(child, 0)
    assert found[0] > 20 < found[1]


@pytest.mark.parametrize(
    "rules",
    [
        "japanese",
        "japanese+players=6+skip=5J+reverse=4",
        "players=3+jokers=2+equal-covers+stop=none+skip=3+foul-two",
        "players=3+jokers=2+give=35+discard=J+bomb=Q+rank-lock+foul-two",
    ],
)
def test_solve_agrees_with_a_full_search_at_other_tables(rules):
    chance, found = random.Random(2), collections.Counter()
    players = ds.Game(1, rules=rules).rules.players
    for number in range(20):
        cards = (
            chance.sample([*TRICKY, "JK"], 4)
            if number % 2
            else [*chance.sample(TRICKY[:-1], 3), "JK"]
        )
        cards += chance.sample([card for card in ("5c", "Jh", "JK") if cards.count(card) < 2], 2)
        hands = [" ".join(cards[::2]), *[""] * (players - 2), " ".join(cards[1::2])]
        terms = {"revolution": number % 3 == 0, "fouled": [1] * (number % 4 == 0)}
        game = ds.Game.from_position(hands, rules=rules, **terms)
        for move in game.legal_moves():
            (child := game.copy()).play(move)
            found[points := ds.solve(game.view(), ds.parse_move(move), 100_000)] += 1
            assert points == perfect_points(child, 0)
    assert sorted(found) == [0, 1, 2]


def sure_places(game, leads_passed=0):
    """The least and the most points for seat 0 under perfect play. A draw could be either."""
    if game.over:
        return game.points[0], game.points[0]
    if leads_passed == 2:  # the position has come round again
        return 1, 2
    results = []
    for move in game.legal_moves():
        (child := game.copy()).play(move)
        is_idle = move == "pass" and not game.view().table
        results.append(sure_places(child, (leads_passed + 1) * is_idle))
    return max(results) if game.seat == 0 else min(results)


def test_solve_agrees_with_a_full_search_where_a_leader_may_pass():
    chance, found = random.Random(3), collections.Counter()
    for number in range(24):
        cards = chance.sample(TRICKY, 4)
        game = ds.Game.from_position(
            [" ".join(cards[:2]), "", "", " ".join(cards[2:]), ""],
            rules="uecda",
            revolution=number % 3 == 0,
        )
        for move in game.legal_moves():
            (child := game.copy()).play(move)
            least, most = sure_places(child, move == "pass")
            found[points := ds.solve(game.view(), ds.parse_move(move, "uecda"), 10_000)] += 1
            assert points == (least if least == most else -1)
    assert found[1] > 10 < found[2]


def test_a_pass_that_draws_is_worth_the_mean_of_the_places_left():
    game = ds.Game(1, rules="uecda")
    for _ in range(19):
        game.play("pass")
    points = ds.play_out(game.view(), ds.sample_worlds(game.view(), 2000), [ds.PASS])[:, 0]
    assert (np.sort(points) == [1, 2, 3, 4, 5]).all()
    np.testing.assert_allclose(points.mean(axis=0), 3, atol=0.1)


def test_solve_says_when_it_cannot_tell():
    two = ds.Game.from_position(["3c 5d 9h Ks", "", "4c 6d Th As", ""]).view()
    three = ds.Game.from_position(["3c 5d", "7s", "4c 6d", ""]).view()
    lead = ds.parse_move("3c")
    assert [ds.solve(two, lead, 3), ds.solve(three, lead, 10**6)] == [-1, -1]
    assert ds.solve(two, lead, 10**6) >= 0


def test_bad_arguments_are_refused():
    game = ds.Game.from_position(["3c 5d", "7s", "4c 6d", "9h"])
    view, moves = game.view(), legal(game)
    worlds = ds.sample_worlds(view, 2)
    for bad in (worlds * 0, worlds[:, ::-1].copy(), worlds[:, :3].copy(), worlds | CARDS):
        with pytest.raises(ValueError, match="world"):
            ds.play_out(view, bad, moves)
    with pytest.raises(ValueError, match="legal moves"):
        ds.play_out(view, worlds, np.array([ds.PASS]))
    with pytest.raises(ValueError, match="whose turn"):
        ds.solve(game.view(1), ds.parse_move("7s"), 10)
    with pytest.raises(ValueError, match="0 or more"):
        ds.sample_worlds(view, -1)
    assert (
        ds.play_out(view, worlds.tolist(), list(moves)) == ds.play_out(view, worlds, moves)
    ).all()
    assert ds.play_out(view, worlds[:0], moves).shape == (0, 2, 4)


def test_so_are_arguments_of_the_wrong_type():
    game = ds.Game.from_position(["3c 5d", "", "4c 6d", ""])
    view, moves = game.view(), legal(game)
    worlds = ds.sample_worlds(view, 1e1)
    for function, arguments, words in [
        (ds.sample_worlds, (game, 2), r"the view of a seat, as from game.view\(\)"),
        (ds.sample_worlds, (view, "2"), "a number, for count, not '2'"),
        (ds.play_out, (view, worlds, game.legal_moves()), "ds.parse_move, for moves"),
        (ds.play_out, (view, worlds, moves[0]), "a list of moves"),
        (ds.play_out, (view, game.held, moves), "ds.sample_worlds, for worlds"),
        (ds.play_out, (view, [[1], [1, 2]], moves), "for worlds"),
        (ds.solve, (view, "3c", 10), "ds.parse_move, for move, not '3c'"),
        (ds.solve, (None, moves[0], 10), "for view, not None"),
        (ds.solve, (view, moves[0], None), "for nodes"),
        (ds.greedy, (game, moves), "greedy needs a view"),
    ]:
        with pytest.raises(TypeError, match=words):
            function(*arguments)
    assert ds.solve(view, moves[0], 1e3) == ds.solve(view, move=moves[0], nodes=1000) >= 0
