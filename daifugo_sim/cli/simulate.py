import functools
from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("simulate")
@click.argument("players", nargs=-1, metavar="A B C [D E F]")
@click.option("--out", metavar="PATH", help="Save the run in this folder, or resume it from there.")
@options.seats()
@options.simulation
def command(players: tuple[str, ...], format_: str, plot: str | None, **arguments: Any) -> None:
    """How often does each player win?

    \b
    daifugo simulate greedy greedy random random -n 1M
    daifugo simulate tips tips tips tips --dealt "2s JK ..." --hands 1
    """
    ask = functools.partial(ds.simulate, players, keep=False, **arguments)
    output.show(ask, format_, plot, lambda results: results._summary())
