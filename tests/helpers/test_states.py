import collections
import copy
import itertools
import pickle

import numba
import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.core.cards import CARDS
from daifugo_sim.game.game import history_of
from daifugo_sim.view.view import VIEW_NAMES
from tests.bots.test_lookahead import games_under_way, true_world


def ambulance(play, effect):
    effect.stop |= play.count("9") >= 2


TABLES = [
    "standard",
    "japanese+fallen-millionaire",
    "uecda",
    "players=3+jokers=2+give=579+discard=T+bomb=Q+reverse=4",
    "players=6+blind=5+fallen-millionaire+foul-two+leader=opener",
    ["players=5+exchange=3,2+skip=5+partial-lock", ambulance],
]
PRIVATE = {"gave", "received", "handed_on", "handed_in"}  # which a rival may know more of
SHOWN = set(VIEW_NAMES) - {"memory", "float_memory", "random", "random_below"}
HANDS = ["3c 5d 9h Ks", "4c 7d 7s", "6c 8d 2h", "4h Td Js"]


def facts(view, names=SHOWN):
    values = {name: getattr(view, name) for name in names}
    return {name: getattr(value, "tolist", lambda v=value: v)() for name, value in values.items()}


def imagined(game):
    return ds.imagine(game.view(), true_world(game)[0])


@pytest.mark.parametrize("rules", TABLES, ids=range(len(TABLES)))
def test_with_the_true_cards_a_state_is_the_game(rules):
    starts = collections.Counter()
    for number, start in enumerate(games_under_way([rules], every=1)):
        first = start.view()
        if number % (3 if first.to_give else 45):
            continue
        game, state = start.copy(), imagined(start)
        starts[first.to_give > 0] += 1
        while not state.over:
            view, real = state.view(), game.view()
            assert state.seat == game.seat
            assert state.moves().tolist() == history_of(game).state.legal().tolist()
            names = SHOWN if state.seat == first.seat else SHOWN - PRIVATE
            assert facts(view, names) == facts(real, names)
            for name in PRIVATE:
                assert not np.any(np.array(getattr(view, name)) & ~np.array(getattr(real, name)))
            worth = [ds.points_for(real, title) if title >= 0 else 0 for title in real.finished]
            assert list(state.points) == worth
            move = state.moves()[-1 - view.random_below(2) % len(state.moves())]
            state.play(move)
            game.play(int(move))
        assert game.over or game.view().hand_number == first.hand_number + 1
        assert list(state.points) == np.subtract(game.points, first.points).tolist()
        assert (state.seat, state.moves().size) == (-1, 0)
    assert starts[False] >= 2
    assert starts[True] >= 1


def views_of_each_seat(state):
    views = {}
    while len(views) < len(state.points):
        views.setdefault(state.seat, state.view())
        state.play(state.moves()[0])
    return views


def test_only_the_partner_knows_of_the_trade():
    game = ds.replay(["greedy"] * 4, seed=1).at(2, 1)
    view = game.view()
    for seat, rivals in views_of_each_seat(imagined(game)).items():
        if seat != view.seat:
            is_partner = view.titles[seat] + view.titles[view.seat] == 3
            traded = (view.received, view.gave) if is_partner else (0, 0)
            assert (rivals.gave, rivals.received) == traded
    assert 0 not in (view.gave, view.received)


def test_giver_and_taker_both_know_of_a_card_given_in_mid_hand():
    game = ds.Game.from_position(["3c 7c Kc", "4d 9d", "5h 9h", "6s Ts"], rules="give=7")
    for move in ("7c", "give 3c", "9d", "pass", "pass", "pass"):
        game.play(move)
    takers = views_of_each_seat(imagined(game))
    givers = views_of_each_seat(ds.imagine(game.view(0), true_world(game)[0]))
    card = ds.parse_cards("3c")
    assert (takers[1].handed_in, givers[1].handed_in) == (card, card)
    game.undo()
    assert views_of_each_seat(ds.imagine(game.view(1), true_world(game)[0]))[0].handed_on[1] == card


