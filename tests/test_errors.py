import pickle

import numpy as np
import pytest

from daifugo_sim import StrategyError, errors


@pytest.mark.parametrize("value", [10, 1e1, np.uint8(10)])
def test_whole_numbers_become_ints(value):
    assert repr(errors.whole_number("n", value, 1, 10)) == "10"


@pytest.mark.parametrize("value", [True, 1.5, "3", None, float("nan"), float("inf")])
def test_what_is_no_whole_number(value):
    with pytest.raises(TypeError, match="n must be a whole number"):
        errors.whole_number("n", value, 1, 10)


@pytest.mark.parametrize("value", [0, -1, 1, float("nan"), float("inf"), 10**400])
def test_a_positive_number_stays_inside_its_bounds(value):
    with pytest.raises(errors.InputError, match="p must be above 0 and below 1"):
        errors.positive_number("p", value, 1)


def test_an_unknown_name_gets_the_nearest_or_else_all():
    with pytest.raises(errors.InputError, match=r"Did you mean fixed\?"):
        errors.one_of("seating", "FIX", ["balanced", "fixed"])
    with pytest.raises(errors.InputError, match="Use balanced, fixed"):
        errors.one_of("seating", [], ["balanced", "fixed"])


def test_a_missing_extra_says_how_to_get_it():
    with pytest.raises(errors.InputError, match=r"daifugo-sim\[plot\].* install not_installed$"):
        errors.import_extra("not_installed.part", "plot")


@pytest.mark.parametrize(
    "error",
    [
        errors.IllegalMoveError("No", "P5"),
        errors.RecordError("No", "P5"),
        StrategyError("No", "a game"),
        errors.Interrupted("some results"),
    ],
    ids=lambda error: type(error).__name__,
)
def test_errors_cross_between_processes(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
