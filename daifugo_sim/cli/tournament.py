from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("tournament")
@click.argument("strategies", nargs=-1, metavar="A B ...")
@options.matches("100000 in all")
@options.run
@options.timeout
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """Rate 2 to 32 strategies against each other.

    \b
    daifugo tournament random greedy tips expert
    """
    output.show(lambda: ds.tournament(**arguments), format_, plot)
