"""Options that several commands share."""

import re
import textwrap
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import click

from daifugo_sim.core.rules import DEFAULT_HANDS, NAMED_RULE_SETS, OPTIONS

Decorator = Callable[[Any], Any]

_SUFFIXES = {"": 0, "k": 3, "m": 6, "g": 9, "b": 9}


class _Count(click.ParamType):  # type: ignore[type-arg]
    """A whole number, which may be written as 1,000, 1_000, 1e3 or 1k."""

    name = "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = re.sub(r"_|,(?=\d{3}(?:,|$))", "", str(value).strip().lower())
        if parts := re.fullmatch(r"(-?\d{1,30}(?:\.\d{1,30})?(?:e\+?\d{1,2})?)([kmgb]?)", text):
            number = Fraction(parts[1]) * 10 ** _SUFFIXES[parts[2]]
            if number == int(number):
                return int(number)
        self.fail(
            f"{value!r} is not a whole number. Write 1000000, 1e6, 1_000_000 or 1M.", param, ctx
        )


COUNT = _Count()


def _count_or_name(text: str) -> int | str:
    """A match as it is typed. A name may have zeros before its digits, where a number has none."""
    try:
        return text if re.match(r"0\d", text) else COUNT.convert(text, None, None)
    except click.BadParameter:
        return text


def text_or_json(help: str) -> Decorator:
    """`--format`, for a command whose answer is no table of rows."""
    choice = click.Choice(["table", "json"])
    return click.option("--format", "format_", type=choice, default="table", help=help)


def together(*decorators: Decorator) -> Decorator:
    """Several options as one, listed in this order."""

    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def matches(default: str) -> Decorator:
    """`--matches`, whose default differs between commands."""
    return click.option(
        "-n", "--matches", type=COUNT, help=f"Matches to play: 1000, 1e6, 1M.  [default: {default}]"
    )


def seats(default: str | None = "balanced") -> Decorator:
    """`--seats`. With no default, a run is shuffled unless it resumes one that was not."""
    return click.option(
        "--seats",
        default=default,
        metavar="HOW",
        help="balanced rotates the players through the same deals. shuffled and fixed deal each "
        "match anew, and draw its seats or keep the order typed.  "
        f"[default: {default or 'shuffled'}]",
    )


_RULE_HELP = (
    f"Repeatable. A named table ({', '.join(sorted(NAMED_RULE_SETS))}, uecda), or an option that "
    f"daifugo rules explains: {', '.join(name for name in OPTIONS if name != 'uecda')}. "
    "Or a rule of your own, as FILE.py:FUNCTION."
)

seed = click.option("--seed", type=int, metavar="S", help="Fixes every match.  [default: drawn]")
rules = click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="NAME[=VALUE]",
    help="\b\n" + textwrap.fill(_RULE_HELP, 44, break_on_hyphens=False),
)
hands = click.option(
    "--hands", default=DEFAULT_HANDS, show_default=True, metavar="N", help="Hands in a match."
)
timeout = click.option(
    "--timeout",
    default=60.0,
    metavar="SECONDS",
    help="How long a program may take to connect, or over a decision.  [default: 60]",
)
metric = click.option("--metric", default="win", show_default=True, metavar="win|points")
match = click.option(
    "--match",
    type=_count_or_name,
    metavar="K",
    help="Which match: its number from 0, or its name in a file.  [default: the first]",
)
implied_passes = click.option(
    "--implied-passes", is_flag=True, help="The records leave the passes out."
)
format_ = click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
output = together(
    format_, click.option("--plot", metavar="FILE", help="Also draw it, as PNG, SVG or PDF.")
)
threads = click.option("--threads", type=int, metavar="T", help="[default: every usable core]")
run = together(
    seed,
    rules,
    hands,
    threads,
    click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
    output,
)
start = together(
    click.option(
        "--dealt",
        metavar="CARDS",
        help='Deal player 0 these in the first hand: all its cards, or some and then "...".',
    ),
    click.option(
        "--title", metavar="TITLE", help="Player 0 starts with this title, and so with an exchange."
    ),
)
field = click.option(
    "--field",
    multiple=True,
    default=["greedy"],
    metavar="C",
    help="The opponent in every other seat. Or repeat it for each of two to five, which sets "
    "the size of the table.  [default: greedy]",
)
simulation = together(
    matches("100000"),
    start,
    click.option(
        "--precision",
        type=float,
        metavar="P",
        help="Play until every win rate is known to within P; -n is then a cap.",
    ),
    click.option(
        "--trust-code",
        is_flag=True,
        help="Resume although a strategy reads other values, or no seed fixes its play.",
    ),
    click.option(
        "--record", metavar="FILE", help="Write every turn of every match, as JSON Lines."
    ),
    run,
    timeout,
)
position = together(
    click.option(
        "--table",
        multiple=True,
        metavar="PLAY",
        help="Each play since the table last cleared, oldest first. Repeatable.",
    ),
    click.option("--revolution", is_flag=True, help="A revolution is in force now."),
    rules,
)


def _page_path(context: click.Context, option: click.Parameter, path: str | None) -> str | None:
    if path is not None:
        from daifugo_sim.game.page import check_page_path  # it is slow to import

        check_page_path(path)
    return path


html = click.option(
    "--html", metavar="FILE", callback=_page_path, help="Write a page that steps through the match."
)
