from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("train")
@click.option(
    "--out",
    required=True,
    metavar="FILE",
    help="Where to keep the weights. If it has some, training carries on from them.",
)
@click.option("--minutes", type=float, metavar="M", help="How long.  [default: 10, without -n]")
@options.matches("as many as there is time for")
@click.option("--afresh", is_flag=True, help="Start from nothing, not from the shipped weights.")
@click.option(
    "--drawn-tables",
    is_flag=True,
    help="Play at many tables, and only measure the gain at that of --rule.",
)
@options.seed
@options.rules
@options.hands
@options.threads
@options.output
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """Fit expert to a table, by self-play.

    \b
    daifugo train --rule tycoon --rule players=6 --out six.npz
    daifugo simulate expert,weights=six.npz expert expert ...
    """
    output.show(lambda: ds.train(**arguments), format_, plot)
