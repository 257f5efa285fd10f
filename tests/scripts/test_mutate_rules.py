import pytest

from scripts import mutate_rules


def test_every_clause_has_a_break_that_applies_to_the_source():
    assert len({each.clause for each in mutate_rules.read_breaks()}) == 66


def test_a_break_that_no_longer_applies_stops_the_script(tmp_path, monkeypatch):
    (stale := tmp_path / "breaks.txt").write_text("C1 core/table.py stale\n- absent\n+ other\n")
    monkeypatch.setattr(mutate_rules, "BREAKS", stale)
    with pytest.raises(SystemExit, match=r"(?s)has 'absent' 0 times.*differ in C2"):
        mutate_rules.read_breaks()
