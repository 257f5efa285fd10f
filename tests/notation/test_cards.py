import unicodedata

import numpy as np
import pytest
from hypothesis import given

import daifugo_sim as ds
from daifugo_sim.testing import hands, reference


def test_a_card_is_bit_four_times_rank_plus_suit():
    assert [ds.parse_cards(card) for card in reference.DECK] == [1 << bit for bit in range(53)]
    assert ds.parse_cards("JK") == ds.JOKER


def test_each_picture_is_the_card_that_unicode_names():
    ranks = "THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE TWO"
    suits = ["CLUBS", "DIAMONDS", "HEARTS", "SPADES"]
    names = [f"PLAYING CARD {rank} OF {suit}" for rank in ranks.split() for suit in suits]
    assert [ds.parse_cards(unicodedata.lookup(n)) for n in names] == [1 << n for n in range(52)]


@given(hands())
def test_any_hand_is_read_with_its_suits_first_and_no_spaces(hand):
    typed = "".join(card if card == "JK" else card[::-1].upper() for card in hand.split())
    assert ds.format_cards(ds.parse_cards(typed.replace("T", "10"))) == hand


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
        *(
            (typed, "3s")
            for typed in ["♠3", "S3", "s3", "S03", "🂣", "スペード3", "すぺーどの３", "S-3"]
        ),
        *((typed, "JK") for typed in ["Jo", "JKR", "🃏", "🃟", "ジョーカー", "ｼﾞｮｰｶｰ"]),
        *((typed, "3h 3s") for typed in ["3♠、3♥", "3♠3♥", "♠3♥3", "[S3, H3]", "3s・H3", "🂳🂣"]),
        *((typed, "pass") for typed in ["パス", "ぱす", "ﾊﾟｽ", "[pass]"]),
        ("D10", "Td"),
        ("SJ", "Js"),
        ("C1 ダイヤA ハートのエース 🂡", "Ac Ad Ah As"),
        ("H11H12H13", "Jh Qh Kh"),
        ("クラブ9クラブ10ジョーカー", "9c Tc JK"),
        ("JoS10SJ", "JK Ts Js"),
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
        ("3c4", ds.MalformedError, "spaces between"),
        ("3cc4", ds.MalformedError, "'3cc4' is not a card"),
        ("♠Ｘ", ds.MalformedError, "'♠Ｘ' is not a card"),
        ("S14", ds.MalformedError, "'S14' is not a card"),
        ("🂬", ds.MalformedError, "'🂬' is not a card"),
        ("♥6 Jo ♥5", ds.AmbiguousError, "'♥6 Jo ♥5' has two meanings"),
        ("pass 3c", ds.MalformedError, "'pass' is not a card"),
        ("3c 3C", ds.MalformedError, "3c is there twice"),
        ("JK joker jo", ds.MalformedError, "JK is there three times"),
        ("7c 7d 8h JK", ds.IllegalMoveError, "rule P2"),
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
