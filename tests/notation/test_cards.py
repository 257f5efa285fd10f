import numpy as np
import pytest
from hypothesis import given

import daifugo_sim as ds
from daifugo_sim.testing import hands, reference


def test_a_card_is_bit_four_times_rank_plus_suit():
    assert [ds.parse_cards(card) for card in reference.DECK] == [1 << bit for bit in range(53)]
    assert ds.parse_cards("JK") == ds.JOKER


@given(hands())
def test_cards_come_back_in_written_order(hand):
    assert ds.format_cards(ds.parse_cards(" ".join(hand.split()[::-1]))) == hand


def test_every_play_comes_back_as_it_was_written():
    kinds = (reference.groups, reference.sequences)
    plays = [play for n in range(1, 14) for kind in kinds for play in kind(reference.DECK, n)]
    moves = [ds.parse_move(play) for play in plays]
    assert [ds.format_move(move) for move in np.array(moves)] == plays
    for play, move in zip(map(reference.describe, plays), moves, strict=True):
        assert (ds.is_sequence(move), ds.size(move), ds.rank(move)) == play[:3]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("tH", "Th"),
        ("10h 10S", "Th Ts"),
        ("3♣ 3♦ 3♥ 3♠", "3c 3d 3h 3s"),
        ("3♧ 3♢ 3♡ 3♤", "3c 3d 3h 3s"),
        ("3♥\ufe0f 3♠\ufe0e", "3h 3s"),
        ("Joker", "JK"),
        ("jk, 9d", "9d JK"),
        ("  5c,5d ,\t5h ", "5c 5d 5h"),
        ("７ｈ\u3000７ｓ", "7h 7s"),
        ("7h 5h 6h", "5h 6h 7h"),
        ("JK 7h 5h", "5h JK 7h"),
        ("Ah 2h JK", "JK Ah 2h"),
        ("JK 3h 4h", "3h 4h JK"),
        ("joker 5H 6♥", "JK 5h 6h"),
        (" PASS ", "pass"),
    ],
)
def test_other_spellings_are_read(typed, written):
    assert ds.format_move(ds.parse_move(typed)) == written


@pytest.mark.parametrize(
    ("typed", "kind", "message"),
    [
        ("6h JK 5h", ds.AmbiguousError, "'JK 5h 6h' or '5h 6h JK'"),
        ("", ds.MalformedError, "cannot be empty"),
        ("1h", ds.MalformedError, "'1h' is not a card"),
        ("3c4c", ds.MalformedError, "spaces between"),
        ("pass 3c", ds.MalformedError, "'pass' is not a card"),
        ("3c 3C", ds.MalformedError, "3c is there twice"),
        ("JK joker", ds.MalformedError, "JK is there twice"),
        ("7c 7d 7h 7s JK", ds.IllegalMoveError, "rule P1"),
        ("3c 4c", ds.IllegalMoveError, "rule P2"),
        ("Ac 2c 3c", ds.IllegalMoveError, "rule P2"),
        ("3c 4d 5c", ds.IllegalMoveError, "rule P2"),
        ("3c 6c JK", ds.IllegalMoveError, "rule P2"),
        (3, TypeError, "must be text"),
    ],
)
def test_what_is_no_move_says_why(typed, kind, message):
    with pytest.raises(kind, match=message):
        ds.parse_move(typed)
