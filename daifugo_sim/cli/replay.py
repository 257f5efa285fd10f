import json
from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("replay")
@click.argument("source", nargs=-1, metavar="A B C [D E F] | FILE")
@options.seed
@options.match
@options.seats()
@options.rules
@options.hands
@options.start
@options.implied_passes
@options.timeout
@options.text_or_json("json gives its record.")
def command(source: tuple[str, ...], format_: str, **arguments: Any) -> None:
    """Tell one match, turn by turn. A bad record is told as far as its fault.

    \b
    daifugo replay greedy greedy random random --seed 1 --match 17
    daifugo replay records.jsonl --match 17
    """

    def tell(game: "ds.Game") -> None:
        output.echo(json.dumps(game.to_record()) if format_ == "json" else game.story())

    try:
        tell(ds.replay(source[0] if len(source) == 1 else source, **arguments))
    except (ds.StrategyError, ds.RecordError) as error:
        if error.game:
            tell(error.game)
        raise