def test_two_deals_that_give_one_view_give_one_state():
    others = ["3c 5d 9h Ks", "6c 8d Js", "4h 7d 7s", "4c Td 2h"]
    games = [ds.Game.from_position(hands, seed=1) for hands in (HANDS, others)]
    for game, move in itertools.product(games, ("9h", "pass", "pass", "pass")):
        game.play(move)
    one, other = (ds.imagine(game.view(), true_world(games[0])[0]) for game in games)
    assert bytes(one) == bytes(other) != bytes(imagined(games[1]))


def test_what_was_taken_from_a_state_stays_as_it_was():
    state = imagined(ds.Game(1))
    view, moves, twin = state.view(), state.moves(), state.copy()
    before = facts(state.view()), moves.tolist()
    while not state.over:
        state.play(state.moves()[-1])
    del state
    for each in (twin, copy.copy(twin), copy.deepcopy(twin), pickle.loads(pickle.dumps(twin))):
        assert (facts(each.view()), each.moves().tolist()) == before
    assert (facts(view), moves.tolist()) == before


def test_each_seat_has_a_memory_of_its_own_that_copies_take_along():
    game = ds.Game.from_position(HANDS)
    view = game.view()
    view.memory[0] = 5
    state = ds.imagine(view, true_world(game)[0])
    state.view().memory[0] += 7
    twin = state.copy()
    twin.view().memory[0] += 1
    assert [each.memory[0] for each in (view, state.view(), twin.view())] == [5, 7, 8]
    for move, noted in (("Ks", 0), ("pass", 0), ("pass", 0), ("pass", 7)):
        state.play(ds.parse_move(move))
        assert state.view().memory[0] == noted


def test_the_seed_fixes_the_random_numbers_and_no_two_streams_are_alike():
    def draws(seed):
        game = ds.Game.from_position(HANDS, seed=seed)
        view = game.view()
        one, other = (ds.imagine(view, true_world(game)[0]) for _ in range(2))
        states = [one, other, one.copy(), one.copy(), one.copy().copy()]
        views = [view, *(each for state in states for each in views_of_each_seat(state).values())]
        return [each.random() for each in views * 2]

    assert draws(1) == draws(1)
    assert len({*draws(1), *draws(2)}) == 2 * 2 * 21


def test_a_draw_has_lots_that_copies_share():
    game = ds.Game(1, rules="uecda")
    view, finishes = game.view(), set()
    for _ in range(6):
        state = ds.imagine(view, true_world(game)[0])
        twin = state.copy()
        for each in (state, twin) * 20:
            each.play(ds.PASS)
        assert state.points == twin.points
        assert sorted(state.points) == [1, 2, 3, 4, 5]
        finishes.add(state.points)
    assert len(finishes) > 3


def test_an_impossible_world_is_refused():
    game = ds.Game.from_position(HANDS)
    view, (own, second, third, last) = game.view(), true_world(game)[0].tolist()
    for world, words in [
        ([own, second, third], "a bitboard for each seat"),
        ([second, own, third, last], "view.hand"),
        ([own, second, second, last], "one card twice"),
        ([own, CARDS, third, last], "not in view.unseen"),
        ([own, -1, third, last], "not in view.unseen"),
        ([own, second | third, 0, last], "view.counts"),
    ]:
        with pytest.raises(ds.InputError, match=words):
            ds.imagine(view, world)
    with pytest.raises(TypeError, match="one row of"):
        ds.imagine(view, true_world(game))


