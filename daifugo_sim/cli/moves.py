from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("moves")
@click.option("--hand", required=True, metavar="CARDS", help="The cards held.")
@options.position
def command(**arguments: Any) -> None:
    """List the legal moves of a position.

    \b
    daifugo moves --hand "5h 6h 9s JK" --table 4c --table 7d
    """
    output.echo("\n".join(ds.moves(**arguments)))
