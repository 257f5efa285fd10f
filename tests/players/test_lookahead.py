import collections
import itertools
import math
import random

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.core.cards import CARDS
from daifugo_sim.core.masks import masks_of
from daifugo_sim.core.plays import by_suit, move_of, play_of
from daifugo_sim.core.rules import first_rules
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.players import fingerprint
from daifugo_sim.players.lookahead import policy
from daifugo_sim.players.lookahead.clue_weights import WEIGHTS
from daifugo_sim.players.lookahead.clues import PASSED_ONCE, SAME_RANK, read_clues
from daifugo_sim.players.lookahead.sketch import sketch_of
from daifugo_sim.players.view import seen_by, table_of

TRICKY = ["3s", "3d", "4s", "5s", "8c", "8d", "Jc", "Jd", "Qc", "2c", "2d", "JK"]


def games_under_way(count, every=7):
    """Positions from whole matches, under each rule set in turn."""
    for number in range(count):
        game = ds.Game(number, rules=first_rules(number * 11 % 32), hands=3)
        for turn in itertools.count():
            if game.over:
                break
            if turn % every == 0:
                yield game
            game.play(game.ask(("random", "greedy", "tips", "random")[game.seat]))


def legal(game):
    return np.array([ds.parse_move(move) for move in game.legal_moves()])


def test_worlds_keep_to_all_that_is_known():
    checked = collections.Counter()
    for game in games_under_way(16, every=5):
        view = game.view()
        partner = view.titles.index(3 - view.titles[view.seat]) if view.gave else None
        for world in ds.sample_worlds(view, 8).tolist():
            assert [ds.size(hand) for hand in world] == list(view.counts)
            assert world[view.seat] == view.hand
            assert ds.size(sum(world)) == sum(view.counts)
            assert not sum(world) & ~(view.hand | view.unseen)
            if partner is not None and view.counts[partner]:
                assert not view.gave & view.unseen & ~world[partner]
                checked["gift"] += bool(view.gave & view.unseen)
            if partner is not None and view.titles[view.seat] < 2:
                tribute = ((view.received & -view.received).bit_length() + 3) // 4 * 4
                assert not (world[partner] & ~view.gave) >> tribute
                checked["tribute"] += 1
            if view.hand_number == 1 and len(view.turns) and view.unseen & 2:
                assert world[view.turns[0, 0]] & 2
                checked["3d"] += 1
            checked["fallen"] += sum(world) != view.hand | view.unseen
    assert min(checked[each] for each in ("gift", "tribute", "3d", "fallen")) > 0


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
    weak, is_lower = {0, 1, 2, 3, 4}, view.titles[seat] >= 2
    exchange = [weak, set()] if is_lower else [set(), weak]
    same = [played - {11, 12}, played & {11, 12}]
    return [set(passes), twice, late, on_group, skipped, not_led, *same, *exchange]


def odds_of(view, seat, card):
    """Nothing where the exchange rules the card out, and else the product of the clues' weights."""
    is_partner, rank = view.titles[seat] + view.titles[view.seat] == 3, card // 4
    if view.gave >> card & 1:
        is_possible = is_partner
    else:  # a tribute is the giver's strongest
        weakest = min(bit // 4 for bit in range(53) if view.received >> bit & 1)
        is_possible = not (is_partner and view.titles[seat] >= 2 and rank > weakest)
    clues = zip(WEIGHTS[0], clues_from(view, seat), strict=True)
    return is_possible * math.prod(weight for weight, ranks in clues if rank in ranks)


def exact_chances(view):
    """The distribution that the sampler states, by listing every deal."""
    seats = [seat for seat in range(4) if seat != view.seat]
    cards, chances = [bit for bit in range(53) if view.unseen >> bit & 1], {}
    other_trade = (1, 2) if view.titles[view.seat] in (0, 3) else (0, 3)
    upper, lower = map(view.titles.index, other_trade)
    odds = {(seat, card): odds_of(view, seat, card) for seat in seats for card in cards}
    played = [sum(ds.cards(int(m)) for s, m in view.turns if s == seat) for seat in range(4)]
    for holders in set(itertools.permutations([s for s in seats for _ in range(view.counts[s])])):
        world = [view.hand * (seat == view.seat) for seat in range(4)]
        for card, holder in zip(cards, holders, strict=True):
            world[holder] |= 1 << card
        above = (world[upper] | played[upper]) >> (world[lower] | played[lower]).bit_length()
        tributes = math.comb(above.bit_count(), 2 - view.titles[upper]) + 0.01  # or a strong gift
        chances[tuple(world)] = tributes * math.prod(
            map(odds.get, zip(holders, cards, strict=True))
        )
    return {world: chance / sum(chances.values()) for world, chance in chances.items()}


def test_worlds_have_the_stated_distribution():
    views = (game.view() for game in games_under_way(12, every=1))
    small = [v for v in views if v.gave and min(v.counts) and 5 <= ds.size(v.unseen) <= 7]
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
    clues = read_clues(seen_by(game.view()))
    assert ds.format_cards(clues[1, PASSED_ONCE]) == "Ac Ad Ah As 2c 2d 2h 2s"
    assert ds.format_cards(clues[0, SAME_RANK]) == "Kc Kd Kh Ks"
    assert WEIGHTS[0, PASSED_ONCE] < 1


def policy_move(game):
    """The playout policy's move, worked out for one game in plain Python."""
    view, words = game.view(), np.zeros((policy.OUTPUTS + policy.UNITS, 1), np.int16)
    table = table_of(view)._replace(top=play_of(view.table).code)
    counts = sum(count << 4 * seat for seat, count in enumerate(view.counts))
    options = options_for(by_suit(view.hand), table.top, table, masks_of(rules_from(game.rules)))
    sketch = sketch_of(by_suit(view.hand), by_suit(view.unseen), counts, table, options)
    return move_of(policy.policy_play(sketch, options, words))


def test_a_playout_is_a_legal_game_by_the_policy():
    chance, checked = random.Random(0), 0
    for game in games_under_way(16, every=60):
        view = game.view()
        if view.to_give or 3 in view.finished:
            continue
        world = np.array([[ds.parse_cards(hand) for hand in game.held]] * 40)
        moves, twin = legal(game), game.copy()
        points = ds.play_out(view, world, moves)
        twin.play(int(moves[choice := chance.randrange(len(moves))]))
        while not twin.over and twin.view().hand_number == view.hand_number:
            twin.play(policy_move(twin))
        assert (points[:, choice] == np.subtract(twin.points, game.points)).all()
        assert (np.sort(points) == [0, 1, 2, 3]).all()
        checked += 1
    assert checked > 30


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
            hands, rules=first_rules(number % 8), revolution=number % 3 == 0
        )
        for move in game.legal_moves():
            (child := game.copy()).play(move)
            found[points := ds.solve(game.view(), ds.parse_move(move), 10_000)] += 1
            assert points == perfect_points(child, 0)
    assert found[0] > 20 < found[1]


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


def test_a_strategy_that_looks_ahead_is_another_after_an_upgrade(monkeypatch):
    def guessing(view, moves):
        return moves[ds.sample_worlds(view, 1)[0, 0] % len(moves)]

    before = fingerprint.fingerprint_of(ds.strategy(guessing))
    monkeypatch.setattr(fingerprint, "source_digest", lambda module: "refitted")
    assert fingerprint.fingerprint_of(ds.strategy(guessing)).whole != before.whole
