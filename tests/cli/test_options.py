import click
import pytest

from daifugo_sim.cli.options import COUNT
from daifugo_sim.core.rules import OPTIONS


@pytest.mark.parametrize(
    "text", ["1000000", "1e6", "1E+6", "1_000_000", "1,000,000", "1M", "1m", "1000k", "0.001G"]
)
def test_ways_to_write_a_million(text):
    assert COUNT(text) == 1_000_000


def test_a_count_is_exact_where_a_float_is_not():
    assert COUNT("9007199254740.993k") == 2**53 + 1


@pytest.mark.parametrize(
    "text", ["", "many", "1.5", "1,5", "1e-3", "1.0001k", "nan", "inf", "1e999", f"1.{1:030}"]
)
def test_what_is_no_count(text):
    with pytest.raises(click.BadParameter, match="not a whole number"):
        COUNT(text)


def test_the_help_names_every_rule(daifugo):
    text = "".join(daifugo("simulate --help").out.split())
    assert [name for name in OPTIONS if name not in text] == []
