from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.env import ACTIONS, action_of, format_action, parse_action
from daifugo_sim.testing import reference

NUMBERED = (Path(__file__).parents[1] / "data" / "actions.txt").read_text().splitlines()


def test_the_numbering_never_changes():
    """Saved policies depend on it. Line n + 1 of the file is action n."""
    assert [format_action(action) for action in range(len(ACTIONS))] == NUMBERED


def test_every_possible_move_has_one_action():
    assert sorted(NUMBERED) == sorted(["pass", *reference.legal_moves(" ".join(reference.DECK))])


def test_text_and_moves_lead_back_to_their_action():
    numbers = list(range(len(ACTIONS)))
    assert [parse_action(text) for text in NUMBERED] == numbers
    assert [action_of(move) for move in ACTIONS] == numbers


@pytest.mark.parametrize("action", [-1, len(ACTIONS)])
def test_a_number_out_of_range_is_refused(action):
    with pytest.raises(ds.InputError, match="action must be from 0 to 2,314"):
        format_action(action)


@pytest.mark.parametrize("move", [-1, ds.parse_cards("3c 5d"), 2**62])
def test_what_is_no_move_has_no_action(move):
    with pytest.raises(ds.InputError, match="Only a play or the pass"):
        action_of(move)


def test_the_table_of_actions_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        ACTIONS[0] = 1
