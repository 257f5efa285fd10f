import pytest

import daifugo_sim as ds
from daifugo_sim.notation.rules import rule_bits, rules_of


def test_every_rule_set_survives_its_names():
    for bits in range(32):
        rules = rules_of(bits)
        assert rule_bits(rules) == rule_bits(rules.names) == rule_bits(str(rules)) == bits


def test_names_in_any_case_and_order():
    rules = ds.Game(1, rules=["Suit_Lock", "jack-back", "jack-back"]).rules
    assert rules == ds.Rules(jack_back=True, suit_lock=True)
    assert (str(rules), str(ds.Rules())) == ("jack-back+suit-lock", "standard")


def test_bad_rules_are_refused():
    with pytest.raises(ValueError, match="Did you mean jack-back"):
        rule_bits("jackback")
    with pytest.raises(TypeError, match="list of rule names"):
        rule_bits({"jack-back": False})
    with pytest.raises(TypeError, match="True or False"):
        ds.Rules(jack_back="off")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("shibari", "suit-lock"),
        ("縛り", "suit-lock"),
        ("miyako-ochi", "fallen-millionaire"),
        ("Miyako Ochi", "fallen-millionaire"),
        ("11-back", "jack-back"),
        ("スペ3", "spade-three"),
    ],
)
def test_a_japanese_name_leads_to_its_rule(typed, meant):
    with pytest.raises(ds.InputError, match=rf"Did you mean {meant}\?"):
        rule_bits(typed)
