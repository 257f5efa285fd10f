"""Plans, covers and the moves of any hand, held to the reference."""

import collections
import functools
import random

import numba
import pytest

import daifugo_sim as ds
from daifugo_sim.testing import reference
from daifugo_sim.view.view import widest

pytestmark = pytest.mark.usefixtures("plain_helpers")

RULE_SETS = [
    "players=4",
    "no-sequences+jokers=2",
    "jokers=2+sequence-jokers=inner+suit-lock+jack-back+spade-three",
    "jokers=2+big-groups+players=3+equal-covers+skip=5",
    "sequence-jokers=none+players=6+pass-lock",
    "japanese",
    "jokers=2+sequence-jokers=beyond+rank-lock",
    "uecda",
]


def planned(view, hand):
    return ds.fewest_plays(view, hand), list(ds.shortest_plan(view, hand))


def listed(view, hand, table, inverted, locked):
    return list(ds.legal_moves(view, hand, table, inverted, locked_suits=locked))


def counted(view, play, lead):
    return ds.count_covers(view, play, lead=lead)


compiled = functools.cache(numba.njit)


def in_both(function, view, *arguments):
    plain = function(view, *arguments)
    assert compiled(function)(widest(view), *arguments) == plain
    return plain


@functools.cache
def by_trying_all(cards, rules):
    """The first card goes in some play, and so on."""
    if not cards:
        return 0
    plays = [play for play in reference.legal_moves(" ".join(cards), rules=rules) if play != "pass"]
    taken = {tuple(sorted(reference.cards_of(play))) for play in plays}
    rests = [reference.without(cards, each) for each in taken if cards[0] in each]
    return 1 + min(by_trying_all(tuple(rest), rules) for rest in rests)


def crowded_hand(rng, rules):
    """A few neighbouring ranks, so that sequences, groups and jokers compete."""
    deck, first = reference.options_of(rules).deck, rng.choice([0, 0, 4, 8, 10])
    near = [card for card in deck[4 * first :][: 4 * rng.randint(1, 6)] if card != "JK"]
    real = sorted(rng.sample(near, min(len(near), rng.randint(0, 8))), key=deck.index)
    return (*real, *["JK"] * rng.randint(0, deck.count("JK")))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_no_plan_is_shorter(rules):
    view, rng = ds.Game(1, rules=rules).view(), random.Random(1)
    for _ in range(150):
        cards = crowded_hand(rng, rules)
        fewest, plan = in_both(planned, view, ds.parse_cards(" ".join(cards)))
        assert fewest == len(plan) == by_trying_all(cards, rules), cards
        assert [ds.rank(play) for play in plan] == sorted(ds.rank(play) for play in plan)
        for play in map(ds.format_move, plan):
            assert play in reference.legal_moves(" ".join(cards), rules=rules)
            cards = reference.without(cards, reference.cards_of(play))
        assert not cards


@pytest.mark.parametrize(
    ("rules", "hand", "fewest"),
    [
        ("players=4", "9c 9d 9h 9s JK", 2),
        ("big-groups", "9c 9d 9h 9s JK", 1),
        ("sequence-jokers=inner", "3c 4c JK", 2),
        ("jokers=2", "3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ac 2c 5d 7d 9d Jd Kd JK JK", 4),
    ],
)
def test_some_hard_hands(rules, hand, fewest):
    assert ds.fewest_plays(ds.Game(1, rules=rules).view(), ds.parse_cards(hand)) == fewest


def test_a_plan_has_no_banned_play():
    def short(play, effect):
        effect.banned = play.size == 3 or (play.size > 1 and play.count("4") > 1)

    rules, rng = ds.Game(1, rules=short).rules, random.Random(1)
    for cards in (crowded_hand(rng, "players=4") for _ in range(60)):
        fewest, _ = in_both(
            planned, ds.Game(1, rules=rules).view(), ds.parse_cards(" ".join(cards))
        )
        assert fewest == by_trying_all(cards, rules), cards


def test_a_hand_may_be_of_any_size_where_cards_are_given():
    assert ds.fewest_plays(ds.Game(1, rules="give=7").view(), ds.JOKER - 1) == 4


