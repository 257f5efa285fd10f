"""Displaying and plotting, with a name that each medium would love to interpret."""

import pickle
import sys

import pandas as pd
import pytest

import daifugo_sim as ds
from daifugo_sim.display.formatting import folded, plus_minus, with_interval
from daifugo_sim.players.strategy import redefined

NAME = r"<b>$\bad{$[/]"
ODD = redefined(ds.greedy, typed_name=NAME)
LINEUP = [ODD, "random", "greedy", "random"]
QUESTIONS = {
    "simulate": lambda: ds.simulate(LINEUP, 40, seed=1),
    "compare": lambda: ds.compare(ODD, "random", seed=1),
    "tournament": lambda: ds.tournament(LINEUP, 40, seed=1),
    "sweep": lambda: ds.sweep(LINEUP, 8, seed=1),
    "player": lambda: ds.report(QUESTIONS["simulate"](), "player"),
    "seat": lambda: ds.report(QUESTIONS["simulate"](), "seat"),
    "hand": lambda: ds.report(QUESTIONS["simulate"](), "hand"),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_name_stays_text_in_a_notebook_and_a_plot(question):
    from matplotlib.text import Text

    answer = QUESTIONS[question]()
    assert "<b>" not in answer._repr_html_()
    assert "&lt;b&gt;" in answer._repr_html_()
    assert "seed 1" in repr(answer)
    assert any(NAME in text.get_text() for text in answer.plot().findobj(Text))


@pytest.mark.parametrize(
    ("by", "file", "start"),
    [("title", "a.png", b"\x89PNG"), ("title", "a.SVG", b"<?xml"), ("game", "a.pdf", b"%PDF")],
)
def test_plots_are_saved_and_shown_in_a_notebook(tmp_path, by, file, start):
    figure = ds.report(QUESTIONS["simulate"](), by).plot(tmp_path / file)
    assert (tmp_path / file).read_bytes().startswith(start)
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_a_missing_extra_is_named_before_any_work(daifugo, monkeypatch):
    for module, option, extra in [
        ("matplotlib", "--plot a.png", "[plot]"),
        ("distributed", "--scheduler unused", "[cluster]"),
    ]:
        monkeypatch.setitem(sys.modules, module, None)
        ran = daifugo(f"sweep greedy greedy greedy greedy -n 1e12 {option}")
        assert ran.status == 2
        assert extra in ran.err


def test_an_answer_is_a_dataframe_that_survives_pickling():
    answer = ds.tournament(["greedy", "random"], 40, seed=1)
    copy = pickle.loads(pickle.dumps(answer))
    assert repr(copy) == repr(answer)
    assert type(answer.sort_values("points")) is type(answer.summary()) is pd.DataFrame


def test_names_fold_at_commas_and_lose_nothing():
    assert folded("mine.py:f,bulk=2.5,x=1", 12) == "mine.py:f,\nbulk=2.5,x=1"
    assert folded("a" * 30 + ",,b", 12).replace("\n", "") == "a" * 30 + ",,b"


def test_digits_follow_the_error_and_an_arm_is_never_rounded_down():
    rows = pd.DataFrame({"x": [0.25123, None], "x_low": [0.24711, None], "x_high": [0.255, None]})
    assert with_interval(rows, "x", "%") == (["25.1%", ""], ["24.7 to 25.5%", ""])
    assert plus_minus(rows, "x", "%") == ["25.1 ±0.5", ""]


def test_a_name_is_not_broken_in_mid_word():
    assert folded("program=build/release/my_client", 16) == "program=build/\nrelease/\nmy_client"
    assert folded("bot=java -jar StrongPlayer.jar", 12).split() == [
        "bot=java",
        "-jar",
        "StrongPlayer",
        ".jar",
    ]


def test_an_interval_never_reaches_past_what_is_possible():
    rows = pd.DataFrame({"x": [4.9], "x_low": [4.3], "x_high": [5.0]})
    assert plus_minus(rows, "x", possible=(1, 5)) == ["4.9 (4.3 to 5.0)"]
