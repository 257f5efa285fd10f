import pytest

import daifugo_sim as ds
from daifugo_sim.testing.reference import rule_names

TYCOON = "spade-three fallen-millionaire jokers=2 no-sequences"
EVERY_OPTION = (
    "jack-back suit-lock spade-three fallen-millionaire no-exchange players=3 jokers=0"
    " no-sequences sequence-jokers=none big-groups no-revolution sequence-revolution=13 no-overlap"
    " equal-covers pass-lock stop=none reverse=9 skip=5 quiet-sequences opener=Ts leader=opener"
    " foul-joker foul-eight foul-spade-three foul-two give=7 discard=T bomb=Q rank-lock"
    " partial-lock completion points=2,1,0 final-points=1000,0,-1000 exchange=3,2,1 blind=12"
)
DEFAULTS = (
    "players=4 jokers=1 sequence-jokers=any sequence-revolution=none stop=8 reverse=none skip=none"
    " opener=3d leader=beggar pass-lock=off give=none points=none final-points=none exchange=2,1"
    " blind=0"
)


@pytest.mark.parametrize(
    ("rules", "names"),
    [
        (EVERY_OPTION.split()[::-1], EVERY_OPTION),
        (DEFAULTS.split(), ""),
        ("standard", ""),
        (ds.Rules(), ""),
        (ds.Rules(suit_lock=True, jack_back=True), "jack-back suit-lock"),
        ("pass-lock=on+pass-lock", "pass-lock"),
        ("stop=82+stop=28+skip=aj3+opener=tS", "stop=28 skip=3JA opener=Ts"),
        ("opener=drawn+sequence-jokers=beyond", "sequence-jokers=beyond opener=drawn"),
        ("exchange=1,0+exchange=1", "exchange=1"),
        ("exchange=0,0,0", "exchange=0"),
        ("exchange=0,2,0", "exchange=0,2"),
        ("exchange=2,1,0", ""),
        ("tycoon", TYCOON),
        ("skip=5+tycoon", TYCOON + " skip=5"),
        ("jokers=1+tycoon+spade-three=off", "fallen-millionaire no-sequences"),
        (
            "tycoon+president+jokers=1",
            "spade-three fallen-millionaire no-sequences no-revolution equal-covers stop=none"
            " opener=3c leader=millionaire",
        ),
    ],
)
def test_names_are_made_canonical(rules, names):
    assert rule_names(rules) == names.split()


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("pass_lock", "unknown rule 'pass_lock'"),
        ("tycoon=on", "unknown rule"),
        ("players=7", "players must be one of 3, 4, 5, 6, not '7'"),
        ("players", "players must be one of"),
        ("pass-lock=1", "one of off, on"),
        ("sequence-revolution=2", "none, 3, 4"),
        ("opener=JK", "opener must be one of 3c"),
        ("stop", "stop must be none or letters"),
        ("skip=10", "skip must be none or letters"),
        ("bomb", "bomb must be none or letters"),
        ("blind=13", "blind must be one of 0, 1"),
        ("points=3,2,1", "points must have a number for each of 4 players"),
        ("players=3+final-points=3,2,1,0", "final-points must have a number for each of 3"),
        ("points=3,1,2,0", "never rise"),
        ("points=1,1,1,1", "not be all equal"),
        ("points=1001,2,1,0", "from -1000 to 1000"),
        ("points=3,2,1,0.5", "whole numbers"),
        ("exchange=4", "from 0 to 3"),
        ("exchange", "from 0 to 3"),
        ("exchange=1,1,1,0", "at most three"),
        ("players=4+players=5", "players must be given one value, not both 4 and 5"),
        ("pass-lock+pass-lock=off", "both on and off"),
        ("tycoon+president", "jokers must be given one value"),
    ],
)
def test_bad_names_are_refused(rules, message):
    with pytest.raises(ValueError, match=message):
        rule_names(rules)
