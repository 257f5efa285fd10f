import copy
import dataclasses
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import daifugo_sim as ds
from daifugo_sim.core.rules import NAMED_RULE_SETS, OPTIONS, switched_on
from daifugo_sim.notation.rules import rules_from
from daifugo_sim.run.signature import COVERED

ROOT = Path(__file__).parents[2]
TYCOON = {"no_sequences": True, "fallen_millionaire": True}


def test_every_rule_set_survives_its_names():
    for bits in range(32):
        rules = switched_on(COVERED, bits)
        assert rules_from(rules) == rules_from(rules.names) == rules_from(str(rules)) == rules


def test_names_in_any_case_and_order():
    rules = ds.Game(1, rules=["Suit_Lock", "jack-back", "jack-back"]).rules
    assert rules == ds.Rules(jack_back=True, suit_lock=True)
    assert (str(rules), str(ds.Rules())) == ("jack-back+suit-lock", "standard")


def test_bad_rules_are_refused():
    with pytest.raises(ValueError, match="Did you mean jack-back"):
        rules_from("jackback")
    with pytest.raises(TypeError, match="list of rule names"):
        rules_from({"jack-back": False})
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
        ("7-pass", "give=7"),
        ("7渡し", "give=7"),
        ("10捨て", "discard=T"),
        ("12ボンバー", "bomb=Q"),
        ("数縛り", "rank-lock"),
        ("片縛り", "partial-lock"),
    ],
)
def test_a_japanese_name_leads_to_its_rule(typed, meant):
    with pytest.raises(ds.InputError, match=rf"Did you mean {meant}\?"):
        rules_from(typed)


@pytest.mark.parametrize(
    ("names", "fields"),
    [
        (["Stop=8,2", "skip=10", "opener=♠3"], {"stop": "28", "skip": "t", "opener": "3S"}),
        (["jokers=2", "jokers = 2", "pass_lock=on"], {"jokers": 2, "pass_lock": True}),
        ("stop=8+players=4+sequence-revolution=none+suit-lock=off+standard", {}),
        (["jokers=0", "tycoon", "spade-three=off"], {"jokers": 0, **TYCOON}),
        (["tycoon", "spade-three=off", "jokers=0"], {"jokers": 0, **TYCOON}),
        ("points=+2,+1,-1,-2+skip=5", {"points": (2, 1, -1, -2), "skip": "5"}),
        ([ds.Rules(skip="5"), "leader=OPENER"], {"skip": 5, "leader": "opener"}),
    ],
)
def test_names_and_fields_say_the_same(names, fields):
    rules = rules_from(names)
    assert rules == ds.Rules(**fields) == rules_from(rules.names) == rules_from(str(rules))
    assert eval(repr(rules), {"Rules": ds.Rules}) == pickle.loads(pickle.dumps(rules)) == rules


def test_a_table_is_called_by_its_name():
    assert str(rules_from(["skip=5", *NAMED_RULE_SETS["tycoon"]])) == "tycoon+skip=5"


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("sand-storm", "Unknown rule 'sand-storm'. Run daifugo rules"),
        ("ten-back", "Run daifugo rules"),
        ("foul-ace", "Run daifugo rules"),
        ("passlock", "Did you mean pass-lock?"),
        ("tycon", "Did you mean tycoon?"),
        ("8切り", "Did you mean stop?"),
        ("players=7", "players must be from 3 to 6, not '7'"),
        ("jokers=two", "from 0 to 2"),
        ("sequence-revolution=0", "from 3 to 13, or none"),
        ("stop=", "rank letters"),
        ("skip=JK5X", "rank letters"),
        ("opener=JK", "a real card"),
        ("opener=3d4d", "a real card"),
        ("leader=rich", "beggar, millionaire or opener"),
        ("points=3,2,1,0", "has 4 numbers, and the table has 5 players"),
        ("points=1,2,3,4,5", "never rising"),
        ("exchange=4", "from 0 to 3"),
        ("pass-lock=2", "on or off"),
        ("jokers", "needs a value, as jokers=VALUE"),
        ("tycoon=2", "takes no value"),
        ("jokers=0 --rule jokers=2", "both jokers=0 and jokers=2. Keep one."),
        ("tycoon --rule president", "add the value that you want"),
        ("players=4", "players=4, but this is a table of 5"),
    ],
)
def test_a_bad_rule_gets_one_line_with_the_fix(daifugo, rules, words):
    ran = daifugo(f"simulate {'greedy ' * 5} --rule {rules}")
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert words in ran.err


