import shlex
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daifugo_sim.notation.commands import command_line, quoted


@given(st.lists(st.text("a -,'\"\\$%!&:太")))
def test_a_posix_shell_reads_back_the_words(words):
    assert shlex.split(command_line(words)) == ["daifugo", *words]


@pytest.mark.parametrize(
    ("word", "pasted"),
    [
        ("tips,eights=off", "tips,eights=off"),
        (r"C:\my work\a&b.py:f", r'"C:\my work\a&b.py:f"'),
        (r"\\server\it's.py:f", r'''"\\server\it's.py:f"'''),
    ],
)
def test_cmd_exe_gets_double_quotes(monkeypatch, word, pasted):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        assert quoted(word) == pasted


@pytest.mark.parametrize("file", ["-x.py", "my file.py"])
def test_the_suggested_replay_meets_the_same_failure(daifugo, file):
    Path(file).write_text("def lazy(view, moves):\n    return 0")
    failed = daifugo(f"simulate --seed 1 -- '{file}:lazy' greedy greedy greedy")
    again = daifugo(failed.err.splitlines()[-1].removeprefix("  daifugo "))
    assert (failed.status, again.status) == (1, 1)
    assert again.err.splitlines()[-6:] == failed.err.splitlines()[-6:]
