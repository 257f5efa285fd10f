import shlex

import pytest

import daifugo_sim as ds

SOURCE = """
import daifugo_sim as ds

@ds.strategy(ranges={"idle": (0, 1), "count": (1, 3)})
def lazy(view, moves, idle=0.3, count=2, switch=True):
    if moves[0] == ds.PASS and view.random() < idle:
        return ds.PASS
    return ds.greedy(view, moves)

def switched(view, moves, switch=True):
    return moves[0]
"""
TERMS = {"generations": 5, "matches": 2000, "seed": 1}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("a folder with spaces") / "tunable.py"
    path.write_text(SOURCE)
    return path


def test_it_mends_a_bad_value_and_measures_the_gain_on_other_deals(file):
    answer = ds.tune(f"{file}:lazy", **TERMS)
    row, values = answer.iloc[0], answer.best.parameters
    assert 0 <= values["idle"] < 0.15
    assert values["count"] in (1, 2, 3)
    assert values["switch"] is True
    assert 0 < row["gain_low"] < row["gain"] == pytest.approx(row["after"] - row["before"])
    assert answer.history["generation"].tolist() == [1, 2, 3, 4, 5]
    again = ds.simulate([row["strategy"], *["greedy"] * 3], 2000, seed=2).summary()
    assert again["win_rate"][0] == pytest.approx(row["after"])
    assert ds.tune(f"{file}:lazy", threads=1, **TERMS).equals(answer)


def test_the_last_line_can_be_pasted_into_a_command(daifugo, file):
    options = "--field greedy --field random --parameter idle --metric points --plot fit.png"
    ran = daifugo(f"tune '{file}:lazy' -n 500 --generations 2 --seed 1 {options}")
    name = ran.out.splitlines()[-1]
    assert shlex.split(name)[0].startswith(f"{file}:lazy,idle=")
    assert "count" not in name
    assert [line.split()[0] for line in ran.out.splitlines()[2:4]] == ["greedy", "random"]
    assert daifugo(f"compare {name} greedy -n 4").status == 0


def test_it_says_when_nothing_was_gained(file):
    answer = ds.tune(f"{file}:lazy", parameters=["count"], **TERMS)
    assert answer["gain"].item() == 0
    assert "No gain is clear" in repr(answer)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("greedy", "nothing to tune. Give a strategy of your own"),
        ("'{file}:switched'", "nothing to tune. Try its switches with compare"),
        ("'{file}:lazy' --parameter idel", "Did you mean idle"),
        ("'{file}:lazy' --generations 0", "generations must be from 1"),
    ],
)
def test_bad_input(daifugo, file, arguments, words):
    ran = daifugo(f"tune {arguments.format(file=file)}")
    assert ran.status == 2
    assert words in ran.err
