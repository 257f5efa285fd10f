import functools
import itertools

import numpy as np
import pytest

import daifugo_sim as ds
from daifugo_sim.core.rules import OPTIONS, spelt
from daifugo_sim.env import OBSERVATION, Spaces, observe
from daifugo_sim.view.view import table_of
from tests.env.tables import CHOICES, OTHERS, RELEASED

RANKS = "3456789TJQKA2"
CHOSEN = ("bomb", "give", "discard")
SWITCHES = "no_sequences big_groups no_revolution no_overlap equal_covers pass_lock quiet_sequences"


spaces_of = functools.cache(Spaces)


def bits(number, count):
    return [number >> bit & 1 for bit in range(count)]


def cards(held):
    return [*bits(held, 52), ds.format_cards(held).count("JK")]


@functools.cache
def options_in(rules):
    fields = {name: [rules[name]] for name in ("players", "jokers", "sequence_revolution")}
    for name in ("stop", "reverse", "skip"):
        fields[name] = [rank in rules[name] for rank in RANKS]
    return fields | {
        "sequence_jokers": [["any", "inner", "none", "beyond"].index(rules.sequence_jokers) % 3],
        "leader": [["beggar", "millionaire", "opener"].index(rules.leader)],
        "opener": [0 if rules.opener == "drawn" else ds.parse_cards(rules.opener).bit_length() - 1],
        "switches": [rules[name] for name in SWITCHES.split()],
        "fouls": [rules[f"foul_{name}"] for name in ("joker", "eight", "spade_three", "two")],
    }