@pytest.mark.parametrize("fields", [{"players": 2}, {"jokers": True}, {"stop": ""}, {"opener": 3}])
def test_so_does_a_bad_field(fields):
    with pytest.raises(ds.InputError, match=f"{next(iter(fields))} must be"):
        ds.Rules(**fields)


def test_a_line_up_replaces_only_a_number_of_players_that_nobody_chose():
    assert rules_from(ds.Rules(jokers=2), players=5) == ds.Rules(jokers=2, players=5)
    with pytest.raises(ds.InputError, match="players=4, but"):
        rules_from(ds.Rules(players=4), players=5)


def test_rules_that_the_first_release_pickled():
    fields = dict.fromkeys(["suit_lock", "spade_three", "fallen_millionaire", "no_exchange"], False)
    old = pickle.loads(b"cdaifugo_sim.notation.rules\nRules\n)\x81.")
    vars(old).update(fields, jack_back=True)
    assert (old, str(ds.Game(1, rules=old).rules)) == (ds.Rules(jack_back=True), "jack-back")


def test_the_command_and_the_rules_page_have_every_option(daifugo):
    page, listed = (ROOT / "docs" / "rules.md").read_text("utf-8"), daifugo("rules").out
    assert max(map(len, listed.splitlines())) <= 80
    for row in ds.rules().itertuples():
        name = row.rule.partition("=")[0]
        assert f"\n{row.rule} " in listed
        assert re.search(rf"`{name}[=`]", page)
        if name in OPTIONS:
            assert row.japanese in page.partition(f"**{row.clause}**")[2].partition("\n- ")[0]


def test_the_command_says_what_names_add_up_to(daifugo):
    said = " ".join(daifugo("rules president players=5 --rule skip=5").out.split())
    assert "Who leads the later hands: the Millionaire." in said
    assert "skip=5 V11" in said
    assert "5 players share 52 cards, 10 or 11 each" in said
    assert "Rich, Commoner, Poor and Beggar, for 4 down to 0 points" in said


def test_a_new_option_takes_only_the_lines_in_the_architecture_guide(tmp_path):
    """Each `+` line goes after the line above it, in the file that the block names."""
    guide = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    shutil.copytree(ROOT / "daifugo_sim", tmp_path / "daifugo_sim")
    for name, block in re.findall(r"^--- (\S+)\n((?:[ +].*\n)+)", guide, re.M):
        anchor, *added = (line[1:] + "\n" for line in block.splitlines())
        source = (file := tmp_path / name).read_text("utf-8")
        assert source.count(anchor) == 1
        file.write_text(source.replace(anchor, anchor + "".join(added)), "utf-8")
    test = re.search(r"```py\n(import daifugo_sim.*?def (\w+).*?)```", guide, re.S)
    command = [sys.executable, "-c", f"{test[1]}\n{test[2]}()\nprint(*ds.rules()['rule'])"]
    shown = subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
    )
    assert b"foul-ace" in shown


def test_a_copy_has_chosen_no_more_than_its_original():
    for twin in (copy.deepcopy(ds.Rules()), pickle.loads(pickle.dumps(ds.Rules()))):
        for rules in (twin, dataclasses.replace(twin, jack_back=True)):
            assert ds.simulate(["greedy"] * 5, 1, rules=rules).rules.players == 5


def test_a_views_rules_serve_as_rules():
    game = ds.Game(1, rules="japanese+points=6,4,2,0")
    assert ds.Game(1, rules=game.view().rules).rules == game.rules