def test_an_illegal_move_is_explained_and_changes_nothing():
    state = imagined(ds.Game.from_position(HANDS, rules="give=3"))
    before = bytes(state)
    with pytest.raises(ds.IllegalMoveError, match=r"not hold 4c.*seat 0 has these moves: 3c, 5d"):
        state.play(ds.parse_move("4c"))
    for move in (-1, 2**70, ds.PASS):
        with pytest.raises(ds.IllegalMoveError):
            state.play(move)
    with pytest.raises(TypeError, match="parse_move"):
        state.play("3c")
    assert bytes(state) == before
    state.play(ds.parse_move("3c"))
    with pytest.raises(ds.IllegalMoveError, match="give 5d"):
        state.play(ds.PASS)
    while not state.over:
        state.play(state.moves()[-1])
    for action in (state.view, lambda: state.play(ds.PASS)):
        with pytest.raises(ds.InputError, match=r"Test state\.over"):
            action()


@ds.strategy
def last_or_first(view, moves):
    view.memory[1] += 1
    return moves[-1] if view.memory[1] % 3 else moves[view.random_below(len(moves))]


def parts_of_a_lost_state(view, world, move):
    state = ds.imagine(view, world)
    state.view().memory[0] = 42
    seen = state.view()
    state.play(move)
    if state.over:
        return view.turns, view.memory, view.rules
    return state.view().turns, seen.memory, seen.rules


def hoarder(view, moves, mistake=0):
    """Keeps views and their parts while their states move on or go, and only then reads them."""
    worlds = ds.sample_worlds(view, 3)
    turns, memory, rules = parts_of_a_lost_state(view, worlds[0], moves[-1])
    states = [ds.imagine(view, world) for world in worlds]
    views, lists, total = [view], [], 0
    while states:
        state = copy.deepcopy(states.pop(0))
        while not state.over:
            now, listed = state.view(), state.moves()
            state.play(last_or_first(now, listed) + mistake)
            total += (now.turns % 101).sum() % 7 + now.unseen % 79 + now.discarded[0] % 5
            if len(now.turns) % 5 == 4:  # the others are dropped, and their room is used again
                views.append(now)
                lists.append(listed)
        total = 7 * total + state.points[view.seat]
    for each, listed in zip(views[1::2], lists[::2], strict=False):
        total += ds.greedy(each, listed) % 97 + each.hand % 89 + len(each.turns) + each.counts[-1]
        total += ds.stops(each, listed[-1]) + each.memory[1] + each.random_below(50)
    view.memory[0] = total + (turns % 101).sum() + memory[0] + rules.players + views[0].hand % 83
    return moves[view.memory[0] % len(moves)]


COMPILED, PLAIN = (ds.strategy(jit=jit, give_back=hoarder)(hoarder) for jit in (True, False))


def test_compiled_code_steps_states_as_python_does():
    rule_sets = ["japanese+blind=2+give=57+discard=T+bomb=Q+fallen-millionaire"]
    for game in games_under_way(rule_sets, every=13):
        views, moves = (game.view(), game.view()), history_of(game).state.legal()
        assert COMPILED(views[0], moves) == PLAIN(views[1], moves)
        assert bytes(views[0]) == bytes(views[1])
    with pytest.raises(ds.IllegalMoveError, match=r"state\.moves\(\)"):
        COMPILED(views[0], moves, mistake=1 << 40)


def test_a_helper_of_numbas_takes_and_gives_states():
    @numba.njit
    def one_move_on(state):
        twin = state.copy()
        twin.play(state.moves()[state.view().seat])
        return twin

    state = imagined(ds.Game.from_position(HANDS))
    assert one_move_on(state).view().table == ds.parse_move("3c")


def test_the_compiler_says_how_a_state_was_misused():
    def careless(view, moves):
        state = ds.imagine(view, ds.sample_worlds(view, 1)[0])
        state.legal_moves()
        ds.stops(state, moves[0])
        state.play("3c")
        state.seat = 1
        return state.moves[0]

    with pytest.raises(ds.InputError) as refusal:
        ds.Game(1).ask(ds.strategy(careless, jit=True))
    for fix in (
        "mean moves?",
        "use state.view()",
        "no text",
        "Only state.play",
        "in state.moves()",
    ):
        assert fix in str(refusal.value)
