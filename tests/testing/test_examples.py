import json
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

from daifugo_sim.testing import reference
from daifugo_sim.testing.examples import example_positions, is_reachable
from daifugo_sim.testing.reference import DECK, JOKER, Match, describe, legal_moves

KEYS = ("hand", "table", "revolution", "rules")
CASES = list(example_positions(1000))
FIRST_DEAL = [" ".join(DECK[seat::4]) for seat in range(4)]


def play_to(position):
    """A real match, played until it stands at the position.

    Player 0 is the one in turn, and players 1 to 3 lay the table in rotation. Before that, player
    0 sheds spare cards, player 3 makes any revolution, and the lead changes hands by two singles.
    """
    hand, table = position["hand"].split(), position["table"]
    spare = [card for card in DECK if card not in " ".join([*hand, *table]).split()]
    four = []
    if position["revolution"] != sum(map(reference.is_revolution, table)) % 2:
        four = [next(play for play in reference.groups(spare, 4) if JOKER not in play)]
        spare = [card for card in spare if card not in four[0]]
    sizes = [14, 13, 13, 13] if len(hand) == 14 or not table else [13, 14, 13, 13]
    if table:
        leaders = [0] * (len(hand) < sizes[0]) + [3] * len(four) + [1]
    else:
        leaders = [3] * len(four) + [0]

    singles = [card for card in spare if card[0] != "8" and card[0] != "J"]
    tricks, inverted = [], False
    for leader, heir in zip(leaders, [*leaders[1:], None], strict=True):
        if leader == 3:
            tricks.append([(3, four[0])])
            inverted = True
        if heir is not None:
            pair = [singles.pop(0), singles.pop()]
            tricks.append(list(zip((leader, heir), pair[::-1] if inverted else pair, strict=True)))
    last = [(1 + k % 3, play) for k, play in enumerate(table)]
    held = [list(hand), [], [], []]
    for player, play in [turn for trick in [*tricks, last] for turn in trick]:
        held[player] += play.split()
    spare = [card for card in spare if not any(card in cards for cards in held)]
    shed = [[(0, card)] for card in spare[: sizes[0] - len(held[0])]]
    for cards, size in zip(held, sizes, strict=True):
        cards += [spare.pop(0) for _ in range(size - len(cards))]
    tricks = shed + tricks if table else tricks + shed

    def second_hand(deal):
        match = Match([FIRST_DEAL, deal], position["rules"])
        while not any(match.points):
            match.play(max(match.legal_moves(), key=len))
        while match.to_give:  # the tributes go straight back
            match.play(match.record()["hands"][1]["exchange"][2 - match.to_give]["cards"])
        return match

    shift = second_hand(FIRST_DEAL).seat - leaders[0]  # the Beggar leads
    match = second_hand([" ".join(held[(seat - shift) % 4]) for seat in range(4)])
    for trick in [*tricks, last]:
        while match.position()["table"]:
            match.play("pass")
        for player, play in trick:
            while match.seat != (player + shift) % 4:
                match.play("pass")
            match.play(play)
    while match.seat != shift % 4:
        match.play("pass")
    return match


def test_a_real_match_reaches_every_position():
    for case in CASES[:500]:
        position = {key: case[key] for key in KEYS}
        match = play_to(position)
        assert match.position() == position
        assert match.legal_moves() == case["moves"]
        assert is_reachable(position)


@pytest.mark.parametrize(
    ("hand", "table", "revolution"),
    [
        ("", [], False),
        ("3c", ["8c"], False),
        ("3c", ["JK", "3s"], False),
        ("3c", ["9c", "5c"], False),
        ("3c", ["4c 5c"], False),
        ("3c", ["5c 5d 5h 5s", "9c 9d 9h 9s"], False),
        (" ".join(DECK[:14]), [], True),
        (" ".join(DECK[:52:4]), [], True),
    ],
)
def test_unreachable_positions(hand, table, revolution):
    rules = ["spade-three"]
    assert not is_reachable(
        {"hand": hand, "table": table, "revolution": revolution, "rules": rules}
    )


def test_the_rare_is_common():
    seen = Counter()
    for case in CASES:
        hand, table, revolution, rules = (case[key] for key in KEYS)
        plays = [describe(move) for move in case["moves"] if move != "pass"]
        features = {
            "lead": not table,
            "revolution": revolution,
            "14 cards": len(hand.split()) == 14,
            "joker": any(play.has_joker for play in plays),
            "long sequence": any(play.size > 5 for play in plays),
            "four on the table": any(map(reference.is_revolution, table)),
            "lock": reference.locked_suits(table, rules),
            "jack-back": reference.is_inverted(table, False, rules),
            "lone joker": table[-1:] == [JOKER],
        }
        seen.update({name: bool(present) for name, present in features.items()})
    assert min(seen.values()) >= 40, seen
    assert len({tuple(case["rules"]) for case in CASES}) == 16


def test_the_form_is_that_of_the_examples():
    with (Path(__file__).parents[1] / "data" / "moves.jsonl").open(encoding="utf-8") as file:
        example = json.loads(next(file))
    for case in CASES[:50]:
        assert [(k, type(v)) for k, v in case.items()] == [(k, type(v)) for k, v in example.items()]
        assert case["moves"] == legal_moves(*(case[key] for key in KEYS))


def test_the_stream_is_lazy_and_follows_its_seed():
    assert list(islice(example_positions(10**12), 20)) == CASES[:20]
    assert [c["hand"] for c in example_positions(20, seed=1)] != [c["hand"] for c in CASES[:20]]


def test_another_process_gives_the_same_stream_without_hypothesis():
    code = (
        "import json, sys; sys.modules['hypothesis'] = None\n"
        "from daifugo_sim.testing.examples import example_positions\n"
        "print(json.dumps(list(example_positions(100))))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    assert json.loads(output) == CASES[:100]


@pytest.mark.parametrize("rules", [[], ["jack-back", "suit-lock"]])
def test_the_rules_can_be_fixed(rules):
    assert all(case["rules"] == rules for case in example_positions(20, rules=set(rules)))


@pytest.mark.parametrize(("count", "rules"), [(-1, None), (1, ["lock"]), (1, "suit-lock")])
def test_bad_arguments_are_refused_at_once(count, rules):
    with pytest.raises(ValueError, match="must be"):
        example_positions(count, rules=rules)
