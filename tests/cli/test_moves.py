import pytest


@pytest.mark.parametrize(
    ("arguments", "moves"),
    [
        ("--hand '6h 5h joker'", "5h, 6h, JK, 5h JK, 6h JK, JK 5h 6h, 5h 6h JK"),
        ("--hand '4c 9c 9d' --table 5c", "pass, 9c, 9d"),
        ("--hand '4c 9c 9d' --table 5c --revolution", "pass, 4c"),
        ("--hand '4c 9c 9d' --table 3c --table 5c --rule suit-lock", "pass, 9c"),
        ("--hand '4c Kd' --table Jc --table 9h --rule jack-back", "pass, 4c"),
        ("--hand '4c 4d 4h JK' --table '9c 9d 9h 9s' --revolution", "pass, 4c 4d 4h JK"),
    ],
)
def test_it_lists_the_legal_moves_one_a_line(daifugo, arguments, moves):
    assert daifugo(f"moves {arguments}") == (0, moves.replace(", ", "\n") + "\n", "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Missing option '--hand'"),
        ("--hand ''", "1 to 14 cards, not 0"),
        ("--hand '3c 3d 3h 3s 4c 4d 4h 4s 5c 5d 5h 5s 6c 6d 6h'", "not 15"),
        ("--hand '3c 3c'", "3c is there twice"),
        ("--hand 3c --table 3c", "3c is there twice"),
        ("--hand 3c --table '4c 4d' --table '4c JK'", "4c is there twice"),
        ("--hand 3x", "'3x' is not a card"),
        ("--hand 3c --table 9c --table 5c", "5c is not stronger than 9c"),
        ("--hand 3c --table 5c --table '9c 9d'", "can only be covered by a single card"),
        ("--hand 3c --table 4c --table 5c --table 6d --rule suit-lock", "lock on clubs"),
        ("--hand 3c --table 8c", "8c clears it"),
        ("--hand 3c --table JK --table 3s --rule spade-three", "3s clears it"),
        ("--hand 3c --table JK --table 3s", "does not cover the lone joker"),
        ("--hand 3c --table pass", "Leave the passes out"),
        ("--hand 3c --table '6h JK 5h'", "two meanings"),
        ("--hand 3c --rule lock", "Unknown rule 'lock'"),
    ],
)
def test_an_impossible_position_gets_one_line(daifugo, arguments, message):
    status, out, err = daifugo(f"moves {arguments}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