def test_a_joker_that_is_left_of_two_counts():
    view, both = ds.Game(1, rules="jokers=2").view(), ds.parse_cards("3c 5c JK JK")
    assert in_both(planned, view, both ^ ds.JOKER) == (1, [ds.parse_move("3c JK 5c")])


def turns_at(rules, seeds):
    """The view and the reference's match at each turn of some hands, and the move then made."""
    rng = random.Random(1)
    for seed in seeds:
        game = ds.Game(seed, rules=rules, hands=1)
        match = reference.Match([game.held], rules)
        while not game.over:
            move = rng.choice([game.ask("greedy")] * 3 + game.legal_moves()[-2:])
            yield game, match, move
            game.play(move)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_covers_and_moves_are_those_of_the_reference(rules):
    seen = collections.Counter()
    for game, match, move in turns_at(rules, range(2)):
        view, play, before = game.view(), ds.parse_move(move, rules), match.seat
        own = in_both(listed, view, view.hand, view.table, view.inverted, view.locked_suits)
        assert list(map(ds.format_move, own)) == game.legal_moves()
        match.play(move)
        if move == "pass" or match.over:
            continue
        after = match.position() | {"hand": ds.format_cards(view.unseen)}
        covers = len(reference.legal_moves(**after)) - 1 if after["table"] else 0
        rivals = [len(held) for seat, held in enumerate(match.held) if seat != before]
        found = in_both(counted, view, play, False)
        if any(name in rules for name in ("skip", "pass-lock", "japanese", "uecda")):
            assert found in (0, covers)  # some rivals may have lost their turn
        else:
            assert found == (covers if max(rivals) >= ds.size(play) else 0)
        if view.table == ds.PASS and rules != "uecda":
            assert in_both(counted, view, play, True) == found
        seen[min(found, 2)] += 1
    assert {0, 2} <= set(seen)


def test_only_a_rival_who_may_answer_can_cover():
    hands = ["3c 5c 5d Kc", "4d 9c 9d", "7h", "6s"]
    pair, king = ds.parse_move("5c 5d"), ds.parse_move("Kc")
    assert ds.count_covers(ds.Game.from_position(hands).view(), pair) > 0
    assert ds.count_covers(ds.Game.from_position(hands, rules="skip=5").view(), pair) == 0
    game = ds.Game.from_position(["3c 5c 5d Kc", "4d 9c", "7h", "As"], rules="suit-lock")
    for move in ["3c", "9c", "pass", "pass"]:
        game.play(move)
    assert ds.count_covers(game.view(), king) < ds.count_covers(game.view(), king, lead=True)


@pytest.mark.parametrize("rules", ["jokers=2+big-groups", "uecda"])
@pytest.mark.parametrize("suits", ["c", "cd", "cdhs"])
def test_the_largest_hands_have_room_for_their_moves(rules, suits):
    deck = [card for card in reference.options_of(rules).deck if card[1] in suits + "K"]
    found = ds.legal_moves(ds.Game(1, rules=rules).view(), ds.parse_cards(" ".join(deck)), 0, False)
    plays = reference.legal_moves(" ".join(deck), rules=rules)
    assert sorted(map(ds.format_move, found)) == [each for each in plays if each.count(" ") < 13]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda view: ds.fewest_plays(view, "3c"), TypeError, "a bitboard"),
        (lambda view: ds.fewest_plays(view, ds.parse_move("9c")), ValueError, "use ds.cards"),
        (lambda view: ds.fewest_plays(view, ds.parse_cards("JK JK")), ValueError, "deck"),
        (lambda view: ds.shortest_plan(view, ds.JOKER - 1), ValueError, "21 cards at most"),
        (lambda view: ds.count_covers(view, ds.PASS), ValueError, "not the pass"),
        (lambda view: ds.count_covers(view, ds.parse_move("Ah")), ValueError, "legal play"),
        (lambda view: ds.legal_moves(view, 1, 2**20 + 1, False), ValueError, "a play or ds.PASS"),
        (lambda view: ds.legal_moves(view, 1, 0, False, 1), ValueError, "0 on a lead"),
        (lambda view: ds.legal_moves(view, 1, 0, "no"), TypeError, "True or False"),
    ],
)
def test_bad_arguments_are_explained(call, error, words):
    with pytest.raises(error, match=words):
        call(ds.Game.from_position(["3c 9c", "4d", "7h", "6s"]).view())
