"""The reference, the plain loop and the lanes play one game at every table."""

import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daifugo_sim as ds
from daifugo_sim.core.rules import OPTIONS, spelt
from daifugo_sim.loops.lanes import answers, loop, refill
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.notation.setup import setup_from
from daifugo_sim.run.signature import signature_under
from daifugo_sim.testing import example_positions, matches, own_rules, reference, signature, tables
from tests.core import agreeing

DATA = Path(__file__).parents[1] / "data"
RECORDS = [
    *ds.read_records(DATA / "table-records.jsonl"),
    *ds.read_records(DATA / "more-records.jsonl"),
]
POSITIONS = list(ds.read_records(DATA / "more-moves.jsonl"))
CHOSEN = {  # values that come up often and meet each other, where there are too many to try
    "sequence-revolution": [3],
    "stop": ["none", "59"],
    "reverse": ["589J"],
    "skip": ["589J"],
    "opener": ["2s", "drawn"],
    "give": ["578J"],
    "discard": ["589"],
    "bomb": ["59J"],
    "points": [(6, 1, 1, -2)],
    "final-points": [(900, 0, -5, -5)],
    "exchange": [(3, 0, 1), (0, 2)],
    "blind": [7],
}
SETTINGS = [
    spelt(name, value)
    for name, option in OPTIONS.items()
    for value in CHOSEN.get(name, option.values.to_try)
    if value != option.default and name != "uecda"  # which stands alone
]
LINEUP = ["random", "greedy", agreeing.by_history, agreeing.choosing_by_history] * 2


def check_table(rules, seed):
    setup = setup_from(seed, rules, 2)
    rules = setup.rules
    agreeing.assert_loops_agree(LINEUP, setup, 0, 60)
    game = ds.replay(LINEUP[: setup.players], seed=seed, rules=rules, hands=2)
    agreeing.follow_in_the_reference(game.to_record(), rules)
    for case in example_positions(2, seed, rules):
        agreeing.check_position(case, rules)


def test_the_settings_leave_no_option_out():
    assert {each.partition("=")[0] for each in SETTINGS} == {*OPTIONS} - {"uecda"}


@pytest.mark.parametrize("first", SETTINGS[:-1])
def test_every_pair_of_options(first):
    for second in SETTINGS[SETTINGS.index(first) + 1 :]:
        if first.partition("=")[0] != second.partition("=")[0]:
            pair = [first, second]
            if first.startswith("players=") and "points=" in second:  # one for each player
                pair[1] = ",".join((second + ",-7,-9").split(",")[: int(first[-1])])
            check_table(pair, zlib.crc32(f"{first} {second}".encode()))


@given(tables(), st.integers(0, 2**32))
def test_whole_tables(rules, seed):
    assert list(ds.Game(rules=rules).rules.names) == reference.rule_names(rules)
    check_table(rules, seed)


@settings(max_examples=settings().max_examples * 2 // 3)
@given(tables().flatmap(lambda rules: matches(rules, hands=2)))
def test_the_engine_follows_the_references_stacked_matches(record):
    agreeing.follow_in_the_engine(record)


OWN_TABLES = st.tuples(tables(), st.lists(own_rules(), min_size=1, max_size=3)).map(
    lambda parts: rules_from([*parts[0], *parts[1]])
)


@settings(max_examples=settings().max_examples * 2 // 3)
@given(OWN_TABLES, st.integers(0, 2**32), st.data())
def test_rules_of_ones_own(rules, seed, data):
    check_table(rules, seed)
    agreeing.follow_in_the_engine(data.draw(matches(rules, hands=1)), rules)


@pytest.mark.parametrize("case", POSITIONS, ids=lambda case: "+".join(case["rules"])[:40])
def test_the_example_positions(case):
    assert sorted(ds.moves(**{key: case[key] for key in agreeing.KEYS})) == sorted(case["moves"])
    agreeing.check_position(case)


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: "+".join(record["rules"])[:40])
def test_the_example_records(record):
    names = reference.rule_names(record["rules"])
    agreeing.follow_in_the_engine({"format": 2} | record | {"rules": names})
    assert ds.verify(record)


@pytest.mark.parametrize("players", [3, 6])
@pytest.mark.parametrize(
    "more", [[], ["give=37", "discard=T", "bomb=4Q", "partial-lock", "rank-lock"]]
)
def test_the_loops_agree_through_rare_positions(players, more):
    rules = [
        "japanese",
        f"players={players}",
        "skip=5",
        "reverse=9",
        "sequence-revolution=4",
        *more,
    ]
    agreeing.assert_loops_agree(LINEUP, setup_from(1, rules, 5, "fixed"), 0, 4000)


def test_the_loop_for_any_table_plays_the_first_tables_too(monkeypatch):
    for module in (loop, answers, refill):
        monkeypatch.setattr(module, "for_standard_rules", module.for_any_rules)
    assert signature() == 575510314


def test_a_seed_keeps_its_matches_at_the_other_tables():
    """Saved runs hold these numbers, and would not resume under others."""
    tables = ["tycoon", "president", "japanese+players=3", "players=6+jokers=2+skip=5+reverse=9"]
    tables.append("uecda")
    assert [signature_under(rules_from(each)) for each in tables] == [
        724612630,
        3769963672,
        4144250930,
        655789169,
        924816787,
    ]


def test_bans_alone_leave_greedy_the_references_moves():
    def no_triples(play, effect):
        effect.banned = play.size == 3 or (play.size == 2 and play.inverted)

    check_table([no_triples, "japanese+give=7"], 1)