def format_3_of(view, rules, from_own_seat):
    usual = rules.points or [*range(rules.players)][::-1]
    switches = [rules.sequence_jokers == "beyond", rules.opener == "drawn"]
    trades = [*rules.exchange[: rules.players // 2], 0, 0][:3]
    fields = {name: [rank in rules[name] for rank in RANKS] for name in CHOSEN} | {
        "more_switches": [rules.rank_lock, rules.partial_lock, rules.completion, *switches],
        "place_points": [*usual],
        "final_points": [*(rules.final_points or usual)],
        "exchange": [0, 0, 0] if rules.no_exchange else trades,
        "blind": [rules.blind],
        "rank_locked": [view.rank_locked],
        "pile": bits(table_of(view).pile, 4),
    }
    if not any(any(fields[name]) for name in CHOSEN):
        return fields
    for name in ("handed_on", "discarded"):
        fields[name] = [bit for held in from_own_seat(getattr(view, name)) for bit in cards(held)]
    tasks = [view.task == name for name in CHOSEN]
    return fields | {"handed_in": cards(view.handed_in), "task": tasks, "owed": [*view.owed]}


def fields_of(view, rules=None):
    """What the docs say that each field holds."""
    table, spaces = view.table, spaces_of(rules)
    rules = spaces.rules
    fields = {name: cards(getattr(view, name)) for name in ("hand", "unseen", "gave", "received")}
    for name in ("revolution", "jack_back", "inverted", "to_give", "hand_number", "hand_count"):
        fields[name] = [getattr(view, name)]

    def from_own_seat(values):
        return [*values[view.seat :], *values[: view.seat]]

    for name in ("counts", "passed", "titles", "finished", "points"):
        fields[name] = from_own_seat(getattr(view, name))
    if spaces.format == 3:
        fields |= format_3_of(view, rules, from_own_seat)
    if spaces.format >= 2:
        waiting = from_own_seat(view.waiting)
        fields |= options_in(rules) | {"waiting": waiting, "direction": [view.direction]}
    if rules.uecda:
        since = itertools.takewhile(lambda move: move == ds.PASS, view.turns[::-1, 1])
        fields["passes_in_a_row"] = [len(list(since))]
        fields["declared_suit"] = bits(ds.suits(table) ^ ds.suits(ds.cards(table)), 4)
    return fields | {
        "table": cards(ds.cards(table)),
        "locked_suits": bits(view.locked_suits, 4),
        "rules": list(view.rules)[:5],
        "table_rank": [ds.rank(table)],
        "table_size": [ds.size(table)],
        "table_is_sequence": [ds.is_sequence(table)],
        "table_seat": from_own_seat(np.arange(rules.players) == view.table_seat),
    }


def read(observation, rules=None):
    spaces = spaces_of(rules)
    assert ((spaces.low <= observation) & (observation <= spaces.high)).all()
    return {name: observation[place].tolist() for name, place in spaces.fields.items()}


def test_the_order_of_the_fields_never_changes():
    """Saved policies depend on it. A new option may add a field only at the tables that have it."""
    starts = {name: place.start for name, place in Spaces("players=5").fields.items()}
    assert ", ".join(f"{name} {start}" for name, start in starts.items()) == (
        "hand 0, table 53, unseen 106, gave 159, received 212, locked_suits 265, rules 269, "
        "table_rank 274, table_size 275, table_is_sequence 276, revolution 277, jack_back 278, "
        "inverted 279, to_give 280, hand_number 281, hand_count 282, counts 283, table_seat 288, "
        "passed 293, titles 298, finished 303, points 308, waiting 313, direction 318, "
        "players 319, jokers 320, sequence_jokers 321, leader 322, sequence_revolution 323, "
        "opener 324, stop 325, reverse 338, skip 351, switches 364, fouls 371"
    )
    assert [len(Spaces(f"tycoon+players={n}").low) for n in (3, 4, 5, 6)] == [361, 368, 375, 382]
    assert [*Spaces("uecda").fields.items()][-2:] == [
        ("declared_suit", slice(375, 379)),
        ("passes_in_a_row", slice(379, 380)),
    ]
    third = [(name, place.start) for name, place in Spaces(CHOICES).fields.items()][-15:]
    assert ", ".join(f"{name} {start}" for name, start in third) == (
        "give 368, discard 381, bomb 394, more_switches 407, place_points 412, final_points 416, "
        "exchange 420, blind 423, rank_locked 424, pile 425, handed_in 429, handed_on 482, "
        "discarded 694, task 906, owed 909"
    )
    assert OBSERVATION.items() <= Spaces("japanese").fields.items()
    assert all(Spaces(table).fields == OBSERVATION for table in RELEASED)


def test_each_option_alone_gives_its_own_format_and_fields():
    names = [spelt(name, value) for name, row in OPTIONS.items() for value in row.values.to_try]
    for name in [*names, "stop=none", "reverse=2", "skip=3", "opener=2s"]:
        view = ds.Game(1, rules=name).view()
        assert read(observe(view), name) == fields_of(view, name)


def test_each_field_is_that_of_the_view():
    random, used = np.random.default_rng(0), set()
    for seed, rules in enumerate(
        [*(RELEASED[n] for n in (3, 5, 15, 16)), *OTHERS[1:3], *OTHERS[-7:], "uecda", "uecda"]
    ):
        game = ds.Game(seed, rules=rules, hands=2)
        while not game.over:
            view = game.view(int(random.integers(game.rules.players)))
            fields = fields_of(view, rules)
            assert read(observe(view), rules) == fields
            used |= {name for name, values in fields.items() if any(values)}
            game.play(random.choice(game.legal_moves()).item())
    assert used | {"revolution"} == {
        *Spaces("uecda").fields,
        *Spaces(CHOICES).fields,
    }  # that is rare


def test_hidden_cards_change_nothing():
    hands, swapped = ["3c 9d", "5h JK", "6s Kc", "7d"], ["3c 9d", "6s 7d", "5h Kc", "JK"]
    games = [ds.Game.from_position(each, revolution=True) for each in (hands, swapped)]
    first, second = (read(observe(game.view(0))) for game in games)
    assert first == second == fields_of(games[0].view(0))
    assert first["revolution"] == [1]


def test_nor_does_it_matter_who_has_the_jokers():
    deals = [["JK 9d", "5h JK", "6s"], ["JK 9d", "5h 6s", "JK"]]
    deals += [["9d", "JK JK", "6s"], ["9d", "6s JK", "JK"]]
    games = [ds.Game.from_position(hands, rules="tycoon") for hands in deals]
    seen = [read(observe(game.view(0)), game.rules) for game in games]
    assert seen[0] == seen[1] == fields_of(games[0].view(0), games[0].rules)
    assert seen[2] == seen[3] == fields_of(games[2].view(0), games[2].rules)


@pytest.mark.parametrize(("players", "most"), [(3, 20), (4, 16), (5, 13), (6, 11)])
def test_the_bound_on_a_hand_is_reached_with_a_tribute(players, most):
    spaces, counts = Spaces(ds.Rules(players=players, jokers=2)), []
    game = ds.Game(1, rules=spaces.rules, hands=8)
    while not game.over and most not in counts:
        counts += game.view().counts
        game.play(game.ask("greedy"))
    assert max(counts) == most == spaces.high[spaces.fields["counts"].start]


def test_the_first_card_of_a_gift_moves_from_hand_to_gave():
    game = ds.Game(1)
    while not game.view().to_give:
        with pytest.raises(ds.InputError, match="fewer than are to be given"):
            observe(game.view(), game.view().hand & -game.view().hand)
        game.play(game.legal_moves()[-1])
    view = game.view()
    card = view.hand & -view.hand
    changes = {"hand": cards(view.hand ^ card), "gave": cards(card), "to_give": [1]}
    assert read(observe(view, card)) == fields_of(view) | changes
    for wrong in (view.hand, view.unseen & -view.unseen):
        with pytest.raises(ds.InputError, match="cards of the hand"):
            observe(view, wrong)
