from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options


@click.command("play")
@click.argument("opponents", nargs=-1, metavar="[B C D ...]")
@options.seed
@options.rules
@options.hands
def command(opponents: tuple[str, ...], **arguments: Any) -> None:
    """Take a seat yourself.

    Name two to five opponents, or one for all the other seats. By default they are tips.

    \b
    daifugo play expert --rule jack-back
    """
    ds.play(opponents or "tips", **arguments)
