import pytest

import daifugo_sim as ds
from daifugo_sim.analysis import variations as module
from daifugo_sim.analysis.variations import one_at_a_time, variations
from daifugo_sim.notation.rules import rules_from


def switched(rules, vary):
    rows = one_at_a_time(rules_from(rules), vary)
    return [f"{'+' if row.is_on else '-'}{row.name}: {row.rules}" for row in rows]


@pytest.mark.parametrize(
    ("rules", "vary", "rows"),
    [
        ("pass-lock+skip=5", [], ["-pass-lock: skip=5", "-skip=5: pass-lock"]),
        ("players=5", [], ["-players=5: standard"]),
        ("uecda", [], ["+no-exchange: no-exchange+uecda"]),
        ("uecda+no-exchange", [], ["-no-exchange: uecda"]),
        ("uecda", "uecda", ["-uecda: standard"]),
        ("pass-lock", ["pass-lock", "Pass_Lock=off"], ["-pass-lock: standard"]),
        ("pass-lock", "jack-back", ["+jack-back: jack-back+pass-lock"]),
        ("skip=5", ["skip", "skip=6"], ["-skip=5: standard", "+skip=6: skip=6"]),
        ("stop=none", "stop=8", ["-stop=none: standard"]),
        (None, "jokers", ["+jokers=0: jokers=0", "+jokers=2: jokers=2"]),
        ("jokers=2", "jokers", ["-jokers=2: standard"]),
        ("foul-two+foul-joker", "foul-joker+foul-two", ["-foul-joker+foul-two: standard"]),
        ("foul-two", "foul-joker+foul-two", ["+foul-joker+foul-two: foul-joker+foul-two"]),
        ("foul-two", "foul-two=off+jack-back", ["+foul-two=off+jack-back: jack-back"]),
        ("tycoon+skip=5", "tycoon", ["-tycoon: skip=5"]),
        ("skip=5", "tycoon", ["+tycoon: tycoon+skip=5"]),
    ],
)
def test_each_rule_is_switched_alone(rules, vary, rows):
    assert switched(rules, vary) == rows


def test_the_standard_game_tries_the_house_rules():
    names = ["jack-back", "suit-lock", "spade-three", "fallen-millionaire"]
    assert switched(None, []) == [f"+{name}: {name}" for name in names]


def test_a_rule_that_others_need_has_no_row(monkeypatch):
    def needing_five(**options):
        if "players" not in options:
            raise ds.InputError("That needs five.")
        return ds.Rules(**options)

    monkeypatch.setattr(module, "Rules", needing_five)
    with pytest.warns(UserWarning, match="players=5 cannot go off alone.*That needs five"):
        assert switched("players=5+skip=5", []) == ["-skip=5: players=5"]


@pytest.mark.parametrize(
    ("vary", "sets"),
    [
        (["foul-joker+foul-two"], ["foul-joker+foul-two"]),
        (
            ["foul-joker+foul-two", "pass-lock"],
            ["foul-joker+foul-two", "pass-lock", "pass-lock+foul-joker+foul-two"],
        ),
        (["jokers=2+pass-lock", "jokers=0"], ["jokers=2+pass-lock", "jokers=0"]),
        (["tycoon+skip=5", "president"], ["tycoon+skip=5", "president"]),
        (["tycoon+jokers=0"], ["spade-three+fallen-millionaire+jokers=0+no-sequences"]),
        (["jokers+pass-lock"], ["jokers=0+pass-lock", "pass-lock", "jokers=2+pass-lock"]),
    ],
)
def test_a_sweep_crosses_a_bundle_as_one_rule(vary, sets):
    assert [*map(str, variations(ds.Rules(), vary))] == ["standard", *sets]
