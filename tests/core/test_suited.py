"""Cards by suit against the reference, as plain integers."""

from hypothesis import example, given, settings

import daifugo_sim as ds
from daifugo_sim.core.cards import DECK
from daifugo_sim.core.suited.options import options_for
from daifugo_sim.core.suited.plays import by_suit, move_of, play_of, without
from daifugo_sim.core.suited.uniform import count_plays, nth_play
from daifugo_sim.env import ACTIONS
from daifugo_sim.notation.positions import table_after
from daifugo_sim.notation.rules import rule_bits
from daifugo_sim.testing import positions, reference

WHOLE_SUIT = " ".join(f"{rank}h" for rank in reference.RANKS) + " JK"


def test_every_move_has_a_play_that_takes_its_cards():
    for move in ACTIONS.tolist():
        assert move_of(play_of(move)) == move
        assert without(by_suit(DECK), play_of(move)) == by_suit(DECK ^ ds.cards(move))


@settings(max_examples=400)
@given(positions())
@example({"hand": WHOLE_SUIT, "table": [], "revolution": False, "rules": []})
def test_randoms_numbering_has_each_legal_move_once(position):
    hand, rules = ds.parse_cards(position["hand"]), rule_bits(position["rules"])
    table = table_after(position["table"], position["revolution"], rules, hand)[0]
    options = options_for(by_suit(hand), play_of(table.top).code, table, rules)
    moves = [move_of(nth_play(options, number)) for number in range(count_plays(options))]
    assert sorted(moves) == sorted(map(ds.parse_move, reference.legal_moves(**position)))
