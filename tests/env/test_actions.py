import zlib
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.core.rules import OPTIONS, spelt
from daifugo_sim.env import ACTIONS, Spaces, action_of, format_action, parse_action
from daifugo_sim.testing import reference
from tests.env.tables import OTHERS

NUMBERED = (Path(__file__).parents[1] / "data" / "actions.txt").read_text().splitlines()


def test_the_numbering_never_changes():
    """Saved policies depend on it. Line n + 1 of the file is action n."""
    assert [format_action(action) for action in range(len(ACTIONS))] == NUMBERED


def test_every_possible_move_has_one_action():
    assert sorted(NUMBERED) == sorted(["pass", *reference.legal_moves(" ".join(reference.DECK))])


def texts_of(spaces):
    return [spaces.format_action(action) for action in range(len(spaces.actions))]


@pytest.mark.parametrize(
    ("table", "count", "checksum"),
    [
        ("tycoon", 510, 2316498068),
        ("president", 196, 1249847101),
        ("japanese", 7804, 4247151249),
        ("uecda", 2598, 2893207561),
    ],
)
def test_nor_does_that_of_a_named_table(table, count, checksum):
    texts = texts_of(Spaces(table))
    assert (len(texts), zlib.crc32(",".join(texts).encode())) == (count, checksum)


@pytest.mark.parametrize("table", OTHERS[:4] + OTHERS[-5:])
def test_a_table_has_its_own_moves_with_the_standard_ones_first(table):
    spaces, view = Spaces(table), ds.Game(1, rules=table).view()
    texts, deck = texts_of(spaces), " ".join(reference.options_of(table).deck)
    plays = [play for play in reference.legal_moves(deck, rules=table) if len(play.split()) <= 13]
    assert sorted(texts) == sorted({"pass", *plays})
    own = set(texts)
    shared = [text for text in NUMBERED if text in own]
    assert texts[: len(shared)] == shared
    assert [spaces.action_of(move) for move in spaces.actions] == list(range(len(texts)))
    for action in range(0, len(texts), 13):
        assert spaces.parse_action(texts[action]) == action
        assert action_of(spaces.actions[action], view) == action


def test_the_numbering_follows_each_option_that_adds_or_removes_plays():
    """If a new option fails here, `numbering_of` must know of it."""
    hand = "3c 3d 3h 3s 4c 5c 6c JK JK"
    for name, option in OPTIONS.items():
        for value in option.values.to_try if name not in ("players", "jokers", "uecda") else ():
            spaces = Spaces([spelt(name, value), "jokers=2"])
            game = ds.Game.from_position([hand, "7c", "8c", "9c"], rules=spaces.rules)
            held = spaces.actions[ds.cards(spaces.actions) & ~game.view().hand == 0]
            assert sorted(map(ds.format_move, held[1:])) == sorted(game.legal_moves())


def test_a_play_that_the_table_lacks_has_no_action():
    view = ds.Game(1, rules="president").view()
    for call in (
        lambda: parse_action("JK JK"),
        lambda: action_of(ds.parse_move("JK"), view),
        lambda: Spaces("tycoon").parse_action("3c 4c 5c"),
    ):
        with pytest.raises(ds.InputError, match="no action at this table"):
            call()
    with pytest.raises(TypeError, match="'tycoon' is no view"):
        action_of(ds.PASS, "tycoon")
    with pytest.raises(ds.InputError, match="from 0 to 509"):
        Spaces("tycoon").format_action(510)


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
