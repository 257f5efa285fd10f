import pytest

import daifugo_sim as ds
from daifugo_sim.env import Spaces
from daifugo_sim.external.uecda.cells import cells_of_move, move_in
from daifugo_sim.external.uecda.dialects import DIALECTS


def read(marks):
    values = [marks.get(divmod(cell, 15), 0) for cell in range(120)]
    content = b"".join(value.to_bytes(4, "big", signed=True) for value in values)
    try:
        return ds.format_move(move_in(DIALECTS[20070].cells_in(content)))
    except ds.IllegalMoveError as error:
        return error.reason


@pytest.mark.parametrize("version", DIALECTS)
def test_every_move_survives_the_wire(version):
    dialect, moves = DIALECTS[version], Spaces("uecda").actions.tolist()
    assert [move_in(dialect.cells_in(dialect.table(cells_of_move(m)))) for m in moves] == moves


@pytest.mark.parametrize(
    ("marks", "meaning"),
    [
        ({(3, 3): 1, (1, 3): 2}, "5c JK=5h"),
        ({(1, 0): 2, (1, 1): 1, (1, 2): 1}, "JK 3h 4h"),
        ({(0, 12): 1, (0, 13): 1, (0, 14): 2}, "As 2s JK"),
        ({(row, 6): 1 + (row == 4) for row in range(5)}, "8c 8d 8h 8s JK"),
        ({(2, 7): 2}, "JK"),
        ({(5, 3): 1}, "pass"),
        ({(4, 1): 2}, "JK, with the joker at [4][1], is neither a group nor a sequence"),
        ({(3, 3): 1, (4, 3): 2}, "5c JK, with the joker at [4][3], is neither"),
        ({(3, 3): 1, (3, 4): 1}, "5c 6c is neither"),
        ({(3, 0): 1}, "The table has a 1 at [3][0]"),
        ({(3, 3): -1}, "The table has a -1 at [3][3]"),
        ({(3, 3): 2, (2, 3): 2}, "The table has a second joker at [3][3]"),
    ],
)
def test_what_a_table_means(marks, meaning):
    assert read(marks).startswith(meaning)


@pytest.mark.parametrize("start", [b"000a000000000FF", b"0000000000000C8", b"\xff" * 15])
def test_bad_hex_is_an_illegal_play(start):
    with pytest.raises(ds.IllegalMoveError, match="The table has"):
        move_in(DIALECTS[20140].cells_in(start + b"0" * 18))
