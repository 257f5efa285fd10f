import json
from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output
from daifugo_sim.notation.commands import printable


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
@options.html
@options.text_or_json("json gives its record.")
def command(source: tuple[str, ...], format_: str, html: str | None, **arguments: Any) -> None:
    """Tell one match, turn by turn. A bad record is told as far as its fault.

    \b
    daifugo replay greedy greedy random random --seed 1 --match 17
    daifugo replay records.jsonl --match 17
    """

    def tell(game: "ds.Game") -> None:
        if html is not None:
            game.html(html)
        if format_ == "json":
            output.echo(json.dumps(game.to_record()))
        else:
            output.echo(game.story() if html is None else f"Wrote {printable(html)}.")

    try:
        tell(ds.replay(source[0] if len(source) == 1 else source, **arguments))
    except (ds.StrategyError, ds.RecordError) as error:
        if error.game:
            tell(error.game)
        raise
