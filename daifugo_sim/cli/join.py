from typing import Any

import click

import daifugo_sim as ds
from daifugo_sim.cli import options, output


@click.command("join")
@click.argument("strategy")
@click.option("-h", "--host", default="127.0.0.1", show_default=True, metavar="HOST")
@click.option("-p", "--port", default=42485, show_default=True, metavar="PORT")
@click.option("--name", metavar="NAME", help="For the server.  [default: the strategy's]")
@click.option("--record", metavar="FILE", help="Write each game, as JSON Lines.")
@click.option("--seed", type=int, metavar="S", help="For the strategy's chance.  [default: drawn]")
@click.option(
    "--rule", "rules", multiple=True, metavar="no-exchange", help="If the server has none."
)
@click.option(
    "--hands",
    default=100,
    show_default=True,
    metavar="N",
    help="Games from one of the server's resets to the next.",
)
@click.option(
    "--games", type=options.COUNT, help="Leave after so many. The Java server never ends a match."
)
@options.output
def command(format_: str, plot: str | None, **arguments: Any) -> None:
    """Play at a UECda server, as one of its five clients.

    \b
    daifugo join mine.py:dump -p 42485
    """
    output.show(lambda: ds.join(**arguments), format_, plot)
