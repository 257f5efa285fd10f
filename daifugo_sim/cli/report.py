import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("report")
@click.argument("path")
@click.option("--by", default="player", show_default=True, metavar="player|seat|hand|title|game")
@options.output
def command(path: str, by: str, format_: str, plot: str | None) -> None:
    """Make tables from a saved run.

    \b
    daifugo simulate greedy greedy greedy greedy --out run
    daifugo report run --by title
    """
    output.show(lambda: ds.report(path, by), format_, plot)
