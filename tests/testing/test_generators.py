import random
from collections import Counter

import pytest
from hypothesis import Phase, find, given, settings

from daifugo_sim.testing import reference
from daifugo_sim.testing.generators import cards, hands, matches, positions, rule_sets, tables
from daifugo_sim.testing.reaching import is_reachable
from daifugo_sim.testing.reference.options import DEFAULTS, VALUES


def sample(strategy, count):
    """Examples as `@given` draws them, with its health checks on."""
    drawn = []

    @settings(
        max_examples=count, derandomize=True, database=None, deadline=None, suppress_health_check=[]
    )
    @given(strategy)
    def collect(example):
        drawn.append(example)

    collect()
    return drawn


def smallest(strategy, condition=lambda _: True):
    options = settings(max_examples=1000, database=None, phases=[Phase.generate, Phase.shrink])
    return find(strategy, condition, settings=options, random=random.Random(0))


def test_every_card_and_rule_set_is_drawn():
    assert set(sample(cards(), 200)) == set(reference.DECK)
    assert len(set(map(tuple, sample(rule_sets(), 200)))) == 16


def test_hands_are_different_cards_in_written_order():
    for hand in sample(hands(3, 5), 50):
        assert 3 <= len(hand.split()) <= 5
        assert hand.split() == [card for card in reference.DECK if card in hand.split()]


@pytest.mark.parametrize("jokers", [0, 1, 2])
def test_hands_hold_as_many_jokers_as_the_deck(jokers):
    assert max(hand.count("JK") for hand in sample(hands(45, 50, jokers), 15)) == jokers


def test_tables_have_every_option_and_additions_to_named_tables():
    drawn = sample(tables(), 300)
    values = {option: set() for option in DEFAULTS}
    for names in drawn:
        options = reference.options_of(names)
        assert options.players == 4 or f"players={options.players}" in names
        for option, value in options.by_name().items():
            values[option].add(value)
    for option, seen in values.items():
        assert len(seen) >= min(len(VALUES.get(option, range(8))), 8), (option, seen)
    assert "" in values["stop"]
    assert {"tycoon", "president", "japanese"} <= {names[0] for names in drawn if names[1:]}


def test_tables_shrink_towards_the_standard_game():
    assert smallest(tables()) == []
    assert smallest(tables(), lambda names: "pass-lock" in names) == ["pass-lock"]


def test_positions_are_drawn_at_any_table():
    drawn = sample(tables().flatmap(positions), 60)
    assert all(map(is_reachable, drawn))
    assert {reference.options_of(p["rules"]).players for p in drawn} == {3, 4, 5, 6}


def test_matches_are_drawn_at_any_table():
    seats = set()
    for record in sample(tables().flatmap(lambda rules: matches(rules, hands=2)), 30):
        players = (options := reference.options_of(record["rules"])).players
        seats.add(players)
        assert [sorted(hand["finish"]) for hand in record["hands"]] == [[*range(players)]] * 2
        usual = options.points or range(players)
        assert sum(record["points"]) == sum(usual) + sum(options.final_points or usual)
    assert seats == {3, 4, 5, 6}


def test_positions_are_reachable_and_varied():
    drawn = sample(positions(), 400)
    assert all(map(is_reachable, drawn))
    seen = Counter()
    for p in drawn:
        features = {
            "joker": "JK" in p["hand"],
            "long sequence": any(len(move.split()) > 5 for move in reference.legal_moves(**p)),
            "four on the table": any(map(reference.is_revolution, p["table"])),
            "lock": reference.locked_suits(p["table"], p["rules"]),
            "jack-back": reference.is_inverted(p["table"], False, p["rules"]),
            "lone joker": p["table"][-1:] == ["JK"],
        }
        seen.update({name: bool(present) for name, present in features.items()})
    assert min(seen.values()) >= 5, seen


def test_matches_are_whole_legal_and_eventful():
    seen = Counter()
    for record in sample(matches(), 60):
        match = reference.Match([hand["deal"] for hand in record["hands"]], record["rules"])
        for hand in record["hands"]:
            for gift in hand["exchange"][2:]:
                match.play(gift["cards"])
            for _, move in hand["turns"]:
                p = match.position()
                features = {
                    "revolution": p["revolution"],
                    "sequence": move != "pass" and reference.describe(move).is_sequence,
                    "lock": reference.locked_suits(p["table"], p["rules"]),
                    "fall": not match.held[hand["finish"][3]],
                }
                seen.update({name: bool(present) for name, present in features.items()})
                match.play(move)
        assert match.over
        assert match.record() == record
    assert min(seen.values()) >= 20, seen


def test_rules_and_length_can_be_fixed():
    assert all(p["rules"] == [] for p in sample(positions([]), 20))
    for record in sample(matches(["no-exchange"], hands=5), 15):
        assert record["rules"] == ["no-exchange"]
        assert [hand["exchange"] for hand in record["hands"]] == [[]] * 5


@pytest.mark.parametrize(
    ("condition", "fewest"),
    [
        (lambda p: p["revolution"], 1),
        (lambda p: p["table"][-1:] == ["JK"], 2),
        (lambda p: reference.locked_suits(p["table"], p["rules"]), 3),
    ],
)
def test_positions_shrink(condition, fewest):
    p = smallest(positions(), condition)
    assert len(" ".join([p["hand"], *p["table"]]).split()) <= fewest + 2  # a local minimum


def test_matches_shrink():
    record = smallest(matches(), lambda record: "suit-lock" in record["rules"])
    assert record["rules"] == ["suit-lock"]
    assert [len(hand["turns"]) for hand in record["hands"]] == [3]
