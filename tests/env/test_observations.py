import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.env import OBSERVATION, observe
from daifugo_sim.notation.rules import rules_of


def bits(number, count=53):
    return [number >> bit & 1 for bit in range(count)]


def fields_of(view):
    """What the docs say that each field holds."""
    table = view.table
    fields = {name: bits(getattr(view, name)) for name in ("hand", "unseen", "gave", "received")}
    for name in ("revolution", "jack_back", "inverted", "to_give", "hand_number", "hand_count"):
        fields[name] = [getattr(view, name)]
    seats = [(view.seat + place) % 4 for place in range(4)]
    for name in ("counts", "passed", "titles", "finished", "points"):
        fields[name] = [getattr(view, name)[seat] for seat in seats]
    return fields | {
        "table": bits(ds.cards(table)),
        "locked_suits": bits(view.locked_suits, 4),
        "rules": list(view.rules),
        "table_rank": [ds.rank(table)],
        "table_size": [ds.size(table)],
        "table_is_sequence": [ds.is_sequence(table)],
        "table_seat": [seat == view.table_seat for seat in seats],
    }


def read(observation):
    return {name: observation[place].tolist() for name, place in OBSERVATION.items()}


def test_each_field_is_that_of_the_view():
    random, used = np.random.default_rng(0), set()
    for rules in (3, 5, 15, 16):
        game = ds.Game(rules, rules=rules_of(rules), hands=3)
        while not game.over:
            view = game.view(int(random.integers(4)))
            fields = fields_of(view)
            assert read(observe(view)) == fields
            used |= {name for name, values in fields.items() if any(values)}
            game.play(random.choice(game.legal_moves()).item())
    assert used >= OBSERVATION.keys() - {"revolution"}  # which is rare, and tested below


def test_hidden_cards_change_nothing():
    hands, swapped = ["3c 9d", "5h JK", "6s Kc", "7d"], ["3c 9d", "6s 7d", "5h Kc", "JK"]
    games = [ds.Game.from_position(each, revolution=True) for each in (hands, swapped)]
    first, second = (read(observe(game.view(0))) for game in games)
    assert first == second == fields_of(games[0].view(0))
    assert first["revolution"] == [1]


def test_the_first_card_of_a_gift_moves_from_hand_to_gave():
    game = ds.Game(1)
    while not game.view().to_give:
        with pytest.raises(ds.InputError, match="when two are to be given"):
            observe(game.view(), game.view().hand & -game.view().hand)
        game.play(game.legal_moves()[-1])
    view = game.view()
    card = view.hand & -view.hand
    changes = {"hand": bits(view.hand ^ card), "gave": bits(card), "to_give": [1]}
    assert read(observe(view, card)) == fields_of(view) | changes
    for wrong in (view.hand, view.unseen & -view.unseen):
        with pytest.raises(ds.InputError, match="one card of the hand"):
            observe(view, wrong)
