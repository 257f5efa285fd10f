"""V21: rules of one's own in the reference."""

from dataclasses import dataclass

import pytest

from daifugo_sim.testing.reference import (
    DECK,
    Effect,
    Match,
    effect_of,
    greedy_move,
    legal_moves,
    options_of,
    rule_names,
)

DEAL = [" ".join(DECK[seat::4]) for seat in range(4)]


def on(cards, **fields):
    """A rule that sets these fields for the play of exactly these cards."""

    def rule(play, effect):
        if " ".join(play.cards) == cards:
            for field, value in fields.items():
                setattr(effect, field, value)

    return rule


def played(rules, hands, moves):
    """The end of a hand: the seats hold only these cards, and seat 0 leads these moves."""
    match = Match([DEAL], [*rules, "opener=drawn"])
    match.held = [hand.split() for hand in hands.split(", ")]
    for move in moves.split(", "):
        match.play(move)
    return match


def ambulance(play, effect):
    if play.count("9") >= 2:
        effect.stop = True


@dataclass
class Labelled:
    """A rule with a label, and no hash."""

    label: str

    def __call__(self, play, effect):
        pass


def test_own_rules_are_named_last_and_in_order():
    labelled = Labelled("house.py:siren@12")
    rules = [labelled, "blind=0", ambulance, "jack-back"]
    assert options_of(rules).own == (labelled, ambulance)
    assert rule_names(rules) == ["jack-back", "house.py:siren@12", "ambulance"]
    record = Match([DEAL], rules).record()
    assert (record["format"], record["rules"]) == (2, rule_names(rules))


def test_an_object_holds_its_own_rules_beside_its_names():
    class Rules:
        own, option_names = (ambulance,), ("jack-back",)

    assert options_of(Rules()) == options_of(["jack-back", ambulance])


def test_uecda_takes_no_own_rule():
    with pytest.raises(ValueError, match="uecda takes no other"):
        options_of(["uecda", ambulance])


@pytest.mark.parametrize(
    ("play", "ranks", "jokers", "is_sequence", "jacks"),
    [
        ("Jc Jd JK", ("J", "J", "J"), 1, False, 2),
        ("Th JK Qh", ("T", "J", "Q"), 1, True, 0),
        ("JK 3h 4h", ("", "3", "4"), 1, True, 0),
        ("JK Ah 2h JK", ("K", "A", "2", ""), 2, True, 0),
        ("JK JK", ("", ""), 2, False, 0),
    ],
)
def test_what_a_rule_knows(play, ranks, jokers, is_sequence, jacks):
    seen = []
    effect_of(play, True, False, [lambda play, effect: seen.append(play)])
    facts = seen[-1]
    assert (facts.cards, facts.size, facts.ranks) == (tuple(play.split()), len(ranks), ranks)
    assert (facts.jokers, facts.is_sequence, facts.count("J")) == (jokers, is_sequence, jacks)
    assert (facts.revolution, facts.inverted) == (True, False)


def test_rules_start_from_the_options_and_apply_in_order():
    def double(play, effect):
        effect.skip *= 2

    assert effect_of("8c 8d", False, False, ["skip=8", double]) == Effect(stop=True, skip=4)
    assert effect_of("5c", False, False, [on("5c", skip=3), double]).skip == 6
    assert effect_of("5c", False, False, [double, on("5c", skip=3)]).skip == 3


@pytest.mark.parametrize(
    ("rules", "play", "waiting", "revolution", "inverted"),
    [
        ([ambulance], "9c 9d", [], False, False),
        ([on("8c", stop=False)], "8c", [1, 2, 3], False, False),
        ([on("9c", revolution=True)], "9c", [1, 2, 3], True, True),
        ([on("9c", back=True)], "9c", [1, 2, 3], False, True),
        ([on("9c", back=True, stop=True)], "9c", [], False, False),
        ([on("9c", reverse=True)], "9c", [3, 2, 1], False, False),
        ([on("8c 9c Tc", skip=2), "quiet-sequences"], "8c 9c Tc", [3], False, False),
        ([on("9c", trump=True, revolution=True)], "9c", [], True, True),
    ],
)
def test_stop_revolution_back_reverse_and_skip(rules, play, waiting, revolution, inverted):
    match = played(rules, "8c 9c 9d Tc, 4d, 5h, 6s", play)
    position = match.position()
    assert match.waiting == waiting
    assert (position["revolution"], position["inverted"]) == (revolution, inverted)
    assert legal_moves(**position) == match.legal_moves()


