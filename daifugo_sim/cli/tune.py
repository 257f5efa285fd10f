from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("tune")
@click.argument("strategy")
@click.option(
    "--field",
    multiple=True,
    default=["greedy"],
    show_default=True,
    metavar="C",
    help="The opponent in each other seat. Repeat it to fit against several.",
)
@click.option(
    "--parameter",
    "parameters",
    multiple=True,
    metavar="NAME",
    help="Fit only this one. Repeatable.",
)
@options.metric
@click.option(
    "--generations", default=30, show_default=True, metavar="G", help="Steps of the search."
)
@options.matches("100000 for each generation")
@options.run
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """Fit a strategy's numeric parameters.

    \b
    daifugo tune mine.py:careful --field greedy --field tips
    """
    output.show(lambda: ds.tune(**arguments), format_, plot)
