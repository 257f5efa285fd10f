"""Displaying and plotting, with a name that each medium would love to interpret."""

import io
import json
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


def test_python_shows_the_commands_table(daifugo):
    shown = daifugo("simulate tips greedy random -n 30 --seed 1").out
    results = ds.simulate(["tips", "greedy", "random"], 30, seed=1)
    assert f"{results!r}\n" == shown
    assert all(word in results._repr_html_() for word in shown.split() if "─" not in word)


def test_but_an_answer_that_its_user_has_changed_shows_what_it_holds():
    answer = QUESTIONS["compare"]()
    answer["mine"] = "my text"
    del answer["a"], answer["b"]
    assert "my text" in answer._repr_html_()
    assert "seed 1" in repr(answer)


def test_notes_name_flags_in_a_command_and_arguments_in_python(daifugo):
    assert "--metric points" in daifugo("compare random random -n 2000 --seed 1").out
    said = repr(ds.compare("random", "random", matches=2000, seed=1))
    assert ("metric='points'" in said, "--" in said) == (True, False)


@pytest.mark.parametrize(
    "line",
    [
        "compare tips 'tips,eights=off' --field random -n 64 --rule jack-back --hands 2",
        "simulate tips greedy random -n 30 --dealt 'JK ...' --seats shuffled",
        "advise --hand '4c 9d Ks' --playouts 100",
    ],
)
def test_a_saved_answer_has_the_command_that_gives_it_again(daifugo, line):
    saved = daifugo(f"{line} --format csv").out
    row = pd.read_csv(io.StringIO(saved)).iloc[0]
    assert ("jack-back" in row["rules"]) == ("jack-back" in line)
    assert (row["command"].endswith(f"--seed {row['seed']}"), row["version"]) == (
        True,
        ds.__version__,
    )
    assert daifugo(row["command"].removeprefix("daifugo ")).out == saved


def test_and_from_python_the_call():
    answer = ds.compare(ds.tips, "random", matches=64, rules=ds.Rules(jack_back=True), threads=1)
    [row] = json.loads(answer.to_json(orient="records"))
    assert (row["seed"], row["rules"]) == (answer.seed, "jack-back")
    assert eval(row["command"]).to_csv() == answer.to_csv()
    assert "command" not in answer.summary()


def test_a_saved_call_means_ones_own_strategy_and_not_a_built_in_of_its_name():
    @ds.strategy(jit=False)
    def tips(view, moves):
        return moves[-1]

    def fives(play, effect):
        effect.stop = play.count("5") > 0

    rules = ds.Game(rules=["players=3", fives]).rules
    results = ds.simulate([tips, "greedy", "greedy"], 9, rules=rules)
    for saved in (results, ds.report(results, "seat")):
        [command] = {*pd.read_csv(io.StringIO(saved.to_csv()))["command"]}
        assert eval(command).to_json() == saved.to_json()


def test_an_unknown_argument_gets_the_one_that_was_meant():
    with pytest.raises(TypeError, match=r"'match'\. Did you mean matches"):
        ds.compare("tips", "greedy", match=10)


def test_readable_gives_cards_as_text_and_leaves_the_integers():
    rules, lineup = "give=7+bomb=Q", ["greedy"] * 4
    results = ds.simulate(lineup, 1, seed=1, rules=rules)
    hands = ds.replay(lineup, seed=1, rules=rules).to_record()["hands"]
    turns, deals = ds.readable(results.turns), ds.readable(results.deals).sort_values("seat")
    assert list(turns["move"]) == [move for hand in hands for _, move in hand["turns"]]
    assert list(deals[deals["hand"] == 2]["dealt"]) == hands[1]["deal"]
    assert (turns["table"][0], results.turns["move"].dtype) == ("", "int64")
    assert ds.readable(turns).equals(turns)
