import json
from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("moves")
@click.option("--hand", required=True, metavar="CARDS", help="The cards held.")
@options.position
@options.text_or_json("json gives an array.")
def command(format_: str, **arguments: Any) -> None:
    """List the legal moves of a position.

    \b
    daifugo moves --hand "5h 6h 9s JK" --table 4c --table 7d
    """
    moves = ds.moves(**arguments)
    output.echo(json.dumps(moves) if format_ == "json" else "\n".join(moves))