def test_only_own_rules_put_the_order_in_a_position():
    assert "inverted" not in Match([DEAL], ["jack-back"]).position()


def test_clearing_back_undoes_no_earlier_jack():
    match = played(["jack-back", on("9d", back=False)], "Jc Kc, 9d Kd, 5h Kh, 6s", "Jc, 9d")
    assert match.legal_moves() == ["5h", "pass"]


def test_foul_is_for_a_last_play():
    assert played([on("9c", foul=True)], "9c, 4d, 5h, 6s", "9c").places == {0: 3}
    assert played([on("9c", foul=True)], "9c Tc, 4d, 5h, 6s", "9c").places == {}
    assert played([on("2c", foul=False), "foul-two"], "2c, 4d, 5h, 6s", "2c").places == {0: 0}


def test_bomb_give_and_discard_are_counts():
    match = played([on("9c", discard=1, give=2, bomb=1)], "3c 4c 5c 6c 7c 9c, Kd, Kh, Ks", "9c")
    for choice in ("bomb 3", "give 4c", "give 5c", "discard 6c"):
        assert match.greedy() == choice
        match.play(choice)
    assert (match.task, match.seat) == ("play", 1)


@pytest.mark.parametrize("count", [-1, 14, 1.5])
def test_a_count_must_be_from_0_to_13(count):
    with pytest.raises(ValueError, match="give must be from 0 to 13"):
        effect_of("9c 9d", False, False, [on("9c 9d", give=count)])


def test_a_trump_covers_anything_and_greedy_weighs_it_as_any_play():
    rules = [on("4c 4d", trump=True), "suit-lock", "spade-three"]
    assert legal_moves("4c 4d Kc Kh", ["9h", "Th"], False, rules) == ["4c 4d", "Kh", "pass"]
    assert legal_moves("3s 4c 4d", ["JK"], False, rules) == ["3s", "4c 4d", "pass"]
    assert greedy_move("4c 4d Kh", ["Th"], False, rules) == "4c 4d"
    assert greedy_move("4c 4d 9h", ["Th"], True, rules) == "9h"


def test_a_banned_play_cannot_be_made_trump_or_not():
    rules = [on("4c 4d", trump=True, banned=True)]
    assert legal_moves("4c 4d", [], False, rules) == ["4c", "4d"]
    assert legal_moves("4c 4d", ["3c 3d"], False, rules) == ["pass"]


@pytest.mark.parametrize("state", [(False, False), (False, True), (True, False), (True, True)])
def test_rules_that_together_ban_a_single_card_are_refused(state):
    def ban_stops(play, effect):
        effect.banned = effect.stop and (play.revolution, play.inverted) == state

    for use in (options_of, rule_names, lambda rules: legal_moves("4c", rules=rules)):
        with pytest.raises(ValueError, match="ban the single card 8c"):
            use([ban_stops])
        use([ban_stops, "stop=none"])


def test_a_ban_may_be_lifted_or_fall_on_a_card_that_the_deck_lacks():
    options_of([on("4c", banned=True), on("4c", banned=False)])
    options_of([on("JK", banned=True), "jokers=0"])


def test_the_order_is_worked_out_from_the_table_or_else_must_be_given():
    def nine(play, effect):
        if play.count("9") and not play.revolution:
            effect.revolution = effect.back = True

    back = [on("9c", back=True, revolution=True)]
    assert legal_moves("5h Kh", ["9c"], True, back) == ["Kh", "pass"]
    with pytest.raises(ValueError, match="give `inverted`"):
        legal_moves("5h Kh", ["9c"], True, [nine])
    assert legal_moves("5h Kh", ["9c"], True, [nine], inverted=True) == ["5h", "pass"]
    assert greedy_move("5h Kh", ["9c"], True, [nine], inverted=False) == "Kh"
