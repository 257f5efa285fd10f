from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("export")
@click.argument("players", nargs=-1, metavar="A B C [D E F]")
@click.option(
    "--table",
    required=True,
    metavar="deals|turns|decisions",
    help="A row for each player in each hand, for each turn, or for each real choice.",
)
@click.option(
    "--out", required=True, metavar="PATH", help="The folder to write, or to resume from."
)
@options.seats(None)
@options.simulation
def command(players: tuple[str, ...], format_: str, plot: str | None, **arguments: Any) -> None:
    """Write every deal, turn or decision to Parquet.

    \b
    daifugo export tips tips tips tips --table turns --out turns -n 100k
    """
    output.show(
        lambda: ds.export(players, **arguments), format_, plot, lambda results: results._summary()
    )
