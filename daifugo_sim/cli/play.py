from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options


@click.command("play")
@click.argument("opponents", nargs=-1, metavar="[B C D ...]")
@click.option("--level", type=int, metavar="1..10", help="Play against expert at this level.")
@options.seed
@options.rules
@options.hands
@click.option(
    "--record",
    metavar="FILE",
    help="Save the match here as it goes, or resume the one that is there.",
)
@click.option("--review/--no-review", default=True, help="Go through your mistakes at the end.")
def command(opponents: tuple[str, ...], **arguments: Any) -> None:
    """Take a seat yourself.

    Name two to five opponents, or one for all the other seats. By default they are tips.

    \b
    daifugo play --level 3
    daifugo play expert --rule jack-back
    daifugo play --record match.jsonl
    """
    ds.play(*[opponents] * bool(opponents), **arguments)
