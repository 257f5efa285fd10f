import pytest

from benchmarks import __main__ as table
from benchmarks import peers
from benchmarks.measuring import Row, alternate


def test_benchmarks_are_found_by_module_or_by_function():
    known = list(table.discover())
    assert all(table.select(name, known) for name in table.DEFAULT)
    assert table.select("peers", known) == ["peers.decisions", "peers.learner_steps"]
    assert table.select("first_run", known) == ["startup.first_run"]
    assert table.select("all", known) == known
    with pytest.raises(SystemExit, match="2"):
        table.main(["nothing"])


def test_long_cells_fold_within_80_columns():
    text = table.lines(Row("a" * 100, "b" * 100, "c" * 100))
    assert max(map(len, text.splitlines())) == 80
    assert [text.count(letter) for letter in "abc"] == [100] * 3


def test_missing_peers_are_skipped_with_a_note(monkeypatch, capsys):
    monkeypatch.setattr(table, "discover", lambda: {"peers.decisions": peers.decisions})
    monkeypatch.setattr(peers.importlib.util, "find_spec", lambda name: None)
    table.main(["decisions"])
    assert capsys.readouterr().out.count(".[peers]") == 2


def test_a_ratio_is_the_median_of_rounds_after_the_first():
    ours, theirs = iter([100, 2, 9, 4]), iter([1, 1, 3, 1])
    assert alternate(ours.__next__, theirs.__next__, rounds=3) == (3, 2, 4, 4, 1)
